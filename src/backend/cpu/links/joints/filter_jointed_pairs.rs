use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::packing::PAIR_FILTERED;
use crate::pipeline::flags::{JointFlags, LinkKind};
use crate::pipeline::records::{DispatchParams, Pair, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { new_pairs, links, body_pairs, body_pair_offsets, .. } = memory;
    let count = new_pairs.len() - links.len();
    par_for_each(&mut new_pairs[..count], |_, pair| {
        let of = |body: u32| {
            &body_pairs[body_pair_offsets[body as usize] as usize
                ..body_pair_offsets[body as usize + 1] as usize]
        };
        let own = if of(pair.body_a).is_empty() { of(pair.body_b) } else { of(pair.body_a) };
        let mut own = own
            .iter()
            .rev()
            .map_while(|side| Some(&links[(side.value as usize / 2).checked_sub(count)?]));
        let separates = |link: &Pair| {
            link.link_kind() == LinkKind::JOINT && link.b == JointFlags::DISABLES_COLLISION.bits()
        };
        if own.any(|link| separates(link) && link.body_a + link.body_b == pair.body_a + pair.body_b)
        {
            pair.part |= PAIR_FILTERED;
        }
    });
}
