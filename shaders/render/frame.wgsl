// The uniforms, projections and small helpers that all drawing shaders share.
//
// Rendering is camera-relative: a "point" has world axes but is measured from the eye, so that
// scenes far from the origin do not jitter. A "depth" is a distance along the view axis, in metres.

#import common/math

var<uniform> frame: FrameUniforms;
var<uniform> style: DrawStyle;

// A clip position outside the view volume. A primitive with all its vertices here is not drawn.
const CULLED = vec4f(0.0, 0.0, -1.0, 1.0);

// Whether a layer is on. `layer` is one of the `SHOW_*` bits.
fn shows(layer: u32) -> bool {
    return has(frame.layers, layer);
}

fn depth_of(point: vec3f) -> f32 {
    return dot(point, frame.forward);
}

// Perspective projection with reversed Z and no far plane: the depth buffer holds near / depth,
// whose relative precision is the same at any distance.
fn to_clip(point: vec3f) -> vec4f {
    return vec4f(
        dot(point, frame.right) / frame.half_width,
        dot(point, frame.up) / frame.half_height,
        frame.near,
        depth_of(point),
    );
}

// The view ray through a pixel. It is scaled to depth 1, so `ray * depth` is a point.
fn ray_through(pixel: vec2f) -> vec3f {
    let ndc = 2.0 * pixel / frame.size - 1.0;
    return frame.forward + frame.right * (ndc.x * frame.half_width) - frame.up * (ndc.y * frame.half_height);
}

// The width of a pixel at this depth, in metres.
fn pixel_width_at(depth: f32) -> f32 {
    return 2.0 * depth * frame.half_height / frame.size.y;
}

// Orthographic projection into the shadow map, with Z growing toward the sun. The volume is 40
// times as deep as it is wide, so that bodies far above the ground still cast shadows.
fn to_shadow_clip(point: vec3f) -> vec4f {
    let p = (point - frame.shadow_center) / frame.shadow_half_width;
    return vec4f(
        dot(p, frame.sun_right),
        dot(p, cross(frame.sun, frame.sun_right)),
        0.5 + dot(p, frame.sun) / 80.0,
        1.0,
    );
}

// Hashes an integer to a number in [0, 1).
fn hash_to_unit(seed: u32) -> f32 {
    var bits = (seed + 1u) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    return f32((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
}

// A corner of the cube [−1, 1]³. Bits 0, 1 and 2 of `corner` choose the signs of x, y and z.
fn corner_signs(corner: u32) -> vec3f {
    return select(vec3f(-1.0), vec3f(1.0), (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u());
}
