//! The hierarchy of bodies: parents, and the children that move with them.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use crate::error::Invalid;
use crate::model::{inherited_scale, limits};
use crate::pipeline::flags::EditKind;
use crate::world::{BodyHandle, BodyMut, World};
use crate::{Body, Character, Result};

impl World {
    /// Adds a body whose pose and scale are relative to `parent`.
    ///
    /// A static or kinematic child always follows its parent. A dynamic child is carried when its
    /// parent is teleported or moves kinematically, and otherwise falls and collides freely.
    /// A character cannot be a child.
    pub fn add_child(&mut self, parent: BodyHandle, body: Body) -> Result<BodyHandle> {
        self.check_body_limit(1)?;
        let parent = self.body_set.slot_of(parent)?;
        let depth = self.body_set.parent_link(parent).map_or(1, |link| link.depth + 1);
        if body.character.is_some() {
            return Err(Character::parent_error().of("the new body").into());
        }
        let body = body.with_parent_scale(self.body_set.description(parent));
        limits::ancestors(depth).and(body.check()).map_err(|error| error.of("the new body"))?;
        Ok(self.body_set.add(body, self.body_set.bodies.world_of(parent), Some(parent)))
    }

    /// A body's parent, if it has one.
    pub fn parent(&self, body: BodyHandle) -> Result<Option<BodyHandle>> {
        let parent_link = self.body_set.parent_link(self.body_set.slot_of(body)?);
        Ok(parent_link.map(|link| self.body_set.body_handle(link.parent)))
    }

    /// A body's direct children, in the order of [`bodies`](Self::bodies).
    pub fn children(&self, body: BodyHandle) -> Result<Vec<BodyHandle>> {
        let children = self.body_set.children(self.body_set.slot_of(body)?);
        Ok(children.map(|slot| self.body_set.body_handle(slot)).collect())
    }
}

impl BodyMut<'_> {
    /// Gives the body another parent, or none. It keeps its pose and its size in world space.
    ///
    /// Fails if the body is a character, the parent is in another world, the body would be its own
    /// ancestor, or the hierarchy would be too deep.
    pub fn set_parent(&mut self, parent: Option<BodyHandle>) -> Result<&mut Self> {
        let body_set = &mut *self.body_set;
        let parent = parent.map(|parent| body_set.slot_of(parent)).transpose()?;
        if parent.is_some() && body_set.description(self.slot).character.is_some() {
            return Err(Character::parent_error().of(self.handle).into());
        }
        if parent.is_some_and(|parent| {
            body_set.bodies.world_of(parent) != body_set.bodies.world_of(self.slot)
        }) {
            return Err(Invalid::new("parent", "is in another world").of(self.handle).into());
        }
        let subtree: Vec<u32> =
            std::iter::once(self.slot).chain(body_set.descendants(self.slot)).collect();
        if parent.is_some_and(|parent| subtree.contains(&parent)) {
            return Err(Invalid::new("parent", "would make the body its own ancestor")
                .of(self.handle)
                .into());
        }
        let depth = |slot: u32| body_set.parent_link(slot).map_or(0, |link| link.depth);
        let subtree_height = depth(subtree[subtree.len() - 1]) - depth(self.slot);
        limits::ancestors(parent.map_or(0, |parent| depth(parent) + 1) + subtree_height)
            .map_err(|error| error.of(self.handle))?;

        // The descendants keep their parents, but their depths change.
        for slot in subtree {
            let new_parent = if slot == self.slot {
                parent
            } else {
                body_set.parent_link(slot).map(|link| link.parent)
            };
            body_set.set_parent(slot, new_parent);
            body_set.set_description(slot, body_set.description(slot).clone());
        }
        Ok(self)
    }

    /// Queues the edits that make the descendants follow a change of this body. They read the
    /// body's old pose, so call this before queueing the change itself.
    pub(super) fn move_descendants(&mut self, kind: EditKind, value: Vec4) {
        for descendant in self.body_set.descendants(self.slot) {
            self.body_set.edits.push_dependent(descendant, self.slot, kind, value);
        }
    }

    /// Passes a change of scale, as a factor per axis, on to the descendants. Changes nothing if
    /// any of them would become invalid.
    pub(super) fn scale_descendants(&mut self, factor: Vec3) -> Result<()> {
        let mut factors = HashMap::from([(self.slot, factor)]);
        let mut scaled = Vec::new();
        for slot in self.body_set.descendants(self.slot) {
            let mut body = self.body_set.description(slot).clone();
            let parent_factor =
                self.body_set.parent_link(slot).map_or(factor, |link| factors[&link.parent]);
            body.inherited_scale *= *factors
                .entry(slot)
                .or_insert(inherited_scale(parent_factor, body.rotation.normalize()));
            body.check().map_err(|error| error.of(self.body_set.body_handle(slot)))?;
            scaled.push((slot, body));
        }
        scaled.into_iter().for_each(|(slot, body)| self.body_set.set_description(slot, body));
        self.move_descendants(EditKind::FOLLOW_SCALE, factor.extend(0.0));
        Ok(())
    }
}
