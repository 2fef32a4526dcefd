// Estimates a body's added mass and inertia from the moments of its submerged part.
//
// That part is replaced by the box that has its covariance. So the estimate holds at any draft and
// tilt, and does not depend on how a solid is divided into colliders. Where the part fills little of
// that box, as a catamaran does, its members are taken one by one instead.
//
// The free surface's factors are fitted to a panel code, at each shape's natural period.
// `docs/water.md` has the method and the errors. Masses here are per unit of the water's density.

#import common/symmetric_matrices

struct WetShape {
    volume: f32,
    // From the centre of mass.
    centroid: vec3f,
    // Where its pressure acts, which for a round shape is on the core.
    pressure_center: vec3f,
    covariance: mat3x3f,
    // The equivalent box.
    axes: mat3x3f,
    lengths: vec3f,
    // Its length along the vertical, which for an upright box is the draft.
    thickness: f32,
    // The centroid's depth.
    depth: f32,
    // From 1 for a part that reaches the surface to 0 for one that is far below it.
    nearness: f32,
    roundness: f32,
    // The shares of the volume that belong to spheres, and to those or to lying logs.
    ball_share: f32,
    rolling_share: f32,
    // The waterplane's area, its centroid, and ∫ (x², x z, z²) dA about that.
    area: f32,
    area_center: vec3f,
    area_inertia: vec3f,
    // The shorter (x) and the longer (y) side of the rectangle that has the waterplane's covariance.
    sides: vec2f,
}

struct AddedMass {
    linear: mat3x3f,
    angular: mat3x3f,
}

// `radius` is the body's, which bounds what rounding can make of a sliver.
fn wet_shape(sums: HydroSums, radius: f32) -> WetShape {
    var shape = WetShape();
    shape.volume = sums.volume;
    let per_volume = 1.0 / sums.volume;
    shape.centroid = clamp(sums.moment * per_volume, vec3f(-radius), vec3f(radius));
    // The terms of a sliver's covariance nearly cancel. So both get the error of a GPU's division twice.
    let about_origin = symmetric(sums.second_moment_diagonal, sums.second_moment_off_diagonal)
        * (per_volume * (sums.volume * per_volume));
    let principal = eigen(about_origin - outer(shape.centroid, shape.centroid));
    let min_variance = MIN_VARIANCE * clamp(trace(about_origin), 1e-4 * radius * radius, radius * radius);
    let variances = clamp(principal.values, vec3f(min_variance), vec3f(radius * radius));
    shape.covariance = tensor(principal.axes, variances);
    shape.axes = principal.axes;
    shape.lengths = sqrt(12.0 * variances);
    let up = UP * shape.axes;
    shape.thickness = 1.0 / dot(up * up, 1.0 / shape.lengths);
    shape.depth = sums.depth / sums.volume;
    shape.roundness = sums.roundness / sums.volume;
    shape.pressure_center = shape.centroid + sums.core_offset / sums.volume;
    shape.ball_share = sums.ball_volume / sums.volume;
    shape.rolling_share = sums.rolling_volume / sums.volume;
    // Half of the surface's effect is gone under a cover of water a fifth as deep as the part is wide.
    let width = 2.0 / dot(1.0 - up * up, 1.0 / shape.lengths);
    let cover = max(shape.depth - sqrt(3.0 * shape.covariance[1].y), 0.0) / (0.2 * width);
    shape.nearness = 1.0 / (1.0 + cover * cover);

    shape.area = max(sums.waterplane.x, 0.0);
    let per_area = 1.0 / max(shape.area, MIN_VARIANCE * min_variance);
    let center = clamp(sums.waterplane.yz * per_area, vec2f(-radius), vec2f(radius));
    let inertia = sums.waterplane_inertia - shape.area * center.xxy * center.xyy;
    let spread = length(vec2f(0.5 * (inertia.x - inertia.z), inertia.y));
    let moments = 0.5 * (inertia.x + inertia.z) + vec2f(-spread, spread);
    shape.area_center = vec3f(center.x, 0.0, center.y);
    shape.area_inertia = inertia;
    shape.sides = sqrt(12.0 * max(moments * per_area, vec2f(min_variance)));
    return shape;
}

// The added inertia is about the centroid.
fn estimate_added_mass(shape: WetShape, areas: mat3x3f) -> AddedMass {
    let fullness = shape.volume / (shape.lengths.x * shape.lengths.y * shape.lengths.z);
    let weight = smoothstep(0.6, 0.8, fullness);
    var solid = AddedMass();
    var open = AddedMass();
    if weight > 0.0 {
        solid = solid_added_mass(shape);
    }
    if weight < 1.0 {
        open = open_added_mass(shape, areas);
    }
    return AddedMass(
        solid.linear * weight + open.linear * (1.0 - weight),
        solid.angular * weight + open.angular * (1.0 - weight),
    );
}

// With e for the inverse lengths, the added mass along axis i in open water is
//
//     V (α eᵢ / (eⱼ + eₖ) + β eᵢ / (eᵢ + eⱼ + eₖ))
//
// With α = 1 and β = 0 that is exact for a sphere and for an elliptic cylinder. These weights give
// a sphere 0.5 V, a cube 0.67 V and a long square bar 1.2 V.
fn shape_weights(roundness: f32) -> vec2f {
    return mix(vec2f(0.85, 0.73), vec2f(0.95, 0.075), roundness);
}

