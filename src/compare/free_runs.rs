//! Lets each backend run on its own, and measures how they drift apart.
//!
//! A distance means little by itself, as chaos makes metres of any difference. So a second CPU run,
//! whose bodies start one rounding away, shows how much drift the scene itself accounts for.

use std::collections::BTreeMap;

use glam::Vec3;

use super::report::{Drift, FreeRuns};
use crate::backend::device::Context;
use crate::model::Random;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::flags::BodyFlags;
use crate::{Backend, Playback, Result, Scene, World};

/// Drift grows by factors, so it is sampled at steps that do: each this many times the last.
const MIN_SAMPLE_RATIO: f64 = 1.15;

/// Calls `on_step` twice for each step, once for each backend.
pub fn run(
    scene: &Scene,
    context: &Context,
    steps: u64,
    checked_hash: u64,
    on_step: &mut impl FnMut(),
) -> Result<(FreeRuns, Vec<Drift>)> {
    let mut gpu = scene.start_in(World::on_device(scene.settings().clone(), context.clone())?)?;
    let (mut cpu, mut nudged) = (scene.start(Backend::Cpu)?, scene.start(Backend::Cpu)?);
    nudge(nudged.world())?;

    let ratio = (steps as f64).powf(1.0 / 40.0).max(MIN_SAMPLE_RATIO);
    let earlier = |&step: &u64| (step > 1).then(|| ((step as f64 / ratio) as u64).max(1));
    let mut samples = Vec::from_iter(std::iter::successors(Some(steps), earlier));
    let mut drift = Vec::new();
    for step in 1..=steps {
        for playback in [&mut gpu, &mut cpu, &mut nudged] {
            playback.step()?;
            playback.world().poll_events()?;
        }
        (0..2).for_each(|_| on_step());
        if samples.pop_if(|sample| *sample == step).is_some() {
            let reference = positions(&mut cpu)?;
            let [mean_distance, max_distance] = distances(&mut gpu, &reference)?;
            let [mean_rounding_distance, max_rounding_distance] =
                distances(&mut nudged, &reference)?;
            drift.push(Drift {
                steps: step,
                mean_distance,
                max_distance,
                mean_rounding_distance,
                max_rounding_distance,
            });
        }
    }
    let (mean_distance, max_distance) =
        drift.last().map_or((0.0, 0.0), |last| (last.mean_distance, last.max_distance));
    let (gpu, cpu) = (gpu.world().summary()?, cpu.world().summary()?);
    Ok((FreeRuns { checked_hash, gpu, cpu, mean_distance, max_distance }, drift))
}

/// Moves each dynamic body along each axis by about the last bit of that coordinate, or of its
/// radius where that is more.
fn nudge(world: &mut World) -> Result<()> {
    let (mut memory, mut random) = (world.download(Buffer::PERSISTENT)?, Random(0));
    for (body, state) in memory.bodies.iter().zip(&mut memory.states) {
        if body.flags.contains(BodyFlags::DYNAMIC) {
            let last_bit = f32::EPSILON * state.position.abs().max(Vec3::splat(body.radius));
            state.position += last_bit * random.within(Vec3::ONE).signum();
        }
    }
    world.overwrite(memory)
}

/// The positions of the moving bodies, by their slots.
fn positions(playback: &mut Playback) -> Result<BTreeMap<u32, Vec3>> {
    let bodies = playback.moving_bodies();
    let states = playback.world().states(&bodies)?;
    Ok(bodies.iter().zip(states).map(|(body, state)| (body.slot(), state.position)).collect())
}

/// The mean and the largest distance from the reference, over the bodies that both runs still have.
fn distances(playback: &mut Playback, reference: &BTreeMap<u32, Vec3>) -> Result<[f32; 2]> {
    let distance = |(slot, position): (u32, Vec3)| Some(reference.get(&slot)?.distance(position));
    let distances = Vec::from_iter(positions(playback)?.into_iter().filter_map(distance));
    let sum: f64 = distances.iter().copied().map(f64::from).sum();
    Ok([(sum / distances.len().max(1) as f64) as f32, distances.into_iter().fold(0.0, f32::max)])
}
