//! Returns the chosen worlds to their start, and clears all that their steps have left.
//!
//! The CPU twin of `shaders/edits/reset_worlds.wgsl`.

use glam::Vec3;

use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{BuoyancyState, DispatchParams, Params, Worlds};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let is_reset = |body: u32| memory.reset_mask[worlds.index_of(body)] != 0;
    memory.status[0].rebuild = 1;
    clear(&mut memory.world_statuses, memory.reset_mask.iter().map(|&chosen| chosen != 0));
    for i in (0..memory.bodies.len()).filter(|&i| is_reset(i as u32)) {
        let (body, state) = (&mut memory.bodies[i], &mut memory.states[i]);
        // A lost body keeps its flags in place of its sleep timer.
        if body.flags.contains(BodyFlags::LOST) {
            body.flags = BodyFlags::from_bits_retain(state.still_steps);
        }
        *state = memory.start_states[i];
        if !body.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC) {
            (state.velocity, state.angular_velocity) = (Vec3::ZERO, Vec3::ZERO);
        }
        if let Some(forces) = memory.forces.get_mut(i) {
            (forces.step_force, forces.step_torque) = (Vec3::ZERO, Vec3::ZERO);
            (forces.inherited_velocity, forces.inherited_angular_velocity) =
                (Vec3::ZERO, Vec3::ZERO);
        }
        if let Some(buoyancy) = memory.buoyancy_states.get_mut(i) {
            *buoyancy = BuoyancyState::default();
        }
    }
    clear(&mut memory.manifolds, memory.pairs.iter().map(|pair| is_reset(pair.body_b)));
    clear(&mut memory.joint_sims, memory.joints.iter().map(|joint| is_reset(joint.body_b)));
    clear(&mut memory.wheel_contacts, memory.wheels.iter().map(|wheel| is_reset(wheel.body)));
    clear(
        &mut memory.character_moves,
        memory.characters.iter().map(|walker| is_reset(walker.body)),
    );
}

fn clear<T: Default>(records: &mut [T], chosen: impl Iterator<Item = bool>) {
    for (record, _) in records.iter_mut().zip(chosen).filter(|&(_, is_chosen)| is_chosen) {
        *record = T::default();
    }
}
