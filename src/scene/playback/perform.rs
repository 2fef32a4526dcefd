//! Carries out one action for one step. The keys take effect in the order that docs/scenes.md
//! lists them in.

use glam::{Quat, Vec3};

use crate::scene::build::{Action, Assets, controls, motor};
use crate::scene::format::tables::{ActionTable, TargetTable};
use crate::{BodyHandle, BodyMut, ForceMode, JointHandle, Result, Settings, World};

/// Performs the keys `gravity` and `ignore_layers`.
pub fn on_settings(action: &Action, world: &mut World, assets: &Assets) -> Result<()> {
    let ActionTable { gravity, ignore_layers, .. } = &action.table;
    if gravity.is_none() && ignore_layers.is_none() {
        return Ok(());
    }
    let mut settings: Settings = world.settings().clone();
    if let Some(gravity) = *gravity {
        settings = settings.gravity(gravity);
    }
    if let Some(pairs) = ignore_layers {
        settings = assets.with_ignored_layers(settings, &pairs.0);
    }
    world.set_settings(settings)
}

/// Performs the action on each of `targets` that is still in the world, before step `step`.
/// `scene_bodies` has the handle for each body index.
pub fn on_bodies(
    action: &Action,
    step: u64,
    world: &mut World,
    targets: &[BodyHandle],
    scene_bodies: &[BodyHandle],
) -> Result<()> {
    let table = &action.table;
    for &handle in targets {
        if !world.contains(handle) {
            continue;
        }
        let timestep = world.settings().timestep;
        let mut body = world.body(handle)?;
        apply_set(action, &mut body, scene_bodies)?;
        apply_forces(table, &mut body)?;
        if let Some(velocity) = table.r#move {
            body.move_by(Vec3::from(velocity) * timestep)?;
        }
        if let Some(drive) = &table.drive {
            body.drive(controls(drive))?;
        }
        if let Some(target) = &table.move_to {
            move_toward(target, action.steps.end - step, world, handle)?;
        }
        if table.remove == Some(true) {
            world.remove(handle)?;
        }
    }
    Ok(())
}

/// Performs the action on each of `joints` that has neither broken nor been removed.
pub fn on_joints(action: &Action, world: &mut World, joints: &[JointHandle]) -> Result<()> {
    for &handle in joints {
        let Ok(joint) = world.joint(handle).cloned() else { continue };
        if let Some(table) = &action.table.motor {
            let motor = motor(joint.kind, table);
            world.set_joint(handle, joint.motor(motor))?;
        }
        if action.table.remove == Some(true) {
            world.remove_joint(handle)?;
        }
    }
    Ok(())
}

fn apply_set(action: &Action, body: &mut BodyMut, scene_bodies: &[BodyHandle]) -> Result<()> {
    let Some(patch) = &action.patch else { return Ok(()) };
    let table = &patch.table;
    body.change(|body| patch.apply_properties(body))?;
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

fn apply_forces(table: &ActionTable, body: &mut BodyMut) -> Result<()> {
    let mode: ForceMode = table.mode.map(Into::into).unwrap_or_default();
    match (table.force, table.point) {
        (Some(force), Some(point)) => body.add_force_at_position(force, point, mode)?,
        (force, _) => body.add_force(force.unwrap_or_default(), mode)?,
    };
    body.add_torque(table.torque.unwrap_or_default(), mode)?;
    body.add_relative_force(table.relative_force.unwrap_or_default(), mode)?;
    body.add_relative_torque(table.relative_torque.unwrap_or_default(), mode)?;
    Ok(())
}

/// Moves a kinematic body by 1 / `steps_left` of its remaining way to `target`, so that it moves
/// at a steady speed and arrives as the action ends.
fn move_toward(
    target: &TargetTable,
    steps_left: u64,
    world: &mut World,
    body: BodyHandle,
) -> Result<()> {
    let (from, fraction) = (world.state(body)?, 1.0 / steps_left as f32);
    let position =
        target.position.map_or(from.position, |to| from.position.lerp(to.into(), fraction));
    let rotation = target
        .rotation
        .map_or(from.rotation, |to| from.rotation.slerp(Quat::from(to).normalize(), fraction));
    world.body(body)?.move_to(position, rotation)?;
    Ok(())
}
