use glam::Vec4;

use super::listeners::{event_of, exit_of, is_heard, listens};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{BodyFlags, EventCode, LinkKind, ManifoldFlags, StateFlags};
use crate::pipeline::math::{FAR4, first_best};
use crate::pipeline::records::{BodyDelta, DispatchParams, Event, Manifold, Pair, Params, State};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { pairs, manifolds, bodies, states, body_deltas, events, status, .. } = memory;
    events.truncate(status[0].exit_event_count as usize);
    for (i, pair) in pairs.iter().enumerate() {
        if !is_heard(pair, bodies, params) {
            manifolds[i].flags &= !ManifoldFlags::EVENT_STATE;
            continue;
        }
        let (a, b) = (&states[pair.body_a as usize], &states[pair.body_b as usize]);
        let parts = &mut manifolds[i..][..pair.part_count()];
        let flags = parts.iter().fold(ManifoldFlags::empty(), |all, part| all | part.flags);
        let kind = if pair.is_link() {
            link_event(pair, flags)
        } else {
            pair_event(flags, a.flags | b.flags)
        };
        let Some(kind) = kind else { continue };
        let m = &mut parts[0];
        if let EventCode::COLLISION_ENTER | EventCode::TRIGGER_ENTER = kind {
            m.flags |= if kind == EventCode::COLLISION_ENTER {
                ManifoldFlags::IN_COLLISION
            } else {
                ManifoldFlags::IN_TRIGGER
            };
            m.flags |= if listens(pair.body_a, bodies, params) {
                ManifoldFlags::empty()
            } else {
                ManifoldFlags::EVENTS_SWAPPED
            };
        }
        let mut event = event_of(kind, pair, m.flags);
        match kind {
            EventCode::COLLISION_ENTER | EventCode::COLLISION_STAY | EventCode::CONTROLLER_HIT => {
                let sense =
                    if m.flags.contains(ManifoldFlags::EVENTS_SWAPPED) { -1.0 } else { 1.0 };
                describe(
                    &mut event,
                    &hardest_part(parts),
                    sense,
                    [a, b],
                    &body_deltas[pair.body_a as usize],
                )
            }
            EventCode::COLLISION_EXIT | EventCode::TRIGGER_EXIT => {
                m.flags &= !ManifoldFlags::EVENT_STATE
            }
            _ => {}
        }
        events.push(event);
    }
    for (i, (body, state)) in (0..).zip(bodies.iter().zip(states)) {
        if !body.flags.contains(BodyFlags::REMOVED) && listens(i, bodies, params) {
            let either = |kinds: &[(StateFlags, EventCode)]| {
                kinds.iter().copied().find(|&(flag, _)| state.flags.contains(flag))
            };
            let changes: [&[_]; 2] = [
                &[
                    (StateFlags::JUST_LOST, EventCode::LOST),
                    (StateFlags::FELL_ASLEEP, EventCode::SLEEP),
                    (StateFlags::WOKE, EventCode::WAKE),
                ],
                &[
                    (StateFlags::ENTERED_WATER, EventCode::WATER_ENTER),
                    (StateFlags::LEFT_WATER, EventCode::WATER_EXIT),
                ],
            ];
            let alone = Pair { a: NONE, b: NONE, body_a: i, body_b: NONE, ..Pair::default() };
            events.extend(
                changes
                    .into_iter()
                    .filter_map(either)
                    .map(|(_, kind)| event_of(kind, &alone, ManifoldFlags::empty())),
            );
        }
    }
    status[0].event_count = events.len() as u32;
}

fn link_event(link: &Pair, flags: ManifoldFlags) -> Option<EventCode> {
    flags.contains(ManifoldFlags::LINK_EVENT).then_some(if link.link_kind() == LinkKind::JOINT {
        EventCode::JOINT_BREAK
    } else {
        EventCode::CONTROLLER_HIT
    })
}

fn pair_event(flags: ManifoldFlags, state_flags: StateFlags) -> Option<EventCode> {
    if flags.contains(ManifoldFlags::IN_COLLISION) && flags.contains(ManifoldFlags::TOUCHING) {
        return (state_flags & (StateFlags::ASLEEP | StateFlags::FELL_ASLEEP)
            != StateFlags::ASLEEP)
            .then_some(EventCode::COLLISION_STAY);
    } else if flags.contains(ManifoldFlags::IN_TRIGGER)
        && flags.contains(ManifoldFlags::TRIGGER_OVERLAP)
    {
        return Some(EventCode::TRIGGER_STAY);
    }
    let enter = flags
        .contains(ManifoldFlags::TOUCHING)
        .then_some(EventCode::COLLISION_ENTER)
        .or(flags.contains(ManifoldFlags::TRIGGER_OVERLAP).then_some(EventCode::TRIGGER_ENTER));
    exit_of(flags).or(enter)
}

fn hardest_part(parts: &[Manifold]) -> Manifold {
    let touching = parts.iter().filter(|part| part.flags.contains(ManifoldFlags::TOUCHING));
    let total_impulse = touching.clone().map(|part| part.total_impulse).sum();
    Manifold {
        total_impulse,
        ..*first_best(touching, |part| part.total_impulse).unwrap_or(&parts[0])
    }
}

fn describe(event: &mut Event, m: &Manifold, sense: f32, [a, b]: [&State; 2], moved: &BodyDelta) {
    let center = moved.start_center + (moved.translation + m.arm_a);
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
