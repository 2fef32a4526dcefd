//! The arguments and the result of a scene query.

use glam::Vec3;

use super::handles::{BodyHandle, ColliderHandle};
use super::store::body_set::BodySet;
use crate::Collider;
use crate::error::Invalid;
use crate::model::{Shape, limits};
use crate::pipeline::constants::NONE;
use crate::pipeline::records;

/// A ray, or the path of a shape cast, in world space.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Ray {
    pub(super) origin: Vec3,
    pub(super) direction: Vec3,
    pub(super) distance: f32,
    pub(super) world: usize,
}

impl Ray {
    /// A ray of unlimited length. The direction need not be normalised.
    pub fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self {
            origin: origin.into(),
            direction: direction.into(),
            distance: f32::INFINITY,
            world: 0,
        }
    }

    /// Limits the ray's length, in metres.
    #[doc(alias = "max_distance")]
    pub fn within(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    /// Casts the ray in this world of a batch, and not in the first.
    pub fn in_world(self, world: usize) -> Self {
        Self { world, ..self }
    }

    /// The world that [`in_world`](Self::in_world) has set, or 0.
    pub fn get_in_world(&self) -> usize {
        self.world
    }

    /// Where the ray starts.
    pub fn get_origin(&self) -> Vec3 {
        self.origin
    }

    /// The direction, as it was given.
    pub fn get_direction(&self) -> Vec3 {
        self.direction
    }

    /// The length that [`within`](Self::within) has set, or infinity.
    pub fn get_within(&self) -> f32 {
        self.distance
    }

    pub(crate) fn check(&self) -> limits::Checked {
        limits::vector("origin", self.origin, limits::COORDINATE)?;
        limits::direction("direction", self.direction)?;
        limits::number("distance", self.distance, 0.0..=f32::INFINITY)
    }
}

/// Which colliders a query can hit. By default: those of every layer, except triggers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct QueryFilter {
    pub(super) layers: u32,
    pub(super) triggers: bool,
    pub(super) ignored: Option<BodyHandle>,
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self { layers: u32::MAX, triggers: false, ignored: None }
    }
}

impl QueryFilter {
    /// Restricts the query to a mask of layers, in which bit n stands for layer n.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Whether triggers can be hit.
    pub fn triggers(self, triggers: bool) -> Self {
        Self { triggers, ..self }
    }

    /// Excludes one body, such as the one that casts the ray, and its children that are not dynamic.
    pub fn ignore(self, body: BodyHandle) -> Self {
        Self { ignored: Some(body), ..self }
    }

    /// The mask of layers.
    pub fn get_layers(&self) -> u32 {
        self.layers
    }

    /// Whether triggers can be hit.
    pub fn get_triggers(&self) -> bool {
        self.triggers
    }

    /// The body that [`ignore`](Self::ignore) has excluded.
    pub fn get_ignore(&self) -> Option<BodyHandle> {
        self.ignored
    }
}

/// The first collider that a ray or a shape cast hits.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: BodyHandle,
    /// The collider that was hit.
    pub collider: ColliderHandle,
    /// How far along the ray the hit is, in metres.
    pub distance: f32,
    /// The point of contact, in world space.
    pub point: Vec3,
    /// The unit normal there, which points out of the collider that was hit.
    pub normal: Vec3,
}

impl Hit {
    /// `None` for a miss.
    pub(super) fn of(record: records::Hit, body_set: &BodySet) -> Option<Self> {
        let records::Hit { point, collider, normal, distance } = record;
        let (body, collider) =
            (collider != NONE).then(|| body_set.body_and_collider_handles(collider))?;
        Some(Self { body, collider, distance, point, normal })
    }
}

/// Fails unless the collider can be the shape of a cast or an overlap query.
pub fn check_query_shape(shape: &Collider) -> limits::Checked {
    if let Shape::Mesh { .. } = shape.shape {
        return Err(Invalid::new("shape", "is a mesh, but a query needs a convex shape"));
    }
    shape.check()
}
