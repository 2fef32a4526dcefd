use glam::{Quat, Vec3};

use crate::pipeline::layout::records;

records! {
    /// A part of a hull or a mesh. `geometry/storage.wgsl` has the layout.
    struct Cell {
        point: Vec3 as Exact,
        link: u32 as Exact,
    }

    /// A ray, or a convex shape that moves along one or stays at its origin.
    struct Query {
        origin: Vec3 as Exact,
        /// A bit for each layer that it sees.
        layers: u32 as Exact,
        direction: Vec3 as Exact,
        distance: f32 as Exact,
        rotation: Quat as Exact,
        half: Vec3 as Exact,
        radius: f32 as Exact,
        geometry: u32 as Exact,
        /// It does not see colliders with these flags, nor this body.
        unseen: u32 as Exact,
        ignored: u32 as Exact,
        /// Where an overlap's count goes among the matches, and for how many colliders there is room behind it.
        first: u32 as Exact,
        room: u32 as Exact,
        /// Another body that it does not see.
        platform: u32 as Exact,
        /// The node of the tree under which an overlap looks.
        branch: u32 as Exact,
        _pad: u32 as Private,
    }

    struct Hit {
        point: Vec3 as Position,
        /// `NONE` for a miss.
        collider: u32 as Exact,
        normal: Vec3 as Unit,
        distance: f32 as Length,
    }

    /// Where the step's motion would take the two of a pair into each other.
    struct Impact {
        /// How far they go on together from there.
        ride: Vec3 as Length,
        /// The share of the step until then, or `FAR`. For a trigger, −1 less that share.
        share: f32 as Unit,
    }
}
