// Adds the step's progress to each body's state, and clears what held for this step alone.

#import common/math

var<storage, read> bodies: array<Body>;
var<storage, read> mobilities: array<Mobility>;
var<storage, read> velocities: array<Velocity>;
var<storage, read> progress: array<Progress>;
var<storage, read_write> states: array<State>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if atomic_halted() {
        return;
    }
    if i == 0u {
        atomicStore(&atomic_status.rebuild, 0u);
        atomicStore(&atomic_status.round_round_count, 0u);
        atomicStore(&atomic_status.box_round_count, 0u);
        atomicStore(&atomic_status.box_box_count, 0u);
    }
    if i >= params.body_count {
        return;
    }
    states[i].flags &= ~RESHAPED;
    if mobilities[i].flags != 0u {
        let center = bodies[i].center;
        let moved = progress[i];
        states[i].position += moved.translation + (rotate(states[i].rotation, center) - rotate(moved.rotation, center));
        states[i].rotation = moved.rotation;
        states[i].velocity = velocities[i].linear;
        states[i].angular_velocity = velocities[i].angular;
    }
}
