// Antialiased lines and dots for the debug views.
//
// Each segment is a screen-space quad of six vertices, and a dot is a segment of no length. A draw
// has one instance for each thing shown, and a fixed number of segments in an instance. Widths are
// in logical pixels, which `frame.pixels_per_point` scales.

#import render/frame
#import render/id_buffer

struct LineVertex {
    @builtin(position) clip: vec4f,
    // In pixels from the segment's start: x along it, and y across it.
    @location(0) offset: vec2f,
    // Unlike the depth itself, its inverse is linear in screen space.
    @location(1) inverse_depth: f32,
    @location(2) @interpolate(flat) pixel_length: f32,
    @location(3) @interpolate(flat) half_width: f32,
    @location(4) @interpolate(flat) color: vec3f,
}

// The vertex of a segment that is not drawn.
fn no_line() -> LineVertex {
    return LineVertex(CULLED, vec2f(), 0.0, 0.0, 0.0, vec3f());
}

// Which of its instance's segments a vertex belongs to.
fn segment_of(vertex: u32) -> u32 {
    return vertex / 6u;
}

fn thin_line(vertex: u32, start: vec3f, end: vec3f, color: vec3f) -> LineVertex {
    return wide_line(vertex, start, end, color, 1.3);
}

// A dot that shrinks with distance, so that thousands of them do not run together.
fn dot_marker(vertex: u32, point: vec3f, color: vec3f) -> LineVertex {
    let width = 0.14 * frame.typical_size / (pixel_width_at(depth_of(point)) * frame.pixels_per_point);
    return wide_line(vertex, point, point, color, clamp(width, 2.5, 9.0));
}

// One vertex of the quad around a segment between two camera-relative points.
fn wide_line(vertex: u32, start: vec3f, end: vec3f, color: vec3f, width: f32) -> LineVertex {
    // Clip the segment to a near plane, as an end behind the eye cannot be projected.
    var a = to_clip(start);
    var b = to_clip(end);
    let near = 10.0 * frame.near;
    if max(a.w, b.w) <= near {
        return no_line();
    } else if a.w < near {
        a = mix(a, b, (near - a.w) / (b.w - a.w));
    } else if b.w < near {
        b = mix(b, a, (near - b.w) / (a.w - b.w));
    }
    // From here on, in pixels from the centre of the picture.
    let origin = 0.5 * frame.size * a.xy / a.w;
    let delta = 0.5 * frame.size * b.xy / b.w - origin;
    let pixel_length = length(delta);
    let along = select(vec2f(1.0, 0.0), delta / pixel_length, pixel_length > 1e-3);

    // The two triangles have the corners 0 1 2 and 3 2 1. The half pixel is for antialiasing.
    let side = corner_signs(min(vertex % 6u, 6u - vertex % 6u)).xy;
    let half_width = 0.5 * width * frame.pixels_per_point;
    let offset = side * (half_width + 0.5) + vec2f(select(0.0, pixel_length, side.x > 0.0), 0.0);
    let pixel = origin + along * offset.x + vec2f(-along.y, along.x) * offset.y;
    let clip = vec4f(2.0 * pixel / frame.size, 0.5, 1.0);
    return LineVertex(clip, offset, 1.0 / select(a.w, b.w, side.x > 0.0), pixel_length, half_width, color);
}

// Shades a line with round caps. A line inside or behind a body shows through it, and fades out at
// `style.xray_depth`.
@fragment
fn line_color(in: LineVertex) -> @location(0) vec4f {
    let coverage = saturate(
        in.half_width + 0.5 - length(in.offset - vec2f(clamp(in.offset.x, 0.0, in.pixel_length), 0.0))
    );
    let depth = 1.0 / in.inverse_depth;
    // The last term is a depth bias, which keeps a line that lies on a surface fully visible.
    let hidden_depth = depth - visible_at(in.clip.xy).depth - 4.0 * in.half_width * pixel_width_at(depth);
    let xray_opacity = 0.9 * saturate(1.0 - hidden_depth / max(style.xray_depth * frame.typical_size, 1e-9));
    return vec4f(in.color, style.color.a * coverage * select(xray_opacity, 1.0, hidden_depth <= 0.0));
}

// The ends of one of the twelve edges of the cube [−1, 1]³. The first four run along x.
fn cube_edge(edge: u32) -> mat2x3f {
    let axis_bit = 1u << (edge / 4u);
    // Rotate the other two bits of the corner into the places that the axis leaves free.
    let other_bits = (edge % 4u) * 2u * axis_bit;
    let corner = (other_bits | (other_bits >> 3u)) & 7u;
    return mat2x3f(corner_signs(corner), corner_signs(corner | axis_bit));
}

// The twelve segments of an AABB, whose corners are given in the world that the thread has entered.
fn aabb_line(vertex: u32, lower: vec3f, upper: vec3f, color: vec3f) -> LineVertex {
    let ends = cube_edge(segment_of(vertex));
    let eye = frame.eye - tile_offset(world_index);
    let start = select(lower, upper, ends[0] > vec3f()) - eye;
    let end = select(lower, upper, ends[1] > vec3f()) - eye;
    return thin_line(vertex, start, end, color);
}

// A vertex of one of the four loops that outline a capsule along Y: two run lengthwise, and one
// around each cap. A loop is two half circles, joined by segments that span the capsule's length.
fn capsule_loop_vertex(loop_index: u32, index: u32, radius: f32, half_length: f32) -> vec3f {
    let per_half = LOOP_SEGMENTS / 2u;
    let side = select(1.0, -1.0, index / per_half == 1u);
    let angle = PI * f32(index % per_half) / f32(per_half - 1u);
    let circle = side * radius * vec2f(cos(angle), sin(angle));
    switch loop_index {
        case 0u: { return vec3f(circle.x, circle.y + side * half_length, 0.0); }
        case 1u: { return vec3f(0.0, circle.y + side * half_length, circle.x); }
        case 2u: { return vec3f(circle.x, half_length, circle.y); }
        default: { return vec3f(circle.x, -half_length, circle.y); }
    }
}

// The ends of one of the 4 × LOOP_SEGMENTS segments of those loops.
fn capsule_loop_edge(edge: u32, radius: f32, half_length: f32) -> mat2x3f {
    let loop_index = edge / LOOP_SEGMENTS;
    let index = edge % LOOP_SEGMENTS;
    return mat2x3f(
        capsule_loop_vertex(loop_index, index, radius, half_length),
        capsule_loop_vertex(loop_index, index + 1u, radius, half_length),
    );
}

// The same for a cylinder: a capsule's loops, stretched to its cross-section and cut off at its caps.
fn cylinder_edge(edge: u32, half: vec3f) -> mat2x3f {
    let ends = capsule_loop_edge(edge, 1.0, half.y);
    let scale = vec3f(half.x, 1.0, half.z);
    return mat2x3f(clamp(ends[0] * scale, -half, half), clamp(ends[1] * scale, -half, half));
}
