//! What can be told of an action's table before the scene runs.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::document::unknown;
use super::format::ActionTable;
use super::joints::{self, Joints};
use super::travellers;
use crate::error::Invalid;
use crate::model::limits::{self, Checked};
use crate::{Body, ForceMode, Settings};

pub fn steps_of(table: &ActionTable, settings: &Settings) -> Result<Range<u64>, Invalid> {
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

pub fn find_joints(name: &str, table: &ActionTable, all: &[Joints]) -> Result<usize, Invalid> {
    let missing =
        || Invalid::new("joint", unknown("joint", name, all.iter().map(|own| own.name.as_str())));
    let index = all.iter().position(|own| own.name == name).ok_or_else(missing)?;
    let joint = &all[index].joint;
    table
        .motor
        .iter()
        .try_for_each(|own| joint.clone().motor(joints::motor(joint.kind, own)).check())?;
    Ok(index)
}

pub fn check_body(table: &ActionTable, body: &Body) -> Checked {
    if table.r#move.is_some() && body.character.is_none() {
        return Err(Invalid::new("move", "needs a character"));
    } else if table.drive.is_some() && body.wheels.is_empty() {
        return Err(Invalid::new("drive", "needs a body with wheels"));
    }
    limits::vector("move", table.r#move.unwrap_or_default().into(), limits::VERTEX)?;
    let drive = table.drive.iter().try_for_each(|own| travellers::controls(own).check());
    drive.map_err(|invalid| Invalid { within: "drive", ..invalid })
}

pub fn check_keys(table: &ActionTable) -> Checked {
    let pushes = [
        ("force", table.force),
        ("torque", table.torque),
        ("relative_force", table.relative_force),
        ("relative_torque", table.relative_torque),
    ];
    let has_push = pushes.iter().any(|(_, amount)| amount.is_some());
    let steers = table.move_to.is_some() || table.r#move.is_some() || table.drive.is_some();
    let needs_body = has_push
        || table.set.is_some()
        || steers
        || table.on_hit.is_some()
        || table.remove.is_some() && table.joint.is_none();
    let fixed = table.set.as_ref().is_some_and(|set| {
        set.name.is_some() || set.repeat.is_some() || set.shell.is_some() || set.grows.is_some()
    });
    let faults = [
        (needs_body && table.body.is_none(), "body", "is needed"),
        (
            !needs_body && table.body.is_some(),
            "body",
            "has nothing done to it: give `force`, `torque`, `set`, `move_to`, `move`, `drive` or `remove`",
        ),
        (
            !needs_body
                && table.joint.is_none()
                && table.gravity.is_none()
                && table.ignore_layers.is_none(),
            "body",
            "is needed",
        ),
        (
            table.joint.is_some() && table.body.is_some(),
            "joint",
            "cannot be given as well as `body`",
        ),
        (
            table.joint.is_some() && table.motor.is_none() && table.remove.is_none(),
            "joint",
            "needs `motor` or `remove`",
        ),
        (table.motor.is_some() && table.joint.is_none(), "motor", "needs `joint`"),
        (table.point.is_some() && table.force.is_none(), "point", "needs `force`"),
        (table.mode.is_some() && !has_push, "mode", "needs a force or a torque"),
        (fixed, "set", "cannot change `name`, `repeat`, `shell` or `grows`"),
    ];
    if let Some((_, key, problem)) = faults.into_iter().find(|fault| fault.0) {
        return Err(Invalid::new(key, problem));
    }
    let ignores_mass = matches!(
        table.mode.map(Into::into),
        Some(ForceMode::Acceleration | ForceMode::VelocityChange)
    );
    for (key, amount) in pushes {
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
