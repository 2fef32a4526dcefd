// Estimates the damping by the waves that a floating body makes, at its natural frequencies.
//
// By Haskind's relation, a body radiates in proportion to the square of the force that a wave puts
// on it. So with k for the wavenumber at the natural frequency, the damping ratio grows as k² S in
// heave and as k⁴ X in roll, for the waterplane's area S and X = V · GM. A body that is longer than
// its waves radiates only sideways, and then its length L divides one k out. Each estimate joins
// those limits, with coefficients that are fitted to a panel code. Surge, sway and yaw get none, as
// a steady drift makes no such waves. Masses here are per unit of the water's density.

#import water/added_mass

// The damping in heave, for the mass that heaves, with its added mass.
fn heave_damping(shape: WetShape, mass: f32) -> f32 {
    let k = shape.area / mass;
    // The waves of separate hulls partly cancel.
    let fill = saturate(shape.area / (shape.sides.x * shape.sides.y));
    let ratio = fill * k * k * shape.area / (28.0 + 7.5 * k * shape.sides.y);
    return 2.0 * ratio * mass * sqrt(length(world.gravity) * k);
}

// The damping about a horizontal `axis`, for the inertia about it, with its added inertia.
fn roll_damping(shape: WetShape, axis: vec3f, inertia: f32) -> f32 {
    let moments = vec2f(moment_along(shape.area_inertia, axis.xz), moment_along(shape.area_inertia, cross(UP, axis).xz));
    // A body that is unstable, or that has no waterplane, makes no waves.
    let righting = max(moments.y + shape.volume * shape.centroid.y, 0.0);
    let area = max(shape.area, 1e-20);
    let k = min(righting / inertia, 1e4);
    let hull_length = sqrt(12.0 * max(moments.x, 0.0) / area);
    let compact = k * k * (k * k * righting);
    let ratio = compact / (18.0 + 3.4 * k * hull_length + 5.0 * compact)
        * (1.0 + 1.5 * shape.roundness) * exp(-min(1.75 * k * shape.volume / area, 40.0));
    return 2.0 * ratio * inertia * sqrt(length(world.gravity) * k);
}

// ∫ (r · direction)² dA, from ∫ (x², x z, z²) dA.
fn moment_along(moments: vec3f, direction: vec2f) -> f32 {
    return dot(moments, direction.xxy * direction.xyy * vec3f(1.0, 2.0, 1.0));
}

// One of the two horizontal axes about which the body rolls and pitches. The other is across it.
//
// The submerged part, the waterplane and the body's inverse inertia are each greatest along its
// length. Their sum has that direction, even where one of them is the same in all.
fn roll_axis(shape: WetShape, inverse_inertia: mat3x3f) -> vec3f {
    let c = shape.covariance;
    let w = inverse_inertia;
    let sum = anisotropy(vec3f(c[0].x, c[0].z, c[2].z))
        + anisotropy(shape.area_inertia) * saturate(shape.area * shape.thickness / shape.volume)
        + anisotropy(vec3f(w[0].x, w[0].z, w[2].z));
    // `sum` is at twice the axis's angle, so the axis bisects it and ±x. Either of the two will do.
    let half = sum * sign_nonzero(sum.x) + vec2f(length(sum) + 1e-6, 0.0);
    return normalize(vec3f(half.x, 0.0, half.y));
}

// (xx − zz, 2 xz), relative to the tensor's size.
fn anisotropy(m: vec3f) -> vec2f {
    return vec2f(m.x - m.z, 2.0 * m.y) / max(abs(m.x) + abs(m.z) + abs(m.y), 1e-30);
}
