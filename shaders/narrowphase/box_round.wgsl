// A box against a sphere or a capsule, worked out in the box's frame.

#import narrowphase/manifold

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if !is_idle(item_index(id), status.box_round_count) {
        let i = worklists[capacities.pairs + item_index(id)];
        let meeting = meet(i);
        store(i, meeting, collide(meeting.a, meeting.b, meeting.margin));
    }
}

// The points `middle` + t · `reach`, for t from −1 to 1.
struct Segment {
    middle: vec3f,
    reach: vec3f,
}

struct Axis {
    normal: vec3f,
    gap: f32,
}

fn collide(a: Solid, b: Solid, margin: f32) -> Contact {
    var cuboid = a;
    var ball = b;
    if a.radius > 0.0 {
        cuboid = b;
        ball = a;
    }
    let contact = box_round(cuboid, ball);
    if a.radius > 0.0 {
        return contact;
    }
    return flipped(contact);
}

// The contact from the round solid to the box.
fn box_round(cuboid: Solid, ball: Solid) -> Contact {
    let half = cuboid.half;
    let reach = ball.axes[1] * ball.half.y;
    let core = Segment((ball.center - cuboid.center) * cuboid.axes, reach * cuboid.axes);
    let t = nearest_to_box(core, half);
    let outside = excess(core, t, half);
    var axis = Axis(outside / max(length(outside), 1e-20), length(outside));
    if axis.gap < 1e-3 * ball.radius {
        axis = shallowest_axis(core, half);
    }

    // On a face, or along an edge, a capsule touches at both ends of the part that lies over it.
    // Its nearest point can be just past the rim, and is kept as well.
    let over = abs(axis.normal) < vec3f(SIN_ALIGNED);
    let inside = clip(core, select(vec3f(FAR), half, over));
    let ends = vec2f(min(inside.x, t), max(inside.y, t));
    let stretch = core.reach * (ends.y - ends.x);
    let flat_normal = normalize(select(axis.normal, vec3f(), over));
    let edge = select(vec3f(), vec3f(1.0), over);
    let on_face = dot(edge, edge) == 2.0;
    let on_edge = dot(edge, edge) == 1.0 && abs(dot(cross(flat_normal, edge), stretch)) < LINE_CONTACT * ball.radius;
    if inside.y > inside.x && length(stretch) > LINE_CONTACT * ball.radius && (on_face || on_edge) {
        let normal = -(cuboid.axes * flat_normal);
        let surface = ball.center + normal * ball.radius;
        let gap = dot(flat_normal, core.middle) - dot(abs(flat_normal), half) - ball.radius;
        let gaps = gap + ends * dot(flat_normal, core.reach);
        return two_points(normal, surface + reach * ends.x, surface + reach * ends.y, gaps);
    }
    let normal = -(cuboid.axes * axis.normal);
    return one_point(normal, ball.center + normal * ball.radius + reach * t, axis.gap - ball.radius);
}

// From the box to the segment's point t.
fn excess(core: Segment, t: f32, half: vec3f) -> vec3f {
    let p = core.middle + core.reach * t;
    return p - clamp(p, -half, half);
}

// Where the segment crosses the planes at `sides`.
fn crossings(core: Segment, sides: vec3f) -> vec3f {
    return (sides - core.middle) / (signs_nonzero(core.reach) * max(abs(core.reach), vec3f(1e-12)));
}

// The range of t inside a box. It is empty, with x > y, if the segment misses.
fn clip(core: Segment, half: vec3f) -> vec2f {
    let low = crossings(core, -half);
    let high = crossings(core, half);
    return vec2f(max(max3(min(low, high)), -1.0), min(min3(max(low, high)), 1.0));
}

// The slope of the squared distance rises with t, and is straight between the box's six planes.
// So find the two crossings around its zero, and interpolate.
fn nearest_to_box(core: Segment, half: vec3f) -> f32 {
    let low = clamp(crossings(core, -half), vec3f(-1.0), vec3f(1.0));
    let high = clamp(crossings(core, half), vec3f(-1.0), vec3f(1.0));
    let low_falls = slopes(core, low, half) < vec3f();
    let high_falls = slopes(core, high, half) < vec3f();
    let before = max3(max(select(vec3f(-1.0), low, low_falls), select(vec3f(-1.0), high, high_falls)));
    let after = min3(min(select(low, vec3f(1.0), low_falls), select(high, vec3f(1.0), high_falls)));
    let slope = slopes(core, vec3f(before, after, 0.0), half);
    return mix(before, after, saturate(-slope.x / max(slope.y - slope.x, 1e-30)));
}

fn slopes(core: Segment, t: vec3f, half: vec3f) -> vec3f {
    return core.reach * mat3x3f(excess(core, t.x, half), excess(core, t.y, half), excess(core, t.z, half));
}

// For a core that is inside the box: separating axes, from the faces and from the edges.
fn shallowest_axis(core: Segment, half: vec3f) -> Axis {
    let reach = abs(core.reach);
    let face_gaps = abs(core.middle) - half - reach;
    let lengths = sqrt(reach.yzx * reach.yzx + reach.zxy * reach.zxy);
    let widths = abs(cross(core.reach, core.middle)) - half.yzx * reach.zxy - half.zxy * reach.yzx;
    let edge_gaps = select(vec3f(-FAR), widths / max(lengths, vec3f(1e-20)), lengths > vec3f(SIN_ALIGNED * length(reach)));

    var axis = Axis(largest_axis(face_gaps), max3(face_gaps));
    if max3(edge_gaps) > axis.gap + 1e-3 * min3(half) {
        axis = Axis(normalize(cross(largest_axis(edge_gaps), core.reach)), max3(edge_gaps));
    }
    axis.normal *= sign_nonzero(dot(axis.normal, core.middle));
    return axis;
}
