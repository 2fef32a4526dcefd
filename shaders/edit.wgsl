// Applies a batch of edits. The first edit of each body applies all of that body's, in order.

var<storage, read> edits: array<Edit>;
var<storage, read> new_bodies: array<Body>;
var<storage, read> new_colliders: array<Collider>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> states: array<State>;
var<storage, read_write> forces: array<Forces>;
var<storage, read_write> colliders: array<Collider>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let first = thread(id);
    if first >= params.edit_count || atomic_halted() {
        return;
    }
    let body = edits[first].body;
    if first > 0u && edits[first - 1u].body == body {
        return;
    }
    var state = states[body];
    for (var i = first; i < params.edit_count && edits[i].body == body; i++) {
        apply(edits[i], &state);
    }
    states[body] = state;
}

fn apply(edit: Edit, state: ptr<function, State>) {
    switch edit.kind {
        case SET_BODY: {
            if any(bodies[edit.body].center != new_bodies[edit.payload].center) {
                (*state).flags |= RESHAPED;
            }
            bodies[edit.body] = new_bodies[edit.payload];
        }
        case SET_COLLIDER: {
            colliders[edit.collider] = new_colliders[edit.payload];
            (*state).flags |= RESHAPED;
            atomicStore(&atomic_status.rebuild, 1u);
        }
        case SPAWN: {
            *state = State();
            (*state).position = edit.first.xyz;
            (*state).rotation = edit.second;
            (*state).flags = RESHAPED;
            if has(params.features, HAS_FORCES) {
                forces[edit.body] = Forces();
            }
            atomicStore(&atomic_status.rebuild, 1u);
        }
        case SET_POSITION: {
            (*state).position = edit.first.xyz;
            (*state).flags |= RESHAPED;
        }
        case SET_ROTATION: {
            (*state).rotation = edit.first;
            (*state).flags |= RESHAPED;
        }
        case SET_VELOCITY: {
            (*state).velocity = edit.first.xyz;
        }
        case SET_ANGULAR_VELOCITY: {
            (*state).angular_velocity = edit.first.xyz;
        }
        case SET_CONSTANT_FORCE: {
            forces[edit.body].force = edit.first.xyz;
            forces[edit.body].relative_force = edit.second.xyz;
        }
        case SET_CONSTANT_TORQUE: {
            forces[edit.body].torque = edit.first.xyz;
            forces[edit.body].relative_torque = edit.second.xyz;
        }
        default: {}
    }
}
