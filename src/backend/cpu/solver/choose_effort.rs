//! Gives each island the solver iterations that it needs, marks the small islands, and lists the
//! items of the hard ones.
//!
//! The CPU twin of `shaders/solver/choose_effort.wgsl`, which explains the choice.

use super::effort::{demanded_level, iterations_at};
use crate::backend::cpu::common::UnionFind;
use crate::backend::cpu::common::tasks::Items;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::effort::{
    DEMAND_BOUNCE, DEMAND_HOLD_SHIFT, DEMAND_RAISE_SHIFT, DEMAND_RESTLESS, DEMAND_URGENT_SHIFT,
    LEVEL_UNITS, MAX_BOUNCE_BODIES, MAX_LEVEL, TUMBLING_BODIES, TUMBLING_DIVISOR,
};
use crate::pipeline::constants::islands::{ISLAND_LANES, MAX_SMALL_DEGREE, MAX_SMALL_ITERATIONS};
use crate::pipeline::flags::{BodyFlags, ContactFlags, Features};
use crate::pipeline::records::{DispatchParams, Params, SolverBody, Status};

/// The totals of an island.
#[derive(Clone, Copy, Default)]
struct Island {
    demand: u32,
    body_count: u32,
    /// The number of bodies with a restless contact.
    restless_count: u32,
    /// The sum of the bodies' `SolverBody::effort`.
    effort_sum: u32,
    constraint_count: u32,
    /// Whether it has a link, a moving support, or a body with too many contacts.
    cannot_fuse: bool,
}

#[derive(Clone, Copy, Default)]
struct Choice {
    /// The level for this step.
    level: u32,
    /// What the island's bodies remember, in `LEVEL_UNITS`.
    effort: u32,
    is_small: bool,
}

impl Choice {
    /// Whether `hard_items` lists the island. Restitution is never fused, so it needs the small too.
    fn is_listed(&self, params: &Params) -> bool {
        self.level > 0 && (!self.is_small || params.has(Features::RESTITUTION))
    }
}

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    memory.hard_items.clear();
    memory.status[0] = Status {
        has_unfused_bodies: 0,
        max_iterations: 0,
        hard_iterations: 0,
        hard_contact_count: 0,
        hard_link_count: 0,
        hard_body_count: 0,
        ..memory.status[0]
    };
    let is_wanted = params.has(Features::FUSED_ISLANDS)
        || awake_bodies(memory).any(|i| memory.solver_bodies[i].effort != 0)
        || memory.contact_constraints.iter().any(|contact| contact.demand & !DEMAND_RESTLESS != 0);
    if is_wanted {
        let choices = choose_for_each_body(memory, params);
        apply(&choices, memory, params);
    }
}

/// Dynamic and awake: the solver's flags are empty for a sleeping body.
fn is_awake(body: &SolverBody) -> bool {
    body.flags.contains(BodyFlags::DYNAMIC)
}

fn awake_bodies(memory: &Memory) -> impl Iterator<Item = usize> {
    let bodies = &memory.solver_bodies;
    Items::bodies(&memory.active, bodies.len()).filter(|&i| is_awake(&bodies[i]))
}

/// The choice of each body's island. A body that is not awake gets level 0.
fn choose_for_each_body(memory: &Memory, params: &Params) -> Vec<Choice> {
    let bodies = &memory.solver_bodies;
    let mut forest = UnionFind::new(bodies.len());
    let mut demands = vec![0; bodies.len()];
    let mut islands = vec![Island::default(); bodies.len()];
    for constraint in &memory.contact_constraints {
        let [a, b] = [constraint.body_a, constraint.body_b].map(|body| body as usize);
        if is_awake(&bodies[a]) && is_awake(&bodies[b]) {
            forest.union(a, b);
        }
        demands[if is_awake(&bodies[a]) { a } else { b }] |= constraint.demand;
    }
    if params.has(Features::FUSED_ISLANDS) {
        count_constraints(memory, &mut forest, &mut islands);
    }
    for i in awake_bodies(memory) {
        let island = &mut islands[forest.find_root(i)];
        island.demand |= demands[i];
        island.body_count += 1;
        island.restless_count += u32::from(demands[i] & DEMAND_RESTLESS != 0);
        island.effort_sum += bodies[i].effort;
        island.cannot_fuse |= memory.adjacency_ranges[i].count > MAX_SMALL_DEGREE
            || !memory.worlds().of(i as u32).has(Features::FUSED_ISLANDS);
    }
    // A root is its island's lowest body, so it is decided first.
    let mut choices = vec![Choice::default(); bodies.len()];
    for i in awake_bodies(memory) {
        let root = forest.find_root(i);
        choices[i] = if root == i { choose(islands[i], params) } else { choices[root] };
    }
    choices
}

