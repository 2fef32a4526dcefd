use glam::{Mat3, Vec2, Vec3, vec2};
use rayon::prelude::*;

use crate::cpu::GRAIN;
use crate::cpu::math::symmetric;
use crate::step::constants::{JOINT_RATE, MAX_JOINT_SPEED, NONE, PUSH_OUT_RATE};
use crate::step::records::{Call, Hitch, Mobility, Params, Push};

pub fn spring_row(spring: Vec2, error: f32, speed: f32, response: f32, h: f32) -> Vec2 {
    let viscosity = (spring.x * h * h * response).clamp(0.02, 1.0) * h * spring.x + spring.y;
    vec2((spring.x * error - spring.y * speed) / viscosity.max(1e-20), h * viscosity)
}

pub fn stop_row(gap: f32, response: f32, params: &Params) -> Vec2 {
    let bias =
        if gap > 0.0 { gap / params.substep } else { (JOINT_RATE * gap).max(-MAX_JOINT_SPEED) };
    vec2(bias, 1.0 / (joint_softness(params) * response))
}

pub fn joint_softness(params: &Params) -> f32 {
    params.softness * (JOINT_RATE / PUSH_OUT_RATE)
}

pub fn meet_row(row: Vec2, impulse: f32, rate: f32, response: f32) -> f32 {
    row.y * (impulse * response - rate - row.x) / (1.0 + row.y * response)
}

pub fn acceleration_of(hitch: &Hitch, call: &Call) -> (f32, f32) {
    if hitch.alone != 0 { (0.0, 1.0) } else { (call.momentum, call.gain) }
}

pub fn split_inertia(body: &Mobility, split: f32) -> Mat3 {
    symmetric(body.diagonal * split, body.off_diagonal * split).into()
}

pub fn levers_of(arm: Vec3, axes: &Mat3) -> Mat3 {
    Mat3::from_cols(arm.cross(axes.x_axis), arm.cross(axes.y_axis), arm.cross(axes.z_axis))
}

/// A dispatch over links, each of which may give a push for its constraint.
pub fn each_link<I>(
    items: I,
    hitches: &[Hitch],
    pushes: &mut [Push],
    thread: impl Fn(&Hitch, I::Item) -> Option<Push> + Sync + Send,
) where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    let links = items.into_par_iter().zip(hitches).with_min_len(GRAIN);
    let given: Vec<Option<Push>> = links.map(|(item, hitch)| thread(hitch, item)).collect();
    for (hitch, push) in hitches.iter().zip(given).filter(|(hitch, _)| hitch.constraint != NONE) {
        push.into_iter().for_each(|push| pushes[hitch.constraint as usize] = push);
    }
}
