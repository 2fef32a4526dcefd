// Contacts with a sphere, a capsule or a cylinder that is much larger than the other shape.
//
// A flat face touches a sphere at one point, and would rock on it for ever. So the large surface is
// replaced by a flat *patch*, which is tangent to it at the closest point, and the small shape's
// face is clipped against that. A surface of radius R falls away from the patch by x² / 2R at the
// distance x, so the patch ends where that is PATCH_SAG of the small shape's bounding radius.
//
// Positions here are relative to the small shape's centre. The large shape's centre may be
// kilometres away, where a float has no millimetres left, so heights are measured from a pole.

#import geometry/gjk

// The radius of the sphere that stands for a cylinder's cap.
const CAP_RADIUS = 1e15;

// The surface at `radius` from a segment.
struct LargeSurface {
    // The segment's unit direction.
    axis: vec3f,
    half_length: f32,
    // The pole is at `radius` from the segment's middle in this unit direction. That is the world
    // axis nearest to the small shape, so the pole's position has no rounding error that varies.
    pole_direction: vec3f,
    // Zero if the pair has no such surface.
    radius: f32,
    // From the pole to the small shape's centre.
    from_pole: vec3f,
}

// The surface of `large` that `small` is over. A cylinder has one only away from its rims, and an
// elliptic cylinder only on its caps: see `side_box` for the rest. `axes` are those of `large`.
fn surface_under(small: Collider, large: Collider, axes: mat3x3f) -> LargeSurface {
    if !is_much_larger(large, small) {
        return LargeSurface();
    }
    let state = states[small.body];
    let center = collider_pose(large, states[large.body], vec3f()).offset;
    let offset = collider_pose(small, state, center).offset;
    let half = large.half_extents;
    let local = offset * axes;
    let radial = offset - axes[1] * clamp(local.y, -half.y, half.y);
    var surface = LargeSurface(
        axes[1], half.y, largest_axis(abs(radial)) * signs_nonzero(radial), round_radius(large), vec3f(),
    );
    var to_pole = surface.pole_direction * surface.radius;
    if large.geometry_offset == CYLINDER {
        // How far the small shape's centre is inside the side, and inside the nearer cap.
        let side_depth = (1.0 - length(local.xz / half.xz)) * surface.radius;
        let cap_depth = half.y - abs(local.y);
        if side_depth > max(cap_depth, small.bounding_radius) {
            let normal = axes[1] * sign_nonzero(local.y);
            surface = LargeSurface(axes[0], 0.0, normal, CAP_RADIUS, vec3f());
            to_pole = normal * half.y;
        } else if cap_depth <= small.bounding_radius || half.x != half.z {
            return LargeSurface();
        }
    }
    surface.from_pole = collider_pose(small, state, center + to_pole).offset;
    return surface;
}

// The point of `shape`'s core over which the patch goes, from GJK's result against the `large` shape.
//
// On a cap that is nearly level, GJK's witness is a blend of points from all round the rim, and
// rounding moves it by millimetres. It is replaced by the large core's projection onto the cap.
fn touching_point(shape: ConvexShape, large: ConvexShape, closest: Separation) -> vec3f {
    if !is_cylinder(shape) || length(cross(shape.axes[1], closest.normal)) >= LEVEL_SLOPE {
        return closest.point;
    }
    let along = clamp(dot(closest.point - large.center, large.axes[1]), -large.half.y, large.half.y);
    let core = (large.center + large.axes[1] * along) * shape.axes;
    let on_cap = core.xz / max(length(core.xz / shape.half.xz), 1.0);
    return shape.axes * vec3f(on_cap.x, sign_nonzero(core.y) * shape.half.y, on_cap.y);
}