/// Adds each constraint to the totals at its island's root.
fn count_constraints(memory: &Memory, forest: &mut UnionFind, islands: &mut [Island]) {
    let bodies = &memory.solver_bodies;
    for (i, constraint) in memory.contact_constraints.iter().enumerate() {
        let [a, b] = [constraint.body_a, constraint.body_b].map(|body| body as usize);
        let island = &mut islands[forest.find_root(if is_awake(&bodies[a]) { a } else { b })];
        island.constraint_count += 1;
        island.cannot_fuse |= i as u32 >= memory.status[0].contact_count
            || [a, b].iter().any(|&end| !bodies[end].flags.is_empty() && !is_awake(&bodies[end]));
    }
}

fn choose(island: Island, params: &Params) -> Choice {
    let is_adaptive = params.has(Features::ADAPTIVE_EFFORT);
    let (level, effort) = if is_adaptive { choose_level(island, params) } else { (0, 0) };
    let iterations = if level > 0 { iterations_at(level) } else { params.iterations };
    let is_small = params.has(Features::FUSED_ISLANDS)
        && !island.cannot_fuse
        && island.body_count.max(island.constraint_count) <= ISLAND_LANES
        && params.substeps * iterations <= MAX_SMALL_ITERATIONS;
    Choice { level, effort, is_small }
}

/// An island's level, which rises at once and falls slowly, and the effort that it remembers.
fn choose_level(island: Island, params: &Params) -> (u32, u32) {
    let Island { demand, body_count, restless_count, effort_sum, .. } = island;
    let remembered = effort_sum / body_count;
    let tumbles = restless_count > TUMBLING_BODIES + body_count / TUMBLING_DIVISOR;
    let urgent = demanded_level(demand, DEMAND_URGENT_SHIFT);
    let raise = if tumbles { 0 } else { demanded_level(demand, DEMAND_RAISE_SHIFT) };
    let needed = urgent.max(raise);
    let collapses = tumbles && 2 * restless_count > body_count;
    let held = needed.max(if collapses { 0 } else { demanded_level(demand, DEMAND_HOLD_SHIFT) });

    let mut level = needed.max(remembered / LEVEL_UNITS);
    let effort = if level > 0 && needed == level {
        (level + 1) * LEVEL_UNITS - 1
    } else if level > 0 && held >= level {
        remembered
    } else {
        remembered.saturating_sub(params.effort_decay)
    };
    let bounces = demand & DEMAND_BOUNCE != 0 && body_count <= MAX_BOUNCE_BODIES;
    while bounces && level < MAX_LEVEL && iterations_at(level) < 20 + 4 * body_count {
        level += 1;
    }
    (level, effort)
}

/// Marks the small islands' items. Sets the iterations of the hard ones' items, and lists them.
fn apply(choices: &[Choice], memory: &mut Memory, params: &Params) {
    let Memory { contact_constraints, solver_bodies, adjacency_ranges, hard_items, .. } = memory;
    let status = &mut memory.status[0];
    let first_link = (memory.pairs.len() - memory.links.len()) as u32;
    let bodies = Items::bodies(&memory.active, solver_bodies.len());
    let has_work = bodies.clone().any(|i| choices[i].level > 0 || choices[i].is_small);
    for (i, constraint) in contact_constraints.iter_mut().enumerate().take_while(|_| has_work) {
        let [a, b] = [constraint.body_a, constraint.body_b].map(|body| choices[body as usize]);
        let choice = if a.level > 0 || a.is_small { a } else { b };
        if choice.is_small {
            constraint.flags |= ContactFlags::IN_SMALL_ISLAND;
        }
        if choice.level > 0 {
            constraint.iterations = iterations_at(choice.level);
        }
        if !choice.is_listed(params) {
            continue;
        } else if (i as u32) < status.contact_count {
            hard_items.push(i as u32);
            status.hard_contact_count += 1;
        } else {
            let link = memory.constraint_pairs[i] - first_link;
            memory.link_constraints[link as usize].iterations = constraint.iterations;
            hard_items.push(link);
            status.hard_link_count += 1;
        }
    }
    for i in bodies {
        let (body, choice) = (&mut solver_bodies[i], &choices[i]);
        let is_unfused = !body.flags.is_empty() && !choice.is_small;
        status.has_unfused_bodies |= u32::from(is_unfused && params.has(Features::FUSED_ISLANDS));
        if !is_awake(body) {
            continue;
        }
        body.flags.set(BodyFlags::IN_SMALL_ISLAND, choice.is_small);
        if params.has(Features::ADAPTIVE_EFFORT) {
            body.effort = choice.effort;
        }
        if choice.level > 0 && adjacency_ranges[i].count > 0 {
            let iterations = iterations_at(choice.level);
            adjacency_ranges[i].hard_iterations = iterations;
            status.max_iterations = status.max_iterations.max(iterations);
            if choice.is_listed(params) {
                hard_items.push(i as u32);
                status.hard_body_count += 1;
                status.hard_iterations = status.hard_iterations.max(iterations);
            }
        }
    }
}
