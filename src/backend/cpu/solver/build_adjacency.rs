use super::mass_splitting::share_of;
use crate::backend::cpu::has;
use crate::pipeline::buffers::{Column, Memory};
use crate::pipeline::constants::{ASLEEP, DYNAMIC, FAR, HAS_POINTS, HAS_SLEEP, NONE, ON_SEAM};
use crate::pipeline::records::{Neighbourhood, Pair, Params};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { pairs, manifolds, bodies, sides, side_starts, solved, adjacent, .. } = memory;
    let mut constraint_of = vec![NONE; pairs.len()];
    solved.clear();
    let asleep = |pair: &Pair| {
        has(
            memory.states[pair.body_a as usize].flags | memory.states[pair.body_b as usize].flags,
            ASLEEP,
        )
    };
    let is_solved = |&i: &usize| {
        manifolds[i].flags & (HAS_POINTS | ON_SEAM) == HAS_POINTS
            && !(params.has(HAS_SLEEP) && asleep(&pairs[i]))
    };
    for pair in (0..pairs.len()).filter(is_solved) {
        constraint_of[pair] = solved.len() as u32;
        solved.push(pair as u32);
    }

    let masses: Vec<f32> =
        bodies.iter().map(|body| if has(body.flags, DYNAMIC) { body.mass } else { FAR }).collect();
    adjacent.clear();
    for (neighbourhood, ends) in memory.neighbourhoods.iter_mut().zip(side_starts.windows(2)) {
        let (first, mut load) = (adjacent.len() as u32, 0_u32);
        for side in &sides[ends[0] as usize..ends[1] as usize] {
            let pair = side.value as usize / 2;
            if constraint_of[pair] != NONE {
                let other = pairs[pair].body_a + pairs[pair].body_b - side.key;
                load = load.wrapping_add(share_of(
                    masses[side.key as usize],
                    masses[other as usize],
                    pairs[pair].part_count(),
                ));
                adjacent.push(2 * constraint_of[pair] + side.value % 2);
            }
        }
        *neighbourhood = Neighbourhood { first, count: adjacent.len() as u32 - first, load };
    }

    let count = solved.len();
    memory.status[0].constraint_count = count as u32;
    memory.status[0].contact_count =
        solved.partition_point(|&pair| !pairs[pair as usize].is_link()) as u32;
    memory.status[0].adjacent_count = adjacent.len() as u32;
    memory.constraints.set_count(count);
    memory.goals.set_count(count);
    memory.impulses.set_count(2 * count);
    memory.pushes.set_count(count);
}
