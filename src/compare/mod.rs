//! Checks the GPU against the CPU reference.
//!
//! Piles are chaotic, so two free runs prove little. Here both backends get the same input for
//! every pass of every step, and for the step as a whole.

mod checker;
mod sites;
mod ties;
mod tolerance;

use std::any::Any;

pub use checker::{Findings, Tally, WHOLE_STEP};

use self::checker::Checker;
use crate::backend::gpu::{Context, Gpu};
use crate::{Backend, BodyState, Playback, Result, Scene, Summary, World};

pub struct Report {
    pub adapter: String,
    pub steps: u64,
    pub findings: Findings,
    /// The name of the body that the first difference concerns.
    pub body: Option<String>,
    /// Left out after a difference.
    pub free_runs: Option<FreeRuns>,
}

/// Each backend on its own.
pub struct FreeRuns {
    /// The hash that the checked run ended on, which the GPU's free run must end on too.
    pub checked_hash: u64,
    pub gpu: Summary,
    pub cpu: Summary,
    /// Between the same body on the two backends, in metres.
    pub mean_distance: f32,
    pub most_distance: f32,
}

impl Report {
    pub fn passed(&self) -> bool {
        self.free_runs.as_ref().is_some_and(|runs| runs.checked_hash == runs.gpu.state_hash)
    }
}

/// Calls `stepped` after each step of the three runs.
pub fn run(
    scene: &Scene,
    context: &Context,
    steps: u64,
    mut stepped: impl FnMut(),
) -> Result<Report> {
    let settings = scene.settings().clone();
    let checker = Checker::new(Gpu::new(context.clone(), settings.initial_contacts)?);
    let mut checked = scene.start_in(World::with_engine(settings.clone(), Box::new(checker))?)?;
    let first = checked.world().steps();
    while checked.world().steps() < first + steps && findings(&mut checked).difference.is_none() {
        checked.step()?;
        checked.world().update_poses(Some(0.4))?;
        checked.answers()?;
        checked.world().poll_events()?;
        stepped();
    }
    let checked_hash = checked.world().summary()?.state_hash;
    let findings = findings(&mut checked).clone();
    let body = findings
        .difference
        .as_ref()
        .and_then(|difference| checked.name_of_slot(difference.body?))
        .map(str::to_owned);
    let mut report = Report {
        adapter: context.info().name,
        steps: checked.world().steps() - first,
        findings,
        body,
        free_runs: None,
    };
    drop(checked);

    if report.findings.difference.is_none() {
        let (gpu, on_gpu) = run_freely(
            scene.start_in(World::on_device(settings, context.clone())?)?,
            steps,
            &mut stepped,
        )?;
        let (cpu, on_cpu) = run_freely(scene.start(Backend::Cpu)?, steps, &mut stepped)?;
        let distances = on_gpu.iter().zip(&on_cpu).map(|(a, b)| a.position.distance(b.position));
        let mean_distance =
            distances.clone().fold(0.0, |sum, distance| sum + distance / on_gpu.len() as f32);
        report.free_runs = Some(FreeRuns {
            checked_hash,
            gpu,
            cpu,
            mean_distance,
            most_distance: distances.fold(0.0, f32::max),
        });
    }
    Ok(report)
}

fn findings(playback: &mut Playback) -> &Findings {
    let engine: &dyn Any = playback.world().engine();
    &engine.downcast_ref::<Checker>().expect("this world was made with a checker").findings
}

fn run_freely(
    mut playback: Playback,
    steps: u64,
    stepped: &mut impl FnMut(),
) -> Result<(Summary, Vec<BodyState>)> {
    for _ in 0..steps {
        playback.step()?;
        playback.world().poll_events()?;
        stepped();
    }
    let bodies = playback.moving_bodies();
    Ok((playback.world().summary()?, playback.world().states(&bodies)?))
}
