//! Validates an action's table when the scene is read, so that mistakes show before it runs.

use std::collections::BTreeMap;
use std::ops::Range;

use glam::{Quat, Vec3};

use super::bodies::controls;
use crate::error::Invalid;
use crate::model::limits::{self, Checked};
use crate::scene::format::tables::ActionTable;
use crate::scene::format::unknown_name;
use crate::{ForceMode, Settings};

/// The steps before which the action is performed, from its `at` and `until`. With no `until`, an
/// `on_hit` action runs for ever, and any other runs once.
pub fn step_range(table: &ActionTable, settings: &Settings) -> Result<Range<u64>, Invalid> {
    let at = table.at.unwrap_or(0.0);
    limits::number("at", at as f32, limits::SECONDS)?;
    let first = settings.steps_in(at);
    match table.until.map(|until| settings.steps_in(until)) {
        None if table.on_hit == Some(true) => Ok(first..u64::MAX),
        None => Ok(first..first + 1),
        Some(end) if end > first => Ok(first..end),
        Some(_) => Err(Invalid::new("until", "must be at least a step later than `at`")),
    }
}

/// The index of each joint group, by its name.
pub type JointNames<'a> = BTreeMap<&'a str, usize>;

pub fn find_joint_group(name: &str, names: &JointNames) -> Result<usize, Invalid> {
    let unknown = || Invalid::new("joint", unknown_name("joint", name, names.keys().copied()));
    names.get(name).copied().ok_or_else(unknown)
}

/// Checks the values that steer a character or a vehicle.
pub fn check_steering(table: &ActionTable) -> Checked {
    limits::vector("move", table.r#move.unwrap_or_default().into(), limits::VERTEX)?;
    let drive = table.drive.iter().try_for_each(|drive| controls(drive).check());
    drive.map_err(|invalid| invalid.inside("drive"))
}

/// Checks that the keys make sense together, and that the forces and poses are within limits.
pub fn check_keys(table: &ActionTable) -> Checked {
    let forces = [
        ("force", table.force),
        ("torque", table.torque),
        ("relative_force", table.relative_force),
        ("relative_torque", table.relative_torque),
    ];
    let has_force = forces.iter().any(|(_, amount)| amount.is_some());
    let steers = table.move_to.is_some() || table.r#move.is_some() || table.drive.is_some();
    let needs_body = has_force
        || table.set.is_some()
        || steers
        || table.on_hit.is_some()
        || table.remove.is_some() && table.joint.is_none();
    let sets_immutable_key = table.set.as_ref().is_some_and(|set| {
        let has_copies = set.repeat.is_some() || set.shell.is_some() || set.ring.is_some();
        set.name.is_some() || has_copies || set.grows.is_some()
    });
    // Each rule is: whether it is broken, the key to blame, and the message.
    let rules = [
        (needs_body && table.body.is_none(), "body", "is needed"),
        (
            !needs_body && table.body.is_some(),
            "body",
            "has nothing done to it: give `force`, `torque`, `set`, `move_to`, `move`, \
             `drive` or `remove`",
        ),
        (
            !needs_body
                && table.joint.is_none()
                && table.gravity.is_none()
                && table.ignore_layers.is_none()
                && table.water.is_none()
                && table.air.is_none(),
            "body",
            "is needed",
        ),
        (
            table.joint.is_some() && table.body.is_some(),
            "joint",
            "cannot be given as well as `body`",
        ),
        (
            table.joint.is_some() && !table.changes_joint() && table.remove.is_none(),
            "joint",
            "needs `motor` or `remove`, or for a six-axis joint `linear` or `angular`",
        ),
        (
            table.on_hit == Some(true) && (table.water.is_some() || table.air.is_some()),
            "on_hit",
            "is not for `water` or `air`",
        ),
        (table.motor.is_some() && table.joint.is_none(), "motor", "needs `joint`"),
        (table.linear.is_some() && table.joint.is_none(), "linear", "needs `joint`"),
        (table.angular.is_some() && table.joint.is_none(), "angular", "needs `joint`"),
        (table.point.is_some() && table.force.is_none(), "point", "needs `force`"),
        (table.mode.is_some() && !has_force, "mode", "needs a force or a torque"),
        (sets_immutable_key, "set", "cannot change `name`, `repeat`, `shell`, `ring` or `grows`"),
        (table.set.as_ref().is_some_and(|set| set.copies.is_some()), "set", "cannot have `copies`"),
    ];
    if let Some((_, key, problem)) = rules.into_iter().find(|&(is_broken, ..)| is_broken) {
        return Err(Invalid::new(key, problem));
    }
    let ignores_mass = matches!(
        table.mode.map(Into::into),
        Some(ForceMode::Acceleration | ForceMode::VelocityChange)
    );
    for (key, amount) in forces {
        limits::vector(
            key,
            amount.unwrap_or_default().into(),
            if ignores_mass { limits::SPEED } else { limits::FORCE },
        )?;
    }
    if let Some(target) = &table.move_to {
        limits::vector(
            "move_to.position",
            target.position.map_or(Vec3::ZERO, Into::into),
            limits::COORDINATE,
        )?;
        limits::rotation("move_to.rotation", target.rotation.map_or(Quat::IDENTITY, Into::into))?;
    }
    limits::vector("point", table.point.unwrap_or_default().into(), limits::COORDINATE)
}
