//! [`Playback`]: a world that steps through a scene's timeline. `names` has its lookups by name.

use std::collections::HashSet;
use std::sync::Arc;

use super::playback_state::PlaybackState;
use super::script::{Script, perform_actions};
use super::spawn;
use super::undo::Originals;
use crate::error::Invalid;
use crate::scene::build::{Action, QueryResult, SceneData};
use crate::{BodyHandle, BodyKind, EventKind, Result, Snapshot, Warning, World};

/// A scene that is running in a world. [`Scene::start`](crate::Scene::start) creates one.
pub struct Playback {
    pub(super) world: World,
    /// This and the next have one for each of the scene's worlds.
    pub(super) scripts: Vec<Script>,
    originals: Vec<Originals>,
}

impl std::fmt::Debug for Playback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Playback").field("world", &self.world).finish_non_exhaustive()
    }
}

impl Playback {
    pub(in crate::scene) fn new(scenes: &[Arc<SceneData>], mut world: World) -> Result<Self> {
        if scenes.len() > 1 && world.world_count() > 1 {
            return Err(
                Invalid::new("world", "is a batch already, so it cannot take another").into()
            );
        }
        for scene in &scenes[1..] {
            world.add_world(world.settings().with_environment_of(&scene.settings))?;
        }
        let add_bodies = |(index, scene): (_, &Arc<_>)| spawn::add_bodies(scene, &mut world, index);
        let bodies: Vec<_> = scenes.iter().enumerate().map(add_bodies).collect::<Result<_>>()?;
        let with_bodies =
            scenes.iter().zip(&bodies).map(|(scene, (_, bodies))| (&**scene, &bodies[..]));
        let joints = spawn::add_joints(with_bodies, &mut world)?;
        let script = |(index, (bodies, joints))| {
            Script::new(Arc::clone(&scenes[index]), index, bodies, joints)
        };
        let scripts: Vec<_> = bodies.into_iter().zip(joints).enumerate().map(script).collect();
        scripts.iter().try_for_each(|script| script.enable_events(&mut world))?;
        let originals =
            scripts.iter().map(|script| Originals::of(script, &world)).collect::<Result<_>>()?;
        if scenes.len() > 1 {
            world.mark_start()?;
        }
        Ok(Self { world, scripts, originals })
    }

    /// Turns on the events of these bodies, and keeps them on whatever the actions set.
    pub(crate) fn report_events_of(&mut self, bodies: &[BodyHandle]) -> Result<()> {
        for &body in bodies {
            self.scripts[self.world.home_of(body)].reporting_bodies.push(body);
        }
        self.scripts.iter().try_for_each(|script| script.enable_events(&mut self.world))
    }

    /// Performs the actions that are due, in the file's order, and queues one step.
    ///
    /// If the world refuses an action, the error is an [`Error::Scene`](crate::Error::Scene) with the
    /// action's file, line and key, and no step is queued.
    pub fn step(&mut self) -> Result<()> {
        perform_actions(&mut self.scripts, &mut self.world)?;
        self.scripts.iter_mut().for_each(|script| script.steps += 1);
        self.world.step()?;
        self.collect_hits()
    }

    /// Reads the last step's collisions back, which waits for the device, if an action needs them.
    fn collect_hits(&mut self) -> Result<()> {
        let waits = |script: &Script| script.running_actions().any(Action::waits_for_hit);
        self.scripts.iter_mut().for_each(|script| script.hit_bodies.clear());
        if self.scripts.iter().any(waits) {
            let events = self
                .world
                .last_events()?
                .iter()
                .filter(|event| event.kind == EventKind::CollisionEnter);
            for body in
                Vec::from_iter(events.flat_map(|event| event.other.into_iter().chain([event.body])))
            {
                let script = self.scripts.get_mut(self.world.home_of(body));
                script.filter(|script| waits(script)).map(|script| script.hit_bodies.insert(body));
            }
        }
        Ok(())
    }

    /// Like [`World::mark_start`], and the timeline's present step becomes its start too. A batch begins
    /// with its start marked. Fails once an action has changed a body, a joint or the settings.
    pub fn mark_start(&mut self) -> Result<()> {
        self.scripts.iter().try_for_each(Script::check_can_mark)?;
        self.world.mark_start()?;
        self.scripts.iter_mut().for_each(|script| script.start_step = script.steps);
        Ok(())
    }

