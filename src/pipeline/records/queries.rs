//! Records of scene queries.

use glam::{Quat, Vec3};

use crate::pipeline::flags::BodyFlags;
use crate::pipeline::layout::records;

records! {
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
        geometry_offset: u32 as Exact,
        /// It does not see colliders with these flags, nor this body.
        excluded_flags: BodyFlags as Exact,
        ignored_body: u32 as Exact,
        /// Where an overlap's count goes among the matches, and for how many colliders there is room behind it.
        match_offset: u32 as Exact,
        match_capacity: u32 as Exact,
        /// Another body that it does not see.
        ignored_platform: u32 as Exact,
        /// The node of the tree under which an overlap looks.
        root_node: u32 as Exact,
        _pad: u32 as Private,
    }

    struct Hit {
        point: Vec3 as Position,
        /// `NONE` for a miss.
        collider: u32 as Exact,
        normal: Vec3 as Unit,
        distance: f32 as Length,
    }
}
