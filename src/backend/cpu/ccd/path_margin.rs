//! The margin around a CCD body's straight path, which `compute_aabbs` and `ccd_clamp` share. The
//! twin of `shaders/ccd/path_margin.wgsl`.

use crate::pipeline::constants::ccd::CCD_PENETRATION_FRACTION;
use crate::pipeline::records::{Body, Params};

/// How far contacts and gravity may take a CCD body off its straight path in one step, in metres.
pub fn ccd_path_margin(body: &Body, params: &Params) -> f32 {
    CCD_PENETRATION_FRACTION * body.thickness.min(2.0 * body.radius)
        + params.gravity.length()
            * body.gravity_scale.abs().max(1.0)
            * params.timestep
            * params.timestep
}
