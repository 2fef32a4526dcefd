//! Takes back what a world's actions have done to its bodies, joints and settings, for a reset.

use std::collections::BTreeMap;

use super::assemblies::Assemblies;
use super::script::Script;
use crate::error::Invalid;
use crate::scene::build::Action;
use crate::{Body, BodyHandle, Result, World};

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

    /// Gives back what the actions have changed, and goes to the start of the timeline.
    pub fn undo(&mut self, originals: &Originals, world: &mut World) -> Result<()> {
        if self.begun_actions().any(Action::changes_settings) {
            let settings = world.settings().with_environment_of(&self.scene.settings);
            world.set_world_settings(self.index, settings)?;
        }
        let joint_groups = self.begun_actions().filter(|action| action.table.changes_joint());
        for group in joint_groups.filter_map(|action| action.joint_group) {
            for &joint in &self.joints[group] {
                if world.joint(joint).is_ok() {
                    world.set_joint(joint, self.scene.joints[group].joint.clone())?;
                }
            }
        }
        // Each changed body, and whether an action has set its mass.
        let mut changed = BTreeMap::new();
        for action in self.begun_actions().filter(|action| action.changes_bodies()) {
            let sets_mass =
                action.table.set.as_ref().is_some_and(|set| set.mass.or(set.density).is_some());
            let joined = originals.reached_by_hits.iter().filter(|_| action.waits_for_hit());
            for index in action.bodies.clone().chain(joined.copied()) {
                *changed.entry(index).or_default() |= sets_mass;
            }
        }
        changed.retain(|&index, _| world.contains(self.bodies[index]));
        let parent_of = |index: &usize| originals.bodies[index].1.map(|parent| self.bodies[parent]);
        // No body may become its own ancestor on the way, so all leave their new parents first.
        let mut orphans: Vec<(BodyHandle, BodyHandle)> = Vec::new();
        for (index, &has_new_mass) in &changed {
            let (body, parent) = (self.bodies[*index], parent_of(index));
            if world.parent(body)? != parent {
                world.body(body)?.set_parent(None)?;
                orphans.extend(
                    parent.filter(|&parent| world.contains(parent)).map(|parent| (body, parent)),
                );
            }
            let original = originals.bodies[index].0.clone();
            world.body(body)?.change(|now| Body {
                // The user may have chosen these since, and a run may have asked for the events.
                mass_source: if has_new_mass { original.mass_source } else { now.mass_source },
                events: now.events || original.events,
                inherited_scale: now.inherited_scale,
                ..original
            })?;
        }
        for (body, parent) in orphans {
            world.body(body)?.set_parent(Some(parent))?;
        }
        self.hit_bodies.clear();
        self.seek(self.start_step);
        Ok(())
    }
}
