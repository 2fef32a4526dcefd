// What the water does to a collider. One that is long beside the waves is cut into pieces, and each
// is clipped against the plane that fits the surface above it.

#import forces/displacement
#import forces/waves

// Sums over a body's pieces, about its centre of mass.
struct Hull {
    wet: Wet,
    // How fast the surface's own motion changes ∫ (1, x, z) dV.
    swell: vec3f,
    // ∫ a dV and ∫ r × a dV for the water's acceleration a, and ∫ u dV for its velocity u.
    surge: vec3f,
    surge_moment: vec3f,
    flow: vec3f,
    // The wet part shows the area dᵀ A d to a flow along d.
    area_diagonal: vec3f,
    area_off_diagonal: vec3f,
    // ∫ r² dA of what a spin about each axis sweeps.
    sweep_diagonal: vec3f,
    sweep_off_diagonal: vec3f,
}

// `origin` is the centre of mass, with its height taken from the mean level.
fn add_collider(hull: ptr<function, Hull>, collider: Collider, body: Body, state: State, origin: vec3f) {
    let center = rotate(state.rotation, collider.center - body.center);
    let axes = matrix_from_quat(multiply(state.rotation, collider.rotation));
    let size = 2.0 * (collider.half + collider.radius);
    let counts = piece_counts(collider, size);
    let half = 0.5 * size / vec3f(counts);
    let is_round = collider.radius > 0.0;
    let spread = spread_of(scale_columns(axes, half)) * select(1.0, 0.75, is_round);
    // A round surface turns within itself, and meets only a little friction.
    let extent = collider.half + ROUND_GRIP * collider.radius;
    let arms_squared = extent * extent / 3.0 + (center * axes) * (center * axes);
    for (var n = 0u; n < counts.x * counts.y * counts.z; n++) {
        let index = vec3u(n % counts.x, n / counts.x % counts.y, n / (counts.x * counts.y));
        let local = (2.0 * vec3f(index) + 1.0 - vec3f(counts)) * half;
        let middle = center + axes * local;
        let bottom = origin.y + middle.y - dot(abs(UP * axes), half);
        let sea = sample_water(origin.xz + middle.xz, -0.5 * (bottom + min(2.0 * (origin.y + middle.y) - bottom, 0.0)), spread);

        // Clipping is done in a frame in which this piece's surface is level.
        let normal = normalize(vec3f(-sea.slope.x, 1.0, -sea.slope.y));
        let tilt = matrix_from_quat(normalize(vec4f(cross(normal, UP), 1.0 + normal.y)));
        let level = (sea.height - origin.y - middle.y) * normal.y;
        let whole_level = level + dot(normal, middle - center);
        var part = displace(collider, tilt * axes, half, local.y, select(level, whole_level, is_round));
        if part.volume <= 0.0 {
            continue;
        }
        part.moment = part.moment * tilt;
        let shifted = plus_shifted(Wet(), part, select(middle, center, is_round));
        (*hull).wet = plus_shifted((*hull).wet, shifted, vec3f());
        (*hull).swell += shifted.plane * (sea.rise + dot(sea.slope, state.velocity.xz));
        (*hull).surge += sea.acceleration * part.volume;
        (*hull).surge_moment += cross(shifted.moment, sea.acceleration);
        (*hull).flow += sea.velocity * part.volume;

        // Along each axis, the area is the wet volume over the wet length.
        let steepness = abs(normal * axes);
        let draft = max(whole_level + dot(steepness, collider.half) + collider.radius, 1e-3 * min3(size));
        let shown = part.volume * max(1.0 / size, steepness / draft);
        let areas = scale_columns(axes, shown) * transpose(axes);
        let sweeps = scale_columns(axes, shown.yzx * arms_squared.zxy + shown.zxy * arms_squared.yzx) * transpose(axes);
        (*hull).sweep_diagonal += diagonal_of(sweeps);
        (*hull).sweep_off_diagonal += off_diagonal_of(sweeps);
        (*hull).area_diagonal += diagonal_of(areas);
        (*hull).area_off_diagonal += off_diagonal_of(areas);
    }
}

// At most 16 along a side, and about 25 over a face. A capsule is cut only across its axis, and a
// convex hull not at all.
fn piece_counts(collider: Collider, size: vec3f) -> vec3u {
    let piece = max(params.longest_piece, max(max3(size) / 16.0, sqrt(max3(size * size.yzx)) / 5.0));
    return select(vec3u(1u), vec3u(max(ceil(size / piece - 0.01), vec3f(1.0))), (collider.half > vec3f()) & vec3(!has(collider.flags, COLLIDER_HULL)));
}

// The covariance of a box's points, seen from above.
fn spread_of(arms: mat3x3f) -> vec3f {
    return (arms[0].xxz * arms[0].xzz + arms[1].xxz * arms[1].xzz + arms[2].xxz * arms[2].xzz) / 3.0;
}
