use glam::Vec3A;

use crate::backend::cpu::each;
use crate::pipeline::math::vectors::symmetric;
use crate::pipeline::buffers::Memory;

pub fn run(memory: &mut Memory) {
    let Memory { neighbourhoods, adjacent, pushes, mobilities, unhindered, velocities, .. } =
        memory;
    each(
        (&*neighbourhoods, &*mobilities, &*unhindered, velocities),
        |_, (list, m, free, velocity)| {
            if list.count == 0 {
                return;
            }
            let (mut linear, mut angular) = (Vec3A::ZERO, Vec3A::ZERO);
            for &side in &adjacent[list.first as usize..][..list.count as usize] {
                let (push, end) = (&pushes[side as usize / 2], side as usize % 2);
                let sense = [-1.0, 1.0][end];
                linear += sense * Vec3A::from(push.linear);
                angular += sense * Vec3A::from(push.angular[end]);
            }
            velocity.linear =
                (Vec3A::from(free.linear) + Vec3A::from(m.inverse_mass) * linear).into();
            velocity.angular = (Vec3A::from(free.angular)
                + symmetric(m.diagonal, m.off_diagonal) * angular)
                .into();
        },
    );
}
