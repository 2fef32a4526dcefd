//! Taking the events that steps have produced.

use crate::Result;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{EventCode, LinkKind};
use crate::pipeline::records;
use crate::world::{Contact, Event, EventKind, World};

impl World {
    /// Waits for the queued steps, and takes all events that have not been taken yet.
    ///
    /// They come in the order of the steps, and in the same order on every run. They pile up until
    /// they are taken.
    pub fn take_events(&mut self) -> Result<Vec<Event>> {
        self.wait()?;
        self.poll_events()
    }

    /// The same without waiting: those of the last four steps may come with a later call.
    pub fn poll_events(&mut self) -> Result<Vec<Event>> {
        self.poll()?;
        self.collect_events();
        Ok(std::mem::take(&mut self.events))
    }

    /// Waits, and shows the events of the last step without taking them.
    pub(crate) fn last_events(&mut self) -> Result<&[Event]> {
        self.wait()?;
        self.collect_events();
        Ok(&self.events[self.events.partition_point(|event| event.step < self.steps)..])
    }

    /// Turns slots into handles, which must be done before a slot is used again.
    pub(in crate::world) fn collect_events(&mut self) {
        let body_set = &self.body_set;
        self.events.extend(self.engine.take_events().iter().map(|&(step, record)| {
            let records::Event { kind, a, b, body_a, body_b, .. } = record;
            let (body, other) =
                if kind == EventCode::JOINT_BREAK { (body_b, body_a) } else { (body_a, body_b) };
            let is_pair = other != NONE && Some(other) != body_set.world_body;
            let of_colliders = is_pair && kind != EventCode::JOINT_BREAK;
            let own = if kind == EventCode::CONTROLLER_HIT {
                body_set.link_buffers.character_colliders[LinkKind::unpack(a).1 as usize / 4]
            } else {
                a
            };
            Event {
                step,
                kind: kind_of(kind),
                body: body_set.body_handle(body),
                other: is_pair.then(|| body_set.body_handle(other)),
                colliders: of_colliders
                    .then(|| [own, b].map(|slot| body_set.collider_handle(slot))),
                contact: matches!(
                    kind,
                    EventCode::COLLISION_ENTER
                        | EventCode::COLLISION_STAY
                        | EventCode::CONTROLLER_HIT
                )
                .then(|| Contact::of(&record)),
                joint: (kind == EventCode::JOINT_BREAK)
                    .then(|| body_set.joint_handle(LinkKind::unpack(a).1)),
            }
        }));
    }
}

fn kind_of(code: EventCode) -> EventKind {
    match code {
        EventCode::COLLISION_ENTER => EventKind::CollisionEnter,
        EventCode::COLLISION_STAY => EventKind::CollisionStay,
        EventCode::COLLISION_EXIT => EventKind::CollisionExit,
        EventCode::TRIGGER_ENTER => EventKind::TriggerEnter,
        EventCode::TRIGGER_STAY => EventKind::TriggerStay,
        EventCode::TRIGGER_EXIT => EventKind::TriggerExit,
        EventCode::JOINT_BREAK => EventKind::JointBreak,
        EventCode::CONTROLLER_HIT => EventKind::ControllerHit,
        EventCode::LOST => EventKind::Lost,
        EventCode::SLEEP => EventKind::Sleep,
        EventCode::WATER_ENTER => EventKind::WaterEnter,
        EventCode::WATER_EXIT => EventKind::WaterExit,
        _ => EventKind::Wake,
    }
}
