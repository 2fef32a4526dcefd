//! The description of a kinematic character controller.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4};

use serde::{Deserialize, Serialize};

use super::Collider;
use super::getters::getters;
use super::limits::{self, Checked};
use crate::error::Invalid;

/// A kinematic character controller: an upright capsule that moves only by
/// [`BodyMut::move_by`](crate::BodyMut::move_by), and slides along what it hits.
///
/// Give it to [`Body::character`](crate::Body::character). Gravity does not act on it, so add the
/// downward part to each move.
#[doc(alias = "CharacterController", alias = "KinematicCharacterController")]
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Character {
    pub(crate) radius: f32,
    pub(crate) height: f32,
    pub(crate) slope_limit: f32,
    pub(crate) step_offset: f32,
    pub(crate) skin_width: f32,
    pub(crate) push_force: f32,
}

impl Character {
    /// A character of this radius and height in metres. The height includes both caps.
    pub fn new(radius: f32, height: f32) -> Self {
        Self {
            radius,
            height,
            slope_limit: FRAC_PI_4,
            step_offset: 0.3,
            skin_width: 0.02,
            push_force: 0.0,
        }
    }

    /// The steepest slope that the character climbs, in radians from 0 to π/2. The default is π/4.
    #[doc(alias = "max_slope")]
    pub fn slope_limit(self, slope_limit: f32) -> Self {
        Self { slope_limit, ..self }
    }

    /// The highest step that the character climbs, in metres up to its height. The default is 0.3.
    #[doc(alias = "step_height", alias = "autostep")]
    pub fn step_offset(self, step_offset: f32) -> Self {
        Self { step_offset, ..self }
    }

    /// The gap that the character keeps from colliders, in metres from 0.001 to its radius. The
    /// default is 0.02.
    pub fn skin_width(self, skin_width: f32) -> Self {
        Self { skin_width, ..self }
    }

    /// The force that the character pushes dynamic bodies with, in newtons. The default is 0.
    pub fn push_force(self, push_force: f32) -> Self {
        Self { push_force, ..self }
    }

    /// The error for giving a character a parent.
    pub(crate) fn parent_error() -> Invalid {
        Invalid::new("parent", "is not for a character, which rides what it stands on")
    }

    pub(crate) fn capsule(&self) -> Collider {
        Collider::capsule(self.radius, self.height)
    }

    pub(crate) fn check(&self) -> Checked {
        self.capsule().check().map_err(|invalid| invalid.inside("character"))?;
        if !(0.0..=FRAC_PI_2).contains(&self.slope_limit) {
            return Err(Invalid::new(
                "character.slope_limit",
                "must be from zero to a quarter turn",
            ));
        }
        limits::number("character.step_offset", self.step_offset, 0.0..=self.height)?;
        limits::number("character.skin_width", self.skin_width, 1e-3..=self.radius.max(1e-3))?;
        limits::number("character.push_force", self.push_force, 0.0..=1e15)
    }
}

getters! { self: Character;
    get_radius for new -> f32 { self.radius }
    get_height for new -> f32 { self.height }
    get_slope_limit for slope_limit -> f32 { self.slope_limit }
    get_step_offset for step_offset -> f32 { self.step_offset }
    get_skin_width for skin_width -> f32 { self.skin_width }
    get_push_force for push_force -> f32 { self.push_force }
}
