//! Builds a BVH over the attractors' ranges, so that a body visits only the attractors near it.
//!
//! The CPU twin of `shaders/forces/build_attractor_bvh.wgsl`.

use glam::Vec3;

use crate::backend::cpu::broadphase::hilbert_order;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::forces::ATTRACTOR_AABB_SLACK;
use crate::pipeline::records::{Aabb, DispatchParams, Params, WorldParams, Worlds};

pub fn run(memory: &mut Memory, _: &Params, dispatch: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory { attractors, body_deltas, attractor_order, attractor_bvh, .. } = memory;
    let delta_of = |attractor: usize| &body_deltas[attractors[attractor].body as usize];
    if dispatch.substep == 0 {
        hilbert_order::sort(attractor_order, worlds, |i| {
            let center = delta_of(i).start_center;
            Aabb { min: center, max: center, body: attractors[i].body, ..Aabb::default() }
        });
    }
    let trees = worlds.params.iter().map(WorldParams::attractors);
    hilbert_order::fit(attractor_bvh, attractor_order, trees, |i| {
        let (center, translation) = (delta_of(i).start_center, delta_of(i).translation);
        let reach = attractors[i].range + attractors[i].offset.length();
        let padded = (reach + ATTRACTOR_AABB_SLACK * (reach + center.abs().max_element())).min(FAR);
        Aabb {
            min: center + (translation.min(Vec3::ZERO) - padded),
            max: center + (translation.max(Vec3::ZERO) + padded),
            ..Aabb::default()
        }
    });
}
