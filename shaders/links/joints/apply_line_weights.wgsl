// A joint gives A the opposite of what it gives B. A mooring's two forces do not cancel, but add up
// to the weight of the line that hangs. So A also gets that weight, at its anchor.

#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) {
        return;
    }
    // A body's links come last among its constraints.
    let range = adjacency_ranges[i];
    var force = vec3f();
    var torque = vec3f();
    for (var k = range.count; k > 0u && adjacency[range.first + k - 1u] / 2u >= status.contact_count; k--) {
        let side = adjacency[range.first + k - 1u];
        let joint = constraint_pairs[side / 2u] - (status.pair_count - link_count());
        if side % 2u == 0u && joint < params.joint_count && has(joints[joint].flags, JOINT_MOORING) {
            let weight = -joint_constraints[joint].hanging_weight * UP;
            force += weight;
            torque += cross(rotate(body_deltas[i].rotation, joints[joint].anchor_a), weight);
        }
    }
    if force.y < 0.0 {
        let body = solver_bodies[i];
        let inverse_inertia = symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal);
        free_velocities[i].linear += inverse_mass_of(body) * force * params.substep;
        free_velocities[i].angular +=
            inverse_inertia * rotate(conjugate(body_deltas[i].gyro_rotation), torque) * params.substep;
    }
}
