//! Parents and children.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use crate::error::Invalid;
use crate::model::{limits, stretch};
use crate::pipeline::flags::EditKind;
use crate::world::{BodyHandle, BodyMut, World};
use crate::{Body, Result};

impl World {
    /// Adds a body whose pose and scale are relative to `parent`.
    ///
    /// A static or kinematic child follows its parent always. A dynamic one is carried when its
    /// parent is placed or moves kinematically, and otherwise falls and collides freely.
    pub fn add_child(&mut self, parent: BodyHandle, body: Body) -> Result<BodyHandle> {
        self.check_room(1)?;
        let parent = self.body_set.slot_of(parent)?;
        let depth = self.body_set.lineage(parent).map_or(1, |lineage| lineage.depth + 1);
        if body.character.is_some() {
            return Err(Invalid::parented_character().of("the new body").into());
        }
        let body = body.under(self.body_set.description(parent));
        limits::ancestors(depth).and(body.check()).map_err(|error| error.of("the new body"))?;
        Ok(self.body_set.add(body, Some(parent)))
    }

    /// A body's parent, if it has one.
    pub fn parent(&self, body: BodyHandle) -> Result<Option<BodyHandle>> {
        let lineage = self.body_set.lineage(self.body_set.slot_of(body)?);
        Ok(lineage.map(|lineage| self.body_set.body_in(lineage.parent)))
    }
}

impl BodyMut<'_> {
    /// Gives it another parent, or none. It stays where it is, at the size that it has.
    pub fn set_parent(&mut self, parent: Option<BodyHandle>) -> Result<&mut Self> {
        let body_set = &mut *self.body_set;
        let parent = parent.map(|parent| body_set.slot_of(parent)).transpose()?;
        if parent.is_some() && body_set.description(self.slot).character.is_some() {
            return Err(Invalid::parented_character().of(self.handle).into());
        }
        let family: Vec<u32> =
            std::iter::once(self.slot).chain(body_set.descendants(self.slot)).collect();
        if parent.is_some_and(|parent| family.contains(&parent)) {
            return Err(Invalid::new("parent", "would make the body its own ancestor")
                .of(self.handle)
                .into());
        }
        let depth = |slot: u32| body_set.lineage(slot).map_or(0, |lineage| lineage.depth);
        let below = depth(family[family.len() - 1]) - depth(self.slot);
        limits::ancestors(parent.map_or(0, |parent| depth(parent) + 1) + below)
            .map_err(|error| error.of(self.handle))?;

        for slot in family {
            let own = if slot == self.slot {
                parent
            } else {
                body_set.lineage(slot).map(|lineage| lineage.parent)
            };
            body_set.set_parent(slot, own);
            body_set.describe(slot, body_set.description(slot).clone());
        }
        Ok(self)
    }

    /// Queues an edit by which its descendants follow a change that is about to be queued for it.
    pub(in crate::world) fn carry(&mut self, kind: EditKind, value: Vec4) {
        for descendant in self.body_set.descendants(self.slot) {
            self.body_set.edits.follow(descendant, self.slot, kind, value);
        }
    }

    pub(in crate::world) fn stretch_descendants(&mut self, factor: Vec3) -> Result<()> {
        let mut factors = HashMap::from([(self.slot, factor)]);
        let mut stretched = Vec::new();
        for slot in self.body_set.descendants(self.slot) {
            let mut body = self.body_set.description(slot).clone();
            let of_parent =
                self.body_set.lineage(slot).map_or(factor, |lineage| factors[&lineage.parent]);
            body.inherited_scale *=
                *factors.entry(slot).or_insert(stretch(of_parent, body.rotation.normalize()));
            body.check().map_err(|error| error.of(self.body_set.body_in(slot)))?;
            stretched.push((slot, body));
        }
        stretched.into_iter().for_each(|(slot, body)| self.body_set.describe(slot, body));
        self.carry(EditKind::FOLLOW_SCALE, factor.extend(0.0));
        Ok(())
    }
}
