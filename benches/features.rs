//! What sleep saves, and what edits and reads cost in a small world and a large one.

use std::time::Instant;

use flotsam::internals::gpu;
use flotsam::{Backend, BodyHandle, ForceMode, Result, Scene, SceneOptions, World};

const TURNS: usize = 9;

fn main() -> Result<()> {
    // Cargo passes this, but not under `cargo test`.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    println!(
        "| backend | bodies | sleep off | all awake | one tower awake | all asleep | 100 edits and 100 reads |"
    );
    println!("| --- | ---: | ---: | ---: | ---: | ---: | ---: |");
    let on_gpu = (!gpu::adapters().is_empty()).then_some(("gpu", Backend::Gpu));
    for (name, backend) in on_gpu.into_iter().chain([("cpu", Backend::Cpu)]) {
        for bodies in [10_000, 100_000] {
            let times = measure(backend.clone(), bodies)?.map(|ms| format!("{ms:.3} ms"));
            println!("| {name} | {bodies} | {} |", times.join(" | "));
        }
    }
    Ok(())
}

fn measure(backend: Backend, count: u64) -> Result<[f64; 5]> {
    let start = |sleep: &str| {
        Scene::open("stacks", &SceneOptions::default().bodies(count).set(sleep))?
            .start(backend.clone())
    };
    let (mut sleepless, mut sleepy) = (start("world.sleep=false")?, start("world.sleep=true")?);
    let (sleepless, world) = (sleepless.world(), sleepy.world());
    let mut turns = [[0.0; TURNS]; 5];
    let [off, awake, ..] = &mut turns;
    for (off, awake) in off.iter_mut().zip(awake) {
        (*off, *awake) = (time(sleepless, World::step)?, time(world, World::step)?);
    }
    while world.summary()?.awake > 0 {
        (0..10).try_for_each(|_| world.step())?;
    }
    for turn in &mut turns[3] {
        *turn = time(world, World::step)?;
    }

    let some: Vec<BodyHandle> = world.bodies().skip(1).step_by(count as usize / 100).collect();
    for turn in &mut turns[2] {
        world.body(some[0])?.wake_up();
        *turn = time(world, World::step)?;
    }
    for turn in &mut turns[4] {
        *turn = time(world, |world| {
            for &body in &some {
                world.body(body)?.add_force([0.0, 0.001, 0.0], ForceMode::Impulse)?;
            }
            world.states(&some).map(drop)
        })?;
    }
    Ok(turns.map(|mut turns| {
        turns.sort_by(f64::total_cmp);
        turns[TURNS / 2]
    }))
}

/// In milliseconds, until the device is done.
fn time(world: &mut World, work: impl Fn(&mut World) -> Result<()>) -> Result<f64> {
    const REPEATS: u32 = 3;
    let clock = Instant::now();
    (0..REPEATS).try_for_each(|_| work(world))?;
    world.wait()?;
    Ok(clock.elapsed().as_secs_f64() * 1e3 / f64::from(REPEATS))
}
