// Where to draw each body between two steps.

#import common/math

var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> progress: array<Progress>;
var<storage, read_write> poses: array<Pose>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) {
        return;
    }
    let body = bodies[i];
    let state = states[i];
    var translation = vec3f();
    var turn = vec3f();
    if has(body.flags, EXTRAPOLATES) {
        translation = state.velocity * (params.lead * params.timestep);
        turn = state.angular_velocity * (params.lead * params.timestep);
    } else if has(body.flags, INTERPOLATES) && !has(state.flags, PLACED) {
        translation = progress[i].translation * -params.lag;
        turn = progress[i].turn * -params.lag;
    }
    let rotation = multiply(turn_by(turn), state.rotation);
    let swing = rotate(state.rotation, body.center) - rotate(rotation, body.center);
    poses[i] = Pose(state.position + (translation + swing), 0u, rotation);
}
