//! The files that hold one list of bodies in every sample: NumPy traces, and animations.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use super::arguments::{Arguments, ExportFormat};
use crate::cli::failure::Failure;
use crate::cli::meter::time_at;
use crate::cli::output::note;
use crate::io::export::{Glb, Npz, Sample, SampleWriter, Stage, Usd};
use crate::render::body_color;
use crate::world::Revision;
use crate::{Body, BodyHandle, BodyKind, Playback, Pose, Result, World};

pub struct Export<'a> {
    path: &'a Path,
    bodies: Vec<BodyHandle>,
    writer: Box<dyn SampleWriter>,
    /// The bodies of an animation that an action changes, with their descriptions at its start.
    watched: Vec<(BodyHandle, Body)>,
    checked_revision: Revision,
}

impl<'a> Export<'a> {
    /// The exports of a run of at most `steps` steps. No file is touched before `finish`.
    pub fn open_all(
        arguments: &'a Arguments,
        playback: &mut Playback,
        selected: &[BodyHandle],
        steps: u64,
    ) -> Result<Vec<Self>, Failure> {
        let mut exports = Vec::new();
        if let Some(path) = arguments.traces()[0] {
            exports.push(Self::trace(path, arguments, playback, selected)?);
        }
        for path in &arguments.export {
            let export = Self::animation(path, arguments, playback, selected)?;
            let (samples, limit) =
                (steps / arguments.every + 2, Glb::max_samples(export.bodies.len()));
            if ExportFormat::of(path) == Some(ExportFormat::Glb) && samples > limit {
                return Err(Failure::Usage(format!(
                    "{} would have {samples} samples, but the limit for these bodies in a .glb file \
                     is {limit}. Use --every or --only, or a .usda file",
                    path.display()
                )));
            }
            exports.push(export);
        }
        Ok(exports)
    }

    /// The bodies that are not static, or that an action will set free.
    fn trace(
        path: &'a Path,
        arguments: &Arguments,
        playback: &mut Playback,
        selected: &[BodyHandle],
    ) -> Result<Self, Failure> {
        let ([freed, _], world) = (playback.action_targets(), playback.world());
        let can_move = |body: &BodyHandle| !is_static(*body, world) || freed.contains(body);
        let bodies = Vec::from_iter(selected.iter().copied().filter(can_move));
        let masses = bodies.iter().map(|&body| Ok(world.mass_properties(body)?.mass));
        let (masses, checked_revision) = (masses.collect::<Result<_>>()?, world.revision());
        let names =
            bodies.iter().map(|&body| playback.body_name(body).unwrap_or("").into()).collect();
        let worlds = || bodies.iter().map(|&body| playback.home_of(body) as u32).collect();
        let worlds = arguments.simulation.worlds.is_some().then(worlds);
        let writer = Npz::new(path, names, masses, worlds).map_err(write_failure(path))?;
        Ok(Self { path, bodies, writer: Box::new(writer), watched: Vec::new(), checked_revision })
    }

    /// A static body is animated too, if its parent or an action may move it.
    fn animation(
        path: &'a Path,
        arguments: &Arguments,
        playback: &mut Playback,
        selected: &[BodyHandle],
    ) -> Result<Self, Failure> {
        let [_, changed] = playback.action_targets();
        let (mut stage, mut bodies, mut watched) = (Stage::default(), Vec::new(), Vec::new());
        for (&body, state) in selected.iter().zip(playback.world().states(selected)?) {
            let name = playback.body_name(body).unwrap_or("").to_owned();
            let world = playback.world();
            let description = world.body_description(body)?;
            let may_change = changed.contains(&body) || world.parent(body)?.is_some();
            let is_animated = may_change || !is_static(body, world);
            let pose = Pose { position: state.position, rotation: state.rotation };
            stage.add(&name, description, body_color(body.slot(), description), pose, is_animated);
            bodies.extend(is_animated.then_some(body));
            watched.extend(may_change.then(|| (body, description.clone())));
        }
        let (world, speed) = (playback.world(), arguments.pictures.speed.unwrap_or(1.0));
        let steps_per_second = speed / world.settings().exact_timestep();
        let writer = match ExportFormat::of(path) {
            Some(ExportFormat::Glb) => Glb::new(path, stage, speed).map(|glb| Box::new(glb) as _),
            _ => Usd::new(path, stage, steps_per_second).map(|usd| Box::new(usd) as _),
        };
        let writer = writer.map_err(write_failure(path))?;
        Ok(Self { path, bodies, writer, watched, checked_revision: world.revision() })
    }

    pub fn sample(&mut self, playback: &mut Playback) -> Result<(), Failure> {
        self.warn_of_changes(playback);
        let world = playback.world();
        let present = Vec::from_iter(self.bodies.iter().copied().filter(|&b| world.contains(b)));
        let mut states = world.states(&present)?.into_iter();
        let state_of = |&body: &BodyHandle| world.contains(body).then(|| states.next()).flatten();
        let (step, states) = (world.steps(), Vec::from_iter(self.bodies.iter().map(state_of)));
        let sample = Sample { step, time: time_at(step, world), states: &states };
        self.writer.add(&sample).map_err(write_failure(self.path))
    }

    /// An animation has one shape and one colour for each body. This says so once, if that is too few.
    fn warn_of_changes(&mut self, playback: &mut Playback) {
        let world = playback.world();
        if std::mem::replace(&mut self.checked_revision, world.revision()) == world.revision() {
            return;
        }
        let has_changed = |(body, old): &&(BodyHandle, Body)| {
            world.body_description(*body).is_ok_and(|new| {
                (&new.colliders, new.world_scale(), new.color)
                    != (&old.colliders, old.world_scale(), old.color)
            })
        };
        if let Some(&(body, _)) = self.watched.iter().find(has_changed) {
            let (path, name) = (self.path.display(), playback.body_name(body).unwrap_or(""));
            note(format_args!(
                "warning: an action has changed the colliders, the scale or the colour of `{name}`, \
                 but {path} shows each body as it began"
            ));
            self.watched.clear();
        }
    }

    pub fn finish(self) -> Result<(), Failure> {
        let written = File::create(self.path).map(BufWriter::new).and_then(|mut file| {
            self.writer.finish(&mut file)?;
            file.flush()
        });
        written.map_err(write_failure(self.path))
    }
}

fn is_static(body: BodyHandle, world: &World) -> bool {
    world.kind(body).is_ok_and(|kind| kind == BodyKind::Static)
}

fn write_failure(path: &Path) -> impl Fn(std::io::Error) -> Failure {
    |error| Failure::Write(path.to_owned(), error)
}
