//! Records of scene queries.

use glam::{Quat, Vec3};

use crate::pipeline::flags::BodyFlags;
use crate::pipeline::layout::records;

records! {
    /// A ray cast, a shape cast or an overlap query. The shape is convex, and is described as in
    /// `Collider`, by `rotation`, `half_extents`, `radius` and `geometry_offset`.
    struct Query {
        /// The start of the ray, or the centre of the shape.
        origin: Vec3 as Position,
        /// A mask of the layers that the query can hit.
        layers: u32 as Exact,
        direction: Vec3 as Unit,
        /// The length of the cast, in multiples of `direction`.
        distance: f32 as Exact,
        rotation: Quat as Exact,
        half_extents: Vec3 as Exact,
        radius: f32 as Exact,
        geometry_offset: u32 as Exact,
        /// The query skips colliders whose `Aabb` has any of these flags.
        excluded_flags: BodyFlags as Exact,
        /// The query skips this body, and the children that are fixed to it.
        ignored_body: u32 as Exact,
        /// For an overlap: the index in `matches` of its count, which its colliders follow.
        match_offset: u32 as Exact,
        /// For an overlap: the most colliders to list.
        match_capacity: u32 as Exact,
        /// A second body to skip, such as the platform that a character stands on.
        ignored_platform: u32 as Exact,
        /// For an overlap: the node of the BVH whose subtree is searched. The whole tree is node 1.
        root_node: u32 as Exact,
        /// The index of the world to search.
        world: u32 as Exact,
    }

    /// The result of a ray cast or a shape cast, in world space.
    struct Hit {
        point: Vec3 as Position,
        /// `NONE` for a miss.
        collider: u32 as Exact,
        /// The normal of the surface that was hit.
        normal: Vec3 as Unit,
        /// How far the cast went, in the units of `Query::distance`.
        distance: f32 as Length,
    }
}
