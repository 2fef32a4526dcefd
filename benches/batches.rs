//! Measures a batch of 1,000 worlds against one world with as many bodies, and the calls on arrays.
//! Prints two Markdown tables. Arguments name the scenes.

use std::time::Instant;

use flotsam::cli::embed::time_device_copies;
use flotsam::glam::Vec3;
use flotsam::internals::bench::Preparation;
use flotsam::internals::{device, engine_of};
use flotsam::{Backend, ForceMode, Playback, Result, Scene, World};

const WORLDS: usize = 1000;
const BODIES_PER_WORLD: u64 = 100;
/// The number of timings for each table cell, which shows their median.
const SAMPLES: usize = 9;

type Call<'a> = &'a dyn Fn(&mut World) -> Result<()>;

fn main() -> Result<()> {
    // `cargo bench` passes `--bench`. Under `cargo test`, do nothing.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    let mut scenes = Vec::from_iter(std::env::args().skip(1).filter(|name| !name.starts_with('-')));
    if scenes.is_empty() {
        scenes = ["stacks", "crates"].map(String::from).into();
    }
    let on_gpu = (!device::adapters().is_empty()).then_some(("gpu", Backend::Gpu));
    let backends = Vec::from_iter(on_gpu.into_iter().chain([("cpu", Backend::Cpu)]));

    println!(
        "| backend | copy | `positions` | `set_velocities` | `add_forces` | `set_masses` | `reset` |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    for (name, backend) in &backends {
        let (copy, calls) = time_arrays(backend)?;
        let copy = copy.map_or("none".to_owned(), |ms| format!("{ms:.2}"));
        println!("| {name} | {copy} | {} |", calls.map(|ms| format!("{ms:.2}")).join(" | "));
    }
    println!(
        "\n| scene | backend | ms / step: batch | one world | ratio | dispatches: batch | one world |"
    );
    println!("| --- | --- | ---: | ---: | ---: | ---: | ---: |");
    for scene in &scenes {
        for (name, backend) in &backends {
            let [(batch, in_batch), (one, in_one)] = time_steps(scene, backend)?;
            let ratio = batch / one;
            println!(
                "| `{scene}` | {name} | {batch:.0} | {one:.0} | {ratio:.2} | {in_batch} | {in_one} |"
            );
        }
    }
    Ok(())
}

/// Starts a stress scene, and steps until its contacts have formed.
fn start(scene: &str, backend: &Backend, worlds: usize, bodies: u64) -> Result<Playback> {
    let Preparation { options, warm_up_steps } = Preparation::of(scene.as_ref());
    let mut playback =
        Scene::open(scene, &options.worlds(worlds).bodies(bodies))?.start(backend.clone())?;
    (0..warm_up_steps).try_for_each(|_| playback.step())?;
    playback.world().wait().map(|()| playback)
}

/// The milliseconds and the dispatches of a step, for the batch and for the one world.
fn time_steps(scene: &str, backend: &Backend) -> Result<[(f64, f64); 2]> {
    let mut batch = start(scene, backend, WORLDS, BODIES_PER_WORLD)?;
    let mut one = start(scene, backend, 1, WORLDS as u64 * BODIES_PER_WORLD)?;
    let mut samples = [[[0.0; SAMPLES]; 2]; 2];
    // They take turns, so that noise affects both.
    for turn in 0..SAMPLES {
        for (world, [times, dispatches]) in
            [batch.world(), one.world()].into_iter().zip(&mut samples)
        {
            let before = engine_of(world).counters().dispatches;
            times[turn] = time(world, World::step)?;
            dispatches[turn] = (engine_of(world).counters().dispatches - before) as f64;
        }
    }
    Ok(samples.map(|[times, dispatches]| (median(times), median(dispatches))))
}

/// The milliseconds of a bare copy of the positions' bytes from the device, if there is one, and of
/// each call on all bodies of a batch, in the order of the table's columns.
fn time_arrays(backend: &Backend) -> Result<(Option<f64>, [f64; 5])> {
    let mut batch = start("stacks", backend, WORLDS, BODIES_PER_WORLD)?;
    let handles = (0..WORLDS).flat_map(|world| batch.bodies_matching(world, "*"));
    let handles =
        Vec::from_iter(handles.map(|(_, body)| body).take(WORLDS * BODIES_PER_WORLD as usize));
    let world = batch.world();
    let (bodies, vectors) = (world.select(&handles)?, vec![0.001 * Vec3::Y; handles.len()]);
    let copies = time_device_copies(world, 3 * handles.len() as u64, SAMPLES)?;
    let copies = Vec::from_iter(copies.iter().map(|time| 1e3 * time.as_secs_f64()));
    let mut samples = [[0.0; SAMPLES]; 5];
    for turn in 0..SAMPLES {
        let masses = vec![2.0 + turn as f32; bodies.len()];
        let calls: [Call; 5] = [
            &|world| world.positions(&bodies).map(drop),
            &|world| world.set_velocities(&bodies, &vectors),
            &|world| world.add_forces(&bodies, &vectors, ForceMode::Force),
            &|world| world.set_masses(&bodies, &masses),
            &|world| world.reset(&[true; WORLDS]),
        ];
        for (column, (call, samples)) in calls.into_iter().zip(&mut samples).enumerate() {
            // `wait` waits only for steps and reads, so each write is followed by a read of one body.
            let is_write = column > 0;
            samples[turn] = time(world, |world| {
                call(world)?;
                if is_write { world.state(handles[0]).map(drop) } else { Ok(()) }
            })?;
        }
    }
    Ok((copies.try_into().ok().map(median), samples.map(median)))
}

/// The time of `work` in milliseconds, including the wait for the device to finish.
fn time(world: &mut World, work: impl Fn(&mut World) -> Result<()>) -> Result<f64> {
    let start_time = Instant::now();
    work(world)?;
    world.wait()?;
    Ok(start_time.elapsed().as_secs_f64() * 1e3)
}

fn median(mut samples: [f64; SAMPLES]) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[SAMPLES / 2]
}