    /// Like [`World::reset`], and those worlds' actions begin again. Whatever they have changed first
    /// returns to how the scene describes it. Any other property stays as you have set it.
    ///
    /// Fails, and changes nothing, if an action that removes something has run in one of those worlds.
    pub fn reset(&mut self, mask: &[bool]) -> Result<()> {
        self.world.check_reset(mask)?;
        let mut chosen = self.scripts.iter().filter(|script| mask[script.index]);
        chosen.try_for_each(Script::check_can_undo)?;
        for (script, originals) in self.scripts.iter_mut().zip(&self.originals) {
            if mask[script.index] {
                script.undo(originals, &mut self.world)?;
            }
        }
        self.world.reset(mask)
    }

    /// Saves the world, and the playback's position in the timeline.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        let others = self.scripts[1..].iter().map(Script::save).collect::<Result<_>>()?;
        self.world.snapshot_with(Some(PlaybackState { others, ..self.scripts[0].save()? }))
    }

    /// Resumes from a snapshot that a playback of the same scene has taken.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let states =
            PlaybackState::read(snapshot, self.scripts.iter().map(|script| &script.scene.inputs))?;
        if !self.scripts.iter().zip(&states).all(|(script, state)| script.fits(state)) {
            return Err(snapshot.refusal("it has other bodies or joints than this scene"));
        }
        // A run may ask for all events even though the run that saved the snapshot did not.
        let reports_all_events = self.world.settings().events;
        self.world.restore(snapshot)?;
        if reports_all_events {
            self.world.report_all_events();
        }
        self.scripts.iter_mut().zip(states).for_each(|(script, state)| script.restore(state));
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

    /// Waits, and returns the world's [warnings](World::warnings) as sentences that call the bodies
    /// by their names.
    pub fn describe_warnings(&mut self) -> Result<Vec<String>> {
        let warnings = self.world().warnings()?.to_vec();
        Ok(warnings.iter().map(|warning| self.describe(warning, true)).collect())
    }

    /// A warning's sentence. In a batch, `names_world` says whether it tells the body's world.
    pub(crate) fn describe(&self, warning: &Warning, names_world: bool) -> String {
        match self.body_name(warning.body) {
            Some(name) if names_world => warning.describe(self.with_world(name, warning.body)),
            Some(name) => warning.describe(name),
            None => warning.to_string(),
        }
    }

    /// Whether a running or pending action moves or drives this body.
    pub(crate) fn is_steering(&self, body: BodyHandle) -> bool {
        self.scripts[self.world.home_of(body)].is_steering(body)
    }

    /// Drops the actions that move or drive this body, so that the user can take it over.
    pub(crate) fn stop_steering(&mut self, body: BodyHandle) {
        self.scripts[self.world.home_of(body)].stop_steering(body);
    }

    /// Runs the scene's queries in these worlds. Returns for each world each query's name and result.
    pub(crate) fn run_queries(
        &mut self,
        worlds: &[usize],
    ) -> Result<Vec<Vec<(String, QueryResult)>>> {
        let queries_of = |world: usize| &self.scripts[world].scene.queries;
        let mut results = Vec::new();
        // Neighbours with the same queries share a round trip to the device for each.
        for alike in worlds.chunk_by(|&a, &b| queries_of(a) == queries_of(b)) {
            let first = results.len();
            results.resize_with(first + alike.len(), Vec::new);
            for query in queries_of(alike[0]) {
                for (list, result) in
                    results[first..].iter_mut().zip(query.run(&mut self.world, alike)?)
                {
                    list.push((query.name.clone(), result));
                }
            }
        }
        Ok(results)
    }

    /// The body that the scene's camera follows, which in a batch is the first world's.
    pub(crate) fn followed_body(&self) -> Option<BodyHandle> {
        self.scripts[0].scene.followed_body.map(|index| self.scripts[0].bodies[index])
    }

    /// The scene's bodies that are still in the world and are not static.
    pub(crate) fn moving_bodies(&self) -> Vec<BodyHandle> {
        let moves =
            |&body: &BodyHandle| self.world.kind(body).is_ok_and(|kind| kind != BodyKind::Static);
        self.scripts.iter().flat_map(|script| &script.bodies).copied().filter(moves).collect()
    }

    /// The bodies that an action makes dynamic or kinematic, and all that one changes or removes.
    pub(crate) fn action_targets(&self) -> [HashSet<BodyHandle>; 2] {
        let gives_kind = |action: &Action| {
            let kind = action.table.set.as_ref().and_then(|set| set.kind);
            kind.is_some_and(|kind| kind.0 != BodyKind::Static)
        };
        let changes = |action: &Action| action.patch.is_some() || action.table.remove == Some(true);
        [gives_kind, changes].map(|is_wanted| {
            let bodies_of = |script: &Script| {
                Vec::from_iter(script.targets(is_wanted).map(|index| script.bodies[index]))
            };
            self.scripts.iter().flat_map(bodies_of).collect()
        })
    }
}
