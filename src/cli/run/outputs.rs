//! All the files that one run writes as it goes.

use std::collections::HashSet;
use std::path::PathBuf;

use super::arguments::Arguments;
use super::exports::Export;
use super::metric_log::MetricLog;
use super::pictures::Pictures;
use super::rows;
use super::world_table::WorldTable;
use crate::cli::failure::Failure;
use crate::cli::files::OutputFiles;
use crate::cli::meter::Meter;
use crate::{BodyHandle, Event, Playback, World};

pub struct Outputs<'a> {
    /// The bodies of `--only`, if that was given.
    selected: Option<HashSet<BodyHandle>>,
    trace: Option<WorldTable>,
    events: Option<WorldTable>,
    contacts: Option<WorldTable>,
    joints: Option<WorldTable>,
    metrics: Option<MetricLog>,
    exports: Vec<Export<'a>>,
    pictures: Option<Pictures<'a>>,
}

impl<'a> Outputs<'a> {
    /// Opens the files of a run of at most `steps` steps. What can still be refused comes first, so that
    /// no file is truncated then.
    pub fn open(
        arguments: &'a Arguments,
        files: OutputFiles,
        playback: &mut Playback,
        meter: &Meter,
        steps: u64,
    ) -> Result<Self, Failure> {
        let exports = Export::open_all(arguments, playback, &meter.bodies, steps)?;
        let pictures = Pictures::open(&arguments.pictures, files, playback)?;
        let create = |path: Option<&PathBuf>, columns| {
            path.map(|path| WorldTable::create(arguments, files, path, columns)).transpose()
        };
        Ok(Self {
            selected: meter.is_narrowed().then(|| meter.bodies.iter().copied().collect()),
            trace: create(arguments.traces()[1], rows::STATE_COLUMNS)?,
            events: create(arguments.events.as_ref(), rows::EVENT_COLUMNS)?,
            contacts: create(arguments.contacts.as_ref(), rows::CONTACT_COLUMNS)?,
            joints: create(arguments.joints.as_ref(), rows::JOINT_COLUMNS)?,
            metrics: MetricLog::open(arguments, files)?,
            exports,
            pictures,
        })
    }

    /// Whether writing this step will wait for it. The metrics alone do not.
    pub fn waits_for_step(&self, is_sampled: bool) -> bool {
        let reads_back =
            [&self.trace, &self.contacts, &self.joints].into_iter().any(Option::is_some)
                || !self.exports.is_empty();
        is_sampled && reads_back
            || self.pictures.as_ref().is_some_and(Pictures::works_between_steps)
    }

    pub fn write_events(
        &mut self,
        events: &[Event],
        playback: &mut Playback,
    ) -> Result<(), Failure> {
        let Some(file) = &mut self.events else { return Ok(()) };
        let mut wanted = events.iter().filter(|e| is_selected(&self.selected, e.body, e.other));
        wanted.try_for_each(|event| rows::write_event(file, event, playback))
    }

    /// Writes the world's present step to each file that has a row for every Nth.
    pub fn write_sample(
        &mut self,
        playback: &mut Playback,
        meter: &mut Meter,
    ) -> Result<(), Failure> {
        if let Some(log) = &mut self.metrics {
            log.sample(meter, playback.world())?;
        }
        if let Some(file) = &mut self.trace {
            rows::write_states(file, &meter.bodies, playback)?;
        }
        if let Some(file) = &mut self.contacts {
            rows::write_contacts(file, &meter.bodies, playback)?;
        }
        if let Some(file) = &mut self.joints {
            let joints = playback.world().joints();
            let wanted = joints.filter(|&(_, a, b)| is_selected(&self.selected, a, b));
            let wanted = Vec::from_iter(wanted.map(|(joint, ..)| joint));
            rows::write_joints(file, &wanted, playback)?;
        }
        self.exports.iter_mut().try_for_each(|export| export.sample(playback))
    }

    /// Call this before the first step, and after each.
    pub fn draw(&mut self, world: &mut World, is_last: bool) -> Result<(), Failure> {
        self.pictures.as_mut().map_or(Ok(()), |pictures| pictures.observe(world, is_last))
    }

    /// Finishes every file before it reports the first failure, so that the others are complete.
    pub fn finish(self, world: &mut World) -> Result<(), Failure> {
        let tables = [self.trace, self.events, self.contacts, self.joints].into_iter().flatten();
        let mut results = Vec::from_iter(tables.map(|mut file| file.flush()));
        results.extend(self.metrics.map(|log| log.finish(world)));
        results.extend(self.exports.into_iter().map(Export::finish));
        results.extend(self.pictures.map(|pictures| pictures.finish(world)));
        results.into_iter().collect()
    }
}

fn is_selected(
    selected: &Option<HashSet<BodyHandle>>,
    a: BodyHandle,
    b: Option<BodyHandle>,
) -> bool {
    selected.as_ref().is_none_or(|set| set.contains(&a) || b.is_some_and(|b| set.contains(&b)))
}
