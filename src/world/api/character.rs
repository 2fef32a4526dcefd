//! Character controllers: moving them, and reading what they hit.

use glam::Vec3;

use super::states::joined;
use crate::error::Invalid;
use crate::model::limits;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::flags::CharacterFlags;
use crate::pipeline::layout::records_in;
use crate::pipeline::records::CharacterMove;
use crate::world::{BodyHandle, BodyMut, World};
use crate::{Character, Result};

/// What a character met in the last step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// Whether it stands on ground that it can walk on. A move with no downward part does not find
    /// that.
    pub grounded: bool,
    /// Whether its lower end hit something.
    pub below: bool,
    /// Whether its sides did.
    pub sides: bool,
    /// Whether its upper end did.
    pub above: bool,
    /// The part of its move that was taken out.
    pub denied: Vec3,
}

impl BodyMut<'_> {
    /// Moves a character by this much in the next step, as far as it can. Calls add up.
    pub fn move_by(&mut self, displacement: impl Into<Vec3>) -> Result<&mut Self> {
        let by = self.checked_vector("move", displacement.into(), limits::VERTEX)?.truncate();
        let slot = self.body_set.link_buffers.character_of.get(&self.slot).copied();
        let slot = slot.ok_or_else(|| Invalid::new("move", "needs a character").of(self.handle))?;
        self.body_set.link_buffers.add_desired_move(slot, by);
        Ok(self)
    }

    /// Describes a character anew.
    pub fn set_character(&mut self, character: Character) -> Result<&mut Self> {
        self.change(|body| body.with_character(character))
    }
}

impl World {
    /// What these characters met, after the queued steps.
    pub fn character_states(&mut self, characters: &[BodyHandle]) -> Result<Vec<CharacterState>> {
        let slot_of = |&body: &BodyHandle| {
            let slot = self.body_set.link_buffers.character_of.get(&self.body_set.slot_of(body)?);
            Ok(*slot.ok_or_else(|| Invalid::new("character", "is not set").of(body))?)
        };
        let slots: Vec<u32> = characters.iter().map(slot_of).collect::<Result<_>>()?;
        self.flush()?;
        let state = |CharacterMove { flags, blocked_move: denied, .. }| {
            let [grounded, below, sides, above] = [
                CharacterFlags::GROUNDED,
                CharacterFlags::HIT_BELOW,
                CharacterFlags::HIT_SIDES,
                CharacterFlags::HIT_ABOVE,
            ]
            .map(|flag| flags.contains(flag));
            CharacterState { grounded, below, sides, above, denied }
        };
        Ok(records_in(&self.engine.read(Buffer::CharacterMoves, &joined(slots))?)
            .map(state)
            .collect())
    }
}