// The added mass at the natural period of heave, over that at a very short period. `elongation` is
// 1 − beam / length.
fn heave_factor(elongation: f32, roundness: f32) -> f32 {
    return 1.09 * (1.0 - 0.3 * elongation) * (1.0 - 0.12 * roundness);
}

// 1 − beam / length, as seen from above. The waterplane's would be lost in rounding as a body dives.
fn plan_elongation(c: mat3x3f) -> f32 {
    let spread = length(vec2f(c[0].x - c[2].z, 2.0 * c[0].z)) / (c[0].x + c[2].z);
    return 1.0 - sqrt(saturate((1.0 - spread) / (1.0 + spread)));
}

fn solid_added_mass(shape: WetShape) -> AddedMass {
    let e = 1.0 / shape.lengths;
    let others = e.yzx + e.zxy;
    let weights = shape_weights(shape.roundness);
    let masses = shape.volume * e * (weights.x / others + weights.y / (e + others));

    // About an axis of length a, a section b × c with b > c has the inertia κ A (b² − c²)² / (12 b²),
    // where A is the added mass along c. κ = (a + b) / (2 a + b) is exact for a strip, a disc and a
    // needle. The corners of a box move water even where b = c.
    let a = shape.lengths;
    let b = max(a.yzx, a.zxy);
    let c = min(a.yzx, a.zxy);
    let lever = b - c * c / b;
    let moments = (a + b) / (2.0 * a + b) * max(masses.yzx, masses.zxy) * lever * lever / 12.0
        + 0.04 * saturate(1.0 - 2.3 * shape.roundness) * shape.volume * b * c;

    // In heave, roll and pitch the surface gives way, and leaves about half, but more for a flat
    // wedge. To slow sideways motion the surface is a wall, whose mirror image
    // doubles the thickness.
    let elongation = plan_elongation(shape.covariance);
    let taper = saturate(1.0 - shape.volume / max(shape.area * shape.thickness, shape.volume));
    let wedge = 1.0 + taper * taper * min(0.75 * shape.sides.x / shape.thickness, 4.0);
    let heave = 0.5 * heave_factor(elongation, shape.roundness) * wedge;
    let sway = others / (others - 0.5 * min(vec3f(1.0 / shape.thickness), others));
    return AddedMass(
        at_surface(shape, masses, sway, heave),
        at_surface(shape, moments * saturate(1.0 - shape.ball_share), vec3f(0.45 * wedge), 1.2),
    );
}

// The tensor T with these principal values, scaled by one factor in the horizontal and by another
// along the vertical: √T · factors · √T. That keeps the direction of a tilted plate's normal.
fn at_surface(shape: WetShape, values: vec3f, horizontal: vec3f, vertical: f32) -> mat3x3f {
    let up = UP * shape.axes;
    let across = values * mix(vec3f(1.0), horizontal, shape.nearness);
    let removed = shape.axes * (sqrt(across) * up);
    let restored = shape.axes * (sqrt(values * mix(1.0, vertical, shape.nearness)) * up);
    return tensor(shape.axes, across) - outer(removed, removed) + outer(restored, restored);
}

// For members that are far apart. Their wet areas Q are proportional to their own inverse lengths,
// so the formula of `shape_weights` becomes V Q (α (tr Q − Q)⁻¹ + β / tr Q).
fn open_added_mass(shape: WetShape, areas: mat3x3f) -> AddedMass {
    let shares = areas * (1.0 / max(trace(areas), 1e-30));
    let one = diagonal_matrix(vec3f(1.0));
    // Q (1 − Q)⁻¹ = (1 − Q)⁻¹ − 1, kept finite for a sheet.
    let ratios = inverse_of_one_plus((one - shares) * (1.0 / MIN_VARIANCE)) * (1.0 + 1.0 / MIN_VARIANCE) - one;
    let weights = shape.volume * shape_weights(shape.roundness);
    // The areas have already lost half of their vertical part at the surface.
    let spread = length(vec2f(shares[0].x - shares[2].z, 2.0 * shares[0].z));
    let elongation = saturate(2.0 * spread / max(shares[0].x + shares[2].z + spread, MIN_VARIANCE));
    let heave = mix(1.0, heave_factor(elongation, shape.roundness), shape.nearness);
    let scale = diagonal_matrix(vec3f(1.0, sqrt(heave), 1.0));
    let mass = scale * (ratios * weights.x + shares * weights.y) * scale;
    // ⟨[r]× A [r]×ᵀ⟩ over points r that have the covariance C.
    let c = shape.covariance;
    let product = mass * c;
    let inertia = one * (trace(mass) * trace(c) - trace(product)) - c * trace(mass) - mass * trace(c)
        + product + transpose(product);
    // A lone ball that barely dips in comes here too, and has no inertia of its own.
    let is_one_part = saturate(shape.area / (shape.sides.x * shape.sides.y));
    return AddedMass(mass, inertia * saturate(1.0 - shape.ball_share * is_one_part));
}
