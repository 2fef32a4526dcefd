//! The timeline, by which a scene file does what a script would.

use std::ops::Range;

use glam::{Quat, Vec3};

use super::action_checks::{check_body, check_keys, find_joints, steps_of};
use super::format::ActionTable;
use super::joints::{self, Joints};
use super::layout::Group;
use super::palette::Palette;
use super::patch::Patch;
use super::roster::Roster;
use super::travellers;
use crate::error::Invalid;
use crate::model::limits::Checked;
use crate::{BodyHandle, BodyKind, BodyMut, ForceMode, JointHandle, Result, Settings, World};

#[derive(Debug, Clone)]
pub struct Action {
    /// It happens before each of these steps, counted from 0.
    pub steps: Range<u64>,
    pub table: ActionTable,
    pub bodies: Range<usize>,
    /// The index of the table of the joints that it names.
    pub joints: Option<usize>,
    starts_kinematic: bool,
    set: Option<Patch>,
    /// The number of the body that `set.parent` names.
    parent: Option<usize>,
}

impl Action {
    pub fn new(
        table: &ActionTable,
        settings: &Settings,
        groups: &[Group],
        joints: &[Joints],
        roster: &Roster,
        palette: &mut Palette,
    ) -> Result<Self, Invalid> {
        check_keys(table)?;
        let named = table.body.as_ref().map(|name| roster.find("body", name)).transpose()?;
        let in_set = |invalid: Invalid| Invalid { within: "set", ..invalid };
        let set =
            table.set.as_ref().map(|set| Patch::new(set, palette)).transpose().map_err(in_set)?;
        if let Some((patch, named)) = set.as_ref().zip(named.as_ref()) {
            patch
                .start(patch.describe(groups[named.group].body.clone()))
                .check()
                .map_err(in_set)?;
        }
        let parent = table
            .set
            .as_ref()
            .and_then(|set| set.parent.as_deref())
            .filter(|name| !name.is_empty());
        let parent =
            parent.map(|name| roster.find_one("parent", name)).transpose().map_err(in_set)?;
        if parent
            .as_ref()
            .zip(named.as_ref())
            .is_some_and(|(parent, own)| own.bodies.contains(&parent.bodies.start))
        {
            return Err(in_set(Invalid::new("parent", "is the body itself")));
        }
        named.iter().try_for_each(|named| check_body(table, &groups[named.group].body))?;
        if let Some(gravity) = table.gravity {
            settings.clone().gravity(gravity).check()?;
        }
        Ok(Self {
            steps: steps_of(table, settings)?,
            table: table.clone(),
            starts_kinematic: named
                .as_ref()
                .is_some_and(|named| groups[named.group].body.kind == BodyKind::Kinematic),
            bodies: named.map_or(0..0, |named| named.bodies),
            joints: table
                .joint
                .as_ref()
                .map(|name| find_joints(name, table, joints))
                .transpose()?,
            set,
            parent: parent.map(|named| named.bodies.start),
        })
    }

    /// Finds what is sure to fail when its time comes.
    pub fn check_among(&self, timeline: &[Self]) -> Checked {
        let earlier = || timeline.iter().filter(|other| other.steps.start <= self.steps.start);
        let makes_kinematic = |other: &Self| {
            let kind = other.table.set.as_ref().and_then(|set| set.kind).map(BodyKind::from);
            kind == Some(BodyKind::Kinematic) && other.bodies.contains(&self.bodies.start)
        };
        if self.table.move_to.is_some() && !self.starts_kinematic && !earlier().any(makes_kinematic)
        {
            return Err(Invalid::new("move_to", "needs a kinematic body"));
        }
        let is_gone = |parent| {
            earlier().any(|other| {
                other.table.remove == Some(true)
                    && other.steps.start < self.steps.start
                    && other.bodies.contains(&parent)
            })
        };
        if self.parent.is_some_and(is_gone) {
            return Err(Invalid::new("set.parent", "has been removed by then"));
        }
        Ok(())
    }

