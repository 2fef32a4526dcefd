//! [`Playback`]: a world that steps through a scene's timeline, and knows its bodies by name.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::assemblies::Assemblies;
use super::perform::{self, Failure};
use super::playback_state::PlaybackState;
use super::spawn;
use crate::scene::build::{Action, Assets, KeyError, Query, QueryResult, SceneData};
use crate::scene::format::SceneInputs;
use crate::{
    BodyHandle, BodyKind, Error, EventKind, JointHandle, Result, Snapshot, Warning, World,
};

/// A scene that is running in a world. [`Scene::start`](crate::Scene::start) creates one.
pub struct Playback {
    world: World,
    /// The name and the handle for each body index.
    body_names: Vec<String>,
    bodies: Vec<BodyHandle>,
    /// The inverse of `bodies`.
    body_indices: HashMap<BodyHandle, usize>,
    /// Names for bodies that are not the scene's, once a run has asked for them.
    added_names: BTreeMap<BodyHandle, String>,
    /// The handles of each joint group.
    joints: Vec<Vec<JointHandle>>,
    joint_names: HashMap<JointHandle, String>,
    /// The bodies that began a collision in the last step. Filled only while an `on_hit` action
    /// is running.
    hit_bodies: BTreeSet<BodyHandle>,
    /// The bodies whose events a run has asked for.
    reporting_bodies: Vec<BodyHandle>,
    /// All actions, each with its index in the file, sorted so that the first to start is last.
    timeline: Vec<(usize, Action)>,
    /// The actions that have not started, in the order of `timeline`.
    pending: Vec<(usize, Action)>,
    /// The actions of the latest step, in the file's order.
    running: Vec<(usize, Action)>,
    queries: Vec<Query>,
    assets: Assets,
    followed_body: Option<BodyHandle>,
    inputs: SceneInputs,
    /// The number of steps taken.
    steps: u64,
}

impl std::fmt::Debug for Playback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Playback").field("world", &self.world).finish_non_exhaustive()
    }
}

impl Playback {
    pub(in crate::scene) fn new(scene: &SceneData, mut world: World) -> Result<Self> {
        let (body_names, bodies) = spawn::add_bodies(scene, &mut world)?;
        let (joints, joint_names) = spawn::add_joints(scene, &bodies, &mut world)?;
        let mut timeline: Vec<_> = scene.actions.iter().cloned().enumerate().collect();
        timeline.sort_by_key(|(_, action)| Reverse(action.steps.start));
        let mut playback = Self {
            world,
            followed_body: scene.followed_body.map(|index| bodies[index]),
            body_names,
            body_indices: bodies.iter().copied().zip(0..).collect(),
            bodies,
            joints,
            joint_names,
            added_names: BTreeMap::new(),
            hit_bodies: BTreeSet::new(),
            reporting_bodies: Vec::new(),
            pending: timeline.clone(),
            timeline,
            running: Vec::new(),
            queries: scene.queries.clone(),
            assets: scene.assets.clone(),
            inputs: scene.inputs.clone(),
            steps: 0,
        };
        playback.enable_events()?;
        Ok(playback)
    }

    /// Turns on the events of these bodies, and keeps them on whatever the actions set.
    pub(crate) fn report_events_of(&mut self, bodies: &[BodyHandle]) -> Result<()> {
        self.reporting_bodies = bodies.to_vec();
        self.enable_events()
    }

    /// Turns on the events of `reporting_bodies`, of the bodies that `on_hit` actions watch, and of
    /// those joined to the latter.
    fn enable_events(&mut self) -> Result<()> {
        let actions = self.timeline.iter().filter(|(_, action)| action.waits_for_hit());
        let selections: HashSet<_> = actions.map(|(_, action)| action.bodies.clone()).collect();
        let watched = selections.into_iter().flatten().map(|index| self.bodies[index]);
        let watched = Assemblies::of(watched, &self.world, &self.body_indices).all();
        for &body in watched.iter().chain(&self.reporting_bodies) {
            if self.world.contains(body) {
                self.world.body(body)?.set_events(true)?;
            }
        }
        Ok(())
    }

    /// Performs the actions that are due, in the file's order, and queues one step.
    ///
    /// If the world refuses an action, the error is an [`Error::Scene`] with the action's file,
    /// line and key, and no step is queued.
    pub fn step(&mut self) -> Result<()> {
        self.perform_actions()?;
        self.steps += 1;
        self.world.step()?;
        self.collect_hits()
    }

