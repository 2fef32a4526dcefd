//! Breaks overloaded joints, and puts characters at the end of their moves. The twin of
//! `shaders/links/finalize_links.wgsl`.

use glam::vec2;

use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{BodyFlags, JointFlags, ManifoldFlags};
use crate::pipeline::math::world_bounds::is_lost;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    break_joints(memory, params);
    place_characters(memory, params);
}

fn break_joints(memory: &mut Memory, params: &Params) {
    let Memory {
        link_constraints,
        bodies,
        joints,
        joint_sims,
        manifolds,
        solver_bodies,
        body_deltas,
        ..
    } = memory;
    let first_link = manifolds.len() - link_constraints.len();
    let is_body_lost = |body: u32| {
        is_lost(&body_deltas[body as usize], params)
            || bodies[body as usize].flags.contains(BodyFlags::LOST)
    };
    for (i, (joint, joint_sim)) in joints.iter().zip(joint_sims).enumerate() {
        if link_constraints[i].constraint == NONE {
            continue;
        }
        // A driven joint or a mooring must not sleep. One marked body keeps its island awake.
        if joint.flags.intersects(JointFlags::DRIVEN | JointFlags::MOORING) {
            let is_b_dynamic =
                solver_bodies[joint.body_b as usize].flags.contains(BodyFlags::DYNAMIC);
            let body = if is_b_dynamic { joint.body_b } else { joint.body_a };
            solver_bodies[body as usize].flags |= BodyFlags::NEVER_SLEEPS;
        }
        let load = vec2(joint_sim.force.length(), joint_sim.torque.length());
        let is_overloaded = load.cmpgt(joint.break_limits).any();
        if is_overloaded || is_body_lost(joint.body_a) || is_body_lost(joint.body_b) {
            joint_sim.is_broken = 1;
            manifolds[first_link + i].flags |= ManifoldFlags::LINK_EVENT;
        }
    }
}

fn place_characters(memory: &mut Memory, params: &Params) {
    let Memory { characters, character_moves, manifolds, body_deltas, velocities, .. } = memory;
    // Each character has four pairs, one for each hit, and these pairs end the list.
    let first_hit = manifolds.len() - 4 * characters.len();
    for (i, (character, result)) in characters.iter().zip(character_moves).enumerate() {
        if character.serial == 0 {
            continue;
        }
        let translation = result.translation;
        body_deltas[character.body as usize].translation = translation;
        velocities[character.body as usize].linear = translation / params.timestep;
        for k in (0..4).take_while(|&k| result.colliders[k] != NONE) {
            let manifold = &mut manifolds[first_hit + 4 * i + k];
            manifold.flags |= ManifoldFlags::LINK_EVENT | ManifoldFlags::TOUCHING;
            manifold.normal = -result.normals[k].truncate();
            manifold.arm_a = result.points[k].truncate() - translation;
            manifold.separation.x = 0.0;
        }
    }
}
