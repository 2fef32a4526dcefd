use glam::{Vec3A, Vec4};
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Rows, at_points, press_of};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::RESTITUTION_INNER_ITERATIONS;
use crate::pipeline::math::{FAR4, masked, symmetric};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory {
        contact_constraints,
        contact_biases,
        velocities,
        contact_impulses,
        world_impulses,
        ..
    } = memory;
    par_for_each(
        (
            &*contact_constraints,
            &*contact_biases,
            contact_impulses.par_chunks_exact_mut(2),
            world_impulses,
        ),
        |_, (c, goal, iterates, push)| {
            let rows = Rows::of(c);
            let mass = masked(goal.bias.cmplt(FAR4), c.point_mass);
            let mut press = rows.rates(c, velocities).press;
            let l = &mut iterates[1].normal;
            for _ in 0..RESTITUTION_INNER_ITERATIONS {
                let next = (*l - (at_points(c.u, c.v, press) + goal.bias) * mass).max(Vec4::ZERO);
                press += symmetric(c.press_diagonal, c.press_off_diagonal)
                    * press_of(c.u, c.v, next - *l);
                *l = next;
            }
            *push = rows.push(press_of(c.u, c.v, *l), Vec3A::ZERO);
        },
    );
}