    fn perform_actions(&mut self) -> Result<()> {
        let step = self.steps;
        while let Some(due) = self.pending.pop_if(|(_, action)| action.steps.start <= step) {
            self.running.push(due);
        }
        self.running.retain(|(_, action)| action.steps.contains(&step));
        self.running.sort_by_key(|&(index, _)| index);
        let hit = Assemblies::of(self.hit_bodies.iter().copied(), &self.world, &self.body_indices);
        for (index, action) in &self.running {
            let targets = match action.bodies.clone() {
                selected if action.waits_for_hit() => hit.containing(selected),
                selected => self.bodies[selected].to_vec(),
            };
            let joints = action.joint_group.map_or(&[][..], |group| &self.joints[group]);
            let world = &mut self.world;
            perform::on_settings(action, step, world, &self.assets)
                .and_then(|()| perform::on_bodies(action, step, world, &targets, &self.bodies))
                .and_then(|()| perform::on_joints(action, world, joints))
                .map_err(|failure| self.action_error(*index, action, failure))?;
        }
        // `set = { events = false }` must not disable an `on_hit` action.
        let disables_events = |(_, action): &(usize, Action)| {
            action.table.set.as_ref().is_some_and(|set| set.events == Some(false))
        };
        if self.running.iter().any(disables_events) {
            self.enable_events()?;
        }
        Ok(())
    }

    /// The error for a failed action. If the scene is at fault, it has the file, line and key.
    fn action_error(&self, index: usize, action: &Action, failure: Failure) -> Error {
        let KeyError { path, problem } = match failure {
            Failure::Refused(error) => error,
            Failure::Other(error) => return error,
        };
        let name = action.table.body.as_ref().or(action.table.joint.as_ref());
        let (name, step) = (name.map_or("the world", String::as_str), self.steps + 1);
        self.inputs.document().error_at(
            &format!("action[{index}].{path}"),
            format_args!("on `{name}`, before step {step}: {problem}"),
        )
    }

    /// Reads the last step's collisions back, which waits for the device, if an action needs them.
    fn collect_hits(&mut self) -> Result<()> {
        self.hit_bodies.clear();
        if self.running.iter().any(|(_, action)| action.waits_for_hit()) {
            for event in self.world.last_events()? {
                if event.kind == EventKind::CollisionEnter {
                    self.hit_bodies.insert(event.body);
                    self.hit_bodies.extend(event.other);
                }
            }
        }
        Ok(())
    }

