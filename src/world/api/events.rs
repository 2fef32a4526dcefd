use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{EventCode, LinkKind};
use crate::pipeline::records;
use crate::world::{BodyHandle, ColliderHandle, JointHandle, World};

/// What happened. A pair gets one enter, a stay for each later step, and one exit.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// Two solid colliders, at least one of them on a dynamic body, have begun to touch.
    CollisionEnter,
    /// They still touch. This pauses while they sleep.
    CollisionStay,
    /// They have parted, or one has been removed.
    CollisionExit,
    /// A trigger and another collider, not both on static bodies, have begun to overlap.
    TriggerEnter,
    /// They still overlap.
    TriggerStay,
    /// They have parted, or one has been removed.
    TriggerExit,
    /// The body has fallen asleep.
    Sleep,
    /// The body has woken.
    Wake,
    /// A part of the body, or if it has floaters one of them, was under when the step began.
    WaterEnter,
    /// None is any longer.
    WaterExit,
    /// A joint of the body has broken.
    JointBreak,
    /// The body is a character, and has run into the other in this step.
    ControllerHit,
    /// The step before took the body out. See [`World::lost`].
    Lost,
}

/// Something that happened to a body that asked for [events](crate::Body::events).
///
/// An exit may name what has been removed. Such a handle still equals the one that you had.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The number of the step in which it happened. The first is 1.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// The body that asked. If both of a pair did, they still get one event between them.
    pub body: BodyHandle,
    /// The other body of a pair.
    pub other: Option<BodyHandle>,
    /// The colliders of `body` and of `other`.
    pub colliders: Option<[ColliderHandle; 2]>,
    /// For the enter and the stay of a collision, and for a character's hit, which has no impulse.
    pub contact: Option<Contact>,
    /// The joint that broke.
    pub joint: Option<JointHandle>,
}

/// Where and how hard two colliders touch.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Contact {
    /// From the event's `body` toward the `other`.
    pub normal: Vec3,
    /// How hard they pushed each other apart during the step, in newton-seconds.
    pub impulse: f32,
    /// The velocity of the `other` against that of `body`, at the contact, when the step began.
    pub relative_velocity: Vec3,
    points: [Vec3; 4],
    count: usize,
}

impl Contact {
    /// One to four points, in the world.
    pub fn points(&self) -> &[Vec3] {
        &self.points[..self.count.min(4)]
    }

    fn of(record: &records::Event) -> Self {
        let &records::Event { normal, impulse, relative_velocity, x, y, z, .. } = record;
        let mut contact =
            Self { normal, impulse, relative_velocity, points: [Vec3::ZERO; 4], count: 0 };
        for k in (0..4).filter(|&k| x[k] < FAR) {
            contact.points[contact.count] = vec3(x[k], y[k], z[k]);
            contact.count += 1;
        }
        contact
    }
}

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
            let is_pair = other != NONE && Some(other) != body_set.ground;
            let of_colliders = is_pair && kind != EventCode::JOINT_BREAK;
            let own = if kind == EventCode::CONTROLLER_HIT {
                body_set.link_buffers.capsules[LinkKind::unpack(a).1 as usize / 4]
            } else {
                a
            };
            Event {
                step,
                kind: kind_of(kind),
                body: body_set.body_in(body),
                other: is_pair.then(|| body_set.body_in(other)),
                colliders: of_colliders.then(|| [own, b].map(|slot| body_set.collider_in(slot))),
                contact: matches!(
                    kind,
                    EventCode::COLLISION_ENTER
                        | EventCode::COLLISION_STAY
                        | EventCode::CONTROLLER_HIT
                )
                .then(|| Contact::of(&record)),
                joint: (kind == EventCode::JOINT_BREAK)
                    .then(|| body_set.joint_in(LinkKind::unpack(a).1)),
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
