use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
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
    let link_constraints =
        link_constraints[link_constraints.len() - 4 * characters.len()..].chunks_exact(4);
    for ((own, stride), link_constraints) in
        characters.iter().zip(&*character_moves).zip(link_constraints)
    {
        if own.serial == 0 {
            continue;
        }
        let ride = stride.platform_delta / params.timestep;
        velocities[own.body as usize].linear = ride;
        for k in (0..4)
            .filter(|&k| link_constraints[k].constraint != NONE && stride.normals[k].y.abs() < 0.7)
        {
            let (body, way) =
                (stride.bodies[k] as usize, -stride.normals[k].truncate().with_y(0.0).normalize());
            let lack = (own.desired_move / params.timestep + ride - states[body].velocity).dot(way)
                / params.timestep;
            let force = (solver_bodies[body].mass * (lack + params.gravity.length()))
                .clamp(0.0, own.push_force);
            world_impulses[link_constraints[k].constraint as usize].linear =
                (way * (force * params.substep)).into();
        }
    }
}
