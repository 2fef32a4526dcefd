use glam::{Mat3, Vec3, Vec4};
use rayon::prelude::*;

use crate::backend::cpu::common::MIN_TASK_LEN;
use crate::backend::cpu::geometry::solid::{Solid, stance_of};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::narrowphase::{
    FLAT_BUMP, GRAZING_OVERLAP, MAX_SEAM_PAIRS, ROUND_BUMP,
};
use crate::pipeline::flags::{BodyFlags, ManifoldFlags};
use crate::pipeline::records::{DispatchParams, Params};

struct Footing {
    own: u32,
    ground: u32,
    normal: Vec3,
}

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let pairs = (0..memory.pairs.len()).into_par_iter().with_min_len(MIN_TASK_LEN);
    let verdicts: Vec<_> = pairs.filter_map(|i| Some((i, is_ghost(i, memory)?))).collect();
    for (i, is_ghost) in verdicts {
        let m = &mut memory.manifolds[i];
        m.flags &= !ManifoldFlags::GHOST;
        if is_ghost {
            (m.flags, m.normal_impulse) =
                (m.flags & !ManifoldFlags::TOUCHING | ManifoldFlags::GHOST, Vec4::ZERO);
        }
    }
}

fn is_ghost(i: usize, memory: &Memory) -> Option<bool> {
    let footing = footing_of(i, memory)?;
    let own = &memory.colliders[footing.own as usize];
    let bump = if own.radius > 0.0 { ROUND_BUMP } else { FLAT_BUMP };
    let [first, end] = [0, 1].map(|k| memory.body_pair_offsets[own.body as usize + k] as usize);
    let body_pairs = memory.body_pairs[first..end].iter().take(MAX_SEAM_PAIRS as usize);
    let origin = memory.states[own.body as usize].position;
    Some(body_pairs.filter_map(|side| footing_of(side.value as usize / 2, memory)).any(|other| {
        other.own == footing.own
            && other.ground != footing.ground
            && other.normal.distance(footing.normal) > bump
            && covers(&other, &footing, bump, origin, memory)
    }))
}

fn footing_of(i: usize, memory: &Memory) -> Option<Footing> {
    let (pair, m) = (&memory.pairs[i], &memory.manifolds[i]);
    match [pair.body_a, pair.body_b]
        .map(|body| memory.bodies[body as usize].flags.contains(BodyFlags::DYNAMIC))
    {
        [true, false] => Some(Footing { own: pair.a, ground: pair.b, normal: m.normal }),
        [false, true] => Some(Footing { own: pair.b, ground: pair.a, normal: -m.normal }),
        _ => None,
    }
    .filter(|_| !pair.is_link() && m.flags.contains(ManifoldFlags::HAS_POINTS))
}

fn covers(footing: &Footing, other: &Footing, bump: f32, origin: Vec3, memory: &Memory) -> bool {
    let solids = [footing.ground, other.ground].map(|index| {
        let collider = &memory.colliders[index as usize];
        let (center, rotation) =
            stance_of(collider, &memory.states[collider.body as usize], origin);
        Solid::of(collider, &memory.geometry, center, Mat3::from_quat(rotation))
    });
    let up = solids[0].face_toward(-footing.normal).normal;
    let [floor, top] =
        solids.map(|solid| solid.support(up, &mut solid.foot()).dot(up) + solid.radius);
    (up + footing.normal).length() <= bump
        && (up + other.normal).length() > bump
        && (top - floor).abs() < 0.2 * GRAZING_OVERLAP
}
