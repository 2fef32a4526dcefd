//! Measures the engines on one scene at one size.

use std::path::Path;
use std::str::FromStr;

use flotsam::internals::bench::{Preparation, SAMPLE_COUNT, Samples};
use flotsam::{Scene, SceneOptions};

use crate::accuracy::Accuracy;
use crate::engines::Engine;
use crate::model::Model;
use crate::simulator::Simulator;
use crate::table::{Row, set_ratios};
use crate::{Fallible, HEAP};

/// These are also the only scenes that can be chosen: others may need what `Model` does not have.
pub const DEFAULT_CASES: [&str; 16] = [
    "stacks:10000",
    "pyramid:10000",
    "pile:10000",
    "crates:10000",
    "planet:10000",
    "terrain:10000",
    "rocks:5000",
    "ragdolls:12000",
    "chains:10000",
    "large_pyramid",
    "many_pyramids",
    "joint_grid",
    "convex_pile",
    "washer",
    "stacks:100000",
    "crates:100000",
];

#[derive(Clone)]
pub struct Case {
    scene: String,
    bodies: Option<u64>,
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (scene, bodies) = text.split_once(':').map_or((text, None), |(a, b)| (a, Some(b)));
        if !DEFAULT_CASES.iter().any(|case| case.split(':').next() == Some(scene)) {
            return Err(format!("`{scene}` is none of the benchmark's scenes"));
        }
        let bodies =
            bodies.map(str::parse).transpose().map_err(|_| "BODIES must be a whole number")?;
        Ok(Self { scene: scene.into(), bodies })
    }
}

/// One engine while it is being measured.
struct EngineRun<'a> {
    engine: Engine,
    sweeps: Option<u32>,
    simulator: Box<dyn Simulator + 'a>,
    /// The heap bytes that loading the scene and warming up have allocated.
    heap: u64,
    samples: Samples,
}

impl Case {
    /// A row for each engine that gets through the case. Where Flotsam has raised its effort by the
    /// end of the warm-up, it gets one more for each of `fixed_sweeps`.
    pub fn run(&self, engines: &[Engine], fixed_sweeps: &[u32], steps: u32) -> Fallible<Vec<Row>> {
        let Preparation { options, warm_up_steps } = Preparation::of(Path::new(&self.scene));
        let options = self.bodies.into_iter().fold(options, SceneOptions::bodies);
        let scene = Scene::open(&self.scene, &options)?;
        let model = Model::new(&scene)?;
        let start = |engine: Engine, scene: &Scene, sweeps| -> Fallible<EngineRun> {
            let before = HEAP.allocated();
            let mut simulator = engine.start(scene, &model, None)?;
            simulator.advance(warm_up_steps)?;
            let heap = HEAP.allocated().saturating_sub(before) as u64;
            Ok(EngineRun { engine, sweeps, simulator, heap, samples: Samples::default() })
        };
        let mut runs = Vec::new();
        for &engine in engines {
            let Some(mut run) = self.keep(engine, start(engine, &scene, None)) else { continue };
            let has_extra_effort = run.simulator.has_extra_effort()?;
            runs.push(run);
            for &sweeps in fixed_sweeps.iter().filter(|_| has_extra_effort) {
                let options = options.clone().set(format!("world.sweeps={sweeps}"));
                let scene = Scene::open(&self.scene, &options)?;
                runs.extend(self.keep(engine, start(engine, &scene, Some(sweeps))));
            }
        }
        for span in 0..SAMPLE_COUNT {
            runs.retain_mut(|EngineRun { engine, simulator, samples, .. }| {
                let timed = samples.time(span, steps, |steps| simulator.advance(steps));
                self.keep(*engine, timed).is_some()
            });
        }
        let rows = runs.into_iter().filter_map(|run| self.keep(run.engine, self.row(run, &model)));
        let mut rows = Vec::from_iter(rows);
        set_ratios(&mut rows);
        Ok(rows)
    }

    /// An engine that fails is left out with a message, so that the others keep their rows.
    fn keep<T>(&self, engine: Engine, result: Fallible<T>) -> Option<T> {
        result
            .map_err(|error| eprintln!("{} is left out on {}: {error}", self.scene, engine.name()))
            .ok()
    }

    fn row(&self, mut run: EngineRun, model: &Model) -> Fallible<Row> {
        let bodies = model.bodies.iter().filter(|body| body.is_dynamic()).count();
        Ok(Row {
            scene: self.scene.clone(),
            bodies,
            engine: run.engine.name(),
            sweeps: run.sweeps,
            device: run.simulator.device(),
            ms_per_step: run.samples.median(),
            spread: run.samples.spread(),
            ratio_to_rapier: None,
            ratio_to_box3d: None,
            bytes_per_body: run
                .simulator
                .memory_bytes(run.heap)?
                .map(|bytes| bytes / bodies as u64),
            accuracy: Accuracy::of(model, &run.simulator.poses()?)?,
        })
    }
}
