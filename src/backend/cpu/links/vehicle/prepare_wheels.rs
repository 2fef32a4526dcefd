use glam::Vec3;

use super::contact_patch::Patch;
use crate::backend::cpu::links::soft_constraint::*;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::math::off_diagonal_of;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory {
        joints,
        wheels,
        link_constraints,
        solver_bodies,
        body_deltas,
        wheel_contacts,
        world_impulses,
        ..
    } = memory;
    each_link(
        (&*wheels, wheel_contacts),
        &link_constraints[joints.len()..],
        world_impulses,
        |hitch, (wheel, t)| {
            if hitch.constraint == NONE {
                t.impulse *= f32::from(t.collider != NONE);
                return None;
            }
            let p = Patch::of(wheel, t, body_deltas);
            let response = |k: usize| {
                let (body, levers) = (&solver_bodies[p.bodies[k]], levers_of(p.arms[k], &p.axes));
                p.axes.transpose().mul_diagonal_scale(body.inverse_mass * hitch.split_factors[k])
                    * p.axes
                    + levers.transpose() * (split_inertia(body, hitch.split_factors[k]) * levers)
            };
            let k = response(0) + response(1);
            t.diagonal = k.diagonal().max(Vec3::splat(1e-4 * k.diagonal().max_element() + 1e-20));
            t.off_diagonal = off_diagonal_of(&k.into());
            Some(p.push(t.impulse))
        },
    );
}
