//! The two runs of a profile: one for the time of a step, and one for the times of its passes.

use std::ops::Range;

use web_time::Instant;

use super::copy_bandwidth::{COPY_BYTES, TimedCopies, time_copies};
use super::pass_times::PassTimes;
use super::report::{BufferSize, PassCall, Report};
use crate::error::Invalid;
use crate::pipeline::passes::Pass;
use crate::{Backend, Playback, Result, Scene, Summary, World};

/// In how many steps, at most, the bodies are counted. Each count reads the whole world back.
const BODY_COUNTS: u64 = 6;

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
    let (mut passes, mut calls, mut summaries) = (PassTimes::default(), Vec::new(), Vec::new());
    let (mut idle_steps, stride, clock) = (0, count.div_ceil(BODY_COUNTS), Instant::now());
    for step in 0..count {
        // Each step is timed on its own, so that its edits, queries and redoing count as its own.
        let step_start = clock.elapsed();
        timed.world().engine().start_timing()?;
        advance(&mut timed, 1)?;
        let spans = timed.world().engine().stop_timing();
        passes.add_step(&spans);
        calls.extend(spans.iter().map(|span| PassCall {
            name: span.pass.name(),
            start: step_start + span.start,
            duration: span.duration,
        }));
        idle_steps += u64::from(spans.iter().all(|span| span.pass != Pass::FinalizeBodies));
        if step % stride == stride / 2 {
            summaries.push(timed.world().summary()?);
        }
    }
    let mean = |count: fn(&Summary) -> usize| {
        summaries.iter().map(count).sum::<usize>() as f64 / summaries.len() as f64
    };

    // The world's memory is freed first. A copy that still does not fit only goes unreported.
    let hardware = timed.world().engine().context().filter(|_| !backend.software).cloned();
    drop(timed);
    let copies = hardware.and_then(|context| time_copies(&context, COPY_BYTES).ok());
    Ok(Report {
        backend,
        steps: count,
        time_per_step,
        counters,
        buffers,
        passes: passes.finish(),
        calls,
        bodies: mean(|summary| summary.bodies),
        sleeping_bodies: mean(|summary| summary.bodies - summary.awake),
        idle_steps,
        copy_bytes_per_second: copies.map(TimedCopies::bytes_per_second),
    })
}
