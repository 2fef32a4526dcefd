// The volume that a shape displaces below a horizontal water level, with its moments and its
// waterplane. The result is exact for boxes, hulls, meshes and spheres. Capsules and cylinders
// are integrated by Gauss–Legendre quadrature.
//
// Throughout, `level` is the height of the water above the shape's centre.

#import geometry/storage
#import water/clipped_triangles

// The nodes of four-point Gauss–Legendre quadrature on [0, 1], and their weights.
const GAUSS_POINTS = vec4f(0.06943184, 0.33000948, 0.66999052, 0.93056816);
const GAUSS_WEIGHTS = vec4f(0.17392742, 0.32607258, 0.32607258, 0.17392742);

// What is under water of one piece.
struct WetPiece {
    displacement: Displacement,
    // Only for triangles: half the area of the wet skin, projected along each of the shape's axes.
    skin_area: vec3f,
}

// `axes` are those of the piece's shape. A piece of a capsule is taken about the capsule's centre,
// and any other about its own.
fn clip_piece(piece: ShapePiece, axes: mat3x3f, level: f32) -> WetPiece {
    let half = piece.piece_half;
    // A level far above a surface of triangles would only cost precision.
    let near_level = min(level, piece.piece_radius);
    var wet = WetPiece();
    switch piece.kind {
        case PIECE_BOX: { wet.displacement = box_displacement(scale_columns(axes, half), half, level); }
        case PIECE_SPHERE: { wet.displacement = sphere_displacement(piece.radius, level); }
        case PIECE_CYLINDER: { wet.displacement = cylinder_displacement(scale_columns(axes, half), half, level); }
        case PIECE_CAPSULE: {
            let span = piece.piece_center.y * sign_nonzero(axes[1].y) + vec2f(-half.y, half.y);
            wet.displacement = capsule_displacement(axes[1], piece.half_extents.y, piece.radius, level, span);
        }
        case PIECE_HULL: { wet.displacement = hull_displacement(piece.geometry_offset, axes, near_level); }
        default: { wet = clip_triangles(piece, axes, near_level); }
    }
    return wet;
}

// Moves the integrals of triangles, whose heights were measured from the level, to the centre.
fn about_center(sum: Displacement, level: f32) -> Displacement {
    return add_shifted(Displacement(), sum, level * UP);
}

fn clip_triangles(piece: ShapePiece, axes: mat3x3f, level: f32) -> WetPiece {
    var sum = Displacement();
    var skin_area = vec3f();
    for (var k = 0u; k < piece.triangle_count; k++) {
        let first = piece.geometry_offset + 3u * k;
        let a = geometry[first].point;
        let b = geometry[first + 1u].point;
        let c = geometry[first + 2u].point;
        let wet_fraction =
            add_clipped_triangle(&sum, axes * a - level * UP, axes * b - level * UP, axes * c - level * UP);
        skin_area += abs(cross(b - a, c - a)) * select(0.0, 0.25 * wet_fraction, k < piece.skin_count);
    }
    return WetPiece(about_center(sum, level), skin_area);
}

// The submerged part of a sphere is a spherical cap of the height `draft`.
fn sphere_displacement(r: f32, level: f32) -> Displacement {
    let draft = clamp(level + r, 0.0, 2.0 * r);
    let area = PI * draft * (2.0 * r - draft);
    // π a⁴ / 4, for the waterplane's radius a, is both that disc's second moment and the cap's
    // moment.
    let second_moment = area * area / (4.0 * PI);
    let volume = PI * draft * draft * (r - draft / 3.0);
    // ∫ x² dV and ∫ y² dV
    let across = PI * draft * draft * draft * (r * r / 3.0 - draft * (r / 4.0 - draft / 20.0));
    let along = r * r * volume - 4.0 * across;
    return Displacement(
        volume, -second_moment * UP, vec3f(area, 0.0, 0.0), vec3f(second_moment, 0.0, second_moment),
        diagonal_matrix(vec3f(across, along, across)),
    );
}

// Sums over the box's 12 triangles. The columns of `half_axes` lead from its centre to three faces.
fn box_displacement(half_axes: mat3x3f, half: vec3f, level: f32) -> Displacement {
    let half_height = abs(half_axes[0].y) + abs(half_axes[1].y) + abs(half_axes[2].y);
    var sum = Displacement();
    if level >= half_height {
        sum.volume = 8.0 * half.x * half.y * half.z;
        sum.second_moment = tensor(half_axes, vec3f(sum.volume / 3.0));
    } else if level > -half_height {
        for (var k = 0u; k < 12u; k++) {
            // k / 4 picks an axis, bit 0 one of its two faces, and bit 1 a triangle of that face.
            let axis = select(vec3f(), vec3f(1.0), vec3u(k / 4u) == vec3u(0u, 1u, 2u));
            let side = select(-1.0, 1.0, has(k, 1u));
            let flip = select(-1.0, 1.0, has(k, 2u));
            let face_center = half_axes * axis * side - level * UP;
            let u = half_axes * axis.zxy * flip;
            let v = half_axes * axis.yzx * (flip * side);
            add_clipped_triangle(&sum, face_center + u + v, face_center - u + v, face_center - u - v);
        }
        sum = about_center(sum, level);
    }
    return sum;
}

