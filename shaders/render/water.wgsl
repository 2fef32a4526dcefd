// Draws the water as part of the lighting pass. There is no mesh: each pixel's ray is marched
// against the simulation's own waves, so the drawn surface is the one that bodies float on.

#import water/waves

const DEEP_WATER_COLOR = vec3f(0.008, 0.105, 0.19);
// Absorption coefficients of red, green and blue, per typical body size of path.
const ABSORPTION = vec3f(0.85, 0.36, 0.28);

// The eye, in the coordinates of the world whose water is drawn.
var<private> local_eye: vec3f;

// Enters the world in whose tile the ray meets the first world's sea, or else what is at `depth`.
fn enter_tile(ray: vec3f, depth: f32) {
    let to_sea = (worlds_at(0u).water_height - frame.eye.y) / (sign_nonzero(ray.y) * max(abs(ray.y), 1e-6));
    let point = frame.eye.xz + ray.xz * min(select(depth, to_sea, to_sea > 0.0 && to_sea < depth), 1e9);
    let columns = max(params.tile_columns, 1u);
    let last = vec2f(vec2u(columns - 1u, (params.world_count - 1u) / columns));
    let tile = vec2u(clamp(round((point - params.tile_center) / max(params.tile_size, vec2f(1e-6))), vec2f(), last));
    enter_world(min(tile.y * columns + tile.x, params.world_count - 1u));
    local_eye = frame.eye - tile_offset(world_index);
}

// Adds the water between the eye and an opaque surface that has the colour `behind` at `depth`.
fn apply_water(behind: vec3f, ray: vec3f, depth: f32) -> vec3f {
    // The depths at which the ray enters (x) and leaves (y) the nearest pool that the sea does not cover.
    var span = vec2f(FAR);
    var is_through_top = false;
    let inverse_ray = signs_nonzero(ray) / max(abs(ray), vec3f(1e-9));
    for (var n = 0u; n < world.pool_count; n++) {
        let to_lower = (pools_at(world.first_pool + n).lower - local_eye) * inverse_ray;
        let to_upper = (pools_at(world.first_pool + n).upper - local_eye) * inverse_ray;
        let entry = max(max3(min(to_lower, to_upper)), 0.0);
        // A wall that lies in the pool's side hides it.
        let exit = min(min3(max(to_lower, to_upper)), depth);
        if entry * 1.0001 < exit && entry < span.x && pools_at(world.first_pool + n).upper.y >= world.water_height {
            span = vec2f(entry, exit);
            is_through_top = entry == to_upper.y;
        }
    }
    var color = behind;
    if has_sea() {
        color = apply_sea(color, ray, depth);
    }
    if span.x >= FAR {
        return color;
    } else if is_through_top {
        return shade_water(behind, ray, span, Surface());
    }
    return absorb(color, DEEP_WATER_COLOR, 0.3 * ((span.y - span.x) * length(ray) + frame.typical_size));
}

fn apply_sea(behind: vec3f, ray: vec3f, depth: f32) -> vec3f {
    let eye_height = height_above_waves(vec3f(), 0.0);
    let surface_depth = march_to_surface(ray, depth, sign_nonzero(eye_height));
    if eye_height < 0.0 {
        // The water is clearer from within, or a submerged camera would see nothing.
        return absorb(
            behind,
            DEEP_WATER_COLOR,
            min(depth, surface_depth) * min(2.0 * frame.typical_size / frame.target_depth, 0.3),
        );
    } else if depth <= surface_depth {
        return behind;
    }
    return shade_water(behind, ray, vec2f(surface_depth, depth), filtered_water_at(ray * surface_depth, surface_depth));
}