    /// Saves the world, and the playback's position in the timeline.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.world.snapshot_with(Some(PlaybackState {
            fingerprint: self.inputs.fingerprint()?,
            steps: self.steps,
            bodies: self.bodies.clone(),
            joints: self.joints.clone(),
            hit_bodies: self.hit_bodies.clone(),
        }))
    }

    /// Resumes from a snapshot that a playback of the same scene has taken.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let PlaybackState { steps, bodies, joints, hit_bodies, .. } =
            PlaybackState::read(snapshot, &self.inputs)?;
        let joints_match = joints.iter().map(Vec::len).eq(self.joints.iter().map(Vec::len));
        // Only a damaged file has so many steps, and counting on from there could overflow.
        let is_damaged = steps >= 1 << 62;
        if bodies.len() != self.bodies.len() || !joints_match || is_damaged {
            return Err(snapshot.refusal("it has other bodies or joints than this scene"));
        }
        // A run may ask for all events even though the run that saved the snapshot did not.
        let reports_all_events = self.world.settings().events;
        self.world.restore(snapshot)?;
        if reports_all_events {
            self.world.report_all_events();
        }
        // The snapshot's handles replace those that this playback was given.
        let old_and_new = self.joints.iter().flatten().zip(joints.iter().flatten());
        self.joint_names = old_and_new
            .filter_map(|(old, &new)| Some((new, self.joint_names.remove(old)?)))
            .collect();
        self.followed_body = self.followed_body.map(|body| bodies[self.body_indices[&body]]);
        self.body_indices = bodies.iter().copied().zip(0..).collect();
        (self.bodies, self.joints, self.hit_bodies) = (bodies, joints, hit_bodies);
        // The next step drops the actions that have already ended.
        (self.steps, self.pending, self.running) = (steps, self.timeline.clone(), Vec::new());
        Ok(())
    }

    /// The world, to read or to change. [`World::step`] does not perform the scene's actions.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// Ends the playback and returns its world. The remaining actions are dropped.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The body that has this name in the scene, such as `"floor"` or `"crate[3]"`.
    pub fn body(&self, name: &str) -> Option<BodyHandle> {
        self.body_names.iter().position(|known| known == name).map(|index| self.bodies[index])
    }

    /// The name that a body has in the scene, even after the body has been removed.
    pub fn body_name(&self, body: BodyHandle) -> Option<&str> {
        let in_scene = self.body_indices.get(&body).map(|&index| &self.body_names[index]);
        in_scene.or_else(|| self.added_names.get(&body)).map(String::as_str)
    }

    /// Names the bodies that a snapshot has brought and the scene lacks, such as the viewer's balls.
    pub(crate) fn name_added_bodies(&mut self) {
        let added = self.world.bodies().filter(|body| !self.body_indices.contains_key(body));
        self.added_names = added.zip(0..).map(|(body, k)| (body, format!("added[{k}]"))).collect();
    }

    /// Waits, and returns the world's [warnings](World::warnings) as sentences that call the bodies
    /// by their names.
    pub fn warnings(&mut self) -> Result<Vec<String>> {
        let warnings = self.world().warnings()?.to_vec();
        let describe = |warning: &Warning| {
            self.body_name(warning.body)
                .map_or_else(|| warning.to_string(), |name| warning.describe(name))
        };
        Ok(warnings.iter().map(describe).collect())
    }

    /// The joint that has this name in the scene.
    pub fn joint(&self, name: &str) -> Option<JointHandle> {
        self.joint_names.iter().find(|(_, known)| *known == name).map(|(&joint, _)| joint)
    }

    /// The name that a joint has in the scene.
    pub fn joint_name(&self, joint: JointHandle) -> Option<&str> {
        self.joint_names.get(&joint).map(String::as_str)
    }

    /// The number of the layer that has this name in the scene.
    pub fn layer(&self, name: &str) -> Option<u32> {
        self.assets.layer(name)
    }

    /// Whether a running or pending action moves or drives this body.
    pub(crate) fn is_steering(&self, body: BodyHandle) -> bool {
        let mut actions = self.pending.iter().chain(&self.running);
        actions.any(|(_, action)| action.steers(self.body_indices[&body]))
    }

    /// Drops the actions that move or drive this body, so that the user can take it over.
    pub(crate) fn stop_steering(&mut self, body: BodyHandle) {
        for actions in [&mut self.pending, &mut self.running] {
            actions.retain(|(_, action)| !action.steers(self.body_indices[&body]));
        }
    }

    /// Runs the scene's queries. Returns each query's name and result.
    pub(crate) fn run_queries(&mut self) -> Result<Vec<(String, QueryResult)>> {
        let run = |query: &Query| Ok((query.name.clone(), query.run(&mut self.world)?));
        self.queries.iter().map(run).collect()
    }

    /// The body that the scene's camera follows.
    pub(crate) fn followed_body(&self) -> Option<BodyHandle> {
        self.followed_body
    }

    /// The scene's bodies that are still in the world and are not static.
    pub(crate) fn moving_bodies(&self) -> Vec<BodyHandle> {
        let moves =
            |&body: &BodyHandle| self.world.kind(body).is_ok_and(|kind| kind != BodyKind::Static);
        self.bodies.iter().copied().filter(moves).collect()
    }

    /// The scene's bodies in the file's order and then the added ones, with their names. Some may have been removed.
    pub(crate) fn named_bodies(&self) -> impl Iterator<Item = (&str, BodyHandle)> {
        let added = self.added_names.iter().map(|(&body, name)| (name.as_str(), body));
        self.body_names.iter().map(String::as_str).zip(self.bodies.iter().copied()).chain(added)
    }

    /// The bodies that an action makes dynamic or kinematic, and all that one changes or removes.
    pub(crate) fn action_targets(&self) -> [HashSet<BodyHandle>; 2] {
        let gives_kind = |action: &Action| {
            let kind = action.table.set.as_ref().and_then(|set| set.kind);
            kind.is_some_and(|kind| kind.0 != BodyKind::Static)
        };
        let changes = |action: &Action| action.patch.is_some() || action.table.remove == Some(true);
        [gives_kind, changes].map(|is_wanted| {
            let actions = self.timeline.iter().filter(|(_, action)| is_wanted(action));
            let selections: HashSet<_> = actions.map(|(_, action)| action.bodies.clone()).collect();
            selections.into_iter().flatten().map(|index| self.bodies[index]).collect()
        })
    }

    /// The name of the scene's body that has this slot in the body buffers.
    pub(crate) fn name_of_slot(&self, slot: u32) -> Option<&str> {
        self.body_name(*self.bodies.iter().find(|body| body.slot() == slot)?)
    }
}
