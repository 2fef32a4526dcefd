//! A scene's `[[joint]]` tables.

use super::bodies::{BodyGroup, BodyNames, Layout};
use crate::error::Invalid;
use crate::model::JointKind;
use crate::scene::format::tables::{JointTable, MotorTable};
use crate::scene::format::values::overlay;
use crate::{Joint, JointLimits, Motor, Spring};

/// The joints of one table: one for each body that the table's `body` selects.
#[derive(Debug, Clone)]
pub struct JointGroup {
    pub name: String,
    pub joint: Joint,
    /// The indices of each joint's body and connected body. `None` is the world.
    pub ends: Vec<(usize, Option<usize>)>,
}

impl JointGroup {
    /// `index` is the table's position in the file, which gives the default name.
    pub fn new(
        index: usize,
        table: &JointTable,
        groups: &[BodyGroup],
        names: &BodyNames,
    ) -> Result<Self, Invalid> {
        let selection = names.find("body", &table.body)?;
        let connected = match &table.connected_body {
            Some(name) => Some(names.find("connected_body", name)?.bodies),
            None => None,
        };
        let row_length = match groups[selection.group].layout {
            Layout::Grid(grid) => grid.size.x as usize,
            _ => usize::MAX,
        };
        let connect = |(copy, body): (usize, usize)| {
            let connected_body = match &connected {
                None => None,
                // A repeat that is joined to itself forms a chain along each row. The first link
                // of a row hangs on the world.
                Some(others) if *others == selection.bodies && others.len() > 1 => {
                    (copy % row_length > 0).then(|| body - 1)
                }
                Some(others) if others.contains(&body) => return Err("is the body itself"),
                Some(others) if others.len() == 1 => Some(others.start),
                Some(others) if others.len() == selection.bodies.len() => Some(others.start + copy),
                Some(_) => return Err("needs one body, or as many copies as `body` has"),
            };
            Ok((body, connected_body))
        };
        let ends = selection.bodies.clone().enumerate().map(connect).collect::<Result<_, _>>();
        Ok(Self {
            name: table.name.clone().unwrap_or_else(|| format!("joint{index}")),
            joint: joint(table)?,
            ends: ends.map_err(|problem| Invalid::new("connected_body", problem))?,
        })
    }

    /// The name of one joint, such as `link[3]`. A group's only joint has the group's name.
    pub fn name_of(&self, copy: usize) -> String {
        if self.ends.len() == 1 { self.name.clone() } else { format!("{}[{copy}]", self.name) }
    }
}

/// Converts a value along a joint's axis from a scene's units: metres stay, degrees become radians.
fn to_model_units(kind: JointKind, value: f32) -> f32 {
    if kind == JointKind::Slider { value } else { value.to_radians() }
}

/// The motor that `table` describes for a joint of this kind.
pub fn motor(kind: JointKind, table: &MotorTable) -> Motor {
    let velocity = to_model_units(kind, table.velocity);
    Motor::new(velocity, table.force).free_spin(table.free_spin == Some(true))
}

fn joint(table: &JointTable) -> Result<Joint, Invalid> {
    let kind = table.kind.0;
    let mut joint = Joint::new(kind);
    overlay!(table => joint; anchor, axis, collide, break_force, break_torque, min_distance);
    joint.max_distance = table.max_distance.unwrap_or(joint.min_distance);
    joint.connected_anchor = table.connected_anchor.map(Into::into);
    joint.swing_limit = table.swing_limit.map(f32::to_radians);
    joint.motor = table.motor.as_ref().map(|table| motor(kind, table));
    joint.spring = table.spring.as_ref().map(|table| {
        let mut spring =
            if kind == JointKind::Spring { Spring::new(10.0, 0.2) } else { Spring::new(0.0, 0.0) };
        overlay!(table => spring; stiffness, damper);
        spring.target(to_model_units(kind, table.target.unwrap_or(0.0)))
    });
    joint.limits = table.limits.as_ref().map(|table| {
        let mut limits =
            JointLimits::new(to_model_units(kind, table.min), to_model_units(kind, table.max));
        overlay!(table => limits; min_bounce, max_bounce);
        limits
    });
    joint.check().map(|()| joint)
}
