use crate::pipeline::constants::ccd::CCD_PENETRATION_FRACTION;
use crate::pipeline::records::{Body, Params};

pub fn leeway_of(body: &Body, params: &Params) -> f32 {
    CCD_PENETRATION_FRACTION * body.thickness.min(2.0 * body.radius)
        + params.gravity.length()
            * body.gravity_scale.abs().max(1.0)
            * params.timestep
            * params.timestep
}
