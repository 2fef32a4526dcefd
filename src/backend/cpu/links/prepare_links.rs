//! Finds each link's index among this step's constraints, its mass splitting factors, and a
//! joint's demand for effort. The twin of `shaders/links/prepare_links.wgsl`.

use glam::{Vec2, uvec2, vec2};

use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::solver::effort::{crushing_ratio, pack_demand, softness_of};
use crate::backend::cpu::solver::mass_splitting::mass_share;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::effort::{JOINT_BEND, JOINT_GAP_FRACTION, URGENT_MASS_RATIO};
use crate::pipeline::constants::links::NEARLY_CLOSED;
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::flags::Features;
use crate::pipeline::math::joint_gap::{joint_bend, joint_gap, shorter_length};
use crate::pipeline::math::{inverse_mass_of, symmetric};
use crate::pipeline::records::{DispatchParams, JointSim, LinkConstraint, Params, SolverBody};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { pairs, links, constraint_pairs, solver_bodies, link_constraints, .. } = memory;
    let first_link = pairs.len() - links.len();
    par_for_each((&*links, &mut *link_constraints), |i, (link, link_constraint)| {
        let [a, b] = [link.body_a, link.body_b].map(|body| &solver_bodies[body as usize]);
        let share_sums = uvec2(a.share_sum, b.share_sum);
        let shares = uvec2(mass_share(a.mass, b.mass, 1), mass_share(b.mass, a.mass, 1));
        *link_constraint = LinkConstraint {
            constraint: constraint_pairs
                .binary_search(&((first_link + i) as u32))
                .map_or(NONE, |index| index as u32),
            is_isolated: share_sums.cmple(shares).all().into(),
            split_factors: share_sums.as_vec2() / shares.as_vec2(),
            iterations: params.iterations,
            is_nearly_closed: 0,
        };
    });
    if !params.has(Features::ADAPTIVE_EFFORT) {
        return;
    }
    let mut demands = vec![0; memory.joints.len()];
    let joints = (&memory.joints, &memory.joint_sims, &mut *link_constraints, &mut demands);
    par_for_each(joints, |_, (joint, sim, link, demand)| {
        if link.constraint == NONE {
            return;
        }
        let [a, b] = [joint.body_a, joint.body_b].map(|body| &solver_bodies[body as usize]);
        // A slack chain can snap taut within a step, too fast for its load to give notice.
        let bodies = [(a, mass_share(a.mass, b.mass, 1)), (b, mass_share(b.mass, a.mass, 1))];
        let mut excess = crushing_ratio(bodies) / URGENT_MASS_RATIO;
        if sim.serial == joint.serial {
            let errors = joint_errors(sim, a, link.split_factors.x, params)
                + joint_errors(sim, b, link.split_factors.y, params);
            let size = shorter_length(joint, &memory.bodies);
            excess = excess.max(errors.x / (JOINT_GAP_FRACTION * size)).max(errors.y / JOINT_BEND);
            let error = (joint_gap(joint, sim) / size).max(joint_bend(joint, sim));
            link.is_nearly_closed = u32::from(error < NEARLY_CLOSED);
        }
        // A joint that gives is plain to see, however its island moves.
        *demand = pack_demand(excess, excess);
    });
    for (link, demand) in link_constraints.iter().zip(demands) {
        if link.constraint != NONE {
            memory.contact_constraints[link.constraint as usize].demand = demand;
        }
    }
}

/// One body's part of the gap (x) and the bend (y) at which a joint would carry the last step's
/// load, with the fewest iterations.
fn joint_errors(sim: &JointSim, body: &SolverBody, split_factor: f32, params: &Params) -> Vec2 {
    let inverse_inertia =
        symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal);
    let accelerations = vec2(
        (inverse_mass_of(body) * sim.force).length(),
        sim.torque.dot(inverse_inertia * sim.torque) / sim.torque.length().max(1e-18),
    );
    accelerations
        * (split_factor * params.substep * softness_of(params.iterations, params) / PUSH_OUT_RATE)
}
