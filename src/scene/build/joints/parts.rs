//! The tables that act on one axis of a joint: limits, springs, drives and motors.

use crate::scene::format::tables::{AxisDriveTable, LimitsTable, MotorTable, SoftTable};
use crate::scene::format::values::overlay;
use crate::{Drive, JointLimits, Motor, Spring};

/// The unit in which a scene gives positions along an axis. Velocities are in this unit per
/// second. Stiffnesses and dampers are per metre or per radian, as in the model.
#[derive(Clone, Copy)]
pub enum Unit {
    Metres,
    Degrees,
}

impl Unit {
    /// Converts to metres or radians.
    pub fn to_model(self, value: f32) -> f32 {
        match self {
            Self::Metres => value,
            Self::Degrees => value.to_radians(),
        }
    }
}

pub fn limits(unit: Unit, table: &LimitsTable) -> JointLimits {
    let mut limits = JointLimits::new(unit.to_model(table.min), unit.to_model(table.max));
    overlay!(table => limits; min_bounce, max_bounce);
    limits
}

pub fn motor(unit: Unit, table: &MotorTable) -> Motor {
    Motor::new(unit.to_model(table.velocity), table.force).free_spin(table.free_spin == Some(true))
}

/// The spring of a soft limit.
pub fn soft(table: &SoftTable) -> Spring {
    Spring::new(table.stiffness, table.damper.unwrap_or(0.0))
}

pub fn drive(unit: Unit, table: &AxisDriveTable) -> Drive {
    let spring = Spring::new(table.stiffness.unwrap_or(0.0), table.damper.unwrap_or(0.0));
    Drive::new(spring.target(unit.to_model(table.target.unwrap_or(0.0))))
        .target_velocity(unit.to_model(table.target_velocity.unwrap_or(0.0)))
        .max_force(table.max_force.unwrap_or(f32::INFINITY))
        .acceleration(table.acceleration == Some(true))
}
