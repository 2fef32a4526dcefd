// The separations of a manifold's points at the bodies' current poses. Contact recycling uses them, and
// so does the measure of penetration.

#import common/math

// How the two bodies of a pair lie, against how they lay when its manifold was built.
struct PairPose {
    // From A's centre of mass to B's.
    offset: vec3f,
    // These rotations take each body back to its orientation of that time.
    undo_a: vec4f,
    undo_b: vec4f,
}

fn pair_pose(m: Manifold, pair: Pair) -> PairPose {
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    return PairPose(
        (b.position - a.position) + (rotate(b.rotation, bodies[pair.body_b].center_of_mass)
            - rotate(a.rotation, bodies[pair.body_a].center_of_mass)),
        multiply(m.rotation_a, conjugate(a.rotation)),
        multiply(m.rotation_b, conjugate(b.rotation)),
    );
}

// A body's point r has moved along the normal by n · (ΔR r − r) = (ΔR⁻¹ n − n) · r. A round shape's
// point is taken on its core, `radii` below its surface, so that rolling does not change the separation.
fn separations(m: Manifold, pose: PairPose, radii: vec2f) -> vec4f {
    let tilt_a = rotate(pose.undo_a, m.normal) - m.normal;
    let tilt_b = rotate(pose.undo_b, m.normal) - m.normal;
    let center_change = dot(m.normal, pose.offset - m.offset)
        + dot(tilt_b, m.arm_b + m.normal * radii.y) - dot(tilt_a, m.arm_a - m.normal * radii.x);
    let tilt = tilt_b - tilt_a;
    return m.built_separation + center_change
        + m.u * dot(tilt, m.tangent) + m.v * dot(tilt, cross(m.normal, m.tangent));
}
