//! Runs the runs of a study on one device, as many at once as can share a batch.

use serde_json::Value;
use web_time::Instant;

use crate::backend::device::Context;
use crate::cli::failure::Failure;
use crate::cli::meter::{Meter, MeterOptions, time_at};
use crate::cli::options::Simulation;
use crate::cli::summary;
use crate::{Backend, Error, Scene, Settings, World};

/// Runs are taken on until they have this many bodies. That fills a GPU, and far fewer fill a CPU. An
/// interrupt loses the runs that have not ended, so there should be no more.
const BODIES_ON_A_GPU: u64 = 100_000;
const BODIES_ON_A_CPU: u64 = 2_000;
/// Each run loads its own meshes, so the size of their buffers is limited too.
const MAX_BYTES: u64 = 500_000_000;
/// A world that `--until` has stopped is still stepped with the others. Once only one in this many is
/// running, with all but one in this many steps to go, it is cheaper to start those again without it.
const MAX_WASTE: usize = 4;

/// A run that has been loaded.
pub struct Run {
    scene: Scene,
    steps: u64,
}

impl Run {
    /// The run in which each of `keys` has its value.
    pub fn load(base: &Simulation, keys: &[&str], values: &[&str]) -> Result<Self, Failure> {
        let mut simulation = base.clone();
        for (&key, value) in keys.iter().zip(values) {
            if key == "bodies" {
                let no_count =
                    |_| Failure::Usage(format!("`bodies` is `{value}`, which is no count"));
                simulation.bodies = Some(value.parse().map_err(no_count)?);
            } else {
                simulation.set.push(format!("{key}={value}"));
            }
        }
        let scene = simulation.load_scene()?;
        Ok(Self { steps: simulation.steps(&scene), scene })
    }

    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    fn can_join(&self, other: &Self) -> bool {
        self.steps == other.steps
            && self.scene.settings().check_batch_with(other.scene.settings()).is_ok()
    }
}

/// A run's summary, or the reason that it has none.
pub type Row = Result<Value, Failure>;

/// Is told after each step what fraction of the present runs is done, and the rows so far. Returns
/// whether to stop.
pub type Watcher<'a> = &'a mut dyn FnMut(f64, &[Option<Row>]) -> bool;

/// Runs share a device, and with it the compiled shaders.
pub struct Runner<'a> {
    simulation: &'a Simulation,
    meter: &'a MeterOptions,
    /// `None` on the CPU.
    pub context: Option<Context>,
}

impl<'a> Runner<'a> {
    /// `announce` gets an empty world on the backend that was chosen.
    pub fn open(
        simulation: &'a Simulation,
        meter: &'a MeterOptions,
        announce: impl FnOnce(&Backend, &World),
    ) -> Result<Self, Failure> {
        if simulation.worlds.is_some() {
            let problem = "a study makes its own batches, so it does not take --worlds. Use --vary world.seed=0..N";
            return Err(Failure::Usage(problem.into()));
        }
        let backend = simulation.backend()?;
        let world = World::new(Settings::default(), backend.clone())?;
        announce(&backend, &world);
        Ok(Self { simulation, meter, context: world.context() })
    }

    /// Takes as many of the next runs as are worth running at once. There are none at the end.
    pub fn take_runs(
        &self,
        runs: &mut impl Iterator<Item = Result<Run, Failure>>,
    ) -> Vec<Result<Run, Failure>> {
        let is_hardware = self.context.as_ref().is_some_and(|context| !context.info().software);
        let max_bodies = match self.simulation.resume {
            // A snapshot holds one world.
            Some(_) => 1,
            None if is_hardware => BODIES_ON_A_GPU,
            None => BODIES_ON_A_CPU,
        };
        let (mut taken, mut bodies, mut bytes) = (Vec::new(), 0, 0);
        while bodies < max_bodies
            && bytes < MAX_BYTES
            && let Some(run) = runs.next()
        {
            let scene = run.as_ref().ok().map(Run::scene);
            // A world takes about as long to load as a few bodies do.
            bodies += scene.map_or(0, |scene| scene.body_counts().0).max(4);
            bytes += scene.map_or(0, |scene| scene.estimate().buffer_bytes());
            taken.push(run);
        }
        taken
    }

