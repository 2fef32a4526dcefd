//! The events that a world reports: collisions, triggers, sleep, water, broken joints, lost bodies.

use glam::{Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::handles::{BodyHandle, ColliderHandle, JointHandle};
use crate::pipeline::constants::FAR;
use crate::pipeline::records;

/// The kind of an [`Event`].
///
/// A pair of colliders gets one enter event, a stay event in each later step, and one exit event.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EventKind {
    /// Two solid colliders, at least one of them on a dynamic body, have begun to touch.
    CollisionEnter,
    /// The colliders still touch. This is not reported while their bodies sleep.
    CollisionStay,
    /// The colliders have separated, or one of them has been removed.
    CollisionExit,
    /// A trigger and another collider, not both on static bodies, have begun to overlap.
    TriggerEnter,
    /// The trigger and the collider still overlap.
    TriggerStay,
    /// The trigger and the collider have separated, or one of them has been removed.
    TriggerExit,
    /// The body has fallen asleep.
    Sleep,
    /// The body has woken.
    Wake,
    /// Part of the body was under water when the step began, and none was before. For a body with
    /// floaters, only the floaters count.
    WaterEnter,
    /// No part of the body is under water any longer.
    WaterExit,
    /// A joint of the body has broken.
    JointBreak,
    /// The body is a character, and has run into the other body in this step.
    ControllerHit,
    /// The previous step took the body out of the simulation. See
    /// [`World::lost`](crate::World::lost).
    Lost,
}

/// Something that happened to a body that has [events](crate::Body::events) enabled.
///
/// An exit event may name a body or collider that has been removed. Its handle is stale, but still
/// compares equal to the one that you hold.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The number of the step in which the event happened. The first step is 1.
    pub step: u64,
    /// What happened.
    pub kind: EventKind,
    /// The body that has events enabled. If both bodies of a pair do, they share one event.
    pub body: BodyHandle,
    /// The other body, if the event concerns two.
    pub other: Option<BodyHandle>,
    /// The colliders of `body` and of `other`, in that order.
    pub colliders: Option<[ColliderHandle; 2]>,
    /// The contact, for `CollisionEnter`, `CollisionStay` and `ControllerHit`. The last has no
    /// impulse.
    pub contact: Option<Contact>,
    /// The joint, for `JointBreak`.
    pub joint: Option<JointHandle>,
}

/// Where and how hard two colliders touch.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
#[doc(alias = "manifold")]
pub struct Contact {
    /// The unit normal in world axes, pointing from the event's `body` toward the `other`.
    pub normal: Vec3,
    /// The total normal impulse during the step, in newton-seconds.
    pub impulse: f32,
    /// The velocity of `other` relative to `body`, at the contact, when the step began.
    pub relative_velocity: Vec3,
    /// Only the first `count` points are used.
    points: [Vec3; 4],
    count: usize,
}

impl Contact {
    /// The one to four contact points, in world space.
    pub fn points(&self) -> &[Vec3] {
        &self.points[..self.count.min(4)]
    }

    /// The record has a vector of four lanes per coordinate. An unused lane has x = `FAR`.
    pub(super) fn of(record: &records::Event) -> Self {
        let &records::Event { normal, impulse, relative_velocity, x, y, z, .. } = record;
        let mut contact =
            Self { normal, impulse, relative_velocity, points: [Vec3::ZERO; 4], count: 0 };
        for lane in (0..4).filter(|&lane| x[lane] < FAR) {
            contact.points[contact.count] = vec3(x[lane], y[lane], z[lane]);
            contact.count += 1;
        }
        contact
    }
}