// Sums over the faces of the convex hull at `hull` in `geometry`, each as a fan of triangles.
fn hull_displacement(hull: u32, axes: mat3x3f, level: f32) -> Displacement {
    var sum = Displacement();
    for (var k = 0u; k < link_face(geometry[hull].link); k++) {
        let link = hull_face(hull, k).link;
        let first = hull + link_start(link);
        let apex = axes * geometry[first].point - level * UP;
        for (var j = first + 1u; j + 1u < first + link_length(link); j++) {
            add_clipped_triangle(
                &sum, apex, axes * geometry[j].point - level * UP, axes * geometry[j + 1u].point - level * UP,
            );
        }
    }
    return about_center(sum, level);
}

// The columns of `half_axes` are the cylinder's semi-axes, with its half axis in the middle.
//
// Its points are q · uphill + w · across + s · axis, with q² + w² ≤ 1 and |s| ≤ 1, where `across` is
// horizontal. So the level is a straight line in the square of (q, s), whatever the roll angle. The
// strip at q has the width 2 √(1 − q²), and is wet from s = −1 up to s = 1 or to that line. The
// substitution of a smoothstep for q removes the root's singularities, and two panels of quadrature
// are then within 0.01%.
fn cylinder_displacement(half_axes: mat3x3f, half: vec3f, level: f32) -> Displacement {
    let axis = half_axes[1] * sign_nonzero(half_axes[1].y);
    let gradient = vec2f(half_axes[0].y, half_axes[2].y);
    // The heights that a unit of q and a unit of s gain.
    let rise = max(vec2f(length(gradient), axis.y), vec2f(1e-7 * min3(half)));
    let unit_volume = half.x * half.y * half.z;
    var sum = Displacement();
    if abs(level) >= rise.x + rise.y {
        sum.volume = select(0.0, 2.0 * PI * unit_volume, level > 0.0);
        sum.second_moment = tensor(half_axes, sum.volume / vec3f(4.0, 3.0, 4.0));
        return sum;
    }
    let steepest = select(vec2f(1.0, 0.0), gradient / rise.x, length(gradient) >= rise.x);
    let uphill = half_axes[0] * steepest.x + half_axes[2] * steepest.y;
    let across = half_axes[2] * steepest.x - half_axes[0] * steepest.y;
    // The (q, s) at which the level enters the square and leaves it.
    let entry = clamp((level + vec2f(-rise.y, rise.x)) / rise, vec2f(-1.0), vec2f(1.0));
    let exit = clamp((level + vec2f(rise.y, -rise.x)) / rise, vec2f(-1.0), vec2f(1.0));
    let unit_area = length(cross(across, uphill * (exit.x - entry.x) + axis * (exit.y - entry.y)));

    // Two panels for the strips that are wet throughout, and two for those that the level cuts.
    for (var k = 0u; k < 4u; k++) {
        let is_cut = k >= 2u;
        let start = select(vec2f(-1.0, 1.0), entry, is_cut);
        let change = select(vec2f(entry.x, 1.0), exit, is_cut) - start;
        let x = 0.5 * (GAUSS_POINTS + f32(k % 2u));
        let t = x * x * (3.0 - 2.0 * x);
        let dt = 3.0 * x * (1.0 - x) * GAUSS_WEIGHTS;
        let q = start.x + change.x * t;
        let s = start.y + change.y * t;
        let half_width_squared = max((1.0 - q) * (1.0 + q), vec4f());
        let width = 2.0 * sqrt(half_width_squared) * dt;
        let volume = width * (s + 1.0) * (change.x * unit_volume);
        sum.volume += sum4(volume);
        sum.moment += uphill * dot(volume, q) + axis * dot(volume, 0.5 * (s - 1.0));
        let squares = volume * mat3x4f(q * q, (s * (s - 1.0) + 1.0) / 3.0, half_width_squared / 3.0);
        sum.second_moment += tensor(mat3x3f(uphill, axis, across), squares)
            + both_outers(uphill, axis) * dot(volume, 0.5 * q * (s - 1.0));

        let area = width * select(0.0, unit_area, is_cut);
        let strip_x = q * uphill.x + s * axis.x;
        let strip_z = q * uphill.z + s * axis.z;
        sum.waterplane += area * mat3x4f(vec4f(1.0), strip_x, strip_z);
        sum.waterplane_inertia += area * mat3x4f(strip_x * strip_x, strip_x * strip_z, strip_z * strip_z)
            + across.xxz * across.xzz * (dot(area, half_width_squared) / 3.0);
    }
    return sum;
}

// A capsule, seen as a stack of discs along its axis.
struct DiscStack {
    // The capsule's axis, pointing upward.
    axis: vec3f,
    // The direction of steepest ascent within a disc, and the height gained for each metre along
    // it.
    uphill: vec3f,
    slope: f32,
    half_length: f32,
    radius: f32,
    level: f32,
}

