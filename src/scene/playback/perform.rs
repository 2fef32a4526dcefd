//! Carries out one action for one step. The keys take effect in the order that docs/scenes.md
//! lists them in.

use std::ops::Range;

use glam::{Quat, Vec3};

use crate::scene::build::{Action, Assets, KeyError, change_joint, check_joint, controls};
use crate::scene::format::tables::ActionTable;
use crate::{BodyHandle, BodyMut, BodyState, Error, ForceMode, JointHandle, Result, World};

/// Why an action failed.
pub enum Failure {
    /// The world refused a value of the action. The path is relative to the action's table.
    Refused(KeyError),
    /// An error that is not the scene's fault, such as a lost device.
    Other(Error),
}

/// Maps a world's error to a failure. An invalid value or a stale handle is attributed to the
/// action's key `key`, and any other error is passed on.
fn blame(key: &str) -> impl Fn(Error) -> Failure {
    move |error| match error {
        Error::Invalid(_) | Error::StaleHandle(_) => {
            Failure::Refused(KeyError { path: key.into(), problem: error.to_string() })
        }
        _ => Failure::Other(error),
    }
}

/// As [`blame`] for the table `set`, but points at the key within it that was refused.
fn blame_set(error: Error) -> Failure {
    match &error {
        Error::Invalid(invalid) => blame(&invalid.key_path("set"))(error),
        // The parent is the only other body that `set` names.
        _ => blame("set.parent")(error),
    }
}

/// Performs the keys `gravity`, `ignore_layers`, `water` and `air`, before step `step` of the world
/// with this index.
pub fn on_settings(
    action: &Action,
    step: u64,
    world: &mut World,
    index: usize,
    assets: &Assets,
) -> Result<(), Failure> {
    let ActionTable { gravity, ignore_layers, .. } = &action.table;
    if !action.changes_settings() {
        return Ok(());
    }
    let mut settings = world.world_settings(index).map_err(Failure::Other)?.clone();
    if let Some(gravity) = *gravity {
        settings = settings.gravity(gravity);
    }
    if let Some(pairs) = ignore_layers {
        settings = assets.with_ignored_layers(settings, &pairs.0);
    }
    if let Some(weather) = &action.weather {
        let Range { start, end } = action.steps;
        weather.apply(&mut settings, ((step + 1 - start) as f64 / (end - start) as f64) as f32);
    }
    let key = if action.table.water.is_some() {
        "water"
    } else if action.weather.is_some() {
        "air"
    } else if gravity.is_some() {
        "gravity"
    } else {
        "ignore_layers"
    };
    world.set_world_settings(index, settings).map_err(blame(key))
}

/// Performs the action on each of `targets` that is still in the world.
/// `scene_bodies` has the handle for each body index. The key `move_to` is left to [`move_toward`].
pub fn on_bodies(
    action: &Action,
    world: &mut World,
    targets: &[BodyHandle],
    scene_bodies: &[BodyHandle],
) -> Result<(), Failure> {
    let table = &action.table;
    for &handle in targets {
        if !world.contains(handle) {
            continue;
        }
        let timestep = world.settings().timestep;
        let mut body = world.body(handle).map_err(blame("body"))?;
        apply_set(action, &mut body, scene_bodies).map_err(blame_set)?;
        apply_forces(table, &mut body)?;
        if let Some(velocity) = table.r#move {
            body.move_by(Vec3::from(velocity) * timestep).map_err(blame("move"))?;
        }
        if let Some(drive) = &table.drive {
            body.drive(controls(drive)).map_err(blame("drive"))?;
        }
        if table.remove == Some(true) {
            world.remove(handle).map_err(blame("remove"))?;
        }
    }
    Ok(())
}

/// Performs the action on each of `joints` that has not been removed.
pub fn on_joints(
    action: &Action,
    world: &mut World,
    joints: &[JointHandle],
) -> Result<(), Failure> {
    let table = &action.table;
    for &handle in joints {
        let Ok(joint) = world.joint(handle) else { continue };
        if table.changes_joint() {
            let joint = change_joint(joint.clone(), table)
                .map_err(|invalid| Failure::Refused(invalid.into()))?;
            check_joint(&joint).map_err(Failure::Refused)?;
            world.set_joint(handle, joint).map_err(blame("joint"))?;
        }
        if table.remove == Some(true) {
            world.remove_joint(handle).map_err(blame("remove"))?;
        }
    }
    Ok(())
}

/// Performs the key `set`.
fn apply_set(action: &Action, body: &mut BodyMut, scene_bodies: &[BodyHandle]) -> Result<()> {
    let Some(patch) = &action.patch else { return Ok(()) };
    let table = &patch.table;
    // A character cannot be a child, so `parent = ""` has to take effect before `character`.
    if table.character.is_some() && table.parent.is_some() {
        body.set_parent(None)?;
    }
    body.change(|body| patch.apply_properties(body))?;
    if let Some(user_data) = table.user_data {
        body.set_user_data(user_data.into());
    }
    if let Some(color) = table.color {
        body.set_color(color.0);
    }
    if table.parent.is_some() {
        body.set_parent(action.new_parent.map(|parent| scene_bodies[parent]))?;
    }
    if let Some(position) = table.position {
        body.set_position(position)?;
    }
    if let Some(rotation) = table.rotation {
        body.set_rotation(rotation.into())?;
    }
    if let Some(velocity) = table.velocity {
        body.set_velocity(velocity)?;
    }
    if let Some(angular_velocity) = table.angular_velocity {
        body.set_angular_velocity(angular_velocity)?;
    }
    Ok(())
}

/// Performs the keys `force`, `torque`, `relative_force` and `relative_torque`.
fn apply_forces(table: &ActionTable, body: &mut BodyMut) -> Result<(), Failure> {
    let mode: ForceMode = table.mode.map(Into::into).unwrap_or_default();
    match (table.force, table.point) {
        (Some(force), Some(point)) => body.add_force_at_position(force, point, mode),
        (force, _) => body.add_force(force.unwrap_or_default(), mode),
    }
    .map_err(blame("force"))?;
    body.add_torque(table.torque.unwrap_or_default(), mode).map_err(blame("torque"))?;
    body.add_relative_force(table.relative_force.unwrap_or_default(), mode)
        .map_err(blame("relative_force"))?;
    body.add_relative_torque(table.relative_torque.unwrap_or_default(), mode)
        .map_err(blame("relative_torque"))?;
    Ok(())
}

/// Performs the key `move_to` on a body that is in the state `from` before step `step`. It goes an equal
/// share of its remaining way in each step, so that it has a steady speed and arrives as the action ends.
pub fn move_toward(
    action: &Action,
    step: u64,
    world: &mut World,
    (body, from): (BodyHandle, BodyState),
) -> Result<(), Failure> {
    let Some(target) = &action.table.move_to else { return Ok(()) };
    let fraction = 1.0 / (action.steps.end - step) as f32;
    let position =
        target.position.map_or(from.position, |to| from.position.lerp(to.into(), fraction));
    let rotation = target
        .rotation
        .map_or(from.rotation, |to| from.rotation.slerp(Quat::from(to).normalize(), fraction));
    let moved = world.body(body).and_then(|mut body| body.move_to(position, rotation).map(drop));
    moved.map_err(blame("move_to"))
}