    /// The row of each run, or `None` for one that the `watcher` has kept from ending.
    pub fn run_all(
        &mut self,
        runs: Vec<Result<Run, Failure>>,
        watcher: Watcher,
    ) -> Vec<Option<Row>> {
        let (mut rows, mut batches) = (Vec::new(), Vec::<Vec<(usize, Run)>>::new());
        for (index, run) in runs.into_iter().enumerate() {
            match run {
                Ok(run) => {
                    match batches.iter_mut().find(|batch| batch[0].1.can_join(&run)) {
                        Some(batch) => batch.push((index, run)),
                        None => batches.push(vec![(index, run)]),
                    }
                    rows.push(None);
                }
                Err(failure) => rows.push(Some(Err(failure))),
            }
        }
        let (total, mut done) = (rows.len() as f64, 0);
        for batch in batches {
            let watcher = &mut |fraction: f64, rows: &[Option<Row>]| {
                watcher((done as f64 + fraction * batch.len() as f64) / total, rows)
            };
            self.run_batch(&Vec::from_iter(&batch), &mut rows, watcher);
            done += batch.len();
        }
        rows
    }

    /// Fills in the rows of these runs. If the batch fails, each half is run again, until the runs that
    /// are at fault stand alone.
    fn run_batch(&mut self, batch: &[&(usize, Run)], rows: &mut [Option<Row>], watcher: Watcher) {
        let batch = Vec::from_iter(batch.iter().copied().filter(|run| rows[run.0].is_none()));
        if batch.is_empty() || watcher(0.0, rows) {
            return;
        }
        let Err(failure) = self.try_batch(&batch, rows, watcher) else {
            return self.run_batch(&batch, rows, watcher);
        };
        if let Failure::Library(Error::Device(_)) = failure {
            let reopened = self
                .simulation
                .backend()
                .ok()
                .and_then(|backend| World::new(Settings::default(), backend).ok());
            self.context = reopened.and_then(|world| world.context()).or(self.context.take());
        }
        if let [(index, _)] = batch[..] {
            rows[*index] = Some(Err(failure));
        } else {
            let (first, second) = batch.split_at(batch.len() / 2);
            self.run_batch(first, rows, watcher);
            self.run_batch(second, rows, watcher);
        }
    }

    /// Steps until the runs have ended, or the watcher stops them, or too few are left. See [`MAX_WASTE`].
    fn try_batch(
        &self,
        batch: &[&(usize, Run)],
        rows: &mut [Option<Row>],
        watcher: Watcher,
    ) -> Result<(), Failure> {
        let scene = match batch {
            [(_, run)] => run.scene.clone(),
            _ => Scene::batch(batch.iter().map(|(_, run)| run.scene.clone()))?,
        };
        let settings = scene.settings().clone();
        let world = match &self.context {
            Some(context) => World::on_device(settings, context.clone()),
            None => World::new(settings, Backend::Cpu),
        };
        let mut playback = Simulation::set_up_in(&scene, world?)?;
        playback.world().warm_up()?;
        let mut meter = Meter::new(self.meter, &mut playback)?;

        let (steps, clock, mut running) = (batch[0].1.steps, Instant::now(), batch.len());
        for taken in 0..=steps {
            let mut ended = Vec::new();
            if taken > 0 {
                playback.step()?;
                playback.world().poll_events()?;
                let world = playback.world();
                let time = time_at(world.steps(), world);
                ended.push((meter.worlds_to_stop(world)?, Some(time)));
            }
            if taken == steps {
                ended.push(((0..batch.len()).collect(), None));
            }
            for (mut worlds, stopped_at) in ended {
                worlds.retain(|&world| rows[batch[world].0].is_none());
                if worlds.is_empty() {
                    continue;
                }
                playback.world().wait()?;
                let step_time = clock.elapsed().div_f64(taken.max(1) as f64);
                let summaries =
                    summary::of_worlds(&mut playback, &mut meter, &worlds, stopped_at, step_time)?;
                for (&world, summary) in worlds.iter().zip(summaries) {
                    rows[batch[world].0] = Some(Ok(summary));
                }
                running -= worlds.len();
            }
            let is_wasteful =
                running * MAX_WASTE <= batch.len() && taken <= steps / MAX_WASTE as u64;
            if watcher(taken as f64 / steps.max(1) as f64, rows) || running == 0 || is_wasteful {
                break;
            }
        }
        Ok(())
    }
}
