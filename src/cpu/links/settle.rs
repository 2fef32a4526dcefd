use glam::vec2;

use crate::step::buffers::Memory;
use crate::step::constants::{HAS_NEWS, NONE, TOUCHING};
use crate::step::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory {
        hitches,
        joints,
        strains,
        characters,
        strides,
        manifolds,
        progress,
        velocities,
        ..
    } = memory;
    let first = manifolds.len() - hitches.len();
    for (i, (joint, strain)) in joints.iter().zip(strains).enumerate() {
        let load = vec2(strain.force.length(), strain.torque.length());
        if hitches[i].constraint != NONE && load.cmpgt(joint.strength).any() {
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
