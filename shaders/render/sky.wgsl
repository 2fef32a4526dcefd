// The sky's gradient and the distance fog. Colours here are linear.

const SUN_COLOR = vec3f(0.95, 0.86, 0.72);
const HORIZON_COLOR = vec3f(0.68, 0.76, 0.84);

fn has_sea() -> bool {
    return world.water_height > -FAR;
}

// A world with neither gravity nor water gets a dark sky.
fn in_space() -> bool {
    return all(world.gravity == vec3f()) && !has_sea();
}

fn sky_color(direction: vec3f) -> vec3f {
    if in_space() {
        return mix(vec3f(0.012, 0.018, 0.04), vec3f(0.002, 0.003, 0.008), abs(direction.y));
    }
    // The colour of the nadir or of the zenith.
    let pole_color = select(vec3f(0.30, 0.35, 0.42), vec3f(0.16, 0.34, 0.70), direction.y > 0.0);
    return mix(pole_color, HORIZON_COLOR, exp(-4.0 * abs(direction.y)));
}

// Fades a colour into the sky. The fog begins at the camera's target and scales with the distance
// to it, so the subject stays clear in a scene of any size.
fn apply_fog(color: vec3f, ray: vec3f, depth: f32) -> vec3f {
    let fog_depth = max(depth - frame.target_depth, 0.0) / max(frame.target_depth, 40.0 * frame.typical_size);
    return mix(sky_color(normalize(ray)), color, exp(-0.07 * fog_depth));
}
