//! Which bodies and pairs report events, and how an event names a pair.
//!
//! The CPU twin of `shaders/events/listeners.wgsl`.

use crate::pipeline::flags::{BodyFlags, EventCode, Features, ManifoldFlags};
use crate::pipeline::records::{Body, Event, Pair, Params};

/// Whether the user asked for this body's events.
pub fn reports_events(body: u32, bodies: &[Body], params: &Params) -> bool {
    params.has(Features::ALL_BODIES_REPORT)
        || bodies[body as usize].flags.contains(BodyFlags::REPORTS_EVENTS)
}

/// Whether either body reports events. Of a pair with several parts, only the first reports.
pub fn pair_reports_events(pair: &Pair, bodies: &[Body], params: &Params) -> bool {
    pair.part_number() == 0
        && [pair.body_a, pair.body_b].iter().any(|&body| reports_events(body, bodies, params))
}

/// An event with only its kind, colliders and bodies. The body that asked for events is named
/// first.
pub fn new_event(
    kind: EventCode,
    &Pair { a, b, body_a, body_b, .. }: &Pair,
    manifold_flags: ManifoldFlags,
) -> Event {
    let [a, b, body_a, body_b] = if manifold_flags.contains(ManifoldFlags::EVENTS_SWAPPED) {
        [b, a, body_b, body_a]
    } else {
        [a, b, body_a, body_b]
    };
    Event { kind, a, b, body_a, body_b, ..Event::default() }
}

/// The kind of exit event that matches the pair's last enter event, if one is outstanding.
pub fn exit_kind(manifold_flags: ManifoldFlags) -> Option<EventCode> {
    manifold_flags
        .contains(ManifoldFlags::IN_COLLISION)
        .then_some(EventCode::COLLISION_EXIT)
        .or(manifold_flags.contains(ManifoldFlags::IN_TRIGGER).then_some(EventCode::TRIGGER_EXIT))
}
