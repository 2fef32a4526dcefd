//! The twins of `install`, `muster`, `append`, `exempt` and `hitch`.

use glam::uvec2;

use crate::backend::cpu::each;
use crate::backend::cpu::solver::mass_splitting::share_of;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::*;
use crate::pipeline::records::{Hitch, Pair, Params};

pub fn install(memory: &mut Memory) {
    for parcel in memory.parcels.clone() {
        let buffer = match parcel.key >> LINK_SHIFT {
            JOINT_LINK => Buffer::Joints,
            WHEEL_LINK => Buffer::Wheels,
            _ => Buffer::Characters,
        };
        memory.column_mut(buffer).words_mut()[parcel.key as usize % (1 << LINK_SHIFT)] =
            parcel.value;
    }
}

pub fn muster(memory: &mut Memory, params: &Params) {
    let Memory { joints, strains, wheels, treads, characters, strides, links, status, .. } = memory;
    let link = |kind: u32, number: usize, holds: bool, ids: [u32; 3]| {
        let [b, body_a, body_b] =
            if holds { ids } else { [0, params.world_body, params.world_body] };
        Pair { a: kind << LINK_SHIFT | number as u32, b, body_a, body_b, ..Pair::default() }
    };
    let of_joints = joints.iter().zip(&*strains).enumerate().map(|(i, (joint, strain))| {
        let holds = joint.serial != 0 && (strain.is_broken == 0 || strain.serial != joint.serial);
        link(JOINT_LINK, i, holds, [joint.flags & SEPARATES, joint.body_a, joint.body_b])
    });
    let of_wheels = wheels.iter().zip(&*treads).enumerate().map(|(i, (wheel, tread))| {
        link(WHEEL_LINK, i, tread.collider != NONE, [0, tread.ground, wheel.body])
    });
    let of_hits = (0..4 * characters.len()).map(|hit| {
        let (collider, other) =
            (strides[hit / 4].colliders[hit % 4], strides[hit / 4].bodies[hit % 4]);
        link(HIT_LINK, hit, collider != NONE, [collider, characters[hit / 4].body, other])
    });
    for (old, new) in links.iter_mut().zip(of_joints.chain(of_wheels).chain(of_hits)) {
        status[0].rebuild |= u32::from(std::mem::replace(old, new) != new);
    }
}

pub fn append(memory: &mut Memory) {
    memory.new_pairs.extend(&memory.links);
    memory.status[0].new_pair_count = memory.new_pairs.len() as u32;
}

pub fn exempt(memory: &mut Memory) {
    let Memory { new_pairs, links, sides, side_starts, .. } = memory;
    let count = new_pairs.len() - links.len();
    each(&mut new_pairs[..count], |_, pair| {
        let of = |body: u32| {
            &sides[side_starts[body as usize] as usize..side_starts[body as usize + 1] as usize]
        };
        let own = if of(pair.body_a).is_empty() { of(pair.body_b) } else { of(pair.body_a) };
        let mut own = own
            .iter()
            .rev()
            .map_while(|side| Some(&links[(side.value as usize / 2).checked_sub(count)?]));
        let separates = |link: &Pair| link.a >> LINK_SHIFT == JOINT_LINK && link.b == SEPARATES;
        if own.any(|link| separates(link) && link.body_a + link.body_b == pair.body_a + pair.body_b)
        {
            pair.part |= EXEMPT;
        }
    });
}

pub fn hitch(memory: &mut Memory) {
    let Memory { pairs, links, solved, mobilities, hitches, .. } = memory;
    let first = pairs.len() - links.len();
    each((&*links, hitches), |i, (link, hitch)| {
        let [a, b] = [link.body_a, link.body_b].map(|body| &mobilities[body as usize]);
        let loads = uvec2(a.load, b.load);
        let shares = uvec2(share_of(a.mass, b.mass, 1), share_of(b.mass, a.mass, 1));
        *hitch = Hitch {
            constraint: solved.binary_search(&((first + i) as u32)).map_or(NONE, |own| own as u32),
            alone: loads.cmple(shares).all().into(),
            splits: loads.as_vec2() / shares.as_vec2(),
        };
    });
}
