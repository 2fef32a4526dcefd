use crate::pipeline::flags::{BodyFlags, EventCode, Features, ManifoldFlags};
use crate::pipeline::records::{Body, Event, Pair, Params};

pub fn listens(body: u32, bodies: &[Body], params: &Params) -> bool {
    params.has(Features::ALL_BODIES_REPORT)
        || bodies[body as usize].flags.contains(BodyFlags::REPORTS_EVENTS)
}

pub fn is_heard(pair: &Pair, bodies: &[Body], params: &Params) -> bool {
    pair.part_number() == 0
        && [pair.body_a, pair.body_b].iter().any(|&body| listens(body, bodies, params))
}

pub fn event_of(
    kind: EventCode,
    &Pair { a, b, body_a, body_b, .. }: &Pair,
    flags: ManifoldFlags,
) -> Event {
    let [a, b, body_a, body_b] = if flags.contains(ManifoldFlags::EVENTS_SWAPPED) {
        [b, a, body_b, body_a]
    } else {
        [a, b, body_a, body_b]
    };
    Event { kind, a, b, body_a, body_b, ..Event::default() }
}

pub fn exit_of(flags: ManifoldFlags) -> Option<EventCode> {
    flags
        .contains(ManifoldFlags::IN_COLLISION)
        .then_some(EventCode::COLLISION_EXIT)
        .or(flags.contains(ManifoldFlags::IN_TRIGGER).then_some(EventCode::TRIGGER_EXIT))
}
