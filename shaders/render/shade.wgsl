// How much of the sun and of the sky reach a point.

var shadow_map: texture_depth_2d;
var shadow_sampler: sampler_comparison;

fn sunlight_at(point: vec3f, normal: vec3f) -> f32 {
    if !shows(SHOW_SHADOWS) {
        return 1.0;
    }
    let texel = 1.0 / f32(textureDimensions(shadow_map).x);
    // Lifting the point by the filter's width keeps a surface from shading itself.
    let clip = sun_clip_of(point + normal * (4.0 * texel * frame.sun_reach));
    let place = 0.5 + vec2f(0.5, -0.5) * clip.xy;
    var light = 0.0;
    for (var corner = 0u; corner < 4u; corner++) {
        light += 0.25 * textureSampleCompareLevel(shadow_map, shadow_sampler, place + 0.5 * texel * corner_signs(corner).xy, clip.z);
    }
    return mix(light, 1.0, smoothstep(0.85, 1.0, max(abs(clip.x), abs(clip.y))));
}

// Ambient occlusion, from the depths on a spiral of pixels around this one.
fn openness(pixel: vec2f, point: vec3f, normal: vec3f) -> f32 {
    if frame.occlusion_samples == 0u || !shows(SHOW_SHADOWS) {
        return 1.0;
    }
    let reach = frame.typical_size;
    let radius = min(reach / footprint(depth_of(point)), 0.08 * frame.size.y);
    // The four pixels that are averaged into one start at four angles.
    let start = 0.5 * PI * f32((u32(pixel.x) & 1u) + 2u * (u32(pixel.y) & 1u));
    var blocked = 0.0;
    for (var k = 0u; k < frame.occlusion_samples; k++) {
        let angle = start + 2.4 * f32(k);
        let other = floor(pixel + vec2f(cos(angle), sin(angle)) * (radius * (f32(k) + 0.5) / f32(frame.occlusion_samples))) + 0.5;
        let offset = (ray_through(other) * min(seen_at(other).depth, 2.0 * depth_of(point) + 4.0 * reach) - point) / reach;
        blocked += saturate(dot(offset, normal) / (length(offset) + 0.02) - 0.1) * saturate(1.5 - 0.6 * length(offset));
    }
    return max(1.0 - 1.6 * blocked / f32(frame.occlusion_samples), 0.25);
}
