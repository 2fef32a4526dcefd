// Whether a body with the first flags is kept from passing through one with the second.
fn is_swept_against(own: u32, other: u32) -> bool {
    return has(own, CONTINUOUS) && (has(own | other, SWEEPS_ALL) || !has(other, DYNAMIC));
}

fn is_swept_pair(a: u32, b: u32) -> bool {
    return is_swept_against(a, b) || is_swept_against(b, a);
}

// How far forces and contacts may take a continuous body off its straight path, within its bounds.
fn leeway_of(body: Body) -> f32 {
    return SINK_SHARE * min(body.thickness, 2.0 * body.radius) + length(params.gravity) * params.timestep * params.timestep;
}
