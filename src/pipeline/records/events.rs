//! Records of events.

use glam::{Vec3, Vec4};

use crate::pipeline::flags::EventCode;
use crate::pipeline::layout::records;

records! {
    /// A sleep or a wake has only a kind and a first body. Only an enter or a stay of a collision
    /// has more than its kind, colliders and bodies.
    struct Event {
        a: u32 as Exact,
        b: u32 as Exact,
        body_a: u32 as Exact,
        body_b: u32 as Exact,
        normal: Vec3 as Unit,
        kind: EventCode as Exact,
        /// Of B against A, when the step began.
        relative_velocity: Vec3 as Speed,
        impulse: f32 as Impulse,
        /// The points, in the world. `x` is `FAR` where there is none.
        x: Vec4 as Position,
        y: Vec4 as Position,
        z: Vec4 as Position,
    }
}
