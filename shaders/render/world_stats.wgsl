// Computes the statistics that the viewer's panel shows, so that no bodies need to be read back.
// Each thread reduces every STATS_THREADS-th body and pair, and the host combines the results.

#import broadphase/manifold_slots
#import common/activity
#import common/energy
#import render/pose_difference

var<storage, read> reference_poses: array<Pose>;
var<storage, read_write> partial_stats: array<WorldStats>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    var stats = WorldStats();

    for (var i = id.x; i < params.body_count; i += STATS_THREADS) {
        let body = bodies[i];
        let state = states[i];
        if has(body.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
            stats.bodies++;
            stats.awake += u32(!is_asleep(state));
            stats.difference =
                max(stats.difference, pose_difference(poses[i], reference_poses[i], body.radius));
        }
        if has(body.flags, BODY_DYNAMIC) {
            stats.kinetic_energy += kinetic_energy(body, state);
        }
    }
    // Links come last in the pair list, and are not counted.
    for (var i = id.x; i < status.pair_count && !is_link(pairs[i]); i += STATS_THREADS) {
        stats.pairs++;
        if has(manifolds[manifold_slot(i)].flags, MANIFOLD_TOUCHING) {
            let separations = manifolds[manifold_slot(i)].separation;
            stats.contacts++;
            stats.penetration = max(stats.penetration, -min(min3(separations.xyz), separations.w));
        }
    }
    partial_stats[id.x] = stats;
}
