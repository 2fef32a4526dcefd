use glam::{Vec3A, Vec4};
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Rows, at_points, press_of};
use crate::backend::cpu::each;
use crate::pipeline::math::vectors::{FAR4, only, symmetric};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::BOUNCE_ITERATIONS;

pub fn run(memory: &mut Memory) {
    let Memory { constraints, goals, velocities, impulses, pushes, .. } = memory;
    each(
        (&*constraints, &*goals, impulses.par_chunks_exact_mut(2), pushes),
        |_, (c, goal, iterates, push)| {
            let rows = Rows::of(c);
            let mass = only(goal.bias.cmplt(FAR4), c.point_mass);
            let mut press = rows.rates(c, velocities).press;
            let l = &mut iterates[1].normal;
            for _ in 0..BOUNCE_ITERATIONS {
                let next = (*l - (at_points(c.u, c.v, press) + goal.bias) * mass).max(Vec4::ZERO);
                press += symmetric(c.press_diagonal, c.press_off_diagonal)
                    * press_of(c.u, c.v, next - *l);
                *l = next;
            }
            *push = rows.push(press_of(c.u, c.v, *l), Vec3A::ZERO);
        },
    );
}
