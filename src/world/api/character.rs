//! Character controllers: moving them, and reading what they hit.

use glam::Vec3;

use crate::backend::readback::Readback;
use crate::error::Invalid;
use crate::model::limits;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::flags::CharacterFlags;
use crate::pipeline::records::CharacterMove;
use crate::world::{BodyHandle, BodyMut, Request, World};
use crate::{Character, Result};

/// What a character hit in the last step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// Whether the character stands on ground that it can walk on. As in Unity, a move that has no
    /// downward part does not detect the ground.
    pub grounded: bool,
    /// Whether the lower end of the capsule hit something.
    pub below: bool,
    /// Whether the side of the capsule hit something.
    pub sides: bool,
    /// Whether the upper end of the capsule hit something.
    pub above: bool,
    /// The part of the requested move that was blocked, in metres.
    #[doc(alias = "blocked")]
    pub denied: Vec3,
}

impl BodyMut<'_> {
    /// Moves a character by this displacement in the next step, sliding along whatever it hits. Several
    /// calls before one step add up.
    pub fn move_by(&mut self, displacement: impl Into<Vec3>) -> Result<&mut Self> {
        let by = self.checked_vector("move", displacement.into(), limits::VERTEX)?.truncate();
        let slot = self.body_set.link_buffers.character_of.get(&self.slot).copied();
        let slot = slot.ok_or_else(|| Invalid::new("move", "needs a character").of(self.handle))?;
        self.body_set.link_buffers.add_desired_move(slot, by);
        Ok(self)
    }

    /// Changes a character, or makes the body one. A body that is tilted is stood upright about its
    /// origin, and keeps its heading.
    pub fn set_character(&mut self, character: Character) -> Result<&mut Self> {
        self.change(|body| body.with_character(character))
    }
}

impl World {
    /// Waits for the queued steps, and returns what these characters hit in the last one.
    pub fn character_states(&mut self, characters: &[BodyHandle]) -> Result<Vec<CharacterState>> {
        self.block_on(|world| world.request_character_states(characters))
    }

    /// Asks for what [`character_states`](Self::character_states) would return now, without waiting.
    pub fn request_character_states(
        &mut self,
        characters: &[BodyHandle],
    ) -> Result<Request<Vec<CharacterState>>> {
        let slot_of = |&body: &BodyHandle| {
            let slot = self.body_set.link_buffers.character_of.get(&self.body_set.slot_of(body)?);
            Ok(*slot.ok_or_else(|| Invalid::new("character", "is not set").of(body))?)
        };
        let slots: Vec<u32> = characters.iter().map(slot_of).collect::<Result<_>>()?;
        self.request(Readback::of_records(Buffer::CharacterMoves, slots), |readback, _| {
            let decode = |CharacterMove { flags, blocked_move, .. }| CharacterState {
                grounded: flags.contains(CharacterFlags::GROUNDED),
                below: flags.contains(CharacterFlags::HIT_BELOW),
                sides: flags.contains(CharacterFlags::HIT_SIDES),
                above: flags.contains(CharacterFlags::HIT_ABOVE),
                denied: blocked_move,
            };
            readback.records(0).map(decode).collect()
        })
    }
}
