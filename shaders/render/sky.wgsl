// Colours here are linear.

const SUN_COLOR = vec3f(0.95, 0.86, 0.72);
const HORIZON = vec3f(0.68, 0.76, 0.84);

fn has_water() -> bool {
    return params.water_height > -FAR;
}

fn in_space() -> bool {
    return all(params.gravity == vec3f()) && !has_water();
}

fn sky(direction: vec3f) -> vec3f {
    if in_space() {
        return mix(vec3f(0.012, 0.018, 0.04), vec3f(0.002, 0.003, 0.008), abs(direction.y));
    }
    let far_end = select(vec3f(0.30, 0.35, 0.42), vec3f(0.16, 0.34, 0.70), direction.y > 0.0);
    return mix(far_end, HORIZON, exp(-4.0 * abs(direction.y)));
}

// The haze begins behind what the camera looks at, whatever the scene's size.
fn in_haze(color: vec3f, ray: vec3f, depth: f32) -> vec3f {
    let behind = max(depth - frame.focus, 0.0) / max(frame.focus, 40.0 * frame.typical_size);
    return mix(sky(normalize(ray)), color, exp(-0.07 * behind));
}
