// Vertex shaders for the debug views of joints, wheels and characters. A record whose serial is 0
// is a free slot. `render/lines.wgsl` explains instances and segments.

#import links/joints/catenary
#import render/placement
#import render/lines

const WARNING_COLOR = vec3f(1.0, 0.2, 0.15);

fn is_whole(joint: u32) -> bool {
    let is_broken = joint_sims[joint].is_broken != 0u && joint_sims[joint].serial == joints[joint].serial;
    return joints[joint].serial != 0u && !is_broken;
}

fn anchor_point(body: u32, anchor: vec3f) -> vec3f {
    return point_on(body, bodies[body].center_of_mass + anchor);
}

// Five segments: an arm from each body's centre of mass to its anchor, the gap between the anchors
// in red, the joint's X axis in white, and a dot. A broken joint is not drawn.
@vertex
fn joint_anchors(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    if !is_whole(i) {
        return no_line();
    }
    let a = joints[i].body_a;
    let b = joints[i].body_b;
    let anchor_a = anchor_point(a, joints[i].anchor_a);
    let anchor_b = anchor_point(b, joints[i].anchor_b);
    let frame_b = multiply(poses[b].rotation, joints[i].frame_b);
    let axis = rotate(frame_b, vec3f(0.4 * frame.typical_size, 0.0, 0.0));
    switch segment_of(vertex) {
        case 0u: {
            // A static body's centre may be far away, so it gets no arm.
            let start = select(center_of_mass(a), anchor_a, is_static(a));
            return thin_line(vertex, start, anchor_a, style.color.rgb);
        }
        case 1u: { return thin_line(vertex, center_of_mass(b), anchor_b, style.color.rgb); }
        case 2u: {
            // The ends of a rope are meant to be apart.
            return thin_line(vertex, select(anchor_a, anchor_b, joints[i].line_length > 0.0), anchor_b, WARNING_COLOR);
        }
        case 3u: { return thin_line(vertex, anchor_b - axis, anchor_b + axis, vec3f(1.0)); }
        default: { return dot_marker(vertex, anchor_b, style.color.rgb); }
    }
}

// LOOP_SEGMENTS segments for a rope or a mooring, as it would hang at rest.
@vertex
fn hanging_line(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    let line_length = joints[i].line_length;
    if !is_whole(i) || line_length == 0.0 {
        return no_line();
    }
    let anchor_a = anchor_point(joints[i].body_a, joints[i].anchor_a);
    let anchor_b = anchor_point(joints[i].body_b, joints[i].anchor_b);
    let lower = select(anchor_b, anchor_a, anchor_a.y < anchor_b.y);
    let chord = (anchor_b - anchor_a) * select(-1.0, 1.0, anchor_a.y < anchor_b.y);
    let end = vec2f(length(chord.xz), chord.y) / line_length;
    var line = free_catenary(end);
    if has(joints[i].flags, JOINT_MOORING) {
        line = solve_catenary(end.x, end.y, joints[i].line_compliance);
    }
    // Only the hanging part curves, so it gets all segments but the first.
    let to_world = mat2x3f(vec3f(chord.x, 0.0, chord.z) / max(end.x, 1e-6), UP * line_length);
    let step = 1.0 / f32(LOOP_SEGMENTS - 1u);
    let along = f32(segment_of(vertex)) * step;
    let start = select(hanging_point(line, end, along - step), vec2f(), segment_of(vertex) == 0u);
    return wide_line(vertex, lower + to_world * start, lower + to_world * hanging_point(line, end, along), style.color.rgb, 2.2);
}

// A line with no seabed, whose upper end is at `end` from its lower one. Its horizontal tension is
// span / 2u, where sinh(u) / u = √(1 − rise²) / span.
fn free_catenary(end: vec2f) -> Catenary {
    let span = max(end.x, 1e-4);
    let slack = sqrt(max(1.0 - end.y * end.y, 0.0)) / span;
    var bracket = vec2f(0.02, 16.0);
    for (var n = 0u; n < 16u; n++) {
        let u = 0.5 * (bracket.x + bracket.y);
        bracket = select(vec2f(bracket.x, u), vec2f(u, bracket.y), sinh(u) < slack * u);
    }
    return Catenary(0.5 * span / bracket.x, 0.5 * (end.y / tanh(bracket.x) - 1.0), 1.0, 0.0);
}