// The displacement of the part of a capsule between the two positions `piece_span` on its upward
// axis.
//
// The lower cap, the cylinder and the upper cap are each split where the level starts and stops
// cutting their discs, so that the quadrature never spans a kink.
fn capsule_displacement(
    direction: vec3f,
    half_length: f32,
    r: f32,
    level: f32,
    piece_span: vec2f,
) -> Displacement {
    let axis = direction * sign_nonzero(direction.y);
    // The discs of an upright capsule are given a slight slope, which avoids dividing by zero.
    let slope = max(length(axis.xz), 0.01);
    let discs = DiscStack(axis, (UP - axis * axis.y) / slope, slope, half_length, r, level);
    var sum = Displacement();
    // Section −1 is the lower cap, 0 the cylinder and 1 the upper cap. Along the axis, a section
    // covers `span`, and the level cuts its discs within `cut_span`.
    for (var section = -1.0; section <= 1.0; section += 1.0) {
        var span = vec2f(-half_length, half_length);
        var cut_span = (level + vec2f(-r, r) * slope) / max(axis.y, 1e-6);
        if section != 0.0 {
            let center = section * half_length;
            let height = clamp(level - center * axis.y, -r, r);
            span = center + r * vec2f(min(section, 0.0), max(section, 0.0));
            cut_span =
                center + height * axis.y + vec2f(-slope, slope) * sqrt(max(r * r - height * height, 0.0));
        }
        span = clamp(span, piece_span.xx, piece_span.yy);
        var ends = vec4f(span.x, clamp(cut_span, span.xx, span.yy), span.y);
        for (var k = 0u; k < 3u; k++) {
            if ends.y > ends.x {
                add_discs(&sum, discs, ends.x, ends.y);
            }
            ends = ends.yzww;
        }
    }
    return sum;
}

// Integrates the discs from `start` to `end` along the axis, by four-point Gauss–Legendre
// quadrature. Each vector component is one disc, at the position s and with the weight ds.
//
// The submerged part of a disc of radius r is a circular segment, whose chord lies at q uphill of
// the centre and has the half length c. Its area is r² acos(−q / r) + q c, and its moment is ⅔ c³
// downhill. Its second moment is r² / 4 of its area, plus q c³ / 6 across and less q c³ / 2 uphill.
fn add_discs(sum: ptr<function, Displacement>, discs: DiscStack, start: f32, end: f32) {
    let s = mix(vec4f(start), vec4f(end), GAUSS_POINTS);
    let ds = (end - start) * GAUSS_WEIGHTS;
    let into_cap = max(abs(s) - discs.half_length, vec4f());
    let r = sqrt(max(discs.radius * discs.radius - into_cap * into_cap, vec4f(1e-12)));
    let q_over_r = clamp((discs.level - s * discs.axis.y) / (discs.slope * r), vec4f(-1.0), vec4f(1.0));
    let q = q_over_r * r;
    let half_chord = r * sqrt((1.0 - q_over_r) * (1.0 + q_over_r));
    let angle = arc_cosine(-q_over_r);
    let volume = (r * r * angle + q * half_chord) * ds;
    let chord_cubed = half_chord * half_chord * half_chord;
    let downhill_moment = 2.0 / 3.0 * dot(chord_cubed, ds);
    let skew = dot(q * chord_cubed, ds);
    let across = 0.25 * dot(volume, r * r) + skew / 6.0;
    (*sum).second_moment += diagonal_matrix(vec3f(across))
        + outer(discs.axis, discs.axis) * (dot(volume, s * s) - across)
        - outer(discs.uphill, discs.uphill) * (2.0 / 3.0 * skew)
        - both_outers(discs.axis, discs.uphill) * (2.0 / 3.0 * dot(s * chord_cubed, ds));

    // Each chord is a strip of the waterplane. Its second moment along its own length is ⅔ c³ too.
    let strip_area = 2.0 * half_chord * ds / discs.slope;
    let strip_x = s * discs.axis.x + q * discs.uphill.x;
    let strip_z = s * discs.axis.z + q * discs.uphill.z;
    let chord_direction = cross(discs.axis, discs.uphill).xz;
    (*sum).volume += sum4(volume);
    (*sum).moment += discs.axis * dot(volume, s) - discs.uphill * downhill_moment;
    (*sum).waterplane += strip_area * mat3x4f(vec4f(1.0), strip_x, strip_z);
    (*sum).waterplane_inertia += strip_area * mat3x4f(strip_x * strip_x, strip_x * strip_z, strip_z * strip_z)
        + chord_direction.xxy * chord_direction.xyy * (downhill_moment / discs.slope);
}

// acos, after Abramowitz and Stegun, 4.4.45. It is within 2e-4, and unlike the built-in function it
// is alike on every device.
fn arc_cosine(x: vec4f) -> vec4f {
    let a = abs(x);
    let angle = sqrt(1.0 - a) * (1.5707963 + a * (-0.2121144 + a * (0.074261 - 0.0187293 * a)));
    return select(angle, PI - angle, x < vec4f());
}
