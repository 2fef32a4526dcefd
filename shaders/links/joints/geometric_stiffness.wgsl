// Keeps the rotation of a light body stable while joints pull hard on it, as on the links of a chain
// that holds a wrecking ball.
//
// A force F on the lever arm r turns the body back like a spring of stiffness |F| |r|, about each
// axis across r. That is the geometric stiffness (Tournier et al. 2015). A substep h treats it
// explicitly, and blows up once the frequency ω of that spring exceeds 2 / h. So where ω h > 1, the
// body gets the inertia that brings ω h down to 1:
//
//     G = h² Σ |F| |r| (1 − r̂ r̂ᵀ)      (ω h)² ≈ trace(I⁻¹ G) / 2      I′ = I + (1 − 1 / (ω h)²) G
//
// F is that of the last substep. The body keeps its angular momentum, and the inertia until the step
// ends. This slows only a vibration that the substep cannot resolve. No other body is changed.

#import common/math
#import common/world_bounds

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) {
        return;
    }
    // A body's links come last among its constraints.
    let range = adjacency_ranges[i];
    var g = mat3x3f();
    for (var k = range.count; k > 0u && adjacency[range.first + k - 1u] / 2u >= status.contact_count; k--) {
        let side = adjacency[range.first + k - 1u];
        let joint = constraint_pairs[side / 2u] - (status.pair_count - link_count());
        if joint < params.joint_count && joint_sims[joint].serial == joints[joint].serial {
            let anchor = select(joints[joint].anchor_a, joints[joint].anchor_b, side % 2u == 1u);
            let arm = rotate(body_deltas[i].rotation, anchor);
            let across = symmetric(vec3f((1.0 + AXIAL_STIFFNESS) * dot(arm, arm)), vec3f()) - outer(arm, arm);
            let rows = &joint_sims[joint].impulses;
            let impulse = vec3f(sum4((*rows)[0]), sum4((*rows)[1]), sum4((*rows)[2]));
            // An overflow in the inertia would reach the body's other joints.
            if is_bounded(impulse * max3(solver_bodies[i].inverse_mass_diagonal)) {
                g += across * (length(impulse) / max(length(arm), 1e-9));
            }
        }
    }
    let inverse = symmetric(solver_bodies[i].inverse_inertia_diagonal, solver_bodies[i].inverse_inertia_off_diagonal);
    let ratio = inverse * g * params.substep;
    let squared_frequency = 0.5 * (ratio[0].x + ratio[1].y + ratio[2].z);
    if squared_frequency <= 1.0 {
        return;
    }
    // I′⁻¹ = (1 + s I⁻¹ G)⁻¹ I⁻¹ needs no I, which a frozen axis makes infinite. Dividing by (ω h)²
    // keeps the determinant in range.
    let scale = 1.0 / squared_frequency;
    let m = symmetric(vec3f(scale), vec3f()) + ratio * ((1.0 - scale) * scale);
    let adjugate = transpose(mat3x3f(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1])));
    let slowing = adjugate * (scale / dot(m[0], cross(m[1], m[2])));
    let stiffened = slowing * inverse;
    free_velocities[i].angular = slowing * free_velocities[i].angular;
    solver_bodies[i].inverse_inertia_diagonal = diagonal_of(stiffened);
    solver_bodies[i].inverse_inertia_off_diagonal = off_diagonal_of(stiffened);
}
