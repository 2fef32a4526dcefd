use crate::backend::cpu::has;
use crate::pipeline::constants::*;
use crate::pipeline::records::{Body, Event, Pair, Params};

pub fn listens(body: u32, bodies: &[Body], params: &Params) -> bool {
    params.has(ALL_LISTEN) || has(bodies[body as usize].flags, LISTENS)
}

pub fn is_heard(pair: &Pair, bodies: &[Body], params: &Params) -> bool {
    pair.part_number() == 0
        && [pair.body_a, pair.body_b].iter().any(|&body| listens(body, bodies, params))
}

pub fn event_of(kind: u32, &Pair { a, b, body_a, body_b, .. }: &Pair, flags: u32) -> Event {
    let [a, b, body_a, body_b] =
        if has(flags, SEEN_FROM_B) { [b, a, body_b, body_a] } else { [a, b, body_a, body_b] };
    Event { kind, a, b, body_a, body_b, ..Event::default() }
}

pub fn exit_of(flags: u32) -> Option<u32> {
    has(flags, IN_COLLISION)
        .then_some(COLLISION_EXIT)
        .or(has(flags, IN_TRIGGER).then_some(TRIGGER_EXIT))
}
