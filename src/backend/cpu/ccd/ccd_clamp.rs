use glam::Vec3;

use super::path_margin::leeway_of;
use crate::backend::cpu::has;
use crate::pipeline::math::vectors::{first_best, rotation_by, sides_of};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{CONTINUOUS, FAR, IMPACT_ROUNDS, MARGIN, TRIGGERED};
use crate::pipeline::records::{Call, Impact, Params};

pub fn run(memory: &mut Memory, params: &Params, call: &Call) {
    let Memory { bodies, states, sides, side_starts, impacts, progress, manifolds, .. } = memory;
    for (i, body) in bodies.iter().enumerate().filter(|(_, body)| has(body.flags, CONTINUOUS)) {
        let own = sides[side_starts[i] as usize..side_starts[i + 1] as usize].iter();
        let (own, moved) = (own.map(|side| side.value as usize / 2), &mut progress[i]);
        if call.round == 0 && moved.is_held == 0 {
            continue;
        }
        let Impact { ride, share } = if call.round == 0 {
            let ahead = states[i].velocity * sides_of(moved.translation) * params.timestep;
            let room = ahead.max(Vec3::ZERO) + (0.5 * MARGIN + leeway_of(body, params));
            Impact {
                ride: Vec3::ZERO,
                share: (room / moved.translation.abs().max(room)).min_element(),
            }
        } else {
            let stops = |&k: &usize| impacts[k].share >= 0.0;
            first_best(own.clone().filter(stops).map(|k| impacts[k]), |impact| -impact.share)
                .unwrap_or(Impact { ride: Vec3::ZERO, share: FAR })
        };
        if call.round == IMPACT_ROUNDS {
            let crossed =
                own.filter(|&k| impacts[k].share < 0.0 && -1.0 - impacts[k].share <= share);
            crossed.for_each(|k| manifolds[k].flags |= TRIGGERED);
        }
        if share < 1.0 {
            moved.translation = moved.translation * share + ride;
            moved.turn *= share;
            moved.rotation = (rotation_by(moved.turn) * states[i].rotation).normalize();
        }
    }
}
