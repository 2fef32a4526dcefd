// The margin around a CCD body's straight path. `compute_aabbs` adds it to the swept AABB, and
// `ccd_clamp` keeps the body within it.

// How far contacts and gravity may take a CCD body off its straight path in one step, in metres.
fn ccd_path_margin(body: Body) -> f32 {
    return CCD_PENETRATION_FRACTION * min(body.thickness, 2.0 * body.radius)
        + length(params.gravity) * max(abs(body.gravity_scale), 1.0) * params.timestep * params.timestep;
}
