use glam::Vec3;

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::math::{quat_from_small_angles, rotate};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        bodies, states, solver_bodies, body_deltas, velocities, forces, local_poses, ..
    } = memory;
    for (i, body) in bodies.iter().enumerate().filter(|(_, body)| {
        body.depth() == dispatch.iteration && !body.flags.contains(BodyFlags::LOST)
    }) {
        let parent = body.parent() as usize;
        if body.flags.contains(BodyFlags::DYNAMIC)
            || (solver_bodies[i].flags | solver_bodies[parent].flags).is_empty()
        {
            continue;
        }
        solver_bodies[i].flags = body.flags;
        let led = body_deltas[parent];
        let (moved, tether, own) = (&mut body_deltas[i], &mut local_poses[i], &mut forces[i]);
        let apart = moved.start_center - led.start_center;
        if states[i].flags.contains(StateFlags::HAS_TARGET) {
            let back = led.rotation.conjugate();
            tether.offset = rotate(back, apart + (moved.translation - led.translation));
            tether.rotation = back * moved.rotation;
            (own.inherited_velocity, own.inherited_angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
            continue;
        }

        let back = states[parent].rotation.conjugate();
        let velocity = rotate(back, states[i].velocity - own.inherited_velocity);
        let spin = rotate(back, states[i].angular_velocity - own.inherited_angular_velocity);
        tether.offset += velocity * params.timestep;
        tether.rotation =
            (quat_from_small_angles(spin * params.timestep) * tether.rotation).normalize();
        moved.translation = led.translation + (rotate(led.rotation, tether.offset) - apart);
        moved.rotation = (led.rotation * tether.rotation).normalize();
        velocities[i].linear = own.inherited_velocity + rotate(led.rotation, velocity);
        velocities[i].angular = own.inherited_angular_velocity + rotate(led.rotation, spin);
    }
}
