//! Moving characters, driving wheels, and reading both back.

use std::f32::consts::TAU;

use glam::Vec3;

use super::states::joined;
use crate::error::Invalid;
use crate::model::limits;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::CharacterFlags;
use crate::pipeline::layout::records_in;
use crate::pipeline::records::{self, CharacterMove, WheelContact};
use crate::world::{BodyHandle, BodyMut, Hit, World};
use crate::{Body, Character, Controls, Result, Wheel};

/// What a character met in the last step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct CharacterState {
    /// Whether it stands on ground that it can walk on. A move with no downward part does not find that.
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

/// A wheel in the last step.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct WheelState {
    /// In rad/s. It is positive when it rolls forward.
    pub spin: f32,
    /// How far it has turned, from −π to π.
    pub roll: f32,
    /// How far its hub hangs below its `center`.
    pub extension: f32,
    /// How much faster its rim moves than the ground does, as a share of its speed.
    pub forward_slip: f32,
    /// The same for its drift toward the body's +X.
    pub sideways_slip: f32,
    /// What it presses on the ground with, in newtons.
    pub load: f32,
    /// Where its ray met the ground when the step began.
    pub ground: Option<Hit>,
}

impl BodyMut<'_> {
    /// Moves a character by this much in the next step, as far as it can. Calls add up.
    pub fn move_by(&mut self, displacement: impl Into<Vec3>) -> Result<&mut Self> {
        let by = self.vector("move", displacement.into(), limits::VERTEX)?.truncate();
        let slot = self.body_set.link_buffers.character_of.get(&self.slot).copied();
        let slot = slot.ok_or_else(|| Invalid::new("move", "needs a character").of(self.handle))?;
        self.body_set.link_buffers.walk(slot, by);
        Ok(self)
    }

    /// Describes a character anew.
    pub fn set_character(&mut self, character: Character) -> Result<&mut Self> {
        self.change(|body| body.with_character(character))
    }

    /// Gives the motor's torque to each driven wheel, the angle to each steered one, and the brake to all.
    pub fn drive(&mut self, controls: Controls) -> Result<&mut Self> {
        controls.check().map_err(|error| error.of(self.handle))?;
        if self.body_set.description(self.slot).wheels.is_empty() {
            return Err(Invalid::new("drive", "needs a body with wheels").of(self.handle).into());
        }
        self.change(|mut body| {
            for wheel in &mut body.wheels {
                wheel.controls = controls
                    .motor_torque(controls.motor_torque * f32::from(wheel.driven))
                    .steer_angle(controls.steer_angle * f32::from(wheel.steered));
            }
            body
        })
    }

    /// Gives one wheel all of these controls, whether or not it is driven or steered.
    pub fn drive_wheel(&mut self, index: usize, controls: Controls) -> Result<&mut Self> {
        if index >= self.body_set.description(self.slot).wheels.len() {
            return Err(Invalid::new("wheels", format!("has no wheel {index}"))
                .of(self.handle)
                .into());
        }
        self.change(|mut body| {
            body.wheels[index].controls = controls;
            body
        })
    }

    /// Replaces its wheels, with their controls. Each keeps the spin of the one that had its place.
    pub fn set_wheels(&mut self, wheels: impl IntoIterator<Item = Wheel>) -> Result<&mut Self> {
        self.change(|body| Body { wheels: wheels.into_iter().collect(), ..body })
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

    /// The wheels of these bodies, body by body and each in the order in which they were added.
    pub fn wheel_states(&mut self, bodies: &[BodyHandle]) -> Result<Vec<WheelState>> {
        let mut slots: Vec<u32> = Vec::new();
        for &body in bodies {
            slots.extend(
                self.body_set
                    .link_buffers
                    .wheels_of
                    .get(&self.body_set.slot_of(body)?)
                    .into_iter()
                    .flatten(),
            );
        }
        let substep = self.flush()?.substep;
        let words = self.engine.read(Buffer::WheelContacts, &joined(slots.iter().copied()))?;
        let state = |(tread, slot): (WheelContact, u32)| {
            let wheel = self.body_set.link_buffers.wheels.get(slot);
            let tread = if tread.serial == wheel.serial {
                tread
            } else {
                WheelContact { collider: NONE, ..WheelContact::default() }
            };
            let WheelContact { point, collider, normal, distance, slip, .. } = tread;
            let ground = self.hit_of(&records::Hit { point, collider, normal, distance });
            WheelState {
                spin: tread.spin,
                roll: TAU * tread.roll,
                extension: ground.map_or(wheel.travel, |hit| hit.distance - wheel.radius),
                forward_slip: ground.map_or(0.0, |_| slip.x),
                sideways_slip: ground.map_or(0.0, |_| slip.y),
                load: (tread.impulse.x + tread.impulse.y) / substep,
                ground,
            }
        };
        Ok(records_in(&words).zip(slots).map(state).collect())
    }
}
