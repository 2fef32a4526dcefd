// The debug views of joints, wheels and characters.

#import render/placing
#import render/stroke

const ALARM = vec3f(1.0, 0.2, 0.15);

// An arm from each body to its anchor, the gap between the anchors, the axis, and a dot.
@vertex
fn joint(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    if joints[i].serial == 0u || (joint_sims[i].is_broken != 0u && joint_sims[i].serial == joints[i].serial) {
        return no_stroke();
    }
    let a = joints[i].body_a;
    let b = joints[i].body_b;
    let on_a = point_on(a, bodies[a].center + joints[i].anchor_a);
    let on_b = point_on(b, bodies[b].center + joints[i].anchor_b);
    let axis = rotate(multiply(poses[b].rotation, joints[i].frame_b), vec3f(0.4 * frame.typical_size, 0.0, 0.0));
    switch segment_of(vertex) {
        case 0u: { return line(vertex, select(center_of_mass(a), on_a, is_static(a)), on_a, ink.color.rgb); }
        case 1u: { return line(vertex, center_of_mass(b), on_b, ink.color.rgb); }
        case 2u: { return line(vertex, on_a, on_b, ALARM); }
        case 3u: { return line(vertex, on_b - axis, on_b + axis, vec3f(1.0)); }
        default: { return spot(vertex, on_b, ink.color.rgb); }
    }
}

// Its rim, a spoke, its suspension, and where it touches: red if it slips.
@vertex
fn wheel(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    let own = wheels[i];
    let tread = wheel_contacts[i];
    let segment = segment_of(vertex);
    let touches = tread.collider != NONE && tread.serial == own.serial;
    if own.serial == 0u || (segment > LOOP_SEGMENTS + 1u && !touches) {
        return no_stroke();
    }
    let hub = own.center - UP * select(own.travel, tread.distance - own.radius, touches);
    var ends = mat2x3f(on_rim(own, hub, f32(segment) / f32(LOOP_SEGMENTS)), on_rim(own, hub, f32(segment + 1u) / f32(LOOP_SEGMENTS)));
    if segment > LOOP_SEGMENTS + 1u {
        let slips = any(abs(tread.slip) > vec2f(own.forward_curve.x, own.sideways_curve.x));
        return spot(vertex, point_on(own.body, hub - UP * own.radius), select(vec3f(0.2, 1.0, 0.4), ALARM, slips));
    } else if segment >= LOOP_SEGMENTS {
        ends = mat2x3f(hub, select(own.center, on_rim(own, hub, tread.roll), segment == LOOP_SEGMENTS));
    }
    return stroke(vertex, point_on(own.body, ends[0]), point_on(own.body, ends[1]), ink.color.rgb, 3.0);
}

fn on_rim(own: Wheel, hub: vec3f, turns: f32) -> vec3f {
    return hub + mat2x3f(own.heading, UP) * sin_cos(turns) * own.radius;
}

// Half a second of its wish in white, of the part that was taken out in red, and of the rest.
@vertex
fn wish(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    if characters[i].serial == 0u {
        return no_stroke();
    }
    let start = point_on(characters[i].body, vec3f());
    let walked = start + (character_moves[i].travel - character_moves[i].platform_delta) * (0.5 / params.timestep);
    let wanted = walked + character_moves[i].blocked_move * (0.5 / params.timestep);
    switch segment_of(vertex) {
        case 0u: { return stroke(vertex, start, wanted, vec3f(1.0), 3.0); }
        case 1u: { return stroke(vertex, walked, wanted, ALARM, 3.0); }
        default: { return stroke(vertex, start, walked, ink.color.rgb, 3.0); }
    }
}
