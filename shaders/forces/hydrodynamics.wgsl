// Sums, collider by collider, the integrals from which `buoyancy` derives the water's forces on a
// body.
//
// A collider that is long compared with the waves is cut into pieces. Each piece is clipped against
// the plane that best fits the water's surface over it.

#import forces/displacement
#import forces/waves

// Sums over the submerged parts of a body's pieces, in world axes and about its centre of mass.
struct HydroSums {
    displacement: Displacement,
    // The rate at which the surface's rise and fall changes ∫ (1, x, z) dV.
    displacement_rate: vec3f,
    // ∫ a dV and ∫ r × a dV, for the water's acceleration a.
    acceleration: vec3f,
    acceleration_moment: vec3f,
    // ∫ u dV, for the water's velocity u.
    velocity: vec3f,
    // The symmetric tensor A for which dᵀ A d is the frontal area in a flow along d.
    area_diagonal: vec3f,
    area_off_diagonal: vec3f,
    // The same for rotation about d: ∫ r² dA of the frontal area, at the distance r from the axis.
    area_moment_diagonal: vec3f,
    area_moment_off_diagonal: vec3f,
}

// Adds one collider to its body's sums. `origin` is the body's centre of mass, with its height
// measured from the mean water level. Other positions are relative to `origin`.
fn add_collider(sums: ptr<function, HydroSums>, collider: Collider, body: Body, state: State, origin: vec3f) {
    let center = rotate(state.rotation, collider.center - body.center_of_mass);
    let is_cylinder = collider.geometry_offset == CYLINDER;
    let is_circular = is_cylinder && collider.half_extents.x == collider.half_extents.z;
    var axes = matrix_from_quat(multiply(state.rotation, collider.rotation));
    if is_circular {
        axes = without_roll(axes);
    }
    let size = 2.0 * (collider.half_extents + collider.radius);
    let counts = piece_counts(collider, size);
    let piece_half = 0.5 * size / vec3f(counts);
    let is_round = collider.radius > 0.0;
    // A disc has ¾ of the variance of the square around it.
    let spread = select(vec3f(1.0), vec3f(sqrt(0.75), 1.0, sqrt(0.75)), is_cylinder);
    let footprint = footprint_covariance(scale_columns(axes, piece_half * spread)) * select(1.0, 0.75, is_round);
    // The mean squared lever arm along each axis. A round surface pushes no water aside as it
    // rotates and meets only skin friction, so only a part of its radius counts.
    let extent = collider.half_extents * spread + ROUND_LEVER_FRACTION * collider.radius;
    let arms_squared = extent * extent / 3.0 + (center * axes) * (center * axes);
    // The same holds for a circular cylinder, but only as it spins about its axis.
    let spin_relief =
        select(0.0, (1.0 - ROUND_LEVER_FRACTION * ROUND_LEVER_FRACTION) * extent.x * extent.x / 3.0, is_circular);
    for (var n = 0u; n < counts.x * counts.y * counts.z; n++) {
        let index = vec3u(n % counts.x, n / counts.x % counts.y, n / (counts.x * counts.y));
        let local_center = (2.0 * vec3f(index) + 1.0 - vec3f(counts)) * piece_half;
        let piece_center = center + axes * local_center;
        // The water's motion is sampled halfway up the part of the piece that is below the mean
        // level.
        let bottom = origin.y + piece_center.y - dot(abs(UP * axes), piece_half);
        let water = sample_water(
            origin.xz + piece_center.xz,
            -0.5 * (bottom + min(2.0 * (origin.y + piece_center.y) - bottom, 0.0)),
            footprint,
        );

        // Clip in a tilted frame, in which the surface over this piece is horizontal. A piece of a
        // round shape is measured from the collider's centre, and any other from its own.
        let normal = normalize(vec3f(-water.slope.x, 1.0, -water.slope.y));
        let tilt = matrix_from_quat(normalize(vec4f(cross(normal, UP), 1.0 + normal.y)));
        let piece_level = (water.height - origin.y - piece_center.y) * normal.y;
        let collider_level = piece_level + dot(normal, piece_center - center);
        var piece = piece_displacement(
            collider, tilt * axes, piece_half, local_center.y, select(piece_level, collider_level, is_round),
        );
        if piece.volume <= 0.0 {
            continue;
        }
        // Back to world axes, and to the centre of mass.
        piece.moment = piece.moment * tilt;
        let shifted = add_shifted(Displacement(), piece, select(piece_center, center, is_round));
        (*sums).displacement = add_shifted((*sums).displacement, shifted, vec3f());
        (*sums).displacement_rate +=
            shifted.waterplane * (water.height_rate + dot(water.slope, state.velocity.xz));
        (*sums).acceleration += water.acceleration * piece.volume;
        (*sums).acceleration_moment += cross(shifted.moment, water.acceleration);
        (*sums).velocity += water.velocity * piece.volume;

        // Along each of the collider's axes, the frontal area is the submerged volume over the
        // submerged length. That length is the collider's size, or draft / steepness if the axis
        // leaves the water.
        let steepness = abs(normal * axes);
        let heights = steepness * collider.half_extents;
        let half_height = select(dot(steepness, collider.half_extents), heights.y + length(heights.xz), is_cylinder);
        let draft = max(collider_level + half_height + collider.radius, 1e-3 * min3(size));
        let areas = piece.volume * max(1.0 / size, steepness / draft);
        let area_tensor = scale_columns(axes, areas) * transpose(axes);
        let area_moments =
            areas.yzx * arms_squared.zxy + areas.zxy * arms_squared.yzx - UP * ((areas.x + areas.z) * spin_relief);
        let moment_tensor = scale_columns(axes, area_moments) * transpose(axes);
        (*sums).area_moment_diagonal += diagonal_of(moment_tensor);
        (*sums).area_moment_off_diagonal += off_diagonal_of(moment_tensor);
        (*sums).area_diagonal += diagonal_of(area_tensor);
        (*sums).area_off_diagonal += off_diagonal_of(area_tensor);
    }
}

// The axes turned about Y until Z is horizontal. A circular cylinder is the same in both, and the
// areas along these axes do not depend on its roll angle.
fn without_roll(axes: mat3x3f) -> mat3x3f {
    let across = cross(UP, axes[1]);
    if length(across) < 1e-6 {
        return axes;
    }
    return mat3x3f(cross(axes[1], normalize(across)), axes[1], normalize(across));
}

// The number of pieces along each of the collider's axes: at most 16 along a side, and about 25
// over a face. A capsule or a cylinder is cut only across its axis, and a sphere or a convex hull
// not at all.
fn piece_counts(collider: Collider, size: vec3f) -> vec3u {
    let piece_length = max(params.longest_piece, max(max3(size) / 16.0, sqrt(max3(size * size.yzx)) / 5.0));
    let is_cut = select(
        (collider.half_extents > vec3f()) & vec3(!has(collider.flags, COLLIDER_HULL)),
        vec3(false, true, false),
        collider.geometry_offset == CYLINDER,
    );
    return select(vec3u(1u), vec3u(max(ceil(size / piece_length - 0.01), vec3f(1.0))), is_cut);
}

// The covariance (xx, xz, zz) of a box's points, seen from above. The columns of `half_axes` lead
// from the box's centre to three faces.
fn footprint_covariance(half_axes: mat3x3f) -> vec3f {
    return (half_axes[0].xxz * half_axes[0].xzz
        + half_axes[1].xxz * half_axes[1].xzz
        + half_axes[2].xxz * half_axes[2].xzz) / 3.0;
}
