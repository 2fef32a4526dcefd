use glam::Vec3;

use crate::pipeline::constants::RUNAWAY_SPEED;
use crate::pipeline::records::{BodyDelta, Params};

pub fn is_bounded(v: Vec3) -> bool {
    v.abs().cmplt(Vec3::splat(RUNAWAY_SPEED)).all()
}

pub fn is_lost(moved: &BodyDelta, params: &Params) -> bool {
    let end = moved.start_center + moved.translation;
    let is_outside = (end.cmplt(params.lower_bounds) | end.cmpgt(params.upper_bounds)).any();
    let is_wild = moved.overflowed != 0 || !is_bounded(end) || !is_bounded(moved.rotation.xyz());
    is_wild || is_outside && moved.translation != Vec3::ZERO
}
