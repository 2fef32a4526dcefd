//! Lets characters push the dynamic bodies that they walked into, with at most their `push_force`.
//! The twin of `shaders/links/character/character_push.wgsl`.

use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{DispatchParams, Params, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory {
        characters,
        character_moves,
        link_constraints,
        states,
        solver_bodies,
        velocities,
        world_impulses,
        ..
    } = memory;
    // Each character has four links, one for each hit, and these links end the list.
    let hit_links =
        link_constraints[link_constraints.len() - 4 * characters.len()..].chunks_exact(4);
    for ((character, result), links) in characters.iter().zip(&*character_moves).zip(hit_links) {
        if character.serial == 0 {
            continue;
        }
        // The solver sees only the platform's velocity, so that walking pushes nothing by contact.
        let platform_velocity = result.platform_delta / params.timestep;
        velocities[character.body as usize].linear = platform_velocity;
        let is_side_hit = |k: usize| result.normals[k].y.abs() < 0.7;
        for k in (0..4).filter(|&k| links[k].constraint != NONE && is_side_hit(k)) {
            // Clamp the push, so that a light body is not launched.
            let body = result.bodies[k] as usize;
            let direction = -result.normals[k].truncate().with_y(0.0).normalize();
            let desired_velocity = character.desired_move / params.timestep + platform_velocity;
            let acceleration =
                (desired_velocity - states[body].velocity).dot(direction) / params.timestep;
            let needed_force =
                solver_bodies[body].mass * (acceleration + worlds.of(body as u32).gravity.length());
            let force = needed_force.clamp(0.0, character.push_force);
            world_impulses[links[k].constraint as usize].linear =
                (direction * (force * params.substep)).into();
        }
    }
}
