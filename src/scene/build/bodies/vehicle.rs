//! A body's `wheels` tables, and an action's `drive` table.

use crate::scene::format::tables::{DriveTable, WheelTable};
use crate::scene::format::values::overlay;
use crate::{Controls, Wheel};

pub fn wheel(table: &WheelTable) -> Wheel {
    let mut wheel = Wheel::new([0.0; 3], 0.5);
    overlay!(table => wheel; center, radius, mass, driven, steered);
    overlay!(table => wheel; suspension_distance, stiffness, damper);
    for (table, curve) in [
        (&table.forward_friction, &mut wheel.forward_friction),
        (&table.sideways_friction, &mut wheel.sideways_friction),
    ] {
        let Some(table) = table else { continue };
        overlay!(table => curve; extremum_slip, extremum_value);
        overlay!(table => curve; asymptote_slip, asymptote_value, stiffness);
    }
    wheel
}

/// The table has its steering angle in degrees. Controls that it leaves out are zero.
pub fn controls(table: &DriveTable) -> Controls {
    let mut controls =
        Controls::default().steer_angle(table.steer_angle.unwrap_or(0.0).to_radians());
    overlay!(table => controls; motor_torque, brake_torque);
    controls
}
