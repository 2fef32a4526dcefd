//! The margin around a CCD body's straight path, which `compute_aabbs` and `ccd_clamp` share. The
//! twin of `shaders/ccd/path_margin.wgsl`.

use crate::pipeline::constants::ccd::CCD_PENETRATION_FRACTION;
use crate::pipeline::records::{Body, Forces, Params, WorldParams};

/// How far contacts, gravity and the user's forces may take a CCD body off its straight path in one
/// step, in metres.
pub fn ccd_path_margin(
    body: &Body,
    applied: Option<&Forces>,
    world: &WorldParams,
    params: &Params,
) -> f32 {
    let force = applied.map_or(0.0, |applied| {
        (applied.force + applied.step_force).length() + applied.relative_force.length()
    });
    let acceleration =
        world.gravity.length() * body.gravity_scale.abs().max(1.0) + force / body.mass;
    CCD_PENETRATION_FRACTION * body.thickness.min(2.0 * body.radius)
        + acceleration * params.timestep * params.timestep
}
