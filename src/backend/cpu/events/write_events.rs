//! Writes the step's events after those of `exit_events`: first at most one for each pair, and then
//! at most two for each body.
//!
//! The CPU twin of `shaders/events/write_events.wgsl`.

use glam::Vec4;

use super::listeners::{exit_kind, new_event, pair_reports_events, reports_events};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{BodyFlags, EventCode, LinkKind, ManifoldFlags, StateFlags};
use crate::pipeline::math::{FAR4, first_best};
use crate::pipeline::records::{BodyDelta, DispatchParams, Event, Manifold, Pair, Params, State};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { pairs, manifolds, bodies, states, body_deltas, events, status, .. } = memory;
    events.truncate(status[0].exit_event_count as usize);
    for (i, pair) in pairs.iter().enumerate() {
        if !pair_reports_events(pair, bodies, params) {
            manifolds[i].flags &= !ManifoldFlags::EVENT_STATE;
            continue;
        }
        let (a, b) = (&states[pair.body_a as usize], &states[pair.body_b as usize]);
        // A pair with a mesh has several parts, and the first reports for all of them.
        let parts = &mut manifolds[i..][..pair.part_count()];
        let flags =
            parts.iter().fold(ManifoldFlags::empty(), |combined, part| combined | part.flags);
        let kind = if pair.is_link() {
            link_event_kind(pair, flags)
        } else {
            pair_event_kind(flags, a.flags | b.flags)
        };
        let Some(kind) = kind else { continue };
        // The first part's manifold records what has been reported.
        let manifold = &mut parts[0];
        if let EventCode::COLLISION_ENTER | EventCode::TRIGGER_ENTER = kind {
            manifold.flags |= if kind == EventCode::COLLISION_ENTER {
                ManifoldFlags::IN_COLLISION
            } else {
                ManifoldFlags::IN_TRIGGER
            };
            manifold.flags |= if reports_events(pair.body_a, bodies, params) {
                ManifoldFlags::empty()
            } else {
                ManifoldFlags::EVENTS_SWAPPED
            };
        }
        let mut event = new_event(kind, pair, manifold.flags);
        match kind {
            EventCode::COLLISION_ENTER | EventCode::COLLISION_STAY | EventCode::CONTROLLER_HIT => {
                let order_sign =
                    if manifold.flags.contains(ManifoldFlags::EVENTS_SWAPPED) { -1.0 } else { 1.0 };
                add_contact(
                    &mut event,
                    &strongest_part(parts),
                    order_sign,
                    [a, b],
                    &body_deltas[pair.body_a as usize],
                )
            }
            EventCode::COLLISION_EXIT | EventCode::TRIGGER_EXIT => {
                manifold.flags &= !ManifoldFlags::EVENT_STATE
            }
            _ => {}
        }
        events.push(event);
    }
    for (i, (body, state)) in (0..).zip(bodies.iter().zip(states)) {
        if !body.flags.contains(BodyFlags::REMOVED) && reports_events(i, bodies, params) {
            let body_only = Pair { a: NONE, b: NONE, body_a: i, body_b: NONE, ..Pair::default() };
            let kinds = body_event_kinds(state.flags);
            events.extend(kinds.map(|kind| new_event(kind, &body_only, ManifoldFlags::empty())));
        }
    }
    status[0].event_count = events.len() as u32;
}

/// A body's events: at most one for being lost, sleeping or waking, and then one for the water.
fn body_event_kinds(flags: StateFlags) -> impl Iterator<Item = EventCode> {
    const ACTIVITY: &[(StateFlags, EventCode)] = &[
        (StateFlags::JUST_LOST, EventCode::LOST),
        (StateFlags::FELL_ASLEEP, EventCode::SLEEP),
        (StateFlags::WOKE, EventCode::WAKE),
    ];
    const WATER: &[(StateFlags, EventCode)] = &[
        (StateFlags::ENTERED_WATER, EventCode::WATER_ENTER),
        (StateFlags::LEFT_WATER, EventCode::WATER_EXIT),
    ];
    [ACTIVITY, WATER].into_iter().filter_map(move |kinds| {
        kinds.iter().find(|&&(flag, _)| flags.contains(flag)).map(|&(_, kind)| kind)
    })
}

/// The event of a joint that broke, or of a character that hit something, in this step.
fn link_event_kind(link: &Pair, flags: ManifoldFlags) -> Option<EventCode> {
    flags.contains(ManifoldFlags::LINK_EVENT).then_some(if link.link_kind() == LinkKind::JOINT {
        EventCode::JOINT_BREAK
    } else {
        EventCode::CONTROLLER_HIT
    })
}

/// Compares what has been reported for a pair with what holds in this step. `state_flags` are those
/// of both bodies. An exit comes before an enter, which then follows in the next step.
fn pair_event_kind(flags: ManifoldFlags, state_flags: StateFlags) -> Option<EventCode> {
    if flags.contains(ManifoldFlags::IN_COLLISION) && flags.contains(ManifoldFlags::TOUCHING) {
        // A sleeping contact reports no stay, except in the step in which it falls asleep.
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
    exit_kind(flags).or(enter)
}

/// The touching manifold with the largest impulse, with `total_impulse` summed over all that touch.
fn strongest_part(parts: &[Manifold]) -> Manifold {
    let touching = parts.iter().filter(|part| part.flags.contains(ManifoldFlags::TOUCHING));
    let total_impulse = touching.clone().map(|part| part.total_impulse).sum();
    Manifold {
        total_impulse,
        ..*first_best(touching, |part| part.total_impulse).unwrap_or(&parts[0])
    }
}

/// Fills in the event's normal, impulse, relative velocity and points. `order_sign` is −1 if the
/// event names B first. The points are on A, and move with it to the end of the step.
fn add_contact(
    event: &mut Event,
    manifold: &Manifold,
    order_sign: f32,
    [a, b]: [&State; 2],
    delta_a: &BodyDelta,
) {
    let center = delta_a.start_center + (delta_a.translation + manifold.arm_a);
    let bitangent = manifold.normal.cross(manifold.tangent);
    event.normal = order_sign * manifold.normal;
    event.impulse = manifold.total_impulse;
    event.relative_velocity = order_sign
        * ((b.velocity + b.angular_velocity.cross(manifold.arm_b))
            - (a.velocity + a.angular_velocity.cross(manifold.arm_a)));
    [event.x, event.y, event.z] = [0, 1, 2]
        .map(|k| center[k] + (manifold.u * manifold.tangent[k] + manifold.v * bitangent[k]));
    event.x = Vec4::select(manifold.separation.cmplt(FAR4), event.x, FAR4);
}
