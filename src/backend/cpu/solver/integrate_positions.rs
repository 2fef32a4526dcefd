use glam::{Vec3, Vec3A};

use super::gyroscopic::{precess, swing_of};
use crate::pipeline::math::vectors::{rotate_wide, turn_by};
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::TUMBLES;
use crate::pipeline::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { bodies, states, mobilities, unhindered, velocities, progress, .. } = memory;
    let h = params.substep;
    each(
        (&*mobilities, unhindered, velocities, progress),
        |i, (mobility, free, velocity, moved)| {
            if mobility.flags == 0 {
                return;
            }
            moved.has_run_away |= free.has_run_away;
            moved.translation += velocity.linear * h;
            if velocity.angular == Vec3::ZERO {
                return;
            }
            moved.turn += velocity.angular * h;
            let (body, tumbles) = (&bodies[i], has(mobility.flags, TUMBLES));
            let spin = Vec3A::from(velocity.angular);
            let spin = if tumbles { rotate_wide(moved.swing, spin) } else { spin };
            moved.rotation = (turn_by(spin * h) * moved.rotation).normalize();
            if tumbles {
                let spin = precess(
                    spin,
                    moved.rotation * body.principal_axes,
                    body.inverse_moments.into(),
                    h,
                );
                moved.swing = swing_of(body, states[i].rotation, moved.rotation);
                let spin = Vec3::from(rotate_wide(moved.swing.conjugate(), spin));
                free.angular += spin - velocity.angular;
                velocity.angular = spin;
            }
        },
    );
}
