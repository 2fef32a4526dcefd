use glam::Vec3;

use crate::world::BodyMut;
use crate::model::limits;
use crate::pipeline::constants::*;
use crate::{BodyKind, ForceMode, Result};

/// As in Unity, these do nothing to a body that is not dynamic.
impl BodyMut<'_> {
    /// Pushes its centre of mass, in world axes.
    pub fn add_force(&mut self, force: impl Into<Vec3>, mode: ForceMode) -> Result<&mut Self> {
        self.push(0, force.into(), Vec3::ZERO, mode)
    }

    /// The same in its own axes, as they are now.
    pub fn add_relative_force(
        &mut self,
        force: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.push(PUSH_LOCAL, force.into(), Vec3::ZERO, mode)
    }

    /// Pushes it at a point of the world, which also turns it.
    pub fn add_force_at_position(
        &mut self,
        force: impl Into<Vec3>,
        position: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.push(PUSH_AT_POINT, force.into(), position.into(), mode)
    }

    /// Turns it about its centre of mass, in world axes.
    pub fn add_torque(&mut self, torque: impl Into<Vec3>, mode: ForceMode) -> Result<&mut Self> {
        self.push(PUSH_TURNS, torque.into(), Vec3::ZERO, mode)
    }

    /// The same in its own axes, as they are now.
    pub fn add_relative_torque(
        &mut self,
        torque: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.push(PUSH_TURNS | PUSH_LOCAL, torque.into(), Vec3::ZERO, mode)
    }

    fn push(
        &mut self,
        flags: u32,
        amount: Vec3,
        point: Vec3,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        let (manner, range) = match mode {
            ForceMode::Force => (0, limits::FORCE),
            ForceMode::Acceleration => (PUSH_IGNORES_MASS, limits::SPEED),
            ForceMode::Impulse => (PUSH_AT_ONCE, limits::FORCE),
            ForceMode::VelocityChange => (PUSH_AT_ONCE | PUSH_IGNORES_MASS, limits::SPEED),
        };
        let amount =
            self.vector(if flags & PUSH_TURNS == 0 { "force" } else { "torque" }, amount, range)?;
        let point = self.vector("point", point, limits::COORDINATE)?;
        if self.kind() == BodyKind::Dynamic && amount.truncate() != Vec3::ZERO {
            if manner & PUSH_AT_ONCE == 0 {
                self.population.lasting_features |= HAS_FORCES;
            }
            self.population.edits.push_force(self.slot, flags | manner, amount, point);
        }
        Ok(self)
    }
}
