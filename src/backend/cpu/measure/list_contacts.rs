//! Lists the touching pairs of the selected bodies with their forces.
//!
//! The CPU twin of `shaders/measure/list_contacts.wgsl`.

use glam::{Vec2, Vec3, vec2};
use rayon::prelude::*;

use crate::backend::cpu::common::{MIN_TASK_LEN, is_touching};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{BodyFlags, ManifoldFlags};
use crate::pipeline::math::rotate;
use crate::pipeline::records::{ContactForce, DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let is_selected =
        |body: u32| memory.selected_bodies[body as usize / 32] >> (body % 32) & 1 != 0;
    let is_listed = |&i: &usize| {
        let pair = &memory.pairs[i];
        !pair.is_link()
            && (is_selected(pair.body_a) || is_selected(pair.body_b))
            && [pair.a, pair.b].iter().all(|&k| memory.colliders[k as usize].body != NONE)
            && is_touching(i, memory)
    };
    let pairs = (0..memory.pairs.len()).into_par_iter().with_min_len(MIN_TASK_LEN);
    let listed: Vec<_> =
        pairs.filter(is_listed).map(|i| contact_force(i, memory, params)).collect();
    memory.status[0].listed_contact_count = listed.len() as u32;
    memory.contact_forces = listed;
}

/// Of the pair whose parts start at `first`. Their points and normals are weighted by their impulses.
fn contact_force(first: usize, memory: &Memory, params: &Params) -> ContactForce {
    let pair = &memory.pairs[first];
    let is_from_a = memory.bodies[pair.body_a as usize].flags.contains(BodyFlags::DYNAMIC);
    let ([mut impulse, mut arm, mut normal], mut total_weight) = ([Vec3::ZERO; 3], 0.0);
    let parts = memory.manifolds[first..][..pair.part_count()].iter();
    for m in parts.filter(|m| m.flags.contains(ManifoldFlags::TOUCHING)) {
        let in_plane = |v: Vec2| m.tangent * v.x + m.normal.cross(m.tangent) * v.y;
        let moments = vec2(m.u.dot(m.normal_impulse), m.v.dot(m.normal_impulse));
        let center_of_pressure = in_plane(moments / m.normal_impulse.element_sum().max(1e-18));
        impulse += m.normal * m.total_impulse + in_plane(m.total_friction);
        let weight = m.total_impulse.max(1e-18);
        total_weight += weight;
        let part_arm = if is_from_a { m.arm_a } else { m.arm_b } + center_of_pressure;
        arm = arm.lerp(part_arm, weight / total_weight);
        normal = normal.lerp(m.normal, weight / total_weight);
    }
    let body = if is_from_a { pair.body_a } else { pair.body_b } as usize;
    let (state, center) = (&memory.states[body], memory.bodies[body].center_of_mass);
    ContactForce {
        point: state.position + (rotate(state.rotation, center) + arm),
        a: pair.a,
        normal: normal / normal.length().max(1e-6),
        b: pair.b,
        force: impulse / params.timestep,
        _pad: 0,
    }
}
