//! The parts of the commands that the Python package and the web page run. They print nothing and
//! leave signals alone. Like the rest of `cli`, they are no part of the library's interface.

mod arguments;
mod device_copy;
mod picture;
#[cfg(all(target_family = "wasm", feature = "viewer"))]
pub mod web;

use std::time::Duration;

use clap::Args;
use serde_json::Value;

pub use self::device_copy::time_device_copies;
pub use self::picture::Painter;
pub use super::failure::Failure;
use super::meter::{Meter, MeterOptions};
use super::metrics::METRICS;
use super::options::Simulation;
pub use super::run::event_name;
use super::study::runner::{Run, Runner};
pub use super::study::{CHECKED_COMBINATIONS, MAX_RUNS, SUMMARY_COLUMNS};
use super::summary;
pub use crate::io::NO_SUCH_FILE;
pub use crate::scene::{Editor, group_of, hint, read_text as scene_text};
use crate::{Backend, BodyHandle, Playback, Scene, World};

/// Builds a scene in a new world, unless it cannot fit in memory. All playbacks of one scene have the
/// same handles, so those stay valid when one restores another's snapshot.
pub fn start(scene: &Scene, backend: Backend) -> Result<Playback, Failure> {
    Simulation::set_up_in(scene, World::new(scene.settings().clone(), backend)?)
}

/// The length of a step as the scene wrote it, without the rounding of an `f32`.
pub fn exact_timestep(world: &World) -> f64 {
    world.settings().exact_timestep()
}

/// Measures a playback from where it is now, as `run` does.
pub struct Measurement {
    meter: Meter,
    /// The bodies that have been added, and that the meter does not know yet.
    added: Vec<BodyHandle>,
}

impl Measurement {
    /// The arguments are those of `--only` and `--relative-to`.
    pub fn new(
        playback: &mut Playback,
        only: &[String],
        relative_to: Option<&str>,
    ) -> Result<Self, Failure> {
        let options = MeterOptions {
            only: only.to_vec(),
            relative_to: relative_to.map(str::to_owned),
            until: Vec::new(),
        };
        Ok(Self { meter: Meter::new(&options, playback)?, added: Vec::new() })
    }

    /// Measures the same bodies from where they are now, as `run --resume` does after a restore.
    pub fn restart(&mut self, playback: &mut Playback) -> Result<(), Failure> {
        *self = Self { meter: Meter::new(&self.meter.options, playback)?, added: Vec::new() };
        Ok(())
    }

    /// These bodies are measured from where the next `catch_up` finds them.
    pub fn note_added(&mut self, bodies: &[BodyHandle]) {
        self.added.extend(bodies);
    }

    /// Must come before each step. It waits only if bodies have been added.
    pub fn catch_up(&mut self, playback: &mut Playback) -> Result<(), Failure> {
        if self.added.is_empty() {
            return Ok(());
        }
        self.meter.include(std::mem::take(&mut self.added), playback)
    }

    /// What `run --worlds N --json` prints, without the time of a step.
    pub fn summary(&mut self, playback: &mut Playback) -> Result<Value, Failure> {
        self.catch_up(playback)?;
        let mut json = summary::report(playback, &mut self.meter, Duration::ZERO, true)?.0.json;
        json.as_object_mut().map(|json| json.shift_remove("ms_per_step"));
        Ok(json)
    }

    /// Each world's metrics, by the names of the columns of `--metrics`.
    pub fn metrics(
        &mut self,
        playback: &mut Playback,
    ) -> Result<Vec<Vec<(&'static str, f64)>>, Failure> {
        self.catch_up(playback)?;
        let named =
            |metrics| METRICS.iter().map(|metric| (metric.name, (metric.of)(&metrics))).collect();
        Ok(self.meter.metrics_by_world(playback.world())?.into_iter().map(named).collect())
    }
}

#[derive(Args)]
struct StudyOptions {
    #[command(flatten)]
    simulation: Simulation,
    #[command(flatten)]
    meter: MeterOptions,
}

/// Runs a part of a study, and returns each run's summary or the message of its failure.
///
/// `arguments` are those of `study` without `--vary` and `--out`, and each run has a value for each key.
/// Once `should_stop` returns true, the runs that have not ended are left out, with all after them.
pub fn study_rows(
    arguments: &[String],
    keys: &[String],
    runs: &[Vec<String>],
    should_stop: &dyn Fn() -> bool,
) -> Result<Vec<Result<Value, String>>, Failure> {
    fn borrowed(texts: &[String]) -> Vec<&str> {
        texts.iter().map(String::as_str).collect()
    }
    let StudyOptions { simulation, meter } = arguments::parse(arguments)?;
    let mut runner = Runner::open(&simulation, &meter, |_, _| ())?;
    let mut loads =
        runs.iter().map(|values| Run::load(&simulation, &borrowed(keys), &borrowed(values)));
    let mut rows = Vec::new();
    while rows.len() < runs.len() {
        let taken = runner.take_runs(&mut loads);
        let must_check = rows.is_empty() && (!meter.only.is_empty() || meter.relative_to.is_some());
        if let Some(run) = taken.iter().flatten().next().filter(|_| must_check) {
            // A wrong name in `only` or `relative_to` would fail every run.
            Meter::new(&meter, &mut run.scene().start(Backend::Cpu)?)?;
        }
        for row in runner.run_all(taken, &mut |_, _| should_stop()) {
            let Some(row) = row else { return Ok(rows) };
            rows.push(row.map_err(|failure| failure.to_string()));
        }
    }
    Ok(rows)
}
