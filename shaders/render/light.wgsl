// Turns the surfaces into a picture: sun, shadows, sky, grid and water, once for each pixel.

#import render/view
#import render/seen
#import render/sky
#import render/shade
#import render/water

var colors: texture_2d<f32>;
var normals: texture_2d<f32>;

const SELECTION_COLOR = vec3f(1.0, 0.95, 0.3);

@vertex
fn whole_screen(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(1.0 + 2.0 * corner_signs(corner).xy, 0.0, 1.0);
}

@fragment
fn light(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let ray = ray_through(position.xy);
    let seen = seen_at(position.xy);
    var color = backdrop(ray);
    if seen.body != NONE {
        color = in_haze(lit_surface(position.xy, ray, seen.depth), ray, seen.depth);
    }
    if shows(SHOW_WATER) && has_water() {
        color = through_water(color, ray, seen.depth);
    }
    let shown = pow(saturate(color), vec3f(1.0 / 2.2));
    return vec4f(select(shown, SELECTION_COLOR, outlines_selection(position.xy, seen)), 1.0);
}

// The sky, and the grid of the plane y = 0 behind all bodies.
fn backdrop(ray: vec3f) -> vec3f {
    let color = sky(normalize(ray));
    if ray.y * frame.eye.y >= 0.0 || has_water() {
        return color;
    }
    let depth = -frame.eye.y / ray.y;
    let line = select(0.6 * color, color + 0.03, in_space());
    return mix(color, line, grid(ray, depth) * exp(-0.4 * depth / frame.focus));
}

fn lit_surface(pixel: vec2f, ray: vec3f, depth: f32) -> vec3f {
    let paint = textureLoad(colors, vec2i(pixel), 0);
    let normal = normalize(textureLoad(normals, vec2i(pixel), 0).xyz - 0.5);
    let point = ray * depth;
    let toward_eye = -normalize(ray);
    var albedo = pow(paint.rgb, vec3f(2.2));
    if paint.a == 0.0 && normal.y > 0.9999 {
        albedo *= 1.0 - 0.4 * grid(ray, depth);
    }
    let sun = saturate(dot(normal, frame.sun)) * sunlight_at(point, normal);
    // A light at the eye keeps the far side of a planet readable.
    let ambient = mix(vec3f(0.20, 0.18, 0.17), vec3f(0.30, 0.36, 0.46), 0.5 + 0.5 * normal.y) + 0.16 * saturate(dot(normal, toward_eye));
    let gloss = 0.2 * paint.a * pow(saturate(dot(normal, normalize(frame.sun + toward_eye))), 48.0);
    return albedo * ambient * openness(pixel, point, normal) + (albedo + gloss) * SUN_COLOR * sun;
}

// How much of a pixel on a level plane is covered by lines, which lie a power of ten apart.
fn grid(ray: vec3f, depth: f32) -> f32 {
    if !shows(SHOW_GRID) || abs(ray.y) < 1e-6 {
        return 0.0;
    }
    let place = frame.eye.xz + ray.xz * depth;
    let pixel = footprint(depth) * (abs(frame.right.xz) + abs(frame.up.xz - ray.xz * (frame.up.y / ray.y))) + 1e-12;
    let spacing = pow(10.0, floor(log2(frame.focus / 12.0) / log2(10.0)));
    let width = pixel * frame.pixels_per_point;
    return max(0.5 * lines(place / spacing, width / spacing), lines(0.1 * place / spacing, 0.1 * width / spacing));
}

fn lines(place: vec2f, width: vec2f) -> f32 {
    let cover = saturate(1.0 - abs(place - round(place)) / width) * saturate(1.2 - 5.0 * width);
    return max(cover.x, cover.y);
}

fn outlines_selection(pixel: vec2f, seen: Seen) -> bool {
    if frame.selected == NONE || seen.body == frame.selected {
        return false;
    }
    let step = vec2f(2.0 * frame.pixels_per_point, 0.0);
    let around = vec4u(seen_at(pixel + step).body, seen_at(pixel - step).body, seen_at(pixel + step.yx).body, seen_at(pixel - step.yx).body);
    return any(around == vec4u(frame.selected));
}
