//! What the crate derives from a body's description: its scaled shapes, and moved copies of it.

use glam::{Quat, Vec3};

use super::collider::inherited_scale;
use super::{Body, BodyKind, Character, CollisionDetection, Solid};

impl Body {
    /// Makes the body a character. The capsule becomes its first collider, and replaces that of any
    /// earlier character.
    pub(crate) fn with_character(mut self, character: Character) -> Self {
        self.colliders.splice(..usize::from(self.character.is_some()), [character.capsule()]);
        Self { kind: BodyKind::Kinematic, character: Some(character), ..self }
    }

    /// Rotates the body's pose and velocities about a point.
    pub(crate) fn rotated_about(self, rotation: Quat, pivot: Vec3) -> Self {
        Self {
            position: pivot + rotation * (self.position - pivot),
            rotation: rotation * self.rotation,
            velocity: rotation * self.velocity,
            angular_velocity: rotation * self.angular_velocity,
            ..self
        }
    }

    pub(crate) fn translated(self, offset: Vec3) -> Self {
        Self { position: self.position + offset, ..self }
    }

    /// Whether CCD applies, which it only does to a dynamic body.
    pub(crate) fn is_continuous(&self) -> bool {
        self.kind == BodyKind::Dynamic && self.collision_detection != CollisionDetection::Discrete
    }

    /// The body's scale, times that of its ancestors.
    pub(crate) fn world_scale(&self) -> Vec3 {
        self.scale * self.inherited_scale
    }

    /// The same body, with the scale that it inherits from this parent.
    pub(crate) fn with_parent_scale(self, parent: &Self) -> Self {
        Self {
            inherited_scale: inherited_scale(parent.world_scale(), self.rotation.normalize()),
            ..self
        }
    }

    /// The scaled shape of each collider, including triggers and meshes.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = Solid<'_>> {
        self.colliders.iter().map(|collider| collider.solid(self.world_scale()))
    }

    /// The scaled shapes that have volume and mass: all but triggers and meshes.
    pub(crate) fn solids(&self) -> impl Iterator<Item = Solid<'_>> + Clone {
        let colliders = self.colliders.iter().filter(|collider| !collider.is_trigger);
        colliders
            .map(|collider| collider.solid(self.world_scale()))
            .filter(|solid| solid.mesh().is_none())
    }

    /// The scaled shapes that displace water in place of `solids`, if there are any.
    pub(crate) fn displacing_shapes(&self) -> impl Iterator<Item = Solid<'_>> + Clone {
        self.displacement.iter().map(|shape| shape.solid(self.world_scale()))
    }
}
