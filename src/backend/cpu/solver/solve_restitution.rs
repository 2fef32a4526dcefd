//! One Jacobi iteration of restitution: updates the normal impulses toward the rebound speeds that
//! `prepare_restitution` has set.
//!
//! The CPU twin of `shaders/solver/solve_restitution.wgsl`, which has the equations.

use super::contact_rows::{Jacobian, k_normal_of, motions_of};
use super::effort::Subsets;
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::simd::{Vec3W, Vec4W, par_for_each_batch};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::solver::{RESTITUTION_DAMPING, RESTITUTION_INNER_ITERATIONS};
use crate::pipeline::records::{ContactImpulse, DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, dispatch: &DispatchParams) {
    let constraints = &memory.contact_constraints;
    par_for_each_batch(
        Items::subset_or_all(
            Subsets::of(&memory.hard_items, &memory.status[0], dispatch).contacts,
            constraints.len(),
        ),
        (
            Window::new(memory.contact_impulses.as_chunks_mut::<2>().0),
            Window::new(&mut memory.world_impulses),
        ),
        |i, _| dispatch.is_extra == 0 || dispatch.iteration < constraints[i].iterations,
        |batch, (impulses, world_impulses)| {
            let contacts = batch.of(constraints);
            let (jacobian, k_normal) = (Jacobian::of(contacts), k_normal_of(contacts));
            // A point whose bias is `FAR` takes no part.
            let bias = batch.of(&memory.contact_biases).load(|b| &b.bias);
            let mass = Vec4W::masked(bias.cmplt(FAR), contacts.load(|c| &c.normal_mass));
            let mut normal_velocity =
                jacobian.relative_motion(motions_of(contacts, &memory.velocities)).normal;
            let stored = batch.of(impulses).map(|pair| &pair[1]);
            let last = stored.load(|p| &p.normal);
            let before_last = stored.load(|p| &p.friction).extend(stored.load(|p| &p.spare));
            let mut impulse = last;
            // These inner iterations converge the four points against each other.
            for _ in 0..RESTITUTION_INNER_ITERATIONS {
                let new_impulse =
                    (impulse - (jacobian.rows_to_points(normal_velocity) + bias) * mass).max(0.0);
                normal_velocity += k_normal * jacobian.points_to_rows(new_impulse - impulse);
                impulse = new_impulse;
            }
            let iterations = contacts.float(|c| c.iterations as f32);
            let momentum = (1.0 - RESTITUTION_DAMPING / iterations).max(0.0);
            impulse = (impulse + momentum * (last - before_last)).max(0.0);

            let normal = impulse.to_lanes();
            for (lane, i) in batch.items() {
                let last = impulses[i][1].normal;
                impulses[i][1] = ContactImpulse {
                    normal: normal[lane],
                    friction: last.truncate(),
                    spare: last.w,
                };
            }
            jacobian
                .to_world_impulse(impulse, Vec3W::ZERO)
                .store(batch, |i, impulse| world_impulses[i] = impulse);
        },
    );
}