// The point at the fraction `along` of the hanging part, from the line's lower end.
fn hanging_point(line: Catenary, end: vec2f, along: f32) -> vec2f {
    let h = max(line.horizontal, 1e-6);
    // The vertical tension at the part's start, at the point and at the end.
    let v = line.uplift + vec3f(0.0, along, 1.0) * line.hanging;
    let x = h * sign(v) * asinh(abs(v) / h);
    let y = sqrt(h * h + v * v);
    let whole = vec2f(x.z - x.x, y.z - y.x);
    // What the part falls short by lies on the seabed, or else is stretch.
    let on_seabed = vec2f(select(0.0, end.x - whole.x, line.hanging < 1.0), 0.0);
    return on_seabed + vec2f(x.y - x.x, y.y - y.x) + along * (end - whole - on_seabed);
}

// LOOP_SEGMENTS segments for a wheel's rim, then a spoke, the suspension, and a dot at the ground
// contact. The dot is red if the slip is past the peak of either friction curve.
@vertex
fn wheel_outline(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    let wheel = wheels[i];
    let contact = wheel_contacts[i];
    let segment = segment_of(vertex);
    let is_grounded = contact.collider != NONE && contact.serial == wheel.serial;
    if wheel.serial == 0u || (segment > LOOP_SEGMENTS + 1u && !is_grounded) {
        return no_line();
    }
    // In the body's frame. In the air the suspension is fully extended.
    let hub = wheel.center - UP * select(wheel.rest_length, contact.distance - wheel.radius, is_grounded);
    var ends = mat2x3f(
        rim_point(wheel, hub, f32(segment) / f32(LOOP_SEGMENTS)),
        rim_point(wheel, hub, f32(segment + 1u) / f32(LOOP_SEGMENTS)),
    );
    if segment > LOOP_SEGMENTS + 1u {
        let is_slipping = any(abs(contact.slip) > vec2f(wheel.forward_curve.x, wheel.sideways_curve.x));
        let point = point_on(wheel.body, hub - UP * wheel.radius);
        return dot_marker(vertex, point, select(vec3f(0.2, 1.0, 0.4), WARNING_COLOR, is_slipping));
    } else if segment >= LOOP_SEGMENTS {
        let end = select(wheel.center, rim_point(wheel, hub, contact.revolutions), segment == LOOP_SEGMENTS);
        ends = mat2x3f(hub, end);
    }
    return wide_line(
        vertex, point_on(wheel.body, ends[0]), point_on(wheel.body, ends[1]), style.color.rgb, 3.0,
    );
}

// The point of the rim at an angle in turns, in the body's frame.
fn rim_point(wheel: Wheel, hub: vec3f, turns: f32) -> vec3f {
    return hub + mat2x3f(wheel.heading, UP) * sin_cos(turns) * wheel.radius;
}

// Three segments, each scaled to half a second of motion: a character's desired move in white, the
// blocked part of it in red, and the move that it made relative to its platform.
@vertex
fn desired_move(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    if characters[i].serial == 0u {
        return no_line();
    }
    let start = point_on(characters[i].body, vec3f());
    let actual_end =
        start + (character_moves[i].translation - character_moves[i].platform_delta) * (0.5 / params.timestep);
    let desired_end = actual_end + character_moves[i].blocked_move * (0.5 / params.timestep);
    switch segment_of(vertex) {
        case 0u: { return wide_line(vertex, start, desired_end, vec3f(1.0), 3.0); }
        case 1u: { return wide_line(vertex, actual_end, desired_end, WARNING_COLOR, 3.0); }
        default: { return wide_line(vertex, start, actual_end, style.color.rgb, 3.0); }
    }
}