// The colour of a surface seen from above. The ray is in the water between the two depths of `span`.
fn shade_water(behind: vec3f, ray: vec3f, span: vec2f, water: Surface) -> vec3f {
    let surface_depth = span.x;
    let sunlight = sun_visibility(ray * surface_depth, UP);
    let path_length = (span.y - span.x) * length(ray);
    // Light comes through the crests, and slopes that face the sun are brighter.
    let glow = 1.0 + 0.6 * water.height / max(world.highest_crest, frame.typical_size)
        - 2.0 * dot(water.slope, frame.sun.xz);
    let water_color = DEEP_WATER_COLOR * (0.55 + 0.6 * sunlight) * max(glow, 0.3);
    let transmitted = absorb(behind, water_color, 0.35 * frame.typical_size + path_length);

    let normal = rippled_normal(ray, surface_depth, water.slope);
    let reflected = reflect(normalize(ray), normal);
    // Schlick's approximation of the Fresnel reflectance.
    let reflectance = 0.03 + 0.8 * pow(1.0 - saturate(dot(reflected, normal)), 5.0);
    let glint = SUN_COLOR * (0.6 * sunlight * pow(saturate(dot(reflected, frame.sun)), 300.0));
    let reflected_sky = sky_color(vec3f(reflected.x, abs(reflected.y), reflected.z));
    let color = mix(transmitted, reflected_sky, reflectance) + glint;
    // Foam marks the waterline, where a body is just below the surface.
    let foam = 0.45 * saturate(1.0 - path_length / (0.12 * frame.typical_size));
    return apply_fog(mix(color, vec3f(0.5 + 0.4 * sunlight), foam), ray, surface_depth);
}

// The waves above or below a point, averaged over a pixel at this depth so that they do not alias.
fn filtered_water_at(point: vec3f, depth: f32) -> Surface {
    let width = pixel_width_at(depth);
    return sample_surface(local_eye.xz + point.xz, width * width * vec3f(1.0, 0.0, 1.0), world.wave_count);
}

fn height_above_waves(point: vec3f, depth: f32) -> f32 {
    return (local_eye.y - world.water_height) + point.y - filtered_water_at(point, depth).height;
}

// The depth at which the ray meets the surface, or FAR. `side` is 1 for an eye above the water and
// −1 for one below. Each step is as long as the steepest possible slope allows, as in sphere
// tracing, so no crest is skipped. The march gives up beyond `max_depth`.
fn march_to_surface(ray: vec3f, max_depth: f32, side: f32) -> f32 {
    // How fast the ray nears the mean level, and how far the eye is outside the band of the waves.
    let approach = -side * ray.y;
    let clearance = side * (local_eye.y - world.water_height) - world.highest_crest;
    if clearance > 0.0 && approach <= 0.0 {
        return FAR;
    }
    // The sum of the slopes (x) and of their squares (y). The many waves of a spectrum never all
    // align, so four standard deviations bound theirs.
    var slopes = vec2f();
    for (var n = 0u; n < world.wave_count; n++) {
        let slope = waves_at(world.first_wave + n).amplitude * waves_at(world.first_wave + n).wavenumber;
        slopes += vec2f(slope, slope * slope);
    }
    let max_slope = min(slopes.x, 4.0 * sqrt(0.5 * slopes.y));
    var depth = max(clearance, 0.0) / max(approach, 1e-9);
    for (var iteration = 0u; iteration < 64u && depth < max_depth; iteration++) {
        let gap = side * height_above_waves(ray * depth, depth);
        depth += gap / max(approach + max_slope * length(ray.xz), 1e-9);
        if gap < 0.2 * pixel_width_at(depth) {
            return depth;
        }
    }
    return select(FAR, depth, approach > 0.0);
}

// The Beer-Lambert law: `color` fades exponentially into `water_color` along the path.
fn absorb(color: vec3f, water_color: vec3f, path_length: f32) -> vec3f {
    return mix(water_color, color, exp(-ABSORPTION * min(path_length / frame.typical_size, 100.0)));
}

// The waves' normal with six octaves of ripples, which only shade the surface and do not move it.
// Ripples that are finer than a pixel fade out.
fn rippled_normal(ray: vec3f, depth: f32, wave_slope: vec2f) -> vec3f {
    let position = (local_eye.xz + ray.xz * depth) / frame.typical_size;
    let footprint = pixel_width_at(depth) / (frame.typical_size * max(abs(ray.y), 0.01));
    var slope = vec2f();
    // The wave vector, which is rotated and lengthened for each octave.
    var k = vec2f(0.7, 0.3);
    for (var octave = 0u; octave < 6u; octave++) {
        // The coarser octaves warp the phase, to hide the pattern. ω goes with √k, as in deep
        // water.
        let phase = dot(k, position) + 40.0 * dot(slope, k.yx) / length(k) - sqrt(length(k)) * 2.0 * frame.time;
        slope += normalize(k) * (0.025 * cos(phase) * saturate(1.0 - 0.5 * footprint * length(k)));
        k = mat2x2f(-1.1, 1.0, -1.0, -1.1) * k;
    }
    return normalize(vec3f(slope.x - wave_slope.x, 1.0, slope.y - wave_slope.y));
}
