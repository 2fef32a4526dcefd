//! Measures the time that sleeping saves, and the cost of edits, reads and metrics, at 10,000 and 100,000
//! bodies. Prints a Markdown table.

use std::time::Instant;

use flotsam::internals::device;
use flotsam::{Backend, BodyHandle, ForceMode, Result, Scene, SceneOptions, World};

/// The number of timings for each table cell, which shows their median.
const SAMPLES: usize = 9;

fn main() -> Result<()> {
    // `cargo bench` passes `--bench`. Under `cargo test`, do nothing.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    println!(
        "| backend | bodies | sleep off | all awake | one tower awake | all asleep | 100 edits and 100 reads | a force on each | metrics |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |");
    let on_gpu = (!device::adapters().is_empty()).then_some(("gpu", Backend::Gpu));
    for (name, backend) in on_gpu.into_iter().chain([("cpu", Backend::Cpu)]) {
        for bodies in [10_000, 100_000] {
            let times = measure(backend.clone(), bodies)?.map(|ms| format!("{ms:.3} ms"));
            println!("| {name} | {bodies} | {} |", times.join(" | "));
        }
    }
    Ok(())
}

/// Returns one row's times in milliseconds, in the order of the table's columns.
fn measure(backend: Backend, count: u64) -> Result<[f64; 7]> {
    let start = |sleep: &str| {
        Scene::open("stacks", &SceneOptions::default().bodies(count).set(sleep))?
            .start(backend.clone())
    };
    let (mut sleep_off, mut sleep_on) = (start("world.sleep=false")?, start("world.sleep=true")?);
    let (sleep_off, world) = (sleep_off.world(), sleep_on.world());
    let mut samples = [[0.0; SAMPLES]; 7];
    // The towers have not yet fallen asleep. Alternate the two worlds, so that noise affects both.
    let [off, awake, ..] = &mut samples;
    for (off, awake) in off.iter_mut().zip(awake) {
        (*off, *awake) = (time(sleep_off, World::step)?, time(world, World::step)?);
    }
    while world.summary()?.awake > 0 {
        (0..10).try_for_each(|_| world.step())?;
    }
    for sample in &mut samples[3] {
        *sample = time(world, World::step)?;
    }

    let selected: Vec<BodyHandle> = world.bodies().skip(1).step_by(count as usize / 100).collect();
    // The host takes a while to stop dispatching what the last steps before sleep needed.
    for _ in 0..20 {
        world.body(selected[0])?.wake_up();
        world.step()?;
    }
    for sample in &mut samples[2] {
        world.body(selected[0])?.wake_up();
        *sample = time(world, World::step)?;
    }
    for sample in &mut samples[4] {
        *sample = time(world, |world| {
            for &body in &selected {
                world.body(body)?.add_force([0.0, 0.001, 0.0], ForceMode::Impulse)?;
            }
            world.states(&selected).map(drop)
        })?;
    }
    // Reading one body submits the edits, without a step.
    let all: Vec<BodyHandle> = sleep_off.bodies().collect();
    for sample in &mut samples[5] {
        *sample = time(sleep_off, |world| {
            for &body in &all {
                world.body(body)?.add_force([0.0, 0.001, 0.0], ForceMode::Force)?;
            }
            world.state(all[0]).map(drop)
        })?;
    }
    let mut baseline = sleep_off.baseline(&all, None)?;
    for sample in &mut samples[6] {
        *sample = time(sleep_off, |world| world.request_metrics(&mut baseline).map(drop))?;
    }
    Ok(samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        samples[SAMPLES / 2]
    }))
}

/// Returns the mean time of `work` in milliseconds, including the wait for the device to finish.
fn time(world: &mut World, mut work: impl FnMut(&mut World) -> Result<()>) -> Result<f64> {
    const REPEATS: u32 = 3;
    let start_time = Instant::now();
    (0..REPEATS).try_for_each(|_| work(world))?;
    world.wait()?;
    Ok(start_time.elapsed().as_secs_f64() * 1e3 / f64::from(REPEATS))
}
