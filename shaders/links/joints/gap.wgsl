// How far a joint has come apart, and the length against which that is measured.

// The distance by which joint i's anchors miss its linear locks and hard limits, in metres.
fn joint_gap(i: u32) -> f32 {
    let offset = joint_sims[i].offset;
    let radial = joints[i].radial_mask;
    var gap = vec3f();
    for (var n = 0u; n < 3u; n++) {
        let unit = vec3f(vec3u(n) == vec3u(0u, 1u, 2u));
        let axis = joints[i].axes[n];
        // Of the axes that share a distance limit, one holds it and the others have none.
        let position = select(dot(offset, unit), length(offset * radial), dot(radial, unit) > 0.0);
        if has(joints[i].flags, 1u << n) {
            gap += unit * position;
        } else if axis.limit_spring.x >= FAR {
            gap += unit * (position - clamp(position, axis.limits.x, axis.limits.y));
        }
    }
    return length(gap);
}

// The largest angle by which joint i misses an angular lock or hard limit, in radians.
fn joint_bend(i: u32) -> f32 {
    let angles = joint_sims[i].angles;
    let is_cone = has(joints[i].flags, JOINT_CONE_LIMIT);
    let positions = vec3f(angles.x, select(angles.y, length(angles.yz), is_cone), angles.z);
    var bend = 0.0;
    for (var n = 0u; n < 3u; n++) {
        let axis = joints[i].axes[3u + n];
        if has(joints[i].flags, 8u << n) {
            bend = max(bend, abs(positions[n]));
        } else if axis.limit_spring.x >= FAR {
            bend = max(bend, max(axis.limits.x - positions[n], positions[n] - axis.limits.y));
        }
    }
    return bend;
}

// The length of the shorter of two bodies: the diameter of its bounding sphere. Only dynamic bodies
// with colliders count.
fn shorter_length(body_a: u32, body_b: u32) -> f32 {
    let radii = vec2f(bodies[body_a].radius, bodies[body_b].radius);
    let is_dynamic = vec2(has(bodies[body_a].flags, BODY_DYNAMIC), has(bodies[body_b].flags, BODY_DYNAMIC));
    let lengths = select(vec2f(FAR), 2.0 * radii, is_dynamic & (radii > vec2f()));
    return min(lengths.x, lengths.y);
}
