// Lines and dots of a width in points, as six vertices each.

#import render/view
#import render/seen

struct Stroke {
    @builtin(position) clip: vec4f,
    // In pixels from the start, along the line and across it.
    @location(0) place: vec2f,
    @location(1) nearness: f32,
    @location(2) @interpolate(flat) span: f32,
    @location(3) @interpolate(flat) radius: f32,
    @location(4) @interpolate(flat) color: vec3f,
}

fn no_stroke() -> Stroke {
    return Stroke(NOWHERE, vec2f(), 0.0, 0.0, 0.0, vec3f());
}

fn segment_of(vertex: u32) -> u32 {
    return vertex / 6u;
}

fn line(vertex: u32, start: vec3f, end: vec3f, color: vec3f) -> Stroke {
    return stroke(vertex, start, end, color, 1.3);
}

// Smaller far away, where thousands would run together.
fn spot(vertex: u32, point: vec3f, color: vec3f) -> Stroke {
    let width = 0.14 * frame.typical_size / (footprint(depth_of(point)) * frame.pixels_per_point);
    return stroke(vertex, point, point, color, clamp(width, 2.5, 9.0));
}

fn stroke(vertex: u32, start: vec3f, end: vec3f, color: vec3f, width: f32) -> Stroke {
    var a = clip_of(start);
    var b = clip_of(end);
    let near = 10.0 * frame.near;
    if max(a.w, b.w) <= near {
        return no_stroke();
    } else if a.w < near {
        a = mix(a, b, (near - a.w) / (b.w - a.w));
    } else if b.w < near {
        b = mix(b, a, (near - b.w) / (a.w - b.w));
    }
    let origin = 0.5 * frame.size * a.xy / a.w;
    let extent = 0.5 * frame.size * b.xy / b.w - origin;
    let span = length(extent);
    let along = select(vec2f(1.0, 0.0), extent / span, span > 1e-3);

    // The two triangles have the corners 0 1 2 and 3 2 1.
    let side = corner_signs(min(vertex % 6u, 6u - vertex % 6u)).xy;
    let radius = 0.5 * width * frame.pixels_per_point;
    let place = side * (radius + 0.5) + vec2f(select(0.0, span, side.x > 0.0), 0.0);
    let pixel = origin + along * place.x + vec2f(-along.y, along.x) * place.y;
    return Stroke(vec4f(2.0 * pixel / frame.size, 0.5, 1.0), place, 1.0 / select(a.w, b.w, side.x > 0.0), span, radius, color);
}

// What lies inside or behind a body shows through it, fainter with depth.
@fragment
fn paint(in: Stroke) -> @location(0) vec4f {
    let cover = saturate(in.radius + 0.5 - length(in.place - vec2f(clamp(in.place.x, 0.0, in.span), 0.0)));
    let depth = 1.0 / in.nearness;
    let buried = depth - seen_at(in.clip.xy).depth - 4.0 * in.radius * footprint(depth);
    let through = 0.9 * saturate(1.0 - buried / max(ink.shows_through * frame.typical_size, 1e-9));
    return vec4f(in.color, ink.color.a * cover * select(through, 1.0, buried <= 0.0));
}

// One of a box's twelve edges, as the signs of its ends. The first four run along x.
fn box_edge(edge: u32) -> mat2x3f {
    let axis = 1u << (edge / 4u);
    // Rotates the other two bits into the places that the axis leaves free.
    let others = (edge % 4u) * 2u * axis;
    let corner = (others | (others >> 3u)) & 7u;
    return mat2x3f(corner_signs(corner), corner_signs(corner | axis));
}

fn box_line(vertex: u32, low: vec3f, high: vec3f, color: vec3f) -> Stroke {
    let ends = box_edge(segment_of(vertex));
    return line(vertex, select(low, high, ends[0] > vec3f()) - frame.eye, select(low, high, ends[1] > vec3f()) - frame.eye, color);
}

// A corner of one of the four loops that outline a capsule: two lengthwise, and one around each cap.
fn loop_corner(ring: u32, corner: u32, radius: f32, half_length: f32) -> vec3f {
    let per_half = LOOP_SEGMENTS / 2u;
    let side = select(1.0, -1.0, corner / per_half == 1u);
    let angle = PI * f32(corner % per_half) / f32(per_half - 1u);
    let circle = side * radius * vec2f(cos(angle), sin(angle));
    switch ring {
        case 0u: { return vec3f(circle.x, circle.y + side * half_length, 0.0); }
        case 1u: { return vec3f(0.0, circle.y + side * half_length, circle.x); }
        case 2u: { return vec3f(circle.x, half_length, circle.y); }
        default: { return vec3f(circle.x, -half_length, circle.y); }
    }
}

fn loop_edge(edge: u32, radius: f32, half_length: f32) -> mat2x3f {
    let ring = edge / LOOP_SEGMENTS;
    let corner = edge % LOOP_SEGMENTS;
    return mat2x3f(loop_corner(ring, corner, radius, half_length), loop_corner(ring, corner + 1u, radius, half_length));
}
