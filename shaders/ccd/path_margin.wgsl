// How far contacts and gravity may take a continuous body off its straight path, within its bounds.
fn leeway_of(body: Body) -> f32 {
    return CCD_PENETRATION_FRACTION * min(body.thickness, 2.0 * body.radius) + length(params.gravity) * max(abs(body.gravity_scale), 1.0) * params.timestep * params.timestep;
}
