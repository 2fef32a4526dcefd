//! A body's `character` and `wheels`, and an action's `drive`.

use super::format::{CharacterTable, DriveTable, WheelTable};
use super::values::overlay;
use crate::{Character, Controls, Wheel};

pub fn character(table: &CharacterTable, old: Option<Character>) -> Character {
    let mut character = old.unwrap_or(Character::new(0.5, 2.0));
    overlay!(table => character; radius, height, step_offset, skin_width, push_force);
    table.slope_limit.map_or(character, |degrees| character.slope_limit(degrees.to_radians()))
}

pub fn wheel(table: &WheelTable) -> Wheel {
    let mut wheel = Wheel::new([0.0; 3], 0.5);
    overlay!(table => wheel; center, radius, mass, suspension_distance, stiffness, damper, driven, steered);
    let curves = [
        (&table.forward_friction, &mut wheel.forward_friction),
        (&table.sideways_friction, &mut wheel.sideways_friction),
    ];
    for (table, curve) in
        curves.into_iter().filter_map(|(table, curve)| Some((table.as_ref()?, curve)))
    {
        overlay!(table => curve; extremum_slip, extremum_value, asymptote_slip, asymptote_value, stiffness);
    }
    wheel
}

pub fn controls(table: &DriveTable) -> Controls {
    let mut controls =
        Controls::default().steer_angle(table.steer_angle.unwrap_or(0.0).to_radians());
    overlay!(table => controls; motor_torque, brake_torque);
    controls
}
