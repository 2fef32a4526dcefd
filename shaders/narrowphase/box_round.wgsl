// Contacts between a box and a sphere or a capsule, computed in the box's frame from the closest
// point of the round shape's core. That core is a segment, of zero length for a sphere.

#import narrowphase/manifold

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_idle(item_index(id), status.box_round_count) {
        let i = worklists[capacities.pairs + item_index(id)];
        let context = load_pair(i);
        store_manifold(i, context, collide(context.a, context.b, context.margin));
    }
}

// The points `center` + t · `half_axis`, for t in [−1, 1].
struct Segment {
    center: vec3f,
    half_axis: vec3f,
}

// A direction from the box to the segment, and their separation along it.
struct Axis {
    normal: vec3f,
    gap: f32,
}

fn collide(a: ConvexShape, b: ConvexShape, margin: f32) -> Contact {
    var cuboid = a;
    var rounded = b;
    if a.radius > 0.0 {
        cuboid = b;
        rounded = a;
    }
    let contact = box_round(cuboid, rounded);
    if a.radius > 0.0 {
        return contact;
    }
    return flipped(contact);
}

// The contact with the round shape as A, so the normal points from it to the box.
fn box_round(cuboid: ConvexShape, rounded: ConvexShape) -> Contact {
    let half = cuboid.half;
    let world_half_axis = rounded.axes[1] * rounded.half.y;
    let core = Segment((rounded.center - cuboid.center) * cuboid.axes, world_half_axis * cuboid.axes);
    var t = closest_to_box(core, half);
    let outside = offset_from_box(core, t, half);
    var axis = Axis(outside / max(length(outside), 1e-20), length(outside));
    if axis.gap < 1e-3 * rounded.radius {
        axis = shallowest_axis(core, half);
        // Every point inside the box is as close as any other, so rounding would choose among them.
        let within = clip_to_box(core, half);
        t = select(t, 0.5 * (within.x + within.y), within.x < within.y);
    }

    // A capsule that lies on a face, or along an edge, gets a point at each end of the part that is
    // over the box. Its closest point can be just past the box's edge, so the range is extended to
    // include that.
    let is_tangent_axis = abs(axis.normal) < vec3f(SIN_ALIGNED);
    let inside = clip_to_box(core, select(vec3f(FAR), half, is_tangent_axis));
    let ends = vec2f(min(inside.x, t), max(inside.y, t));
    let span = core.half_axis * (ends.y - ends.x);
    let snapped_normal = normalize(select(axis.normal, vec3f(), is_tangent_axis));
    let edge = select(vec3f(), vec3f(1.0), is_tangent_axis);
    let on_face = dot(edge, edge) == 2.0;
    let on_edge = dot(edge, edge) == 1.0
        && abs(dot(cross(snapped_normal, edge), span)) < LINE_CONTACT_FRACTION * rounded.radius;
    if inside.y > inside.x && length(span) > LINE_CONTACT_FRACTION * rounded.radius && (on_face || on_edge) {
        let normal = -(cuboid.axes * snapped_normal);
        let surface = rounded.center + normal * rounded.radius;
        let gap = dot(snapped_normal, core.center) - dot(abs(snapped_normal), half) - rounded.radius;
        let gaps = gap + ends * dot(snapped_normal, core.half_axis);
        return two_points(
            normal,
            surface + world_half_axis * ends.x,
            surface + world_half_axis * ends.y,
            gaps,
        );
    }
    let normal = -(cuboid.axes * axis.normal);
    return one_point(
        normal,
        rounded.center + normal * rounded.radius + world_half_axis * t,
        axis.gap - rounded.radius,
    );
}

// The vector from the box's closest point to the segment's point t. Zero inside the box.
fn offset_from_box(core: Segment, t: f32, half: vec3f) -> vec3f {
    let p = core.center + core.half_axis * t;
    return p - clamp(p, -half, half);
}

// For each axis, the t at which the segment's line crosses the plane at that coordinate.
fn plane_crossings(core: Segment, planes: vec3f) -> vec3f {
    return (planes - core.center) / (signs_nonzero(core.half_axis) * max(abs(core.half_axis), vec3f(1e-12)));
}

// The range of t inside a box. It is empty, with x > y, if the segment misses the box.
fn clip_to_box(core: Segment, half: vec3f) -> vec2f {
    let low = plane_crossings(core, -half);
    let high = plane_crossings(core, half);
    return vec2f(max(max3(min(low, high)), -1.0), min(min3(max(low, high)), 1.0));
}

// The t of the segment's closest point to the box. The derivative of the squared distance rises
// with t, and is linear between the crossings of the box's six planes. So find the two crossings
// around its zero, and interpolate.
fn closest_to_box(core: Segment, half: vec3f) -> f32 {
    let low = clamp(plane_crossings(core, -half), vec3f(-1.0), vec3f(1.0));
    let high = clamp(plane_crossings(core, half), vec3f(-1.0), vec3f(1.0));
    let low_falls = slopes(core, low, half) < vec3f();
    let high_falls = slopes(core, high, half) < vec3f();
    let before = max3(max(select(vec3f(-1.0), low, low_falls), select(vec3f(-1.0), high, high_falls)));
    let after = min3(min(select(low, vec3f(1.0), low_falls), select(high, vec3f(1.0), high_falls)));
    let slope = slopes(core, vec3f(before, after, 0.0), half);
    return mix(before, after, saturate(-slope.x / max(slope.y - slope.x, 1e-30)));
}

// Half the derivative of the squared distance, at three values of t.
fn slopes(core: Segment, t: vec3f, half: vec3f) -> vec3f {
    return core.half_axis * mat3x3f(
        offset_from_box(core, t.x, half),
        offset_from_box(core, t.y, half),
        offset_from_box(core, t.z, half),
    );
}

// SAT for a core that touches or enters the box, over the three face normals and the three cross
// products with its edges. A face wins a near tie.
fn shallowest_axis(core: Segment, half: vec3f) -> Axis {
    let extent = abs(core.half_axis);
    let face_gaps = abs(core.center) - half - extent;
    let lengths = sqrt(extent.yzx * extent.yzx + extent.zxy * extent.zxy);
    let scaled_gaps = abs(cross(core.half_axis, core.center)) - half.yzx * extent.zxy - half.zxy * extent.yzx;
    let edge_gaps = select(
        vec3f(-FAR),
        scaled_gaps / max(lengths, vec3f(1e-20)),
        lengths > vec3f(SIN_ALIGNED * length(extent)),
    );

    var axis = Axis(largest_axis(face_gaps), max3(face_gaps));
    if max3(edge_gaps) > axis.gap + 1e-3 * min3(half) {
        axis = Axis(normalize(cross(largest_axis(edge_gaps), core.half_axis)), max3(edge_gaps));
    }
    axis.normal *= sign_nonzero(dot(axis.normal, core.center));
    return axis;
}