// The patch under `point`, as the top of a box. `size` is the small shape's bounding radius.
//
// With w from the pole to the point, less its part along the segment, and e the pole's direction,
// the point's height |w + R e| − R is (w · w + 2 R w · e) / (|w + R e| + R), in which nothing large
// cancels.
fn patch_under(surface: LargeSurface, point: vec3f, size: f32) -> ConvexShape {
    let to_pole = surface.pole_direction * surface.radius;
    let along = dot(surface.from_pole + point, surface.axis) + dot(to_pole, surface.axis);
    let w = surface.from_pole + point - surface.axis * clamp(along, -surface.half_length, surface.half_length);
    let core_distance = length(w + to_pole);
    let height = (dot(w, w) + 2.0 * dot(w, to_pole)) / (core_distance + surface.radius);
    let up = select(surface.pole_direction, (w + to_pole) / core_distance, core_distance > 1e-3 * surface.radius);

    let half_width = min(sqrt(2.0 * surface.radius * PATCH_SAG * size), 2.0 * size);
    var tangent = any_perpendicular(up);
    var span = vec2f(-half_width, half_width);
    let straight = surface.axis - up * dot(surface.axis, up);
    // Beside the segment, the surface is straight as far as the segment's ends.
    if abs(along) < surface.half_length && length(straight) > SIN_ALIGNED {
        tangent = normalize(straight);
        span += vec2f(-surface.half_length, surface.half_length) - along;
        span = clamp(span, vec2f(-2.0 * size), vec2f(2.0 * size));
    }
    return ConvexShape(
        point - up * (height + size) + tangent * (0.5 * (span.x + span.y)),
        mat3x3f(tangent, up, cross(tangent, up)),
        vec3f(0.5 * (span.y - span.x), size, half_width),
        0.0,
        NONE,
    );
}

// The separation from a patch's top of a shape whose core is closest to it at `point`.
fn separation_from_patch(shape: ConvexShape, flat: ConvexShape, point: vec3f) -> Separation {
    return Separation(-flat.axes[1], dot(point - flat.center, flat.axes[1]) - flat.half.y - shape.radius, point);
}

// A box that stands in for a part of a large cylinder, with the cylinder's caps as its ends. Its top
// is tangent to the side at `top`, with the normal `up`. It is cut off `reach` beyond the origin.
fn side_box(large: ConvexShape, top: vec3f, up: vec3f, half_width: f32, reach: f32) -> ConvexShape {
    let axis = large.axes[1];
    let span = clamp(dot(large.center, axis) + vec2f(-large.half.y, large.half.y), vec2f(-reach), vec2f(reach));
    let half_depth = 0.5 * (reach + max(dot(top, up), 0.0));
    return ConvexShape(
        top - up * half_depth + axis * (0.5 * (span.x + span.y) - dot(top, axis)),
        mat3x3f(axis, up, cross(axis, up)),
        vec3f(0.5 * (span.y - span.x), half_depth, half_width),
        0.0,
        NONE,
    );
}

// The `side_box` under the origin, for a cylinder so large that its side is flat within `reach`. The
// side is where f = |p / semi-axes| is 1, and the height over it is about (f − 1) / |∇f|.
fn flat_side(large: ConvexShape, reach: f32) -> ConvexShape {
    let scaled = (-large.center * large.axes).xz / large.half.xz;
    let f = length(scaled);
    let height = (f - 1.0) * f / max(length(scaled / large.half.xz), 1e-15);
    let up = side_normal(large, vec3f());
    return side_box(large, -up * height, up, reach, reach);
}

// The `side_box` whose top is the patch at `closest`, if that is on the side. Otherwise `large`.
fn curved_side(small: ConvexShape, large: ConvexShape, closest: Separation, size: f32, reach: f32) -> ConvexShape {
    let slope = dot(closest.normal, large.axes[1]);
    if abs(slope) >= LEVEL_SLOPE {
        return large;
    }
    let up = normalize(large.axes[1] * slope - closest.normal);
    let top = closest.point + closest.normal * (closest.distance + small.radius);
    // The radius of curvature is the square of that vector.
    let half_width = length(rim_curvature(large, up)) * sqrt(2.0 * PATCH_SAG * size);
    return side_box(large, top, up, half_width, reach);
}
