// How much sunlight and ambient light reach a point: shadow mapping, and screen-space ambient
// occlusion (SSAO).

var shadow_map: texture_depth_2d;
var shadow_sampler: sampler_comparison;

// From 0 in full shadow to 1 in full sun, by percentage-closer filtering with four taps.
fn sun_visibility(point: vec3f, normal: vec3f) -> f32 {
    if !shows(SHOW_SHADOWS) {
        return 1.0;
    }
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    // An offset along the normal by the filter's width prevents shadow acne.
    let clip = to_shadow_clip(point + normal * (4.0 * texel * frame.shadow_half_width));
    let uv = 0.5 + vec2f(0.5, -0.5) * clip.xy;
    var visibility = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        visibility += 0.25 * textureSampleCompareLevel(
            shadow_map, shadow_sampler, uv + 0.5 * texel * corner_signs(corner).xy, clip.z,
        );
    }
    // Shadows fade out toward the border of the map.
    return mix(visibility, 1.0, smoothstep(0.85, 1.0, max(abs(clip.x), abs(clip.y))));
}

// From 0.25 in a crease to 1 in the open. The depths are sampled on a spiral around the pixel, out
// to the size of a typical body.
fn ambient_visibility(pixel: vec2f, point: vec3f, normal: vec3f) -> f32 {
    if frame.occlusion_samples == 0u || !shows(SHOW_SHADOWS) {
        return 1.0;
    }
    let range = frame.typical_size;
    let pixel_radius = min(range / pixel_width_at(depth_of(point)), 0.08 * frame.size.y);
    // Supersampling averages 2 × 2 pixels, so each of the four starts its spiral at another angle.
    let start_angle = 0.5 * PI * f32((u32(pixel.x) & 1u) + 2u * (u32(pixel.y) & 1u));
    var occlusion = 0.0;
    for (var k = 0u; k < frame.occlusion_samples; k++) {
        // 2.4 rad is the golden angle.
        let angle = start_angle + 2.4 * f32(k);
        let direction = vec2f(cos(angle), sin(angle));
        let tap_radius = pixel_radius * (f32(k) + 0.5) / f32(frame.occlusion_samples);
        let tap = floor(pixel + direction * tap_radius) + 0.5;
        let occluder = ray_through(tap) * min(visible_at(tap).depth, 2.0 * depth_of(point) + 4.0 * range);
        let offset = (occluder - point) / range;
        // An occluder counts by its elevation above the surface, and less with distance.
        occlusion += saturate(dot(offset, normal) / (length(offset) + 0.02) - 0.1)
            * saturate(1.5 - 0.6 * length(offset));
    }
    return max(1.0 - 1.6 * occlusion / f32(frame.occlusion_samples), 0.25);
}
