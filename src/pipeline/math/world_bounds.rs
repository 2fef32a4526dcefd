use glam::Vec3;

use crate::pipeline::constants::{LISTENS, LOST, REMOVED, RUNAWAY};
use crate::pipeline::records::{Params, Progress};

pub fn is_tame(v: Vec3) -> bool {
    v.abs().cmplt(Vec3::splat(RUNAWAY)).all()
}

pub fn is_leaving(moved: &Progress, params: &Params) -> bool {
    let end = moved.start + moved.translation;
    let is_outside = (end.cmplt(params.lower_bounds) | end.cmpgt(params.upper_bounds)).any();
    let is_wild = moved.has_run_away != 0 || !is_tame(end) || !is_tame(moved.rotation.xyz());
    is_wild || is_outside && moved.translation != Vec3::ZERO
}

pub fn lost_flags(flags: u32) -> u32 {
    flags & (LISTENS | REMOVED) | LOST
}
