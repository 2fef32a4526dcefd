// Drops the speculative points that a fast spin will carry past the other collider.
//
// The solver moves a contact point along a straight line, at ω × r. A point on the rim of a top goes
// round a circle instead. If that circle clears the floor, the line still runs into it, and the top
// would be knocked over by a contact that never happens.

#import narrowphase/manifold

// How far rotation can take the point `arm` along the unit vector `n` within a step. With ⊥ for the
// part across ω, its circle reaches |r⊥| |n⊥| − r⊥ · n⊥ further than the point is now.
fn max_advance(arm: vec3f, omega: vec3f, n: vec3f) -> f32 {
    let rate = length(omega);
    let axis = omega / max(rate, 1e-9);
    let arm_across = cross(axis, arm);
    let n_across = cross(axis, n);
    let amplitude = length(arm_across) * length(n_across);
    return min(amplitude - dot(arm_across, n_across), amplitude * rate * params.timestep);
}

// A point stays if its gap is within the margin of a pair at rest, plus what both bodies can close.
fn drop_points_out_of_reach(pair: Pair, slot: u32) {
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let m = &manifolds[slot];
    let n = (*m).normal;
    let margin = min(resting_margin(bodies[pair.body_a]), resting_margin(bodies[pair.body_b]))
        + distance(a.velocity, b.velocity) * params.timestep;
    for (var k = 0u; k < 4u; k++) {
        let gap = (*m).separation[k];
        if gap <= margin || gap >= FAR {
            continue;
        }
        // A round shape's surface moves only as its core does.
        let point = (*m).arm_a + (*m).tangent * (*m).u[k] + cross(n, (*m).tangent) * (*m).v[k];
        let arm_a = point - n * colliders[pair.a].radius;
        let arm_b = point + n * (gap + colliders[pair.b].radius) - (*m).offset;
        if gap > margin + max_advance(arm_a, a.angular_velocity, n) + max_advance(arm_b, b.angular_velocity, -n) {
            (*m).separation[k] = FAR;
            (*m).normal_impulse[k] = 0.0;
            (*m).flags &= ~MANIFOLD_BUILT;
        }
    }
    if min4((*m).separation) >= FAR {
        (*m).flags &= MANIFOLD_EVENT_STATE;
    }
}
