use glam::{Vec3, Vec3A};

use super::gyroscopic::{precess, swing_of};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::{quat_from_small_angles, rotate_simd};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, states, solver_bodies, free_velocities, velocities, body_deltas, .. } =
        memory;
    let h = params.substep;
    par_for_each(
        (&*solver_bodies, free_velocities, velocities, body_deltas),
        |i, (mobility, free, velocity, moved)| {
            if mobility.flags.is_empty() {
                return;
            }
            moved.overflowed |= free.overflowed;
            moved.translation += velocity.linear * h;
            if velocity.angular == Vec3::ZERO {
                return;
            }
            moved.angular_displacement += velocity.angular * h;
            let (body, tumbles) = (&bodies[i], mobility.flags.contains(BodyFlags::GYROSCOPIC));
            let spin = Vec3A::from(velocity.angular);
            let spin = if tumbles { rotate_simd(moved.gyro_rotation, spin) } else { spin };
            moved.rotation = (quat_from_small_angles(spin * h) * moved.rotation).normalize();
            if tumbles {
                let spin = precess(
                    spin,
                    moved.rotation * body.principal_axes,
                    body.inverse_moments.into(),
                    h,
                );
                moved.gyro_rotation = swing_of(body, states[i].rotation, moved.rotation);
                let spin = Vec3::from(rotate_simd(moved.gyro_rotation.conjugate(), spin));
                free.angular += spin - velocity.angular;
                velocity.angular = spin;
            }
        },
    );
}
