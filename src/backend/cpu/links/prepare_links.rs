//! Finds each link's index among this step's constraints, and its mass splitting factors. The twin
//! of `shaders/links/prepare_links.wgsl`.

use glam::uvec2;

use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::solver::mass_splitting::mass_share;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::records::{DispatchParams, LinkConstraint, Params};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory { pairs, links, constraint_pairs, solver_bodies, link_constraints, .. } = memory;
    let first_link = pairs.len() - links.len();
    par_for_each((&*links, link_constraints), |i, (link, link_constraint)| {
        let [a, b] = [link.body_a, link.body_b].map(|body| &solver_bodies[body as usize]);
        let share_sums = uvec2(a.share_sum, b.share_sum);
        let shares = uvec2(mass_share(a.mass, b.mass, 1), mass_share(b.mass, a.mass, 1));
        *link_constraint = LinkConstraint {
            constraint: constraint_pairs
                .binary_search(&((first_link + i) as u32))
                .map_or(NONE, |index| index as u32),
            is_isolated: share_sums.cmple(shares).all().into(),
            split_factors: share_sums.as_vec2() / shares.as_vec2(),
        };
    });
}
