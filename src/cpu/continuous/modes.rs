use crate::cpu::has;
use crate::step::constants::{CONTINUOUS, DYNAMIC, SINK_SHARE, SWEEPS_ALL};
use crate::step::records::{Body, Params};

pub fn is_swept_against(own: u32, other: u32) -> bool {
    has(own, CONTINUOUS) && (has(own | other, SWEEPS_ALL) || !has(other, DYNAMIC))
}

pub fn is_swept_pair(a: u32, b: u32) -> bool {
    is_swept_against(a, b) || is_swept_against(b, a)
}

pub fn leeway_of(body: &Body, params: &Params) -> f32 {
    SINK_SHARE * body.thickness.min(2.0 * body.radius)
        + params.gravity.length() * params.timestep * params.timestep
}
