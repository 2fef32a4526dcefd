//! Takes back what a world's actions have done to its bodies, joints and settings, for a reset.

use std::collections::BTreeMap;

use super::assemblies::Assemblies;
use super::script::Script;
use crate::error::Invalid;
use crate::scene::build::Action;
use crate::scene::format::tables::ActionTable;
use crate::{Axes, Body, BodyHandle, Joint, Result, World};

/// The bodies that actions change, by their indices, as the scene began.
pub struct Originals {
    /// Each one's description and parent.
    bodies: BTreeMap<usize, (Body, Option<usize>)>,
    /// Those that `on_hit` actions can reach, which includes all that are joined to their own.
    reached_by_hits: Vec<usize>,
}

impl Originals {
    pub fn of(script: &Script, world: &World) -> Result<Self> {
        let watched = script.targets(|action| action.changes_bodies() && action.waits_for_hit());
        let joined =
            Assemblies::of(watched.map(|index| script.bodies[index]), world, &script.body_indices);
        let reached_by_hits =
            Vec::from_iter(joined.all().iter().map(|body| script.body_indices[body]));
        let original = |index: usize| {
            let body = script.bodies[index];
            let parent = world.parent(body)?.map(|parent| script.body_indices[&parent]);
            Ok((index, (world.body_description(body)?.clone(), parent)))
        };
        let changed = script.targets(Action::changes_bodies).chain(reached_by_hits.iter().copied());
        Ok(Self { bodies: changed.map(original).collect::<Result<_>>()?, reached_by_hits })
    }
}

impl Script {
    /// The actions that have begun by now.
    fn begun_actions(&self) -> impl Iterator<Item = &Action> {
        self.scene.actions.iter().filter(|action| action.steps.start < self.steps)
    }

    /// Fails if the present step cannot become the start, as `undo` knows only the scene's own.
    pub fn check_can_mark(&self) -> Result<(), Invalid> {
        let needs_undoing = |action: &Action| {
            action.changes_bodies() || action.changes_settings() || action.table.changes_joint()
        };
        if self.begun_actions().any(needs_undoing) {
            let problem =
                "must come before the scene's actions change its bodies, joints or settings";
            return Err(Invalid::new("mark_start", problem));
        }
        Ok(())
    }

    /// Fails if an action has removed something since the start.
    pub fn check_can_undo(&self) -> Result<(), Invalid> {
        let removes = |action: &&Action| {
            action.table.remove == Some(true) && action.steps.end > self.start_step
        };
        self.begun_actions().find(removes).map_or(Ok(()), |action| {
            let name = action
                .table
                .body
                .as_ref()
                .or(action.table.joint.as_ref())
                .map_or("", String::as_str);
            let problem = format!(
                "cannot bring back `{name}`, which an action removes. Restore a snapshot instead"
            );
            Err(Invalid::new("reset", problem).of(format_args!("world {}", self.index)))
        })
    }

    /// Gives back what the actions have changed and nothing else, and goes to the start of the timeline.
    pub fn undo(&mut self, originals: &Originals, world: &mut World) -> Result<()> {
        self.undo_settings(world)?;
        self.undo_joints(world)?;
        self.undo_bodies(originals, world)?;
        self.hit_bodies.clear();
        self.seek(self.start_step);
        Ok(())
    }

    fn undo_settings(&self, world: &mut World) -> Result<()> {
        let mut actions =
            Vec::from_iter(self.begun_actions().filter(|action| action.changes_settings()));
        if actions.is_empty() {
            return Ok(());
        }
        // Each change of the weather knows only what the one before it left.
        actions.sort_by_key(|action| action.steps.start);
        let (mut settings, original) =
            (world.world_settings(self.index)?.clone(), &self.scene.settings);
        for action in actions.into_iter().rev() {
            if action.table.gravity.is_some() {
                settings.gravity = original.gravity;
            }
            if action.table.ignore_layers.is_some() {
                settings.ignored_layers.clone_from(&original.ignored_layers);
            }
            action.weather.iter().for_each(|weather| weather.undo(&mut settings));
        }
        world.set_world_settings(self.index, settings)
    }

