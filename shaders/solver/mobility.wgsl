// Sets each body up for the substeps: how it answers an impulse, and where it starts.

#import common/math

var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> neighbourhoods: array<Neighbourhood>;
var<storage, read> immersions: array<Immersion>;
var<storage, read_write> mobilities: array<Mobility>;
var<storage, read_write> unhindered: array<Velocity>;
var<storage, read_write> velocities: array<Velocity>;
var<storage, read_write> progress: array<Progress>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) {
        return;
    }
    let body = bodies[i];
    let state = states[i];
    var mobility = Mobility();
    var velocity = Velocity();
    mobility.mass = FAR;
    if has(body.flags, KINEMATIC) {
        mobility.flags = body.flags;
        velocity.linear = state.velocity;
        velocity.angular = state.angular_velocity;
    } else if has(body.flags, DYNAMIC) {
        var shares = vec2f(1.0);
        if has(params.features, HAS_WATER) {
            shares = vec2f(immersions[i].linear_share, immersions[i].angular_share);
        }
        mobility = mobility_of(body, state.rotation, shares);
        mobility.load = neighbourhoods[i].load;
        velocity.linear = state.velocity * free_axes(body.flags, FROZEN_POSITION_SHIFT);
        velocity.angular = state.angular_velocity * free_axes(body.flags, FROZEN_ROTATION_SHIFT);
    }
    mobilities[i] = mobility;
    unhindered[i] = velocity;
    velocities[i] = velocity;
    progress[i] = Progress(vec3f(), 0u, vec3f(), 0u, state.rotation, state.position + rotate(state.rotation, body.center), 0u);
}

fn mobility_of(body: Body, rotation: vec4f, shares: vec2f) -> Mobility {
    let axes = axes_of(multiply(rotation, body.principal_axes));
    var inverse = scale_columns(axes, body.inverse_moments * shares.y) * transpose(axes);
    let free = free_axes(body.flags, FROZEN_ROTATION_SHIFT);
    if any(free == vec3f()) {
        inverse = hold(inverse, vec3f(1.0 - free.x, 0.0, 0.0));
        inverse = hold(inverse, vec3f(0.0, 1.0 - free.y, 0.0));
        inverse = hold(inverse, vec3f(0.0, 0.0, 1.0 - free.z));
    }
    var m = Mobility();
    m.inverse_mass = free_axes(body.flags, FROZEN_POSITION_SHIFT) * (shares.x / body.mass);
    m.diagonal = diagonal_of(inverse) * free;
    m.off_diagonal = off_diagonal_of(inverse) * free.yzx * free.zxy;
    m.linear_decay = decay(body.drag);
    m.angular_decay = decay(body.angular_drag);
    m.mass = body.mass;
    m.flags = body.flags;
    return m;
}

// What is left of an inverse inertia W when a bearing holds the axis e: W − W e eᵀ W / eᵀ W e.
// Only zeroing e's row and column would give a tilted body the wrong inertia about the other axes.
fn hold(inverse: mat3x3f, axis: vec3f) -> mat3x3f {
    let w = inverse * axis;
    return inverse - scale_columns(mat3x3f(w, w, w), w / max(dot(w, axis), 1e-36));
}

fn decay(drag: f32) -> f32 {
    return select(exp(-min(drag * params.substep, 80.0)), 0.0, drag >= FAR);
}
