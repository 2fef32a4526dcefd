// Moves each body through one substep.

#import common/math

var<storage, read> mobilities: array<Mobility>;
var<storage, read> velocities: array<Velocity>;
var<storage, read_write> progress: array<Progress>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) || mobilities[i].flags == 0u {
        return;
    }
    let velocity = velocities[i];
    progress[i].translation += velocity.linear * params.substep;
    if any(velocity.angular != vec3f()) {
        let turn = velocity.angular * params.substep;
        progress[i].turn += turn;
        progress[i].rotation = normalize(multiply(turn_by(turn), progress[i].rotation));
    }
}
