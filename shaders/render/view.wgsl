// The camera and the sun. Points are measured from the eye, so that far from the origin nothing shakes.

#import common/math

var<uniform> frame: Frame;
var<uniform> ink: Ink;

fn shows(layer: u32) -> bool {
    return has(frame.layers, layer);
}

fn depth_of(point: vec3f) -> f32 {
    return dot(point, frame.forward);
}

// The depth buffer holds near / depth, which is as fine far away as it is close by.
fn clip_of(point: vec3f) -> vec4f {
    return vec4f(dot(point, frame.right) / frame.half_width, dot(point, frame.up) / frame.half_height, frame.near, depth_of(point));
}

// The point at depth 1 that a pixel shows.
fn ray_through(pixel: vec2f) -> vec3f {
    let place = 2.0 * pixel / frame.size - 1.0;
    return frame.forward + frame.right * (place.x * frame.half_width) - frame.up * (place.y * frame.half_height);
}

// The width of a pixel at this depth, in metres.
fn footprint(depth: f32) -> f32 {
    return 2.0 * depth * frame.half_height / frame.size.y;
}

// The shadow map is 40 times as deep as it is wide, to take in what falls from far above.
fn sun_clip_of(point: vec3f) -> vec4f {
    let p = (point - frame.sun_center) / frame.sun_reach;
    return vec4f(dot(p, frame.sun_right), dot(p, cross(frame.sun, frame.sun_right)), 0.5 + dot(p, frame.sun) / 80.0, 1.0);
}

// No triangle with this corner is drawn.
const NOWHERE = vec4f(0.0, 0.0, -1.0, 1.0);

// A number from 0 to 1 that looks unrelated to its neighbours'.
fn scatter(seed: u32) -> f32 {
    var bits = (seed + 1u) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15u)) * 0x85ebca6bu;
    return f32((bits ^ (bits >> 13u)) >> 8u) / 16777216.0;
}

fn corner_signs(corner: u32) -> vec3f {
    return select(vec3f(-1.0), vec3f(1.0), (vec3u(corner) & vec3u(1u, 2u, 4u)) != vec3u());
}
