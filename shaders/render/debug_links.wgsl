// Vertex shaders for the debug views of joints, wheels and characters. A record whose serial is 0
// is a free slot. `render/lines.wgsl` explains instances and segments.

#import render/placement
#import render/lines

const WARNING_COLOR = vec3f(1.0, 0.2, 0.15);

// Five segments: an arm from each body's centre of mass to its anchor, the gap between the anchors
// in red, the joint's X axis in white, and a dot. A broken joint is not drawn.
@vertex
fn joint_anchors(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    if joints[i].serial == 0u || (joint_sims[i].is_broken != 0u && joint_sims[i].serial == joints[i].serial) {
        return no_line();
    }
    let a = joints[i].body_a;
    let b = joints[i].body_b;
    let anchor_a = point_on(a, bodies[a].center_of_mass + joints[i].anchor_a);
    let anchor_b = point_on(b, bodies[b].center_of_mass + joints[i].anchor_b);
    let frame_b = multiply(poses[b].rotation, joints[i].frame_b);
    let axis = rotate(frame_b, vec3f(0.4 * frame.typical_size, 0.0, 0.0));
    switch segment_of(vertex) {
        case 0u: {
            // A static body's centre may be far away, so it gets no arm.
            let start = select(center_of_mass(a), anchor_a, is_static(a));
            return thin_line(vertex, start, anchor_a, style.color.rgb);
        }
        case 1u: { return thin_line(vertex, center_of_mass(b), anchor_b, style.color.rgb); }
        case 2u: { return thin_line(vertex, anchor_a, anchor_b, WARNING_COLOR); }
        case 3u: { return thin_line(vertex, anchor_b - axis, anchor_b + axis, vec3f(1.0)); }
        default: { return dot_marker(vertex, anchor_b, style.color.rgb); }
    }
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
