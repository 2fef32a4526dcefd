//! The second half of a Jacobi iteration: each body sums the impulses of its constraints, in a
//! fixed order, and adds their effect to its free velocity.
//!
//! The CPU twin of `shaders/solver/gather_impulses.wgsl`, which has the equations.

use glam::{Vec3A, Vec4, Vec4Swizzles};

use super::effort::Subsets;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_task};
use crate::pipeline::buffers::Memory;
use crate::pipeline::math::world_bounds::is_bounded;
use crate::pipeline::math::{inverse_mass_of, symmetric};
use crate::pipeline::records::{
    DispatchParams, Params, SolverBody, Velocity, WorldImpulse, Worlds,
};

static SIDE_SIGNS: [Vec4; 2] = [Vec4::NEG_ONE, Vec4::ONE];

pub fn run(memory: &mut Memory, _: &Params, dispatch: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let subset = Subsets::of(&memory.hard_items, &memory.status[0], dispatch).bodies;
    let bodies = match subset {
        Some(hard_bodies) => Items::Listed(hard_bodies.iter()),
        None => Items::bodies(&memory.active, memory.velocities.len()),
    };
    par_for_each_task(bodies, Window::new(&mut memory.velocities), &|bodies, mut velocities| {
        // Slices in local variables stay in registers.
        let (ranges, adjacency) = (&memory.adjacency_ranges[..], &memory.adjacency[..]);
        let solver_bodies = &memory.solver_bodies[..ranges.len()];
        let free_velocities = &memory.free_velocities[..ranges.len()];
        let world_impulses = &memory.world_impulses[..];
        let min_hard_iterations = if dispatch.is_extra == 0 { 0 } else { dispatch.iteration + 1 };
        for i in bodies {
            let range = &ranges[i];
            let is_needed =
                || dispatch.world_needs.is_empty() || worlds.of(i as u32).has(dispatch.world_needs);
            if range.count > 0 && range.hard_iterations >= min_hard_iterations && is_needed() {
                let sides = &adjacency[range.first as usize..][..range.count as usize];
                let impulse = sum_impulses(sides, world_impulses);
                apply(impulse, &solver_bodies[i], &free_velocities[i], &mut velocities[i]);
            }
        }
    });
}

#[inline(always)]
fn apply([linear, angular]: [Vec3A; 2], body: &SolverBody, free: &Velocity, out: &mut Velocity) {
    let inverse_inertia =
        symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal);
    let linear = Vec3A::from(free.linear) + inverse_mass_of(body) * linear;
    let angular = Vec3A::from(free.angular) + inverse_inertia * angular;
    if is_bounded(linear) & is_bounded(angular) {
        (out.linear, out.angular) = (linear.into(), angular.into());
    } else {
        // Stop the body before the next iteration passes the overflow to its neighbours.
        *out = Velocity { overflowed: 1, ..Velocity::default() };
    }
}

/// A body's linear and angular impulse. Each term is read with a neighbouring word of its record,
/// which makes it one load.
#[inline(always)]
fn sum_impulses(sides: &[u32], world_impulses: &[WorldImpulse]) -> [Vec3A; 2] {
    let (mut linear, mut angular) = (Vec4::ZERO, Vec4::ZERO);
    for &side in sides {
        // An entry is 2 · constraint for body A, which gets the opposite impulse, or
        // 2 · constraint + 1 for body B.
        let words: &[f32; 9] = bytemuck::cast_ref(&world_impulses[side as usize / 2]);
        let body_side = side as usize % 2;
        let side_sign = SIDE_SIGNS[body_side];
        linear += side_sign * Vec4::from_slice(words);
        angular += side_sign * Vec4::from_slice(&words[2 + 3 * body_side..]);
    }
    [Vec3A::from_vec4(linear), Vec3A::from_vec4(angular.yzwx())]
}
