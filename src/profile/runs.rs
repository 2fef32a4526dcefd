//! The two runs of a profile: one for the time of a step, and one for the times of its passes.

use std::collections::BTreeMap;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::report::{BufferSize, PassCall, PassTime, Report};
use crate::backend::engine::Span;
use crate::error::Invalid;
use crate::{Backend, Playback, Result, Scene, World};

/// Plays a scene up to `steps.end`, and measures the steps from `steps.start` on.
///
/// Timing each pass adds waits, so the scene is played twice: once for the time of a whole step,
/// and once for the passes. `on_step` is called after each step of both runs. An empty range is an
/// error.
pub fn run(
    scene: &Scene,
    backend: Backend,
    steps: Range<u64>,
    on_step: impl FnMut(),
) -> Result<Report> {
    if steps.is_empty() {
        return Err(Invalid::new("steps", "must hold at least one step to measure").into());
    }
    run_from(scene, scene.start(backend)?, steps, on_step)
}

/// The same with a playback of the scene that the caller has just started.
pub(crate) fn run_from(
    scene: &Scene,
    mut untimed: Playback,
    steps: Range<u64>,
    mut on_step: impl FnMut(),
) -> Result<Report> {
    let count = steps.end - steps.start;
    let mut advance = |playback: &mut Playback, steps: u64| {
        for _ in 0..steps {
            playback.step()?;
            playback.world().poll_events()?;
            on_step();
        }
        playback.world().wait()
    };

    untimed.world().warm_up()?;
    advance(&mut untimed, steps.start)?;
    let (counters_before, clock) = (untimed.world().engine().counters(), Instant::now());
    advance(&mut untimed, count)?;
    let time_per_step = clock.elapsed().div_f64(count as f64);
    let engine = untimed.world().engine();
    let (backend, counters) = (engine.info(), engine.counters().since(&counters_before));
    let sizes = engine.buffer_sizes().into_iter();
    let mut buffers = Vec::from_iter(sizes.map(|(name, bytes)| BufferSize { name, bytes }));
    buffers.sort_by_key(|buffer| std::cmp::Reverse(buffer.bytes));

    // The second run reuses the device and its compiled kernels, but not the first run's memory.
    let engine = engine.sibling()?;
    drop(untimed);
    let mut timed = scene.start_in(World::with_engine(scene.settings().clone(), engine)?)?;
    timed.world().warm_up()?;
    advance(&mut timed, steps.start)?;
    timed.world().engine().start_timing()?;
    advance(&mut timed, count)?;
    let spans = timed.world().engine().stop_timing();

    let call = |&Span { pass, start, duration }| PassCall { name: pass.name(), start, duration };
    Ok(Report {
        backend,
        steps: count,
        time_per_step,
        counters,
        buffers,
        passes: pass_times(&spans, count),
        calls: spans.iter().map(call).collect(),
    })
}

/// Adds up the calls of each pass, and divides by the number of steps.
fn pass_times(spans: &[Span], steps: u64) -> Vec<PassTime> {
    let mut totals = BTreeMap::<_, (u64, Duration)>::new();
    for span in spans {
        let (calls, time) = totals.entry((span.pass.info().group, span.pass)).or_default();
        *calls += 1;
        *time += span.duration;
    }
    totals
        .into_iter()
        .map(|((group, pass), (calls, time))| PassTime {
            name: pass.name(),
            group,
            calls_per_step: calls as f64 / steps as f64,
            time_per_step: time.div_f64(steps as f64),
        })
        .collect()
}
