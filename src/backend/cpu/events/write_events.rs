use glam::Vec4;

use super::listeners::{event_of, exit_of, is_heard, listens};
use crate::backend::cpu::has;
use crate::pipeline::math::vectors::{FAR4, first_best};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Event, Manifold, Pair, Params, Progress, State};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { pairs, manifolds, bodies, states, progress, events, status, .. } = memory;
    events.truncate(status[0].parted_count as usize);
    for (i, pair) in pairs.iter().enumerate() {
        if !is_heard(pair, bodies, params) {
            manifolds[i].flags &= !REPORTED;
            continue;
        }
        let (a, b) = (&states[pair.body_a as usize], &states[pair.body_b as usize]);
        let parts = &mut manifolds[i..][..pair.part_count()];
        let flags = parts.iter().fold(0, |all, part| all | part.flags);
        let kind = if pair.is_link() {
            link_event(pair, flags)
        } else {
            pair_event(flags, a.flags | b.flags)
        };
        let Some(kind) = kind else { continue };
        let m = &mut parts[0];
        if let COLLISION_ENTER | TRIGGER_ENTER = kind {
            m.flags |= if kind == COLLISION_ENTER { IN_COLLISION } else { IN_TRIGGER };
            m.flags |= if listens(pair.body_a, bodies, params) { 0 } else { SEEN_FROM_B };
        }
        let mut event = event_of(kind, pair, m.flags);
        match kind {
            COLLISION_ENTER | COLLISION_STAY | CONTROLLER_HIT => {
                let sense = if has(m.flags, SEEN_FROM_B) { -1.0 } else { 1.0 };
                describe(
                    &mut event,
                    &hardest_part(parts),
                    sense,
                    [a, b],
                    &progress[pair.body_a as usize],
                )
            }
            COLLISION_EXIT | TRIGGER_EXIT => m.flags &= !REPORTED,
            _ => {}
        }
        events.push(event);
    }
    for (i, (body, state)) in (0..).zip(bodies.iter().zip(states)) {
        if !has(body.flags, REMOVED) && listens(i, bodies, params) {
            let either = |kinds: &[(u32, u32)]| {
                kinds.iter().copied().find(|&(flag, _)| has(state.flags, flag))
            };
            let changes: [&[_]; 2] = [
                &[(JUST_LOST, LOSS), (DOZED, SLEEP), (WOKE, WAKE)],
                &[(ENTERED_WATER, WATER_ENTER), (LEFT_WATER, WATER_EXIT)],
            ];
            let alone = Pair { a: NONE, b: NONE, body_a: i, body_b: NONE, ..Pair::default() };
            events.extend(
                changes.into_iter().filter_map(either).map(|(_, kind)| event_of(kind, &alone, 0)),
            );
        }
    }
    status[0].event_count = events.len() as u32;
}

fn link_event(link: &Pair, flags: u32) -> Option<u32> {
    has(flags, HAS_NEWS).then_some(if link.a >> LINK_SHIFT == JOINT_LINK {
        JOINT_BREAK
    } else {
        CONTROLLER_HIT
    })
}

fn pair_event(flags: u32, state_flags: u32) -> Option<u32> {
    if has(flags, IN_COLLISION) && has(flags, TOUCHING) {
        return (state_flags & (ASLEEP | DOZED) != ASLEEP).then_some(COLLISION_STAY);
    } else if has(flags, IN_TRIGGER) && has(flags, TRIGGERED) {
        return Some(TRIGGER_STAY);
    }
    let enter = has(flags, TOUCHING)
        .then_some(COLLISION_ENTER)
        .or(has(flags, TRIGGERED).then_some(TRIGGER_ENTER));
    exit_of(flags).or(enter)
}

fn hardest_part(parts: &[Manifold]) -> Manifold {
    let touching = parts.iter().filter(|part| has(part.flags, TOUCHING));
    let total_impulse = touching.clone().map(|part| part.total_impulse).sum();
    Manifold {
        total_impulse,
        ..*first_best(touching, |part| part.total_impulse).unwrap_or(&parts[0])
    }
}

fn describe(event: &mut Event, m: &Manifold, sense: f32, [a, b]: [&State; 2], moved: &Progress) {
    let center = moved.start + (moved.translation + m.arm_a);
    let bitangent = m.normal.cross(m.tangent);
    event.normal = sense * m.normal;
    event.impulse = m.total_impulse;
    event.relative_velocity = sense
        * ((b.velocity + b.angular_velocity.cross(m.arm_b))
            - (a.velocity + a.angular_velocity.cross(m.arm_a)));
    [event.x, event.y, event.z] =
        [0, 1, 2].map(|k| center[k] + (m.u * m.tangent[k] + m.v * bitangent[k]));
    event.x = Vec4::select(m.separation.cmplt(FAR4), event.x, FAR4);
}
