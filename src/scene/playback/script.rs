//! One world's part of a playback: its names, and its place in the scene's timeline.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::added::Added;
use super::assemblies::Assemblies;
use super::perform::{self, Failure};
use super::playback_state::PlaybackState;
use super::spawn::AddedJoints;
use crate::scene::build::{Action, KeyError, SceneData};
use crate::{BodyHandle, Error, JointHandle, Result, World};

pub struct Script {
    pub scene: Arc<SceneData>,
    /// The index of its world.
    pub index: usize,
    /// The name and the handle for each body index.
    pub body_names: Vec<String>,
    pub bodies: Vec<BodyHandle>,
    /// The inverse of `bodies`.
    pub body_indices: HashMap<BodyHandle, usize>,
    pub added_bodies: Added<BodyHandle>,
    pub added_joints: Added<JointHandle>,
    /// The handles of each joint group.
    pub joints: Vec<Vec<JointHandle>>,
    pub joint_names: HashMap<JointHandle, String>,
    /// The bodies that began a collision in the last step. Filled only while an `on_hit` action
    /// is running.
    pub hit_bodies: BTreeSet<BodyHandle>,
    /// The bodies whose events a run has asked for.
    pub reporting_bodies: Vec<BodyHandle>,
    /// The indices of the actions that have not started, sorted so that the first to start is last.
    pending: Vec<usize>,
    /// The indices of the actions of the latest step, in the file's order.
    running: Vec<usize>,
    /// The number of steps taken, and that to which a reset returns.
    pub steps: u64,
    pub start_step: u64,
}

impl Script {
    pub fn new(
        scene: Arc<SceneData>,
        index: usize,
        (body_names, bodies): (Vec<String>, Vec<BodyHandle>),
        (joints, joint_names): AddedJoints,
    ) -> Self {
        let mut script = Self {
            scene,
            index,
            body_names,
            body_indices: bodies.iter().copied().zip(0..).collect(),
            bodies,
            joints,
            joint_names,
            added_bodies: Added::new(Vec::new()),
            added_joints: Added::new(Vec::new()),
            hit_bodies: BTreeSet::new(),
            reporting_bodies: Vec::new(),
            pending: Vec::new(),
            running: Vec::new(),
            steps: 0,
            start_step: 0,
        };
        script.seek(0);
        script
    }

    /// Goes to this place in the timeline. The next step drops the actions that have already ended.
    pub fn seek(&mut self, steps: u64) {
        (self.steps, self.pending, self.running) =
            (steps, (0..self.scene.actions.len()).collect(), Vec::new());
        self.pending.sort_by_key(|&index| Reverse(self.scene.actions[index].steps.start));
    }

    /// The bodies that the actions of some kind select, by their indices.
    pub fn targets(&self, is_wanted: impl Fn(&Action) -> bool) -> impl Iterator<Item = usize> {
        let actions = self.scene.actions.iter().filter(|action| is_wanted(action));
        let selections: BTreeSet<_> =
            actions.map(|action| (action.bodies.start, action.bodies.end)).collect();
        selections.into_iter().flat_map(|(start, end)| start..end)
    }

    /// Turns on the events of `reporting_bodies`, of the bodies that `on_hit` actions watch, and of
    /// those joined to the latter.
    pub fn enable_events(&self, world: &mut World) -> Result<()> {
        let watched = self.targets(Action::waits_for_hit).map(|index| self.bodies[index]);
        let watched = Assemblies::of(watched, world, &self.body_indices).all();
        for &body in watched.iter().chain(&self.reporting_bodies) {
            if world.contains(body) {
                world.body(body)?.set_events(true)?;
            }
        }
        Ok(())
    }

    /// Finds the actions that are due before the next step, and the assemblies that have just been hit.
    fn begin_step(&mut self, world: &World) -> Assemblies {
        let (step, actions) = (self.steps, &self.scene.actions);
        while let Some(due) = self.pending.pop_if(|index| actions[*index].steps.start <= step) {
            self.running.push(due);
        }
        self.running.retain(|&index| actions[index].steps.contains(&step));
        self.running.sort_unstable();
        Assemblies::of(self.hit_bodies.iter().copied(), world, &self.body_indices)
    }

    /// Performs the action of this index, but for its `move_to`. Returns the bodies that wait for that.
    fn perform(
        &self,
        index: usize,
        hit: &Assemblies,
        world: &mut World,
    ) -> Result<Vec<BodyHandle>> {
        let action = &self.scene.actions[index];
        let mut targets = match action.bodies.clone() {
            selected if action.waits_for_hit() => hit.containing(selected),
            selected => self.bodies[selected].to_vec(),
        };
        let joints = action.joint_group.map_or(&[][..], |group| &self.joints[group]);
        perform::on_settings(action, self.steps, world, self.index, &self.scene.assets)
            .and_then(|()| perform::on_bodies(action, world, &targets, &self.bodies))
            .and_then(|()| perform::on_joints(action, world, joints))
            .map_err(|failure| self.action_error(index, failure))?;
        targets.retain(|&body| action.table.move_to.is_some() && world.contains(body));
        Ok(targets)
    }

