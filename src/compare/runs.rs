//! A comparison: the checked runs, and then the free ones.

use glam::{Vec2, Vec3};

use super::checker::{Checker, SharedFindings};
use super::focus::Focus;
use super::free_runs;
use super::report::{Difference, PassResult, Report};
use crate::backend::device::Context;
use crate::error::Invalid;
use crate::pipeline::passes::Pass;
use crate::world::Tiles;
use crate::{Backend, Baseline, Error, ForceMode, Playback, Result, Scene, World};

/// Any will do, to check the poses at which a batch is drawn.
const TILES: Tiles = Tiles { columns: 2, size: Vec2::new(8.0, 16.0), center: Vec2::ZERO };

/// Plays `steps` steps of a scene on an adapter, and checks each pass against the CPU reference.
///
/// `backend` chooses the adapter. [`Backend::Auto`] takes the best one, even a software driver, and
/// [`Backend::Cpu`] is an error. `on_step` is for showing progress: it is called several times
/// for each step. A difference is not an error: see [`Report::passed`].
pub fn run(scene: &Scene, backend: Backend, steps: u64, on_step: impl FnMut()) -> Result<Report> {
    let context = backend.open_device()?.ok_or_else(|| {
        Invalid::new("backend", "must be an adapter, which is then compared with the CPU")
    })?;
    run_on(scene, &context, steps, on_step)
}

/// The same on a device that is already open.
pub fn run_on(
    scene: &Scene,
    context: &Context,
    steps: u64,
    mut on_step: impl FnMut(),
) -> Result<Report> {
    let fuses = scene.settings().fuse_islands && context.can_fuse_islands();
    // Two checked runs share one run's calls of `on_step`.
    let mut calls = 0;
    let mut on_checked_step = || {
        calls += 1;
        if !fuses || calls % 2 == 0 {
            on_step();
        }
    };
    // The separate passes come first, as their tolerances are tighter and name the faulty pass.
    let (mut report, mut checked_hash) =
        run_checked(scene, context, steps, Focus::Everything, &mut on_checked_step)?;
    if report.difference.is_none() && fuses {
        let (fused, hash) =
            run_checked(scene, context, steps, Focus::FusedIslands, &mut on_checked_step)?;
        if let Some(mut difference) = fused.difference {
            difference.detail += ". This was the run with fused islands. The one without agreed";
            return Ok(Report { difference: Some(difference), ..fused });
        }
        let is_fused = |pass: &PassResult| pass.name == Pass::SolveIslands.name();
        report.passes.extend(fused.passes.into_iter().filter(is_fused));
        report.passes.sort_by_key(|pass| pass.group);
        checked_hash = hash;
    }
    if report.difference.is_some() {
        return Ok(report);
    }
    let (ends, drift) = free_runs::run(scene, context, steps, checked_hash, &mut on_step)?;
    (report.free_runs, report.drift) = (Some(ends), drift);
    Ok(report)
}

/// Returns the report without its free runs, and the final state hash.
fn run_checked(
    scene: &Scene,
    context: &Context,
    steps: u64,
    focus: Focus,
    on_step: &mut impl FnMut(),
) -> Result<(Report, u64)> {
    let findings = SharedFindings::default();
    let settings = scene.settings().clone().fuse_islands(focus == Focus::FusedIslands);
    let checker =
        Checker::new(context.clone(), settings.initial_contacts, findings.clone(), focus)?;
    let mut playback = scene.start_in(World::with_engine(settings, Box::new(checker))?)?;

    // A resumed scene does not start at step 0.
    let first_step = playback.world().steps();
    let mut baseline = None;
    while playback.world().steps() < first_step + steps && findings.lock().mismatch.is_none() {
        playback.step()?;
        // A step does not run the passes for drawn poses, queries and measurements, so ask for those too.
        playback.world().update_poses(Some(0.4), TILES)?;
        playback.run_queries(&Vec::from_iter(0..scene.world_count()))?;
        if focus == Focus::Everything {
            measure(&mut playback, &mut baseline)?;
        }
        playback.world().poll_events()?;
        on_step();
    }
    let state_hash = playback.world().summary()?.state_hash;
    if scene.world_count() > 1 {
        // The free runs neither reset nor write arrays, so these come last.
        let mask = Vec::from_iter((0..scene.world_count()).map(|world| world % 2 == 1));
        let world = playback.world();
        world.reset(&mask)?;
        let bodies = world.select(&Vec::from_iter(world.bodies()))?;
        world.add_forces(&bodies, &vec![Vec3::X; bodies.len()], ForceMode::VelocityChange)?;
    }

    let findings = std::mem::take(&mut *findings.lock());
    let mut passes = Vec::from_iter(findings.passes.iter().map(|(pass, &statistics)| PassResult {
        name: pass.name(),
        group: pass.info().group,
        statistics,
    }));
    passes.sort_by_key(|pass| pass.group);
    let difference = findings.mismatch.map(|(difference, body_slot)| Difference {
        body: body_slot.and_then(|slot| playback.name_of_slot(slot)),
        ..difference
    });
    let report = Report {
        adapter: context.info().name,
        steps: playback.world().steps() - first_step,
        passes,
        whole_step: findings.whole_step,
        difference,
        free_runs: None,
        drift: Vec::new(),
    };
    Ok((report, state_hash))
}

/// Reads the contacts and positions of every second body, and reduces the metrics in the frame of the first that moves.
fn measure(playback: &mut Playback, baseline: &mut Option<Baseline>) -> Result<()> {
    let (frame, world) = (playback.moving_bodies().first().copied(), playback.world());
    let chosen = Vec::from_iter(world.bodies().step_by(2));
    world.contact_forces(&chosen)?;
    let selection = world.select(&chosen)?;
    world.positions(&selection)?;
    match baseline.as_mut().map(|baseline| world.metrics(baseline)) {
        // The first step, or one in which an action has removed the frame.
        None | Some(Err(Error::StaleHandle(_))) => {
            *baseline = Some(world.baseline(&Vec::from_iter(world.bodies()), frame)?);
            Ok(())
        }
        Some(result) => result.map(drop),
    }
}
