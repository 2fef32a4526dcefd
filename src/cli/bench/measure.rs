//! Times one case.

use std::time::Duration;

use web_time::Instant;

use super::arguments::Arguments;
use super::cases::Case;
use super::machine::Machine;
use crate::bench::{SAMPLE_COUNT, Samples};
use crate::cli::failure::Failure;
use crate::cli::interrupt::Interrupt;
use crate::cli::memory::require_memory;
use crate::cli::output::progress_bar;
use crate::{Baseline, Error, Metrics, Playback, Scene, Summary};

/// A fast GPU runs the timed steps in a few milliseconds. More steps would be other work, because
/// the scene moves on, so the scene is replayed until this much has been timed.
const MIN_TIMED: Duration = Duration::from_millis(500);
/// The limits on the replays. The time includes their set-up and warm-up.
const MAX_REPLAY_TIME: Duration = Duration::from_secs(2);
const MAX_REPLAYS: u32 = 25;

pub struct Measurement {
    pub ms_per_step: f64,
    pub spread: f64,
    /// How often the timed steps were run.
    pub replays: u32,
    /// These four describe the world after the last step.
    pub summary: Summary,
    pub max_sink: f32,
    pub max_drift: f32,
    pub warnings: Vec<String>,
}

/// Why a case has no measurement.
pub enum Stop {
    Interrupted,
    /// The case passes a limit of the device, the host or the scene format.
    TooLarge(String),
    Failed(Failure),
}

impl<E: Into<Failure>> From<E> for Stop {
    fn from(error: E) -> Self {
        match error.into() {
            Failure::Library(Error::Limit(message)) => Self::TooLarge(message),
            failure => Self::Failed(failure),
        }
    }
}

/// Times the steps that follow the case's warm-up.
pub fn measure(
    case: &Case,
    arguments: &Arguments,
    machine: &Machine,
    interrupt: &Interrupt,
) -> Result<Measurement, Stop> {
    let scene = case.scene.as_ref().map_err(|error| Stop::TooLarge(error.to_string()))?;
    require_memory(scene, &machine.backend)?;
    let (steps, (mut playback, mut baseline)) = (arguments.steps, start(scene, machine)?);

    let bar = progress_bar(u64::from(case.skip) + u64::from(steps));
    let advance = |playback: &mut Playback, baseline: &mut Baseline, steps: u32| {
        for _ in 0..steps {
            if interrupt.is_requested() {
                return Err(Stop::Interrupted);
            }
            playback.step()?;
            if arguments.metrics {
                _ = playback.world().request_metrics(baseline)?;
            }
            bar.inc(1);
        }
        playback.world().wait()?;
        // Nobody reads the events, which would otherwise pile up.
        playback.world().poll_events()?;
        Ok(())
    };
    let (clock, mut samples, mut replays) = (Instant::now(), Samples::default(), 0);
    loop {
        advance(&mut playback, &mut baseline, case.skip)?;
        let spans = SAMPLE_COUNT.min(steps);
        for span in 0..spans {
            let span_steps = steps / spans + u32::from(span < steps % spans);
            samples.time(span, span_steps, |steps| advance(&mut playback, &mut baseline, steps))?;
        }
        replays += 1;
        let is_out_of_time = clock.elapsed() >= MAX_REPLAY_TIME || replays == MAX_REPLAYS;
        if samples.total() >= MIN_TIMED || is_out_of_time {
            break;
        }
        // The device may not have room for two worlds.
        drop(playback);
        (playback, baseline) = start(scene, machine)?;
        bar.reset();
    }

    let summary = playback.world().summary()?;
    let Metrics { max_sink, max_drift, .. } = playback.world().metrics(&mut baseline)?;
    Ok(Measurement {
        ms_per_step: samples.median(),
        spread: samples.spread(),
        replays,
        summary,
        max_sink,
        max_drift,
        warnings: playback.describe_warnings()?,
    })
}

/// Builds the scene, compiles its shaders, and notes where its bodies start.
fn start(scene: &Scene, machine: &Machine) -> Result<(Playback, Baseline), Error> {
    let world = machine.new_world(scene.settings().clone())?;
    let mut playback = scene.start_in(world)?;
    playback.world().warm_up()?;
    let bodies = Vec::from_iter(playback.world().bodies());
    let baseline = playback.world().baseline(&bodies, None)?;
    Ok((playback, baseline))
}
