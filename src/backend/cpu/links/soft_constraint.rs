use glam::{Mat3, Vec2, Vec3, vec2};
use rayon::prelude::*;

use crate::backend::cpu::GRAIN;
use crate::pipeline::math::vectors::symmetric;
use crate::pipeline::constants::{JOINT_RATE, MAX_JOINT_SPEED, NONE, PUSH_OUT_RATE};
use crate::pipeline::records::{Call, Hitch, Mobility, Params, Push};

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
    mut pushes: &mut [Push],
    thread: impl Fn(&Hitch, I::Item) -> Option<Push> + Sync + Send,
) where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    // Solved links are numbered in order, so each stretch of links has its own stretch of pushes.
    let number = |hitch: &Hitch| (hitch.constraint != NONE).then_some(hitch.constraint as usize);
    let mut stretches = Vec::from_iter(hitches.chunks(GRAIN).rev().map(|hitches| {
        let first = hitches.iter().find_map(number).unwrap_or(pushes.len());
        (hitches, first, pushes.split_off_mut(first..).unwrap_or_default())
    }));
    stretches.reverse();
    items.into_par_iter().chunks(GRAIN).zip(stretches).for_each(
        |(items, (hitches, first, pushes))| {
            for (item, hitch) in items.into_iter().zip(hitches) {
                if let (Some(push), Some(number)) = (thread(hitch, item), number(hitch)) {
                    pushes[number - first] = push;
                }
            }
        },
    );
}
