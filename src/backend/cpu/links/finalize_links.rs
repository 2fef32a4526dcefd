use glam::vec2;

use crate::backend::cpu::has;
use crate::pipeline::math::world_bounds::is_leaving;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{DYNAMIC, HAS_NEWS, LOST, NEVER_SLEEPS, NONE, RUNS, TOUCHING};
use crate::pipeline::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory {
        hitches,
        bodies,
        joints,
        strains,
        characters,
        strides,
        manifolds,
        mobilities,
        progress,
        velocities,
        ..
    } = memory;
    let first = manifolds.len() - hitches.len();
    let is_gone = |body: u32| {
        is_leaving(&progress[body as usize], params) || has(bodies[body as usize].flags, LOST)
    };
    for (i, (joint, strain)) in joints.iter().zip(strains).enumerate() {
        if hitches[i].constraint != NONE && has(joint.flags, RUNS) {
            let is_b = has(mobilities[joint.body_b as usize].flags, DYNAMIC);
            mobilities[if is_b { joint.body_b } else { joint.body_a } as usize].flags |=
                NEVER_SLEEPS;
        }
        let load = vec2(strain.force.length(), strain.torque.length());
        let breaks =
            || load.cmpgt(joint.strength).any() || is_gone(joint.body_a) || is_gone(joint.body_b);
        if hitches[i].constraint != NONE && breaks() {
            strain.is_broken = 1;
            manifolds[first + i].flags |= HAS_NEWS;
        }
    }
    let first = manifolds.len() - 4 * characters.len();
    for (i, (own, stride)) in
        characters.iter().zip(strides).enumerate().filter(|(_, (own, _))| own.serial != 0)
    {
        progress[own.body as usize].translation = stride.travel;
        velocities[own.body as usize].linear = stride.travel / params.timestep;
        for k in (0..4).take_while(|&k| stride.colliders[k] != NONE) {
            let m = &mut manifolds[first + 4 * i + k];
            m.flags |= HAS_NEWS | TOUCHING;
            (m.normal, m.arm_a) =
                (-stride.normals[k].truncate(), stride.points[k].truncate() - stride.travel);
            m.separation.x = 0.0;
        }
    }
}
