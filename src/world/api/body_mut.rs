//! `BodyMut`, and the helpers that its setters share. The setters are in this folder, by subject.

use glam::{Vec3, Vec4};

use crate::Result;
use crate::model::limits::{self, Range};
use crate::model::{Body, BodyKind, Character};
use crate::pipeline::flags::EditKind;
use crate::pipeline::math::without_tilt;
use crate::world::handles::BodyHandle;
use crate::world::store::body_set::BodySet;

/// A body of a world, borrowed in order to change it. [`World::body`](crate::World::body) gives
/// one.
///
/// Each setter means what the [`Body`] builder method of that name does, and returns `self` for
/// chaining. [`World::body_description`](crate::World::body_description) reads a property back. A
/// setter that fails changes nothing. One that changes something wakes the body and the bodies that
/// it touches. Changes are queued, and the next step or read sees them.
pub struct BodyMut<'a> {
    pub(super) body_set: &'a mut BodySet,
    pub(super) handle: BodyHandle,
    pub(super) slot: u32,
}

impl<'a> BodyMut<'a> {
    pub(super) fn new(body_set: &'a mut BodySet, handle: BodyHandle) -> Result<Self> {
        Ok(Self { slot: body_set.slot_of(handle)?, body_set, handle })
    }

    /// Applies `change` to a copy of the description, validates the result and stores it. Nothing
    /// is queued if the description stays the same.
    pub(crate) fn change(&mut self, change: impl FnOnce(Body) -> Body) -> Result<&mut Self> {
        let old = self.body_set.description(self.slot);
        let mut body = change(old.clone());
        let becomes_character = body.character.is_some() && old.character.is_none();
        if becomes_character && limits::upright(body.rotation).is_err() {
            body.rotation = without_tilt(body.rotation.normalize());
        }
        body.check().map_err(|error| error.of(self.handle))?;
        if body.character.is_some() && self.body_set.parent_link(self.slot).is_some() {
            return Err(Character::parent_error().of(self.handle).into());
        }
        if body != *old {
            if body.scale != old.scale {
                self.scale_descendants(body.scale / old.scale)?;
            }
            self.body_set.set_description(self.slot, body);
        }
        if becomes_character {
            // Only the backend knows how the body lies by now.
            self.move_descendants(EditKind::FOLLOW_UPRIGHT, Vec4::ZERO);
            self.body_set.edits.push(self.slot, EditKind::STAND_UPRIGHT, Vec4::ZERO, Vec4::ZERO);
        }
        Ok(self)
    }

    pub(super) fn kind(&self) -> BodyKind {
        self.body_set.description(self.slot).kind
    }

    /// Validates a vector's range, and widens it for an edit. `key` names it in the error.
    pub(super) fn checked_vector(
        &self,
        key: &'static str,
        value: Vec3,
        range: Range,
    ) -> Result<Vec4> {
        limits::vector(key, value, range).map_err(|error| error.of(self.handle))?;
        Ok(value.extend(0.0))
    }
}
