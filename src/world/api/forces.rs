use glam::Vec3;

use crate::model::limits;
use crate::pipeline::flags::{Features, ForceFlags};
use crate::world::BodyMut;
use crate::{BodyKind, ForceMode, Result};

/// As in Unity, these do nothing to a body that is not dynamic.
impl BodyMut<'_> {
    /// Pushes its centre of mass, in world axes.
    pub fn add_force(&mut self, force: impl Into<Vec3>, mode: ForceMode) -> Result<&mut Self> {
        self.push(ForceFlags::empty(), force.into(), Vec3::ZERO, mode)
    }

    /// The same in its own axes, as they are now.
    pub fn add_relative_force(
        &mut self,
        force: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.push(ForceFlags::LOCAL, force.into(), Vec3::ZERO, mode)
    }

    /// Pushes it at a point of the world, which also turns it.
    pub fn add_force_at_position(
        &mut self,
        force: impl Into<Vec3>,
        position: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.push(ForceFlags::AT_POINT, force.into(), position.into(), mode)
    }

    /// Turns it about its centre of mass, in world axes.
    pub fn add_torque(&mut self, torque: impl Into<Vec3>, mode: ForceMode) -> Result<&mut Self> {
        self.push(ForceFlags::TORQUE, torque.into(), Vec3::ZERO, mode)
    }

    /// The same in its own axes, as they are now.
    pub fn add_relative_torque(
        &mut self,
        torque: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.push(ForceFlags::TORQUE | ForceFlags::LOCAL, torque.into(), Vec3::ZERO, mode)
    }

    fn push(
        &mut self,
        flags: ForceFlags,
        amount: Vec3,
        point: Vec3,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        let (manner, range) = match mode {
            ForceMode::Force => (ForceFlags::empty(), limits::FORCE),
            ForceMode::Acceleration => (ForceFlags::IGNORES_MASS, limits::SPEED),
            ForceMode::Impulse => (ForceFlags::IMPULSE, limits::FORCE),
            ForceMode::VelocityChange => {
                (ForceFlags::IMPULSE | ForceFlags::IGNORES_MASS, limits::SPEED)
            }
        };
        let amount = self.vector(
            if flags.contains(ForceFlags::TORQUE) { "torque" } else { "force" },
            amount,
            range,
        )?;
        let point = self.vector("point", point, limits::COORDINATE)?;
        if self.kind() == BodyKind::Dynamic && amount.truncate() != Vec3::ZERO {
            if !manner.contains(ForceFlags::IMPULSE) {
                self.body_set.lasting_features |= Features::FORCES;
            }
            self.body_set.edits.push_force(self.slot, flags | manner, amount, point);
        }
        Ok(self)
    }
}
