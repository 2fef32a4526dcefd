// Sums the world up, so that the panel's figures need no copy of it. The host adds the threads' parts.

#import broadphase/manifold_slots
#import common/activity
#import common/math
#import render/difference

var<storage, read> reference_poses: array<Pose>;
var<storage, read_write> gauges: array<Gauges>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var sum = Gauges();

    for (var i = id.x; i < params.body_count; i += GAUGE_THREADS) {
        let body = bodies[i];
        let state = states[i];
        if has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
            sum.bodies++;
            sum.awake += u32(!is_asleep(state));
            sum.difference = max(sum.difference, pose_difference(poses[i], reference_poses[i], body.radius));
        }
        if has(body.flags, BODY_DYNAMIC) {
            let spin = rotate(conjugate(multiply(state.rotation, body.principal_axes)), state.angular_velocity);
            sum.kinetic_energy += 0.5 * (body.mass * dot(state.velocity, state.velocity) + dot(spin, spin / body.inverse_moments));
        }
    }
    for (var i = id.x; i < status.pair_count && !is_link(pairs[i]); i += GAUGE_THREADS) {
        sum.pairs++;
        if has(manifolds[slot_of(i)].flags, MANIFOLD_TOUCHING) {
            let gaps = manifolds[slot_of(i)].separation;
            sum.contacts++;
            sum.penetration = max(sum.penetration, -min(min3(gaps.xyz), gaps.w));
        }
    }
    gauges[id.x] = sum;
}
