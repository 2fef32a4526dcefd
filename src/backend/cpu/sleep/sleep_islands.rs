use super::moving_attractors::an_attractor_moves;
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::forces::CAPSIZING_SPIN;
use crate::pipeline::flags::{BodyFlags, StateFlags};
use crate::pipeline::records::{DispatchParams, Params};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let all_kept_up = params.settings_changed != 0 || an_attractor_moves(memory, params);
    let Memory {
        bodies,
        contact_constraints,
        solver_bodies,
        velocities,
        adjacency_ranges,
        states,
        wake_flags,
        ..
    } = memory;
    let is_awake = |i: usize| solver_bodies[i].flags.contains(BodyFlags::DYNAMIC);
    wake_flags.fill(0);
    par_for_each(&mut *states, |i, state| {
        if is_awake(i) {
            let speed = velocities[i].linear.length();
            let reach = if solver_bodies[i].flags.contains(BodyFlags::WET) {
                bodies[i].radius
            } else {
                0.0
            };
            let most_spin = params.sleep_spin.min(params.sleep_speed / reach.max(1e-9));
            let slow = speed < params.sleep_speed && velocities[i].angular.length() < most_spin;
            let falling = adjacency_ranges[i].count == 0
                && !solver_bodies[i].flags.contains(BodyFlags::WET)
                && speed > 1.0001 * state.velocity.length();
            let least_spin =
                (1.0001 * state.angular_velocity.length()).max(CAPSIZING_SPIN * most_spin);
            let capsizing = solver_bodies[i].flags.contains(BodyFlags::WET)
                && velocities[i].angular.length() > least_spin;
            let kept_up = solver_bodies[i].flags.contains(BodyFlags::NEVER_SLEEPS)
                || state.flags.intersects(StateFlags::EDITED | StateFlags::WOKE);
            let still = slow && !falling && !capsizing && !kept_up && !all_kept_up;
            state.still_steps =
                if still { (state.still_steps + 1).min(params.sleep_steps) } else { 0 };
        }
    });

    let mut restless: Vec<bool> =
        states.iter().map(|state| state.still_steps < params.sleep_steps).collect();
    let mut islands = Islands((0..states.len()).collect());
    for constraint in contact_constraints {
        let [a, b] = [constraint.body_a, constraint.body_b].map(|body| body as usize);
        if is_awake(a) && is_awake(b) {
            islands.unite(a, b);
        } else if !solver_bodies[a].flags.is_empty() && !solver_bodies[b].flags.is_empty()
            || (states[a].flags | states[b].flags).contains(StateFlags::EDITED)
        {
            restless[if is_awake(a) { a } else { b }] = true;
        }
    }
    for i in (0..states.len()).filter(|&i| is_awake(i)) {
        restless[islands.root_of(i)] |= restless[i];
    }
    for (i, state) in states.iter_mut().enumerate().filter(|&(i, _)| is_awake(i)) {
        if !restless[islands.root_of(i)] {
            state.flags |= StateFlags::ASLEEP | StateFlags::FELL_ASLEEP;
            state.island = islands.root_of(i) as u32;
        }
    }
}

/// For each body, a lower one of its island, or itself if it is the lowest.
struct Islands(Vec<usize>);

impl Islands {
    fn root_of(&mut self, mut body: usize) -> usize {
        while self.0[body] != body {
            self.0[body] = self.0[self.0[body]];
            body = self.0[body];
        }
        body
    }

    fn unite(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root_of(a), self.root_of(b));
        self.0[a.max(b)] = a.min(b);
    }
}
