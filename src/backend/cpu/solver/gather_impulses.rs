//! The second half of a Jacobi iteration: each body sums the impulses of its constraints, in a
//! fixed order, and adds their effect to its free velocity.
//!
//! The CPU twin of `shaders/solver/gather_impulses.wgsl`, which has the equations.

use glam::Vec3A;

use super::effort::Subsets;
use crate::backend::cpu::common::par_for_each_in;
use crate::pipeline::buffers::Memory;
use crate::pipeline::math::symmetric;
use crate::pipeline::math::world_bounds::is_bounded;
use crate::pipeline::records::{DispatchParams, Params, Velocity};

pub fn run(memory: &mut Memory, _: &Params, dispatch: &DispatchParams) {
    let Memory {
        adjacency_ranges,
        adjacency,
        world_impulses,
        solver_bodies,
        free_velocities,
        velocities,
        ..
    } = memory;
    par_for_each_in(
        (&*adjacency_ranges, &*solver_bodies, &*free_velocities, velocities),
        Subsets::of(&memory.hard_items, &memory.status[0], dispatch).bodies,
        |_, (range, solver_body, free, velocity)| {
            let is_iterating = dispatch.is_extra == 0 || dispatch.iteration < range.hard_iterations;
            if range.count == 0 || !is_iterating {
                return;
            }
            let (mut linear, mut angular) = (Vec3A::ZERO, Vec3A::ZERO);
            for &side in &adjacency[range.first as usize..][..range.count as usize] {
                // An entry is 2 · constraint for body A, which gets the opposite impulse, or
                // 2 · constraint + 1 for body B.
                let (impulse, body_side) = (&world_impulses[side as usize / 2], side as usize % 2);
                let side_sign = [-1.0, 1.0][body_side];
                linear += side_sign * Vec3A::from(impulse.linear);
                angular += side_sign * Vec3A::from(impulse.angular[body_side]);
            }
            let inverse_inertia = symmetric(
                solver_body.inverse_inertia_diagonal,
                solver_body.inverse_inertia_off_diagonal,
            );
            let linear = Vec3A::from(free.linear) + Vec3A::from(solver_body.inverse_mass) * linear;
            let angular = Vec3A::from(free.angular) + inverse_inertia * angular;
            if is_bounded(linear) && is_bounded(angular) {
                (velocity.linear, velocity.angular) = (linear.into(), angular.into());
            } else {
                // Stop the body before the next iteration passes the overflow to its neighbours.
                *velocity = Velocity { overflowed: 1, ..Velocity::default() };
            }
        },
    );
}