    pub fn steers(&self, body: usize) -> bool {
        self.bodies.contains(&body) && (self.table.r#move.is_some() || self.table.drive.is_some())
    }

    pub fn waits_for_hit(&self) -> bool {
        self.table.on_hit == Some(true)
    }

    pub fn perform_on_joints(&self, world: &mut World, handles: &[JointHandle]) -> Result<()> {
        for &handle in handles {
            let Ok(joint) = world.joint(handle).cloned() else { continue };
            if let Some(table) = &self.table.motor {
                let motor = joints::motor(joint.kind, table);
                world.set_joint(handle, joint.motor(motor))?;
            }
            if self.table.remove == Some(true) {
                world.remove_joint(handle)?;
            }
        }
        Ok(())
    }

    /// Bodies that have been removed are passed over.
    pub fn perform(
        &self,
        step: u64,
        world: &mut World,
        targets: &[BodyHandle],
        handles: &[BodyHandle],
        palette: &Palette,
    ) -> Result<()> {
        let table = &self.table;
        if table.gravity.is_some() || table.ignore_layers.is_some() {
            let settings =
                table.gravity.into_iter().fold(world.settings().clone(), Settings::gravity);
            world.set_settings(
                table
                    .ignore_layers
                    .iter()
                    .fold(settings, |settings, pairs| palette.ignore(settings, &pairs.0)),
            )?;
        }
        for &handle in targets {
            if !world.contains(handle) {
                continue;
            }
            let timestep = world.settings().timestep;
            let mut body = world.body(handle)?;
            self.set(&mut body, handles)?;
            self.push(&mut body)?;
            table
                .r#move
                .map(|velocity| body.move_by(Vec3::from(velocity) * timestep))
                .transpose()?;
            table.drive.as_ref().map(|own| body.drive(travellers::controls(own))).transpose()?;
            if let Some(target) = &table.move_to {
                // Each step covers its share of what is left, so the body arrives as the action ends.
                let (from, share) = (world.state(handle)?, 1.0 / (self.steps.end - step) as f32);
                let position = target
                    .position
                    .map_or(from.position, |to| from.position.lerp(to.into(), share));
                let rotation = target.rotation.map_or(from.rotation, |to| {
                    from.rotation.slerp(Quat::from(to).normalize(), share)
                });
                world.body(handle)?.move_to(position, rotation)?;
            }
            if table.remove == Some(true) {
                world.remove(handle)?;
            }
        }
        Ok(())
    }

    fn set(&self, body: &mut BodyMut, handles: &[BodyHandle]) -> Result<()> {
        let Some(patch) = &self.set else { return Ok(()) };
        let table = &patch.table;
        body.change(|body| patch.describe(body))?;
        if table.parent.is_some() {
            body.set_parent(self.parent.map(|parent| handles[parent]))?;
        }
        table.position.map(|position| body.set_position(position)).transpose()?;
        table.rotation.map(|rotation| body.set_rotation(rotation.into())).transpose()?;
        table.velocity.map(|velocity| body.set_velocity(velocity)).transpose()?;
        table.angular_velocity.map(|spin| body.set_angular_velocity(spin)).transpose()?;
        Ok(())
    }

    fn push(&self, body: &mut BodyMut) -> Result<()> {
        let table = &self.table;
        let mode: ForceMode = table.mode.map(Into::into).unwrap_or_default();
        match (table.force, table.point) {
            (Some(force), Some(point)) => body.add_force_at_position(force, point, mode)?,
            (force, _) => body.add_force(force.unwrap_or_default(), mode)?,
        }
        .add_torque(table.torque.unwrap_or_default(), mode)?
        .add_relative_force(table.relative_force.unwrap_or_default(), mode)?
        .add_relative_torque(table.relative_torque.unwrap_or_default(), mode)?;
        Ok(())
    }
}