    pub fn running_actions(&self) -> impl Iterator<Item = &Action> {
        self.running.iter().map(|&index| &self.scene.actions[index])
    }

    /// The error for a failed action. If the scene is at fault, it has the file, line and key.
    fn action_error(&self, index: usize, failure: Failure) -> Error {
        let action = &self.scene.actions[index];
        let KeyError { path, problem } = match failure {
            Failure::Refused(error) => error,
            Failure::Other(error) => return error,
        };
        let name = action.table.body.as_ref().or(action.table.joint.as_ref());
        let (name, step) = (name.map_or("the world", String::as_str), self.steps + 1);
        self.scene.inputs.document().error_at(
            &format!("action[{index}].{path}"),
            format_args!("on `{name}`, before step {step}: {problem}"),
        )
    }

    /// Whether a running or pending action moves or drives this body.
    pub fn is_steering(&self, body: BodyHandle) -> bool {
        let mut actions = self.pending.iter().chain(&self.running);
        actions.any(|&index| self.scene.actions[index].steers(self.body_indices[&body]))
    }

    /// Drops the actions that move or drive this body, so that the user can take it over.
    pub fn stop_steering(&mut self, body: BodyHandle) {
        for actions in [&mut self.pending, &mut self.running] {
            actions.retain(|&index| !self.scene.actions[index].steers(self.body_indices[&body]));
        }
    }

    /// The scene's bodies in the file's order and then the added ones, with their names. Some may have
    /// been removed.
    pub fn named_bodies(&self) -> impl Iterator<Item = (&str, BodyHandle)> {
        let added = self.added_bodies.iter();
        self.body_names.iter().map(String::as_str).zip(self.bodies.iter().copied()).chain(added)
    }

    pub fn save(&self) -> Result<PlaybackState> {
        Ok(PlaybackState {
            fingerprint: self.scene.inputs.fingerprint()?,
            steps: self.steps,
            bodies: self.bodies.clone(),
            joints: self.joints.clone(),
            hit_bodies: self.hit_bodies.clone(),
            start_step: self.start_step,
            added_bodies: self.added_bodies.to_vec(),
            added_joints: self.added_joints.to_vec(),
            others: Vec::new(),
        })
    }

    /// Whether a saved state has this scene's bodies and joints.
    pub fn fits(
        &self,
        PlaybackState { steps, start_step, bodies, joints, .. }: &PlaybackState,
    ) -> bool {
        let joints_match = joints.iter().map(Vec::len).eq(self.joints.iter().map(Vec::len));
        // Only a damaged file has so many steps, and counting on from there could overflow.
        bodies.len() == self.bodies.len() && joints_match && *steps.max(start_step) < 1 << 62
    }

    /// Takes a state that `fits`. Its handles replace those that this script was given.
    pub fn restore(&mut self, state: PlaybackState) {
        let PlaybackState { steps, start_step, bodies, joints, hit_bodies, .. } = state;
        self.added_bodies = Added::new(state.added_bodies);
        self.added_joints = Added::new(state.added_joints);
        let old_and_new = self.joints.iter().flatten().zip(joints.iter().flatten());
        self.joint_names = old_and_new
            .filter_map(|(old, &new)| Some((new, self.joint_names.remove(old)?)))
            .collect();
        self.body_indices = bodies.iter().copied().zip(0..).collect();
        (self.bodies, self.joints, self.hit_bodies, self.start_step) =
            (bodies, joints, hit_bodies, start_step);
        self.seek(steps);
    }
}

/// Performs the actions that are due before the next step, in each world in the file's order.
///
/// A `move_to` must read its bodies' poses from the device. So the worlds go in rounds of one action
/// each, and a round makes one read for all of them.
pub fn perform_actions(scripts: &mut [Script], world: &mut World) -> Result<()> {
    let hits = Vec::from_iter(scripts.iter_mut().map(|script| script.begin_step(world)));
    let mut busy = Vec::from_iter(scripts.iter().zip(&hits));
    for round in 0.. {
        busy.retain(|(script, _)| round < script.running.len());
        if busy.is_empty() {
            break;
        }
        let (mut movers, mut bodies) = (Vec::new(), Vec::new());
        for &(script, hit) in &busy {
            bodies.extend(script.perform(script.running[round], hit, world)?);
            movers.resize(bodies.len(), script);
        }
        let states = if bodies.is_empty() { Vec::new() } else { world.states(&bodies)? };
        for (script, body) in movers.into_iter().zip(bodies.into_iter().zip(states)) {
            let index = script.running[round];
            perform::move_toward(&script.scene.actions[index], script.steps, world, body)
                .map_err(|failure| script.action_error(index, failure))?;
        }
    }
    // `set = { events = false }` must not disable an `on_hit` action.
    let disables_events =
        |action: &Action| action.table.set.as_ref().is_some_and(|set| set.events == Some(false));
    let mut disabling =
        scripts.iter().filter(|script| script.running_actions().any(disables_events));
    disabling.try_for_each(|script| script.enable_events(world))
}
