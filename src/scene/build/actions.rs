//! A scene's `[[action]]` tables: timed changes to bodies, joints and settings.
//!
//! This file resolves and validates an action. `playback::perform` carries it out.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;

use bitflags::bitflags;

use super::action_checks::{JointNames, check_keys, check_steering, find_joint_group, step_range};
use super::assets::Assets;
use super::bodies::{BodyGroup, BodyNames, BodyPatch};
use super::joints::{JointGroup, change_joint, check_joint};
use super::key_error::KeyError;
use super::weather::{Weather, WeatherChange};
use crate::error::Invalid;
use crate::model::limits::Checked;
use crate::scene::format::tables::ActionTable;
use crate::{Body, BodyKind, Character, Result, Settings};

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
    /// The changes that the keys `water` and `air` make.
    pub weather: Option<WeatherChange>,
    /// What the selected bodies are when the scene starts, or once this action is performed.
    roles: Roles,
}

bitflags! {
    /// What a body must be for `move_to`, `move` and `drive` to work on it, and what a parent must
    /// not be.
    #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
    struct Roles: u8 {
        const KINEMATIC = 1;
        const CHARACTER = 2;
        const VEHICLE = 4;
        const REMOVED = 8;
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
        joints: &JointNames,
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
        roles.set(Roles::REMOVED, table.remove == Some(true));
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
            weather: None,
            roles,
        })
    }

    /// An action for step 0 of bodies or joints that the caller chooses. A new parent has the index 0.
    pub fn at_once(table: ActionTable, assets: &mut Assets) -> Result<Self, Invalid> {
        check_keys(&table).and(check_steering(&table))?;
        let patch = table.set.as_ref().map(|set| BodyPatch::new(set, assets)).transpose()?;
        let (joint_group, weather, roles) = (None, None, Roles::empty());
        let mut action = Self {
            steps: 0..1,
            table,
            bodies: 0..0,
            joint_group,
            patch,
            new_parent: None,
            weather,
            roles,
        };
        action.new_parent = action.parent_name().filter(|name| !name.is_empty()).map(|_| 0);
        Ok(action)
    }

    /// The value of `set.parent`.
    pub fn parent_name(&self) -> Option<&str> {
        self.table.set.as_ref()?.parent.as_deref()
    }

    /// Refuses an action that would fail on this body, which then is a child or is none.
    pub fn check_on(&self, body: &Body, is_child: bool) -> Checked {
        let Some(patch) = &self.patch else {
            return self.check_roles(|role| Roles::of(body).contains(role));
        };
        let body = patch.apply(body.clone());
        if body.character.is_some() && is_child {
            return Err(Character::parent_error());
        } else if body.motion.is_some()
            && patch.table.velocity.or(patch.table.angular_velocity).is_some()
        {
            return Err(Invalid::new("velocity", "cannot be set on a body that has a `motion`"));
        }
        body.check().and(self.check_roles(|role| Roles::of(&body).contains(role)))
    }

    fn check_roles(&self, has_role: impl Fn(Roles) -> bool) -> Checked {
        let needs = [
            (self.table.move_to.is_some(), Roles::KINEMATIC, "move_to", "needs a kinematic body"),
            (self.table.r#move.is_some(), Roles::CHARACTER, "move", "needs a character"),
            (self.table.drive.is_some(), Roles::VEHICLE, "drive", "needs a body with wheels"),
        ];
        let unmet = needs.into_iter().find(|&(is_given, role, ..)| is_given && !has_role(role));
        unmet.map_or(Ok(()), |(_, _, key, problem)| Err(Invalid::new(key, problem)))
    }

    /// Refuses an action that is certain to fail when its time comes, given what the other
    /// actions do before it.
    pub fn check_in_timeline(&self, timeline: &Timeline) -> Checked {
        self.check_roles(|role| {
            timeline.first_step_as(role, self.bodies.start) <= self.steps.start
        })?;
        let is_removed = |body| timeline.first_step_as(Roles::REMOVED, body) < self.steps.start;
        if self.new_parent.is_some_and(is_removed) {
            return Err(Invalid::new("set.parent", "has been removed by then"));
        }
        Ok(())
    }

    /// Whether the action moves this body as a character, or drives it as a vehicle.
    pub fn steers(&self, body: usize) -> bool {
        self.bodies.contains(&body) && (self.table.r#move.is_some() || self.table.drive.is_some())
    }

    pub fn changes_settings(&self) -> bool {
        self.table.gravity.is_some() || self.table.ignore_layers.is_some() || self.weather.is_some()
    }

    /// Whether the action changes what its bodies are, and not only how they move.
    pub fn changes_bodies(&self) -> bool {
        self.patch.is_some() || self.table.drive.is_some()
    }

    /// Whether the action is performed only on bodies that have just begun a collision.
    pub fn waits_for_hit(&self) -> bool {
        self.table.on_hit == Some(true)
    }
}

/// The first step at which an action finds or leaves some bodies in a role.
pub struct Timeline {
    /// For the actions on one body, by the role and the body.
    of_bodies: BTreeMap<(Roles, usize), u64>,
    /// For those on a whole group: by the role and the group's first body, with the group's end.
    of_groups: BTreeMap<(Roles, usize), (u64, usize)>,
}

impl Timeline {
    pub fn new(actions: &[Action]) -> Self {
        let mut timeline = Self { of_bodies: BTreeMap::new(), of_groups: BTreeMap::new() };
        for Action { steps, bodies, roles, .. } in actions {
            for key in roles.iter().map(|role| (role, bodies.start)) {
                let first = match bodies.len() {
                    0 => continue,
                    1 => timeline.of_bodies.entry(key).or_insert(u64::MAX),
                    _ => &mut timeline.of_groups.entry(key).or_insert((u64::MAX, bodies.end)).0,
                };
                *first = steps.start.min(*first);
            }
        }
        timeline
    }

    /// `u64::MAX` if the body never has the role.
    fn first_step_as(&self, role: Roles, body: usize) -> u64 {
        let group = self.of_groups.range((role, 0)..=(role, body)).next_back();
        let in_group = group.filter(|&(_, &(_, end))| body < end).map(|(_, &(step, _))| step);
        self.of_bodies
            .get(&(role, body))
            .copied()
            .into_iter()
            .chain(in_group)
            .fold(u64::MAX, u64::min)
    }
}

/// Gives each action its change of the weather. Fails with the index of the action that is at fault.
pub fn resolve_weather(
    actions: &mut [Action],
    settings: &Settings,
) -> Result<(), (usize, KeyError)> {
    let mut weather = Weather::new(settings);
    for index in in_order_of_start(actions) {
        let Action { table, steps, .. } = &actions[index];
        actions[index].weather =
            weather.change(index, table, steps).map_err(|error| (index, error))?;
    }
    Ok(())
}

fn in_order_of_start(actions: &[Action]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..actions.len()).collect();
    order.sort_by_key(|&index| actions[index].steps.start);
    order
}

/// Plays the actions' changes on the joints' descriptions, in the order in which the actions start,
/// and validates each result. Fails with the index of the action that is at fault.
pub fn check_joint_changes(
    actions: &[Action],
    joints: &[JointGroup],
) -> Result<(), (usize, KeyError)> {
    let mut changed = HashMap::new();
    for index in in_order_of_start(actions) {
        let Some(group) = actions[index].joint_group else { continue };
        let joint = changed.remove(&group).unwrap_or_else(|| joints[group].joint.clone());
        let joint = change_joint(joint, &actions[index].table)
            .map_err(|invalid| (index, invalid.into()))?;
        check_joint(&joint).map_err(|error| (index, error))?;
        changed.insert(group, joint);
    }
    Ok(())
}
