//! One Jacobi iteration of restitution: updates the normal impulses toward the rebound speeds that
//! `prepare_restitution` has set.
//!
//! The CPU twin of `shaders/solver/solve_restitution.wgsl`, which has the equations.

use glam::{Vec3A, Vec4};
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Jacobian, points_to_rows, rows_to_points};
use super::effort::Subsets;
use crate::backend::cpu::common::par_for_each_in;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::{RESTITUTION_DAMPING, RESTITUTION_INNER_ITERATIONS};
use crate::pipeline::math::{FAR4, masked, symmetric};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, dispatch: &DispatchParams) {
    let Memory {
        contact_constraints,
        contact_biases,
        velocities,
        contact_impulses,
        world_impulses,
        ..
    } = memory;
    par_for_each_in(
        (
            &*contact_constraints,
            &*contact_biases,
            contact_impulses.par_chunks_exact_mut(2),
            world_impulses,
        ),
        Subsets::of(&memory.hard_items, &memory.status[0], dispatch).contacts,
        |_, (contact, contact_bias, impulses, world_impulse)| {
            if dispatch.is_extra != 0 && dispatch.iteration >= contact.iterations {
                return;
            }
            let jacobian = Jacobian::of(contact);
            // A point whose bias is `FAR` takes no part.
            let mass = masked(contact_bias.bias.cmplt(FAR4), contact.normal_mass);
            let mut normal_velocity = jacobian.relative_motion(contact, velocities).normal;
            let last = impulses[1];
            (impulses[1].friction, impulses[1].spare) = (last.normal.truncate(), last.normal.w);
            let impulse = &mut impulses[1].normal;
            // These inner iterations converge the four points against each other.
            for _ in 0..RESTITUTION_INNER_ITERATIONS {
                let new_impulse = (*impulse
                    - (rows_to_points(contact.u, contact.v, normal_velocity) + contact_bias.bias)
                        * mass)
                    .max(Vec4::ZERO);
                normal_velocity +=
                    symmetric(contact.k_normal_diagonal, contact.k_normal_off_diagonal)
                        * points_to_rows(contact.u, contact.v, new_impulse - *impulse);
                *impulse = new_impulse;
            }
            let momentum = (1.0 - RESTITUTION_DAMPING / contact.iterations as f32).max(0.0);
            *impulse = (*impulse + momentum * (last.normal - last.friction.extend(last.spare)))
                .max(Vec4::ZERO);
            *world_impulse = jacobian
                .to_world_impulse(points_to_rows(contact.u, contact.v, *impulse), Vec3A::ZERO);
        },
    );
}
