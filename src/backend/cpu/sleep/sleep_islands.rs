use super::moving_attractors::an_attractor_moves;
use crate::backend::cpu::{each, has};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::Params;

pub fn run(memory: &mut Memory, params: &Params) {
    let all_kept_up = params.unsettled != 0 || an_attractor_moves(memory, params);
    let Memory {
        bodies, constraints, mobilities, velocities, neighbourhoods, states, alarms, ..
    } = memory;
    let is_awake = |i: usize| has(mobilities[i].flags, DYNAMIC);
    alarms.fill(0);
    each(&mut *states, |i, state| {
        if is_awake(i) {
            let speed = velocities[i].linear.length();
            let reach = if has(mobilities[i].flags, WET) { bodies[i].radius } else { 0.0 };
            let most_spin = params.sleep_spin.min(params.sleep_speed / reach.max(1e-9));
            let slow = speed < params.sleep_speed && velocities[i].angular.length() < most_spin;
            let falling = neighbourhoods[i].count == 0
                && !has(mobilities[i].flags, WET)
                && speed > 1.0001 * state.velocity.length();
            let least_spin =
                (1.0001 * state.angular_velocity.length()).max(CAPSIZING_SPIN * most_spin);
            let capsizing =
                has(mobilities[i].flags, WET) && velocities[i].angular.length() > least_spin;
            let kept_up =
                has(mobilities[i].flags, NEVER_SLEEPS) || has(state.flags, DISTURBED | WOKE);
            let still = slow && !falling && !capsizing && !kept_up && !all_kept_up;
            state.still_steps =
                if still { (state.still_steps + 1).min(params.sleep_steps) } else { 0 };
        }
    });

    let mut restless: Vec<bool> =
        states.iter().map(|state| state.still_steps < params.sleep_steps).collect();
    let mut islands = Islands((0..states.len()).collect());
    for constraint in constraints {
        let [a, b] = [constraint.body_a, constraint.body_b].map(|body| body as usize);
        if is_awake(a) && is_awake(b) {
            islands.unite(a, b);
        } else if mobilities[a].flags != 0 && mobilities[b].flags != 0
            || has(states[a].flags | states[b].flags, DISTURBED)
        {
            restless[if is_awake(a) { a } else { b }] = true;
        }
    }
    for i in (0..states.len()).filter(|&i| is_awake(i)) {
        restless[islands.root_of(i)] |= restless[i];
    }
    for (i, state) in states.iter_mut().enumerate().filter(|&(i, _)| is_awake(i)) {
        if !restless[islands.root_of(i)] {
            state.flags |= ASLEEP | DOZED;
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
