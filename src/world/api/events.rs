//! Taking the events that steps have produced.

use super::warnings::warning_kind;
use crate::Result;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::{EventCode, LinkKind};
use crate::pipeline::records;
use crate::world::store::body_set::BodySet;
use crate::world::{Contact, Event, EventKind, World};

impl World {
    /// Waits for the queued steps, and takes all events that have not been taken yet.
    ///
    /// Events are ordered by step, and have the same order on every run. They accumulate until they
    /// are taken.
    pub fn take_events(&mut self) -> Result<Vec<Event>> {
        self.wait()?;
        Ok(std::mem::take(&mut self.events))
    }

    /// The same without waiting. The events of the last four steps may only come with a later call.
    pub fn poll_events(&mut self) -> Result<Vec<Event>> {
        self.poll()?;
        Ok(std::mem::take(&mut self.events))
    }

    /// Waits, and returns the events of the last step without taking them.
    pub(crate) fn last_events(&mut self) -> Result<&[Event]> {
        self.wait()?;
        Ok(&self.events[self.events.partition_point(|event| event.step < self.steps)..])
    }

    /// Moves the backend's events and warnings into the world's lists. This turns their slots into handles, so it
    /// must happen before those slots are reused.
    pub(in crate::world) fn collect_events(&mut self) {
        for (step, record) in self.engine.take_events() {
            match warning_kind(record.kind) {
                Some(kind) => self.note_warning(kind, step, record.body_a),
                None => self.events.push(decode(step, &record, &self.body_set)),
            }
        }
    }
}

fn decode(step: u64, record: &records::Event, body_set: &BodySet) -> Event {
    let &records::Event { kind, a, b, body_a, body_b, .. } = record;
    // In a link's event, `a` holds the link's index. A joint's own body is B.
    let (_, link_index) = LinkKind::unpack(a);
    let is_joint = kind == EventCode::JOINT_BREAK;
    let (body, other) = if is_joint { (body_b, body_a) } else { (body_a, body_b) };
    let has_other = other != NONE && !body_set.is_world_body(other);
    let collider = match kind {
        // Each character has four links for its hits.
        EventCode::CONTROLLER_HIT => {
            body_set.link_buffers.character_colliders[link_index as usize / 4]
        }
        _ => a,
    };
    let has_contact = matches!(
        kind,
        EventCode::COLLISION_ENTER | EventCode::COLLISION_STAY | EventCode::CONTROLLER_HIT
    );
    Event {
        step,
        kind: kind_of(kind),
        body: body_set.body_handle(body),
        other: has_other.then(|| body_set.body_handle(other)),
        colliders: (has_other && !is_joint)
            .then(|| [collider, b].map(|slot| body_set.collider_handle(slot))),
        contact: has_contact.then(|| Contact::of(record)),
        joint: is_joint.then(|| body_set.joint_handle(link_index)),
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
