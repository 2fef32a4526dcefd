//! The second half of a Jacobi iteration: each body sums the impulses of its constraints, in a
//! fixed order, and adds their effect to its free velocity.
//!
//! The CPU twin of `shaders/solver/gather_impulses.wgsl`, which has the equations.

use glam::Vec4;

use super::effort::Subsets;
use super::motion::{Motion, inverse_inertia_of};
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::simd::{Vec4W, par_for_each_batch, vec3w};
use crate::pipeline::buffers::Memory;
use crate::pipeline::records::{DispatchParams, Params, Velocity, WorldImpulse};

static SIDE_SIGNS: [Vec4; 2] = [Vec4::NEG_ONE, Vec4::ONE];

pub fn run(memory: &mut Memory, _: &Params, dispatch: &DispatchParams) {
    let (ranges, adjacency) = (&memory.adjacency_ranges[..], &memory.adjacency[..]);
    let (solver_bodies, free_velocities) = (&memory.solver_bodies[..], &memory.free_velocities[..]);
    let world_impulses = &memory.world_impulses[..];
    par_for_each_batch(
        Items::subset_or_all(
            Subsets::of(&memory.hard_items, &memory.status[0], dispatch).bodies,
            ranges.len(),
        ),
        Window::new(&mut memory.velocities),
        |i, _| {
            (ranges[i].count > 0)
                & (dispatch.is_extra == 0 || dispatch.iteration < ranges[i].hard_iterations)
        },
        #[inline(always)]
        |batch, velocities| {
            let sums = batch.of(ranges).map(
                #[inline(always)]
                |range| {
                    let sides = &adjacency[range.first as usize..][..range.count as usize];
                    sum_impulses(sides, world_impulses)
                },
            );
            let linear = Vec4W::from_lanes(sums.map(|[linear, _]| linear).0).truncate();
            let angular = Vec4W::from_lanes(sums.map(|[_, angular]| angular).0);
            let angular = vec3w(angular.y, angular.z, angular.w);

            let (bodies, free) =
                (batch.of(solver_bodies), Velocity::load(batch.of(free_velocities)));
            let linear = free.linear + bodies.load(|body| &body.inverse_mass) * linear;
            let angular = free.angular + inverse_inertia_of(bodies) * angular;
            let is_bounded = linear.is_bounded() & angular.is_bounded();
            let (linear, angular) = (linear.to_lanes(), angular.to_lanes());
            for (lane, i) in batch.items() {
                let velocity = &mut velocities[i];
                if is_bounded.lane(lane) {
                    (velocity.linear, velocity.angular) =
                        (linear[lane].into(), angular[lane].into());
                } else {
                    // Stop the body before the next iteration passes the overflow to its neighbours.
                    *velocity = Velocity { overflowed: 1, ..Velocity::default() };
                }
            }
        },
    );
}

/// A body's linear impulse in xyz, and its angular impulse in yzw. Each is read with a neighbouring
/// word of its record, which makes it one load.
#[inline(always)]
fn sum_impulses(sides: &[u32], world_impulses: &[WorldImpulse]) -> [Vec4; 2] {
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
    [linear, angular]
}
