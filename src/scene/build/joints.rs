//! A scene's `[[joint]]`.

use super::format::{JointTable, MotorTable};
use super::layout::{Group, Layout};
use super::roster::Roster;
use super::values::overlay;
use crate::error::Invalid;
use crate::model::JointKind;
use crate::{Joint, JointLimits, Motor, Spring};

/// One table's joints: one for each body that it names.
#[derive(Debug, Clone)]
pub struct Joints {
    pub name: String,
    pub joint: Joint,
    /// The numbers of each one's body and connected body.
    pub ends: Vec<(usize, Option<usize>)>,
}

impl Joints {
    pub fn new(
        index: usize,
        table: &JointTable,
        groups: &[Group],
        roster: &Roster,
    ) -> Result<Self, Invalid> {
        let own = roster.find("body", &table.body)?;
        let other = table
            .connected_body
            .as_ref()
            .map(|name| roster.find("connected_body", name))
            .transpose()?;
        let row = if let Layout::Grid(grid) = groups[own.group].layout {
            grid.size.x as usize
        } else {
            usize::MAX
        };
        let connected = |(copy, body): (usize, usize)| {
            let connected = match other.as_ref().map(|other| &other.bodies) {
                None => None,
                Some(all) if *all == own.bodies && all.len() > 1 => {
                    (copy % row > 0).then(|| body - 1)
                }
                Some(all) if all.contains(&body) => return Err("is the body itself"),
                Some(all) if all.len() == 1 => Some(all.start),
                Some(all) if all.len() == own.bodies.len() => Some(all.start + copy),
                Some(_) => return Err("needs one body, or as many copies as `body` has"),
            };
            Ok((body, connected))
        };
        let ends = own.bodies.clone().enumerate().map(connected).collect::<Result<_, _>>();
        Ok(Self {
            name: table.name.clone().unwrap_or_else(|| format!("joint{index}")),
            joint: joint(table)?,
            ends: ends.map_err(|problem| Invalid::new("connected_body", problem))?,
        })
    }

    pub fn name_of(&self, copy: usize) -> String {
        if self.ends.len() == 1 { self.name.clone() } else { format!("{}[{copy}]", self.name) }
    }
}

/// Scenes have degrees.
fn in_units(kind: JointKind, value: f32) -> f32 {
    if kind == JointKind::Slider { value } else { value.to_radians() }
}

pub fn motor(kind: JointKind, table: &MotorTable) -> Motor {
    Motor::new(in_units(kind, table.velocity), table.force).free_spin(table.free_spin == Some(true))
}

fn joint(table: &JointTable) -> Result<Joint, Invalid> {
    let (kind, mut joint) = (table.kind.0, Joint::new(table.kind.0));
    overlay!(table => joint; anchor, axis, collide, break_force, break_torque, min_distance);
    joint.max_distance = table.max_distance.unwrap_or(joint.min_distance);
    joint.connected_anchor = table.connected_anchor.map(Into::into);
    joint.swing_limit = table.swing_limit.map(f32::to_radians);
    joint.motor = table.motor.as_ref().map(|own| motor(kind, own));
    joint.spring = table.spring.as_ref().map(|own| {
        let mut spring =
            if kind == JointKind::Spring { Spring::new(10.0, 0.2) } else { Spring::new(0.0, 0.0) };
        overlay!(own => spring; stiffness, damper);
        spring.target(in_units(kind, own.target.unwrap_or(0.0)))
    });
    joint.limits = table.limits.as_ref().map(|own| {
        let mut limits = JointLimits::new(in_units(kind, own.min), in_units(kind, own.max));
        overlay!(own => limits; min_bounce, max_bounce);
        limits
    });
    joint.check().map(|()| joint)
}
