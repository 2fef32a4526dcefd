use glam::{Mat3, Vec2, Vec3, vec2};
use rayon::prelude::*;

use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::links::{JOINT_RATE, MAX_JOINT_SPEED};
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::math::symmetric;
use crate::pipeline::records::{DispatchParams, LinkConstraint, Params, SolverBody, WorldImpulse};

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

pub fn acceleration_of(hitch: &LinkConstraint, dispatch: &DispatchParams) -> (f32, f32) {
    if hitch.is_isolated != 0 { (0.0, 1.0) } else { (dispatch.momentum, dispatch.gain) }
}

pub fn split_inertia(body: &SolverBody, split: f32) -> Mat3 {
    symmetric(body.inverse_inertia_diagonal * split, body.inverse_inertia_off_diagonal * split)
        .into()
}

pub fn levers_of(arm: Vec3, axes: &Mat3) -> Mat3 {
    Mat3::from_cols(arm.cross(axes.x_axis), arm.cross(axes.y_axis), arm.cross(axes.z_axis))
}

/// A dispatch over links, each of which may give a push for its constraint.
pub fn each_link<I>(
    items: I,
    link_constraints: &[LinkConstraint],
    mut world_impulses: &mut [WorldImpulse],
    thread: impl Fn(&LinkConstraint, I::Item) -> Option<WorldImpulse> + Sync + Send,
) where
    I: IntoParallelIterator<Iter: IndexedParallelIterator>,
{
    // Solved links are numbered in order, so each stretch of links has its own stretch of pushes.
    let number =
        |hitch: &LinkConstraint| (hitch.constraint != NONE).then_some(hitch.constraint as usize);
    let mut stretches =
        Vec::from_iter(link_constraints.chunks(MIN_TASK_LEN).rev().map(|link_constraints| {
            let first = link_constraints.iter().find_map(number).unwrap_or(world_impulses.len());
            (link_constraints, first, world_impulses.split_off_mut(first..).unwrap_or_default())
        }));
    stretches.reverse();
    items.into_par_iter().chunks(MIN_TASK_LEN).zip(stretches).for_each(
        |(items, (link_constraints, first, world_impulses))| {
            for (item, hitch) in items.into_iter().zip(link_constraints) {
                if let (Some(push), Some(number)) = (thread(hitch, item), number(hitch)) {
                    world_impulses[number - first] = push;
                }
            }
        },
    );
}
