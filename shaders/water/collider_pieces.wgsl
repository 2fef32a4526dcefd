// Cuts a collider that is long compared with the waves into pieces. The host does this, and more
// finely, for the bodies that it lists in `shape_pieces`.

#import common/math

// The number of pieces along each of the collider's axes: at most 16 along a side, and about 25
// over a face. A capsule or a cylinder is cut only across its axis, and a sphere or a convex hull
// not at all.
fn piece_counts(collider: Collider, is_at_edge: bool) -> vec3u {
    let size = 2.0 * (collider.half_extents + collider.radius);
    let wanted = min(world.longest_piece, select(FAR, max3(size) / PIECES_AT_EDGE, is_at_edge));
    let piece_length = max(wanted, max(max3(size) / 16.0, sqrt(max3(size * size.yzx)) / 5.0));
    let is_cut = select(
        (collider.half_extents > vec3f()) & vec3(!has(collider.flags, COLLIDER_HULL)),
        vec3(false, true, false),
        collider.geometry_offset == CYLINDER,
    );
    return select(vec3u(1u), vec3u(max(ceil(size / piece_length - 0.01), vec3f(1.0))), is_cut);
}

// Piece n of the collider. A hull gets the areas of its box, which only simple water sees.
fn collider_piece(collider: Collider, center_of_mass: vec3f, counts: vec3u, n: u32) -> ShapePiece {
    let r = collider.radius;
    let size = 2.0 * (collider.half_extents + r);
    let index = vec3u(n % counts.x, n / counts.x % counts.y, n / (counts.x * counts.y));
    var piece = ShapePiece();
    piece.center = collider.center - center_of_mass;
    piece.rotation = collider.rotation;
    piece.half_extents = collider.half_extents;
    piece.radius = r;
    piece.piece_half = 0.5 * size / vec3f(counts);
    piece.piece_center = (2.0 * vec3f(index) + 1.0 - vec3f(counts)) * piece.piece_half;
    piece.piece_radius = min(length(piece.piece_half), collider.bounding_radius);
    piece.geometry_offset = collider.geometry_offset;
    piece.displaces = 1u;

    var share = 1.0 / f32(counts.x * counts.y * counts.z);
    var volume = size.x * size.y * size.z;
    var area = size.yzx * size.zxy;
    var bluntness = vec3f(1.0);
    if collider.geometry_offset == CYLINDER {
        piece.kind = PIECE_CYLINDER;
        volume *= 0.25 * PI;
        area.y *= 0.25 * PI;
        bluntness = vec3f(2.0 / 3.0, 1.0, 2.0 / 3.0);
    } else if has(collider.flags, COLLIDER_HULL) {
        piece.kind = PIECE_HULL;
    } else if r > 0.0 {
        let half_length = collider.half_extents.y;
        piece.kind = select(PIECE_SPHERE, PIECE_CAPSULE, half_length > 0.0);
        volume = PI * r * r * (2.0 * half_length + 4.0 / 3.0 * r);
        // The volume between the capsule's middle and each end of the piece.
        let ends = piece.piece_center.y + vec2f(-1.0, 1.0) * piece.piece_half.y;
        let into_cap = ends - clamp(ends, vec2f(-half_length), vec2f(half_length));
        let volumes = PI * (r * r * ends - into_cap * into_cap * into_cap / 3.0);
        share = (volumes.y - volumes.x) / volume;
        let side = vec3f(1.0, 0.0, 1.0) * (4.0 * r * half_length);
        area = side + PI * r * r;
        bluntness = 0.5 + side / (6.0 * area);
    }
    piece.volume = volume * share;
    piece.frontal_area = area * share;
    // Bluntness is the mean of (normal · axis)² over the frontal area, as in Newton's theory of drag.
    // This line goes through the measured coefficients of a sphere, 0.47, and a cube, 1.05.
    piece.water_drag = max(1.16 * bluntness - 0.11, vec3f(0.1));
    piece.air_drag = piece.water_drag;
    piece.roundness = saturate(2.0 - dot(bluntness, vec3f(2.0 / 3.0)));
    return piece;
}
