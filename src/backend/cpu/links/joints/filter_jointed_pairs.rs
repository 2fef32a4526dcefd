//! Marks the new pairs whose two bodies are connected by a joint that disables their collisions.
//! The twin of `shaders/links/joints/filter_jointed_pairs.wgsl`.

use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::packing::PAIR_FILTERED;
use crate::pipeline::flags::{JointFlags, LinkKind};
use crate::pipeline::records::{DispatchParams, Pair, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { new_pairs, links, body_pairs, body_pair_offsets, .. } = memory;
    let first_link = new_pairs.len() - links.len();
    let pairs_of = |body: u32| {
        let body = body as usize;
        &body_pairs[body_pair_offsets[body] as usize..body_pair_offsets[body + 1] as usize]
    };
    par_for_each(&mut new_pairs[..first_link], |_, pair| {
        // Only a dynamic body has a list of pairs, and its links end that list.
        let body = if pairs_of(pair.body_a).is_empty() { pair.body_b } else { pair.body_a };
        let mut body_links = pairs_of(body)
            .iter()
            .rev()
            .map_while(|entry| Some(&links[(entry.value as usize / 2).checked_sub(first_link)?]));
        // The link and the pair have `body` in common, so equal sums mean the same two bodies.
        let disables_pair = |link: &Pair| {
            link.link_kind() == LinkKind::JOINT
                && link.b == JointFlags::DISABLES_COLLISION.bits()
                && link.body_a + link.body_b == pair.body_a + pair.body_b
        };
        if body_links.any(disables_pair) {
            pair.part |= PAIR_FILTERED;
        }
    });
}
