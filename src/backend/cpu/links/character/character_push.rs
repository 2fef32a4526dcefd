use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { characters, strides, hitches, states, mobilities, velocities, pushes, .. } =
        memory;
    let hitches = hitches[hitches.len() - 4 * characters.len()..].chunks_exact(4);
    for ((own, stride), hitches) in characters.iter().zip(&*strides).zip(hitches) {
        if own.serial == 0 {
            continue;
        }
        let ride = stride.ride / params.timestep;
        velocities[own.body as usize].linear = ride;
        for k in
            (0..4).filter(|&k| hitches[k].constraint != NONE && stride.normals[k].y.abs() < 0.7)
        {
            let (body, way) =
                (stride.bodies[k] as usize, -stride.normals[k].truncate().with_y(0.0).normalize());
            let lack = (own.wish / params.timestep + ride - states[body].velocity).dot(way)
                / params.timestep;
            let force = (mobilities[body].mass * (lack + params.gravity.length()))
                .clamp(0.0, own.push_force);
            pushes[hitches[k].constraint as usize].linear = (way * (force * params.substep)).into();
        }
    }
}
