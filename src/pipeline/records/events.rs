//! Records of events.

use glam::{Vec3, Vec4};

use crate::pipeline::flags::EventCode;
use crate::pipeline::layout::records;

records! {
    /// Something that happened in a step, to a pair or to one body.
    ///
    /// An event of one body has only `kind` and `body_a`. Only a collision's enter or stay, and a
    /// character's hit, have a normal, a velocity, an impulse and points.
    struct Event {
        /// The two colliders. A is on the body that asked for events.
        a: u32 as Exact,
        b: u32 as Exact,
        body_a: u32 as Exact,
        body_b: u32 as Exact,
        /// The contact normal, from A to B.
        normal: Vec3 as Unit,
        kind: EventCode as Exact,
        /// The velocity of B relative to A at the contact, when the step began.
        relative_velocity: Vec3 as Speed,
        /// The normal impulse over the whole step, in N s.
        impulse: f32 as Impulse,
        /// The world coordinates of up to four contact points. `x` is `FAR` where there is no
        /// point.
        x: Vec4 as Position,
        y: Vec4 as Position,
        z: Vec4 as Position,
    }
}
