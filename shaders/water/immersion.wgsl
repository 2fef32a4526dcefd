// Places a piece in the world, and clips it against the plane that best fits the surface over it.

#import water/displacement
#import water/waves

// A piece in the world. Positions are from the body's centre of mass.
struct PlacedPiece {
    // The centre of mass itself, with its height measured from the basin's mean level.
    origin: vec3f,
    // The whole shape's centre and axes.
    center: vec3f,
    axes: mat3x3f,
    piece_center: vec3f,
    // The covariance of the piece as seen from above, over which the waves are averaged.
    footprint: vec3f,
}

// The submerged part of a placed piece.
struct Immersion {
    // In world axes, about the centre of mass.
    displacement: Displacement,
    centroid: vec3f,
    // ∫ r rᵀ dV about the centroid, and the centroid's depth below the surface.
    spread: mat3x3f,
    depth: f32,
    // How steeply each of the shape's axes meets the surface, from 0 to 1.
    steepness: vec3f,
    // The depth of the whole shape's lowest point, and the shape's height.
    draft: f32,
    height: f32,
    skin_area: vec3f,
}

// All but `origin`.
fn place_piece(piece: ShapePiece, rotation: vec4f) -> PlacedPiece {
    let center = rotate(rotation, piece.center);
    var axes = matrix_from_quat(multiply(rotation, piece.rotation));
    if is_circular_cylinder(piece) {
        axes = without_roll(axes);
    }
    let half_axes = scale_columns(axes, piece.piece_half * disc_spread(piece));
    let footprint = footprint_covariance(half_axes) * select(1.0, 0.75, piece.radius > 0.0);
    return PlacedPiece(vec3f(), center, axes, center + axes * piece.piece_center, footprint);
}

// A disc has ¾ of the variance of the square around it.
fn disc_spread(piece: ShapePiece) -> vec3f {
    return select(vec3f(1.0), vec3f(sqrt(0.75), 1.0, sqrt(0.75)), piece.kind == PIECE_CYLINDER);
}

// Clips in a tilted frame, in which the surface over the piece is horizontal.
fn immerse(piece: ShapePiece, placed: PlacedPiece, surface: Surface) -> Immersion {
    let normal = normalize(vec3f(-surface.slope.x, 1.0, -surface.slope.y));
    let tilt = matrix_from_quat(normalize(vec4f(cross(normal, UP), 1.0 + normal.y)));
    let piece_level = (surface.height - placed.origin.y - placed.piece_center.y) * normal.y;
    let shape_level = piece_level + dot(normal, placed.piece_center - placed.center);
    // A piece of a round shape is measured from the shape's centre, and any other from its own.
    let is_round = piece.radius > 0.0;
    let level = select(piece_level, shape_level, is_round);
    let reference = select(placed.piece_center, placed.center, is_round);
    let clipped = clip_piece(piece, tilt * placed.axes, level);
    var part = clipped.displacement;
    if part.volume <= 0.0 {
        return Immersion();
    }
    part.moment = part.moment * tilt;
    part.second_moment = transpose(tilt) * part.second_moment * tilt;
    // Rounding could put the centroid of a sliver anywhere.
    let reach = vec3f(piece.piece_radius + distance(reference, placed.piece_center));
    let offset = clamp(part.moment / part.volume, -reach, reach);

    let steepness = abs(normal * placed.axes);
    let heights = steepness * piece.half_extents;
    let core_height = select(dot(steepness, piece.half_extents), heights.y + length(heights.xz), piece.kind == PIECE_CYLINDER);
    return Immersion(
        add_shifted(Displacement(), part, reference),
        reference + offset,
        part.second_moment - outer(offset, offset) * part.volume,
        max(level - dot(normal, offset), 0.0),
        steepness,
        max(shape_level + core_height + piece.radius, 1e-3 * min3(shape_size(piece))),
        2.0 * (core_height + piece.radius),
        clipped.skin_area,
    );
}

fn shape_size(piece: ShapePiece) -> vec3f {
    return 2.0 * (piece.half_extents + piece.radius);
}

fn is_circular_cylinder(piece: ShapePiece) -> bool {
    return piece.kind == PIECE_CYLINDER && piece.half_extents.x == piece.half_extents.z;
}

fn is_circular(piece: ShapePiece) -> bool {
    return piece.radius > 0.0 || is_circular_cylinder(piece);
}

// Where a pressure that is centred on `point` acts. On a sphere, a capsule or a circular cylinder it
// points at the core, and so cannot turn the shape about that.
fn pressure_center(piece: ShapePiece, placed: PlacedPiece, point: vec3f) -> vec3f {
    let along = clamp(dot(point - placed.center, placed.axes[1]), -piece.half_extents.y, piece.half_extents.y);
    return select(point, placed.center + placed.axes[1] * along, is_circular(piece));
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

// The covariance (xx, xz, zz) of a box's points, seen from above. The columns of `half_axes` lead
// from the box's centre to three faces.
fn footprint_covariance(half_axes: mat3x3f) -> vec3f {
    return (half_axes[0].xxz * half_axes[0].xzz
        + half_axes[1].xxz * half_axes[1].xzz
        + half_axes[2].xxz * half_axes[2].xzz) / 3.0;
}
