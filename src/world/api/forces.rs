//! Applying forces, torques and impulses to a body.

use glam::Vec3;

use crate::model::limits;
use crate::pipeline::flags::{Features, ForceFlags};
use crate::world::BodyMut;
use crate::{BodyKind, ForceMode, Result};

/// Forces and torques. The [`ForceMode`] gives the unit, and says whether the amount acts
/// throughout the next step or at once. Calls add up. As in Unity, a body that is not dynamic
/// ignores them.
///
/// In a world with marine water, an impulse is spread over the next step, so that it moves the
/// added mass too.
impl BodyMut<'_> {
    /// Applies a force at the centre of mass, in world axes.
    pub fn add_force(&mut self, force: impl Into<Vec3>, mode: ForceMode) -> Result<&mut Self> {
        self.queue_force(ForceFlags::empty(), force.into(), Vec3::ZERO, mode)
    }

    /// Applies a force at the centre of mass, in the body's current axes.
    pub fn add_relative_force(
        &mut self,
        force: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.queue_force(ForceFlags::LOCAL, force.into(), Vec3::ZERO, mode)
    }

    /// Applies a force in world axes at a point in world space. Off the centre of mass, this also
    /// gives a torque.
    pub fn add_force_at_position(
        &mut self,
        force: impl Into<Vec3>,
        position: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.queue_force(ForceFlags::AT_POINT, force.into(), position.into(), mode)
    }

    /// Applies a torque about the centre of mass, in world axes.
    pub fn add_torque(&mut self, torque: impl Into<Vec3>, mode: ForceMode) -> Result<&mut Self> {
        self.queue_force(ForceFlags::TORQUE, torque.into(), Vec3::ZERO, mode)
    }

    /// Applies a torque about the centre of mass, in the body's current axes.
    pub fn add_relative_torque(
        &mut self,
        torque: impl Into<Vec3>,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        self.queue_force(ForceFlags::TORQUE | ForceFlags::LOCAL, torque.into(), Vec3::ZERO, mode)
    }

    pub(super) fn queue_force(
        &mut self,
        flags: ForceFlags,
        amount: Vec3,
        point: Vec3,
        mode: ForceMode,
    ) -> Result<&mut Self> {
        let (mut mode_flags, range) = flags_and_range(mode);
        let mut amount = self.checked_vector(
            if flags.contains(ForceFlags::TORQUE) { "torque" } else { "force" },
            amount,
            range,
        )?;
        let point = self.checked_vector("point", point, limits::COORDINATE)?;
        // Only a step knows the added mass that an impulse must move too.
        let is_buoyant = self.body_set.description(self.slot).buoyancy;
        let settings = &self.body_set.world_of(self.slot).settings;
        if mode == ForceMode::Impulse && is_buoyant && settings.has_marine_water() {
            (mode_flags, amount) = (ForceFlags::empty(), amount / settings.timestep);
        }
        if self.kind() == BodyKind::Dynamic && amount.truncate() != Vec3::ZERO {
            if !mode_flags.contains(ForceFlags::IMPULSE) {
                self.body_set.sticky_features |= Features::FORCES;
            }
            self.body_set.edits.push_force(self.slot, flags | mode_flags, amount, point);
        }
        Ok(self)
    }
}

/// How an edit applies a force of this mode, and the range of its components.
pub(super) fn flags_and_range(mode: ForceMode) -> (ForceFlags, limits::Range) {
    match mode {
        ForceMode::Force => (ForceFlags::empty(), limits::FORCE),
        ForceMode::Acceleration => (ForceFlags::IGNORES_MASS, limits::SPEED),
        ForceMode::Impulse => (ForceFlags::IMPULSE, limits::FORCE),
        ForceMode::VelocityChange => {
            (ForceFlags::IMPULSE | ForceFlags::IGNORES_MASS, limits::SPEED)
        }
    }
}
