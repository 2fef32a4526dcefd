//! A scene's `[[action]]` tables: timed changes to bodies, joints and settings.
//!
//! This file resolves and validates an action. `playback::perform` carries it out.

use std::collections::HashMap;
use std::ops::Range;

use bitflags::bitflags;

use super::action_checks::{check_keys, check_steering, find_joint_group, step_range};
use super::assets::Assets;
use super::bodies::{BodyGroup, BodyNames, BodyPatch};
use super::joints::{JointGroup, change_joint, check_joint};
use super::key_error::KeyError;
use crate::error::Invalid;
use crate::model::limits::Checked;
use crate::scene::format::tables::ActionTable;
use crate::{Body, BodyKind, Result, Settings};

/// A validated action, with its names resolved to indices.
#[derive(Debug, Clone)]
pub struct Action {
    /// The action is performed before each of these steps, which count from 0.
    pub steps: Range<u64>,
    pub table: ActionTable,
    /// The indices of the bodies that the key `body` selects. Empty without that key.
    pub bodies: Range<usize>,
    /// The index of the joint group that the key `joint` names.
    pub joint_group: Option<usize>,
    /// The changes that the key `set` makes.
    pub patch: Option<BodyPatch>,
    /// The index of the body that `set.parent` names.
    pub new_parent: Option<usize>,
    /// What the selected bodies are when the scene starts, or once this action's `set` is applied.
    roles: Roles,
}

bitflags! {
    /// What a body must be for `move_to`, `move` and `drive` to work on it.
    #[derive(Debug, Clone, Copy)]
    struct Roles: u8 {
        const KINEMATIC = 1;
        const CHARACTER = 2;
        const VEHICLE = 4;
    }
}

impl Roles {
    fn of(body: &Body) -> Self {
        let mut roles = Self::empty();
        roles.set(Self::KINEMATIC, body.kind == BodyKind::Kinematic);
        roles.set(Self::CHARACTER, body.character.is_some());
        roles.set(Self::VEHICLE, !body.wheels.is_empty());
        roles
    }
}

impl Action {
    pub fn new(
        table: &ActionTable,
        settings: &Settings,
        groups: &[BodyGroup],
        joints: &[JointGroup],
        names: &BodyNames,
        assets: &mut Assets,
    ) -> Result<Self, KeyError> {
        check_keys(table)?;
        let selection = table.body.as_ref().map(|name| names.find("body", name)).transpose()?;
        let body = selection.as_ref().map(|selection| &groups[selection.group].body);
        let bodies = selection.map_or(0..0, |selection| selection.bodies);

        let in_set = |invalid: Invalid| KeyError::inside("set", invalid);
        let set = table.set.as_ref();
        let patch = set.map(|set| BodyPatch::new(set, assets)).transpose().map_err(in_set)?;
        let mut roles = body.map_or(Roles::empty(), Roles::of);
        if let Some((patch, body)) = patch.as_ref().zip(body) {
            let patched = patch.apply(body.clone());
            patched.check().map_err(in_set)?;
            roles |= Roles::of(&patched);
        }
        // An empty name detaches the body from its parent.
        let new_parent = match set.and_then(|set| set.parent.as_deref()) {
            None | Some("") => None,
            Some(name) => Some(names.find_one("parent", name).map_err(in_set)?.bodies.start),
        };
        if new_parent.is_some_and(|parent| bodies.contains(&parent)) {
            return Err(in_set(Invalid::new("parent", "is the body itself")));
        }

        check_steering(table)?;
        if let Some(gravity) = table.gravity {
            settings.clone().gravity(gravity).check()?;
        }
        let steps = step_range(table, settings)?;
        let joint_group = table.joint.as_ref().map(|name| find_joint_group(name, joints));
        Ok(Self {
            steps,
            table: table.clone(),
            bodies,
            joint_group: joint_group.transpose()?,
            patch,
            new_parent,
            roles,
        })
    }

    /// Refuses an action that is certain to fail when its time comes, given what the other
    /// actions of `timeline` do before it.
    pub fn check_in_timeline(&self, timeline: &[Self]) -> Checked {
        let earlier = || timeline.iter().filter(|other| other.steps.start <= self.steps.start);
        let needs = [
            (self.table.move_to.is_some(), Roles::KINEMATIC, "move_to", "needs a kinematic body"),
            (self.table.r#move.is_some(), Roles::CHARACTER, "move", "needs a character"),
            (self.table.drive.is_some(), Roles::VEHICLE, "drive", "needs a body with wheels"),
        ];
        for (is_given, role, key, problem) in needs {
            let gives_role = |other: &Self| {
                other.roles.contains(role) && other.bodies.contains(&self.bodies.start)
            };
            if is_given && !self.roles.contains(role) && !earlier().any(gives_role) {
                return Err(Invalid::new(key, problem));
            }
        }
        let is_removed = |body| {
            earlier().any(|other| {
                other.table.remove == Some(true)
                    && other.steps.start < self.steps.start
                    && other.bodies.contains(&body)
            })
        };
        if self.new_parent.is_some_and(is_removed) {
            return Err(Invalid::new("set.parent", "has been removed by then"));
        }
        Ok(())
    }

    /// Whether the action moves this body as a character, or drives it as a vehicle.
    pub fn steers(&self, body: usize) -> bool {
        self.bodies.contains(&body) && (self.table.r#move.is_some() || self.table.drive.is_some())
    }

    /// Whether the action is performed only on bodies that have just begun a collision.
    pub fn waits_for_hit(&self) -> bool {
        self.table.on_hit == Some(true)
    }
}

/// Plays the actions' changes on the joints' descriptions, in the order in which the actions start,
/// and validates each result. Fails with the index of the action that is at fault.
pub fn check_joint_changes(
    actions: &[Action],
    joints: &[JointGroup],
) -> Result<(), (usize, KeyError)> {
    let mut order: Vec<usize> = (0..actions.len()).collect();
    order.sort_by_key(|&index| actions[index].steps.start);
    let mut changed = HashMap::new();
    for index in order {
        let Some(group) = actions[index].joint_group else { continue };
        let joint = changed.remove(&group).unwrap_or_else(|| joints[group].joint.clone());
        let joint = change_joint(joint, &actions[index].table)
            .map_err(|invalid| (index, invalid.into()))?;
        check_joint(&joint).map_err(|error| (index, error))?;
        changed.insert(group, joint);
    }
    Ok(())
}
