// The water between the eye and what a pixel shows.

const DEEP = vec3f(0.008, 0.105, 0.19);
// For each typical body's length of water, by colour.
const ABSORPTION = vec3f(0.85, 0.36, 0.28);

fn through_water(behind: vec3f, ray: vec3f, depth: f32) -> vec3f {
    let rise = params.water_height - frame.eye.y;
    let crossing = select(FAR, rise / ray.y, rise * ray.y > 0.0);
    if rise > 0.0 {
        // Thinner from within, or a diver would see nothing.
        return absorbed(behind, DEEP, min(depth, crossing) * min(2.0 * frame.typical_size / frame.focus, 0.3));
    } else if depth <= crossing {
        return behind;
    }
    let sun = sunlight_at(ray * crossing, UP);
    let path = (depth - crossing) * length(ray);
    let below = absorbed(behind, DEEP * (0.55 + 0.6 * sun), 0.35 * frame.typical_size + path);

    let normal = rippled_normal(ray, crossing);
    let mirrored = reflect(normalize(ray), normal);
    // Schlick's approximation of Fresnel's reflectance.
    let reflectance = 0.03 + 0.8 * pow(1.0 - saturate(dot(mirrored, normal)), 5.0);
    let glint = SUN_COLOR * (0.6 * sun * pow(saturate(dot(mirrored, frame.sun)), 300.0));
    let surface = mix(below, sky(vec3f(mirrored.x, abs(mirrored.y), mirrored.z)), reflectance) + glint;
    let foam = 0.45 * saturate(1.0 - path / (0.12 * frame.typical_size));
    return in_haze(mix(surface, vec3f(0.5 + 0.4 * sun), foam), ray, crossing);
}

fn absorbed(color: vec3f, water: vec3f, path: f32) -> vec3f {
    return mix(water, color, exp(-ABSORPTION * min(path / frame.typical_size, 100.0)));
}

// Ripples tilt the light and never move the surface. Those finer than a pixel are left out.
fn rippled_normal(ray: vec3f, depth: f32) -> vec3f {
    let place = (frame.eye.xz + ray.xz * depth) / frame.typical_size;
    let blur = footprint(depth) / (frame.typical_size * max(abs(ray.y), 0.01));
    var slope = vec2f();
    var wave = vec2f(0.7, 0.3);
    for (var k = 0u; k < 6u; k++) {
        let phase = dot(wave, place) + 40.0 * dot(slope, wave.yx) / length(wave) - sqrt(length(wave)) * 2.0 * frame.time;
        slope += normalize(wave) * (0.025 * cos(phase) * saturate(1.0 - 0.5 * blur * length(wave)));
        wave = mat2x2f(-1.1, 1.0, -1.0, -1.1) * wave;
    }
    return normalize(vec3f(slope.x, 1.0, slope.y));
}
