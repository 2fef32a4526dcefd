use glam::vec2;

use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{BodyFlags, JointFlags, ManifoldFlags};
use crate::pipeline::math::world_bounds::is_lost;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory {
        link_constraints,
        bodies,
        joints,
        joint_sims,
        characters,
        character_moves,
        manifolds,
        solver_bodies,
        body_deltas,
        velocities,
        ..
    } = memory;
    let first = manifolds.len() - link_constraints.len();
    let is_gone = |body: u32| {
        is_lost(&body_deltas[body as usize], params)
            || bodies[body as usize].flags.contains(BodyFlags::LOST)
    };
    for (i, (joint, strain)) in joints.iter().zip(joint_sims).enumerate() {
        if link_constraints[i].constraint != NONE && joint.flags.contains(JointFlags::DRIVEN) {
            let is_b = solver_bodies[joint.body_b as usize].flags.contains(BodyFlags::DYNAMIC);
            solver_bodies[if is_b { joint.body_b } else { joint.body_a } as usize].flags |=
                BodyFlags::NEVER_SLEEPS;
        }
        let load = vec2(strain.force.length(), strain.torque.length());
        let breaks = || {
            load.cmpgt(joint.break_limits).any() || is_gone(joint.body_a) || is_gone(joint.body_b)
        };
        if link_constraints[i].constraint != NONE && breaks() {
            strain.is_broken = 1;
            manifolds[first + i].flags |= ManifoldFlags::LINK_EVENT;
        }
    }
    let first = manifolds.len() - 4 * characters.len();
    for (i, (own, stride)) in
        characters.iter().zip(character_moves).enumerate().filter(|(_, (own, _))| own.serial != 0)
    {
        body_deltas[own.body as usize].translation = stride.travel;
        velocities[own.body as usize].linear = stride.travel / params.timestep;
        for k in (0..4).take_while(|&k| stride.colliders[k] != NONE) {
            let m = &mut manifolds[first + 4 * i + k];
            m.flags |= ManifoldFlags::LINK_EVENT | ManifoldFlags::TOUCHING;
            (m.normal, m.arm_a) =
                (-stride.normals[k].truncate(), stride.points[k].truncate() - stride.travel);
            m.separation.x = 0.0;
        }
    }
}
