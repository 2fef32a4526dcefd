use glam::uvec2;

use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::solver::mass_splitting::mass_share;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{DispatchParams, LinkConstraint, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { pairs, links, constraint_pairs, solver_bodies, link_constraints, .. } = memory;
    let first = pairs.len() - links.len();
    par_for_each((&*links, link_constraints), |i, (link, hitch)| {
        let [a, b] = [link.body_a, link.body_b].map(|body| &solver_bodies[body as usize]);
        let loads = uvec2(a.share_sum, b.share_sum);
        let shares = uvec2(mass_share(a.mass, b.mass, 1), mass_share(b.mass, a.mass, 1));
        *hitch = LinkConstraint {
            constraint: constraint_pairs
                .binary_search(&((first + i) as u32))
                .map_or(NONE, |own| own as u32),
            is_isolated: loads.cmple(shares).all().into(),
            split_factors: loads.as_vec2() / shares.as_vec2(),
        };
    });
}
