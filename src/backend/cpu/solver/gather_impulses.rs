use glam::Vec3A;

use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::math::symmetric;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory {
        adjacency_ranges,
        adjacency,
        world_impulses,
        solver_bodies,
        free_velocities,
        velocities,
        ..
    } = memory;
    par_for_each(
        (&*adjacency_ranges, &*solver_bodies, &*free_velocities, velocities),
        |_, (list, m, free, velocity)| {
            if list.count == 0 {
                return;
            }
            let (mut linear, mut angular) = (Vec3A::ZERO, Vec3A::ZERO);
            for &side in &adjacency[list.first as usize..][..list.count as usize] {
                let (push, end) = (&world_impulses[side as usize / 2], side as usize % 2);
                let sense = [-1.0, 1.0][end];
                linear += sense * Vec3A::from(push.linear);
                angular += sense * Vec3A::from(push.angular[end]);
            }
            velocity.linear =
                (Vec3A::from(free.linear) + Vec3A::from(m.inverse_mass) * linear).into();
            velocity.angular = (Vec3A::from(free.angular)
                + symmetric(m.inverse_inertia_diagonal, m.inverse_inertia_off_diagonal) * angular)
                .into();
        },
    );
}
