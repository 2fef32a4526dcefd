//! Setting a body's pose and velocities, and waking it.

use glam::{Quat, Vec3, Vec4};

use crate::error::Invalid;
use crate::model::limits;
use crate::pipeline::flags::EditKind;
use crate::world::BodyMut;
use crate::{BodyKind, Result};

impl BodyMut<'_> {
    /// Teleports the body's origin to a point in world space. Its descendants move with it, and its
    /// velocities stay the same.
    pub fn set_position(&mut self, position: impl Into<Vec3>) -> Result<&mut Self> {
        let position = self.checked_vector("position", position.into(), limits::COORDINATE)?;
        self.move_descendants(EditKind::FOLLOW_POSITION, position);
        Ok(self.edit(EditKind::SET_POSITION, position, Vec4::ZERO))
    }

    /// Sets the body's rotation in world space at once, about its origin. Its descendants turn with
    /// it. A character must stay upright.
    pub fn set_rotation(&mut self, rotation: Quat) -> Result<&mut Self> {
        let rotation = self.checked_rotation(rotation)?;
        self.move_descendants(EditKind::FOLLOW_ROTATION, rotation);
        Ok(self.edit(EditKind::SET_ROTATION, rotation, Vec4::ZERO))
    }

    /// Moves a kinematic body to a pose in world space over the next step, and stops it there.
    ///
    /// On the way it pushes the bodies that it hits and carries those that stand on it. Setting its
    /// pose or a velocity before that step cancels the move. Fails for a body that is not
    /// kinematic or has a [motion](Self::set_motion), and for a character, which has [`move_by`](Self::move_by).
    pub fn move_to(&mut self, position: impl Into<Vec3>, rotation: Quat) -> Result<&mut Self> {
        if self.kind() != BodyKind::Kinematic
            || self.body_set.description(self.slot).character.is_some()
        {
            return Err(Invalid::new("move_to", "needs a kinematic body that is no character")
                .of(self.handle)
                .into());
        }
        self.refuse_if_prescribed("move_to")?;
        let position = self.checked_vector("position", position.into(), limits::COORDINATE)?;
        let rotation = self.checked_rotation(rotation)?;
        Ok(self.edit(EditKind::MOVE_TO, position, rotation))
    }

    /// Sets the velocity of the centre of mass, in m/s and world axes.
    ///
    /// A static body ignores this. For a kinematic child it is added to the velocity that the child
    /// inherits from its parent. Fails for a body that has a [motion](Self::set_motion).
    pub fn set_velocity(&mut self, velocity: impl Into<Vec3>) -> Result<&mut Self> {
        self.set_either_velocity(EditKind::SET_VELOCITY, "velocity", velocity.into())
    }

    /// Sets the angular velocity, in rad/s and world axes. Static bodies and kinematic children are
    /// treated as in [`set_velocity`](Self::set_velocity).
    pub fn set_angular_velocity(&mut self, angular_velocity: impl Into<Vec3>) -> Result<&mut Self> {
        self.set_either_velocity(
            EditKind::SET_ANGULAR_VELOCITY,
            "angular_velocity",
            angular_velocity.into(),
        )
    }

    /// Wakes the body, and with it the whole island of bodies that it touches.
    pub fn wake_up(&mut self) -> &mut Self {
        self.edit(EditKind::WAKE, Vec4::ZERO, Vec4::ZERO)
    }

    /// Validates a rotation for this body, and normalizes it for an edit.
    fn checked_rotation(&self, rotation: Quat) -> Result<Vec4> {
        limits::rotation("rotation", rotation).map_err(|error| error.of(self.handle))?;
        if self.body_set.description(self.slot).character.is_some() {
            limits::upright(rotation).map_err(|error| error.of(self.handle))?;
        }
        Ok(rotation.normalize().into())
    }

    pub(super) fn refuse_if_prescribed(&self, key: &'static str) -> Result<()> {
        if self.body_set.description(self.slot).motion.is_some() {
            let problem = "cannot be set on a body that has a `motion`";
            return Err(Invalid::new(key, problem).of(self.handle).into());
        }
        Ok(())
    }

    fn set_either_velocity(
        &mut self,
        kind: EditKind,
        key: &'static str,
        value: Vec3,
    ) -> Result<&mut Self> {
        self.refuse_if_prescribed(key)?;
        let value = self.checked_vector(key, value, limits::SPEED)?;
        Ok(if self.kind() == BodyKind::Static { self } else { self.edit(kind, value, Vec4::ZERO) })
    }

    fn edit(&mut self, kind: EditKind, first: Vec4, second: Vec4) -> &mut Self {
        self.body_set.edits.push(self.slot, kind, first, second);
        self
    }
}