    fn undo_joints(&self, world: &mut World) -> Result<()> {
        for action in self.begun_actions().filter(|action| action.table.changes_joint()) {
            let Some(group) = action.joint_group else { continue };
            for &handle in &self.joints[group] {
                if let Ok(joint) = world.joint(handle) {
                    let original = &self.scene.joints[group].joint;
                    world.set_joint(
                        handle,
                        undo_joint_change(joint.clone(), original, &action.table),
                    )?;
                }
            }
        }
        Ok(())
    }

    fn undo_bodies(&self, originals: &Originals, world: &mut World) -> Result<()> {
        let mut actions_by_body = BTreeMap::<usize, Vec<&Action>>::new();
        for action in self.begun_actions().filter(|action| action.changes_bodies()) {
            let joined = originals.reached_by_hits.iter().filter(|_| action.waits_for_hit());
            for index in action.bodies.clone().chain(joined.copied()) {
                actions_by_body.entry(index).or_default().push(action);
            }
        }
        actions_by_body.retain(|&index, _| world.contains(self.bodies[index]));
        // No body may become its own ancestor on the way, so all leave their new parents first.
        let mut orphans: Vec<(BodyHandle, BodyHandle)> = Vec::new();
        for (index, actions) in &actions_by_body {
            let (body, (original, parent)) = (self.bodies[*index], &originals.bodies[index]);
            let parent = parent.map(|parent| self.bodies[parent]);
            if actions.iter().any(|action| action.parent_name().is_some())
                && world.parent(body)? != parent
            {
                world.body(body)?.set_parent(None)?;
                orphans.extend(
                    parent.filter(|&parent| world.contains(parent)).map(|parent| (body, parent)),
                );
            }
            let undo = |now: Body, action: &&Action| undo_body_change(now, original, action);
            world.body(body)?.change(|now| actions.iter().fold(now, undo))?;
        }
        for (body, parent) in orphans {
            world.body(body)?.set_parent(Some(parent))?;
        }
        let sets_events =
            |action: &Action| action.table.set.as_ref().is_some_and(|set| set.events.is_some());
        if self.begun_actions().any(sets_events) {
            self.enable_events(world)?;
        }
        Ok(())
    }
}

fn undo_body_change(mut body: Body, original: &Body, action: &Action) -> Body {
    if let Some(patch) = &action.patch {
        let changed = patch.apply(original.clone());
        macro_rules! restore_if_changed {
            ($($field:ident)* ; kept $($kept:ident)*) => {
                // A new field of `Body` fails to compile until it is listed.
                let Body { $($field,)* $($kept: _,)* } = changed;
                $(if $field != original.$field {
                    body.$field.clone_from(&original.$field);
                })*
            };
        }
        restore_if_changed! {
            kind rotation scale mass_source center_of_mass inertia drag angular_drag use_gravity
            gravity_scale buoyancy freeze_position freeze_rotation layer interpolate collision_detection
            events constant_force attractor orient_to_attractor floaters character wheels colliders
            user_data motion color hydrodynamics displacement;
            kept position velocity angular_velocity inherited_scale
        }
    }
    if action.table.drive.is_some() {
        for (wheel, original) in body.wheels.iter_mut().zip(&original.wheels) {
            wheel.controls = original.controls;
        }
    }
    body
}

fn undo_joint_change(mut joint: Joint, original: &Joint, action: &ActionTable) -> Joint {
    if action.motor.is_some() {
        joint.motor = original.motor;
    }
    for (index, axis) in [Axes::X, Axes::Y, Axes::Z].into_iter().enumerate() {
        if action.linear.is_some() {
            joint = joint.linear(axis, original.get_linear()[index]);
        }
        if action.angular.is_some() {
            joint = joint.angular(axis, original.get_angular()[index]);
        }
    }
    joint
}
