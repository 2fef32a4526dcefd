//! Finds the islands of awake dynamic bodies by union-find, and puts an island to sleep once all
//! its bodies have been at rest for `Params::sleep_steps` steps.
//!
//! The CPU twin of `shaders/sleep/sleep_islands.wgsl`, which explains the test for rest.

use super::disturbed_worlds::is_world_disturbed;
use crate::backend::cpu::common::UnionFind;
use crate::backend::cpu::common::tasks::{Items, Window, par_for_each_item};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::{SLEEP_ACCELERATION_TIME, SLEEP_JITTER_FRACTION};
use crate::pipeline::constants::water::{CAPSIZING_SPEED_FRACTION, SETTLING_TIME};
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::records::{DispatchParams, Params, Worlds};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let worlds = Worlds { params: &memory.worlds, by_body: &memory.body_worlds };
    let Memory {
        bodies,
        contact_constraints,
        solver_bodies,
        velocities,
        adjacency_ranges,
        states,
        wake_flags,
        active,
        ..
    } = memory;
    // Dynamic and awake: the solver's flags are empty for a sleeping body.
    let is_awake = |i: usize| solver_bodies[i].flags.contains(BodyFlags::DYNAMIC);
    // `wake_islands` has used this step's wake flags, so clear them for the next.
    wake_flags.fill(0);
    // Update the sleep timers. `velocities` is from the step's end, and `states` from its start.
    let visited = Items::bodies(active, states.len());
    par_for_each_item(visited.clone(), Window::new(states), |i, states| {
        if is_awake(i) {
            let state = &mut states[i];
            let speed = velocities[i].linear.length();
            let radius = if solver_bodies[i].flags.contains(BodyFlags::WET) {
                bodies[i].radius
            } else {
                0.0
            };
            let max_angular_speed =
                params.sleep_angular_speed.min(params.sleep_speed / radius.max(1e-9));
            let is_slow =
                speed < params.sleep_speed && velocities[i].angular.length() < max_angular_speed;
            let is_falling = adjacency_ranges[i].count == 0
                && !solver_bodies[i].flags.contains(BodyFlags::WET)
                && speed > 1.0001 * state.velocity.length();
            let capsizing_speed = (1.0001 * state.angular_velocity.length())
                .max(CAPSIZING_SPEED_FRACTION * max_angular_speed);
            let is_capsizing = solver_bodies[i].flags.contains(BodyFlags::WET)
                && velocities[i].angular.length() > capsizing_speed;
            let change = velocities[i].linear.distance(state.velocity);
            let is_accelerating = speed > SLEEP_JITTER_FRACTION * params.sleep_speed
                && change > params.sleep_speed * (params.timestep / SLEEP_ACCELERATION_TIME)
                && change * (params.sleep_steps as f32 - 1.0) < 2.0 * params.sleep_speed;
            let end_change =
                change + radius * velocities[i].angular.distance(state.angular_velocity);
            let is_settling = solver_bodies[i].flags.contains(BodyFlags::WET | BodyFlags::IN_FLOW)
                && end_change > params.sleep_speed * (params.timestep / SETTLING_TIME);
            let is_kept_awake = solver_bodies[i].flags.contains(BodyFlags::NEVER_SLEEPS)
                || state.flags.intersects(StateFlags::EDITED | StateFlags::WOKE);
            let is_at_rest = is_slow
                && !is_falling
                && !is_capsizing
                && !is_accelerating
                && !is_settling
                && !is_kept_awake
                && !is_world_disturbed(i, worlds, &memory.world_statuses, true);
            state.still_steps =
                if is_at_rest { (state.still_steps + 1).min(params.sleep_steps) } else { 0 };
        }
    });

    // Merge the islands of each constraint's two bodies, if both are dynamic and awake.
    let mut stays_awake = vec![false; states.len()];
    let mut islands = UnionFind::new(states.len());
    for constraint in contact_constraints {
        let [a, b] = [constraint.body_a, constraint.body_b].map(|body| body as usize);
        if is_awake(a) && is_awake(b) {
            islands.union(a, b);
        } else if !solver_bodies[a].flags.is_empty() && !solver_bodies[b].flags.is_empty()
            || (states[a].flags | states[b].flags).contains(StateFlags::EDITED)
        {
            // The other body moves or was edited, and would wake this one again at once.
            stays_awake[if is_awake(a) { a } else { b }] = true;
        }
    }
    // One body that must stay awake keeps its whole island awake.
    let awake = visited.filter(|&i| is_awake(i));
    for i in awake.clone() {
        stays_awake[islands.find_root(i)] |=
            stays_awake[i] || states[i].still_steps < params.sleep_steps;
    }
    for i in awake {
        if !stays_awake[islands.find_root(i)] {
            states[i].flags |= StateFlags::ASLEEP | StateFlags::FELL_ASLEEP;
            states[i].island = islands.find_root(i) as u32;
        }
    }
}
