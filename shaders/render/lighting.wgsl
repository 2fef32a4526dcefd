// The deferred lighting pass. One full-screen triangle turns the G-buffer into the picture, with
// sun, shadows, sky, grid, water and the outline of the selected body.

#import render/frame
#import render/id_buffer
#import render/sky
#import render/shadows
#import render/water

// The rest of the G-buffer. `GBufferTexel` in `render/colliders.wgsl` has the encodings.
var colors: texture_2d<f32>;
var normals: texture_2d<f32>;

const SELECTION_COLOR = vec3f(1.0, 0.95, 0.3);

@vertex
fn full_screen(@builtin(vertex_index) corner: u32) -> @builtin(position) vec4f {
    return vec4f(1.0 + 2.0 * corner_signs(corner).xy, 0.0, 1.0);
}

@fragment
fn lighting(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let ray = ray_through(position.xy);
    let visible = visible_at(position.xy);
    enter_tile(ray, visible.depth);
    var color = background_color(ray);
    if visible.body != NONE {
        color = apply_fog(shade_surface(position.xy, ray, visible.depth), ray, visible.depth);
    }
    if shows(SHOW_WATER) {
        color = apply_water(color, ray, visible.depth);
    }
    let srgb = pow(saturate(color), vec3f(1.0 / 2.2));
    return vec4f(select(srgb, SELECTION_COLOR, is_on_selection_outline(position.xy, visible)), 1.0);
}

// The sky, with the grid of the plane y = 0 drawn over it unless the world has a sea.
fn background_color(ray: vec3f) -> vec3f {
    let color = sky_color(normalize(ray));
    if ray.y * frame.eye.y >= 0.0 || has_sea() {
        return color;
    }
    let depth = -frame.eye.y / ray.y;
    let line_color = select(0.6 * color, color + 0.03, in_space());
    return mix(color, line_color, grid_coverage(ray, depth) * exp(-0.4 * depth / frame.target_depth));
}

// The linear colour of an opaque surface: hemispheric ambient light, and Blinn-Phong for the sun.
fn shade_surface(pixel: vec2f, ray: vec3f, depth: f32) -> vec3f {
    let material = textureLoad(colors, vec2i(pixel), 0);
    let normal = normalize(textureLoad(normals, vec2i(pixel), 0).xyz - 0.5);
    let point = ray * depth;
    let toward_eye = -normalize(ray);
    var albedo = pow(material.rgb, vec3f(2.2));
    // Static bodies have an alpha of 0. They are matt, and their level faces show the grid.
    if material.a == 0.0 && normal.y > 0.9999 {
        albedo *= 1.0 - 0.4 * grid_coverage(ray, depth);
    }
    let sunlight = saturate(dot(normal, frame.sun)) * sun_visibility(point, normal);
    // The second term is a headlight, which keeps the dark side of a planet readable.
    let ambient = mix(vec3f(0.20, 0.18, 0.17), vec3f(0.30, 0.36, 0.46), 0.5 + 0.5 * normal.y)
        + 0.16 * saturate(dot(normal, toward_eye));
    let specular = 0.2 * material.a * pow(saturate(dot(normal, normalize(frame.sun + toward_eye))), 48.0);
    return albedo * ambient * ambient_visibility(pixel, point, normal)
        + (albedo + specular) * SUN_COLOR * sunlight;
}

// How much of a pixel on a level plane the grid covers. The spacing of the lines is a power of ten
// that suits the camera's distance, and every tenth line is stronger.
fn grid_coverage(ray: vec3f, depth: f32) -> f32 {
    if !shows(SHOW_GRID) || abs(ray.y) < 1e-6 {
        return 0.0;
    }
    let position = frame.eye.xz + ray.xz * depth;
    // The pixel's extent on the plane, along x and z.
    let footprint = pixel_width_at(depth)
        * (abs(frame.right.xz) + abs(frame.up.xz - ray.xz * (frame.up.y / ray.y))) + 1e-12;
    let spacing = pow(10.0, floor(log2(frame.target_depth / 12.0) / log2(10.0)));
    let width = footprint * frame.pixels_per_point;
    return max(
        0.5 * unit_grid_coverage(position / spacing, width / spacing),
        unit_grid_coverage(0.1 * position / spacing, 0.1 * width / spacing),
    );
}

// Antialiased lines at whole coordinates. They fade out before they are dense enough for moiré.
fn unit_grid_coverage(position: vec2f, width: vec2f) -> f32 {
    let coverage = saturate(1.0 - abs(position - round(position)) / width) * saturate(1.2 - 5.0 * width);
    return max(coverage.x, coverage.y);
}

// Whether the pixel lies just outside the selected body.
fn is_on_selection_outline(pixel: vec2f, visible: VisibleSurface) -> bool {
    if frame.selected == NONE || visible.body == frame.selected {
        return false;
    }
    let offset = vec2f(2.0 * frame.pixels_per_point, 0.0);
    let neighbours = vec4u(
        visible_at(pixel + offset).body,
        visible_at(pixel - offset).body,
        visible_at(pixel + offset.yx).body,
        visible_at(pixel - offset.yx).body,
    );
    return any(neighbours == vec4u(frame.selected));
}
