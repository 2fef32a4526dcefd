// The water between the eye and what a pixel shows.

#import forces/waves

const DEEP = vec3f(0.008, 0.105, 0.19);
// For each typical body's length of water, by colour.
const ABSORPTION = vec3f(0.85, 0.36, 0.28);

fn through_water(behind: vec3f, ray: vec3f, depth: f32) -> vec3f {
    let height = height_above_sea(vec3f(), 0.0);
    let crossing = cross_surface(ray, depth, sign_nonzero(height));
    if height < 0.0 {
        // Thinner from within, or a diver would see nothing.
        return absorbed(behind, DEEP, min(depth, crossing) * min(2.0 * frame.typical_size / frame.focus, 0.3));
    } else if depth <= crossing {
        return behind;
    }
    let sun = sunlight_at(ray * crossing, UP);
    let path = (depth - crossing) * length(ray);
    let sea = sea_under(ray * crossing, crossing);
    // Light comes through the crests, and slopes that face the sun are brighter.
    let glow = 1.0 + 0.6 * sea.height / max(params.highest_crest, frame.typical_size) - 2.0 * dot(sea.slope, frame.sun.xz);
    let below = absorbed(behind, DEEP * (0.55 + 0.6 * sun) * max(glow, 0.3), 0.35 * frame.typical_size + path);

    let normal = rippled_normal(ray, crossing, sea.slope);
    let mirrored = reflect(normalize(ray), normal);
    // Schlick's approximation of Fresnel's reflectance.
    let reflectance = 0.03 + 0.8 * pow(1.0 - saturate(dot(mirrored, normal)), 5.0);
    let glint = SUN_COLOR * (0.6 * sun * pow(saturate(dot(mirrored, frame.sun)), 300.0));
    let surface = mix(below, sky(vec3f(mirrored.x, abs(mirrored.y), mirrored.z)), reflectance) + glint;
    let foam = 0.45 * saturate(1.0 - path / (0.12 * frame.typical_size));
    return in_haze(mix(surface, vec3f(0.5 + 0.4 * sun), foam), ray, crossing);
}

// The simulation's own sea, averaged over a pixel.
fn sea_under(point: vec3f, depth: f32) -> WaterSample {
    let width = footprint(depth);
    return sample_water(frame.eye.xz + point.xz, 0.0, width * width * vec3f(1.0, 0.0, 1.0));
}

fn height_above_sea(point: vec3f, depth: f32) -> f32 {
    return (frame.eye.y - params.water_height) + point.y - sea_under(point, depth).height;
}

// The depth at which a ray from this side meets the surface, or FAR. Each stride is as long as the
// steepest possible slope allows, so that no crest is jumped.
fn cross_surface(ray: vec3f, most: f32, side: f32) -> f32 {
    let descent = -side * ray.y;
    let clearance = side * (frame.eye.y - params.water_height) - params.highest_crest;
    if clearance > 0.0 && descent <= 0.0 {
        return FAR;
    }
    var steepest = 0.0;
    for (var n = 0u; n < params.wave_count; n++) {
        steepest += 2.0 * PI * params.waves[n].amplitude * length(params.waves[n].turns_per_metre);
    }
    var depth = max(clearance, 0.0) / max(descent, 1e-9);
    for (var stride = 0u; stride < 64u && depth < most; stride++) {
        let gap = side * height_above_sea(ray * depth, depth);
        depth += gap / max(descent + steepest * length(ray.xz), 1e-9);
        if gap < 0.2 * footprint(depth) {
            return depth;
        }
    }
    return select(FAR, depth, descent > 0.0);
}

fn absorbed(color: vec3f, water: vec3f, path: f32) -> vec3f {
    return mix(water, color, exp(-ABSORPTION * min(path / frame.typical_size, 100.0)));
}

// Ripples tilt the light and never move the surface. Those finer than a pixel are left out.
fn rippled_normal(ray: vec3f, depth: f32, of_waves: vec2f) -> vec3f {
    let place = (frame.eye.xz + ray.xz * depth) / frame.typical_size;
    let blur = footprint(depth) / (frame.typical_size * max(abs(ray.y), 0.01));
    var slope = vec2f();
    var wave = vec2f(0.7, 0.3);
    for (var k = 0u; k < 6u; k++) {
        let phase = dot(wave, place) + 40.0 * dot(slope, wave.yx) / length(wave) - sqrt(length(wave)) * 2.0 * frame.time;
        slope += normalize(wave) * (0.025 * cos(phase) * saturate(1.0 - 0.5 * blur * length(wave)));
        wave = mat2x2f(-1.1, 1.0, -1.0, -1.1) * wave;
    }
    return normalize(vec3f(slope.x - of_waves.x, 1.0, slope.y - of_waves.y));
}
