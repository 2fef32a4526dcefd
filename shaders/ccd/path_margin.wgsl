// The margin around a CCD body's straight path. `compute_aabbs` adds it to the swept AABB, and
// `ccd_clamp` keeps the body within it.

// How far contacts, gravity and the user's forces may take CCD body i off its straight path in one
// step, in metres. An acceleration a moves it by at most a Δt².
fn ccd_path_margin(i: u32) -> f32 {
    let body = bodies[i];
    var acceleration = length(world_of(i).gravity) * max(abs(body.gravity_scale), 1.0);
    if has_forces(i) {
        acceleration += (length(forces[i].force + forces[i].step_force) + length(forces[i].relative_force)) / body.mass;
    }
    return CCD_PENETRATION_FRACTION * min(body.thickness, 2.0 * body.radius)
        + acceleration * params.timestep * params.timestep;
}
