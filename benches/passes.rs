//! Criterion benchmarks on both backends: whole steps of the stress scenes, and individual passes.

use std::cell::LazyCell;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, criterion_group, criterion_main};
use flotsam::internals::passes::Pass;
use flotsam::internals::{device, engine_of, never_keeping_pairs};
use flotsam::{Backend, Playback, Scene, SceneOptions, Settings, World};

/// Each scene, with the number of warm-up steps that its contacts take to form.
const SCENES: [(&str, u64); 5] =
    [("stacks", 30), ("pyramid", 30), ("pile", 150), ("crates", 90), ("planet", 150)];

/// Each benchmark's title, its scene, and the passes whose times it sums.
const PASSES: [(&str, &str, &[Pass]); 5] = [
    ("sort", "stacks", &[Pass::SortEntries]),
    ("sweep", "stacks", &[Pass::SweepPairs]),
    ("narrowphase", "planet", &[Pass::Narrowphase]),
    ("solver", "pyramid", &[Pass::SolveContacts, Pass::GatherImpulses]),
    ("buoyancy", "crates", &[Pass::Buoyancy]),
];

fn backends() -> Vec<(&'static str, Backend)> {
    let on_gpu = (!device::adapters().is_empty()).then_some(("gpu", Backend::Gpu));
    on_gpu.into_iter().chain([("cpu", Backend::Cpu)]).collect()
}

/// Starts a scene with sleep disabled and its settings changed by `adjust`, and runs its warm-up
/// steps.
fn warmed_up(name: &str, backend: &Backend, adjust: fn(Settings) -> Settings) -> Playback {
    let scene = Scene::open(name, &SceneOptions::default().set("world.sleep=false")).unwrap();
    let world = World::new(adjust(scene.settings().clone()), backend.clone()).unwrap();
    let mut playback = scene.start_in(world).unwrap();
    advance(&mut playback, SCENES.iter().find(|scene| scene.0 == name).unwrap().1);
    playback
}

/// Runs `steps` steps, and returns the time until the device has finished them.
fn advance(playback: &mut Playback, steps: u64) -> Duration {
    let start_time = Instant::now();
    (0..steps).for_each(|_| playback.step().unwrap());
    playback.world().wait().unwrap();
    start_time.elapsed()
}

/// Times whole steps. A scene starts lazily, so a benchmark that is filtered out costs nothing.
fn steps(criterion: &mut Criterion) {
    for (scene, _) in SCENES {
        let mut group = criterion.benchmark_group(format!("step/{scene}"));
        for (name, backend) in backends() {
            let mut playback = LazyCell::new(|| warmed_up(scene, &backend, |settings| settings));
            group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
                let playback = LazyCell::force_mut(&mut playback);
                bencher.iter_custom(|steps| advance(playback, steps));
            });
        }
    }
}

/// Times selected passes within real steps. Pair reuse is off, so the broadphase runs in every
/// step.
fn passes(criterion: &mut Criterion) {
    for (title, scene, passes) in PASSES {
        let mut group = criterion.benchmark_group(format!("pass/{title}"));
        for (name, backend) in backends() {
            let mut playback = LazyCell::new(|| warmed_up(scene, &backend, never_keeping_pairs));
            group.sampling_mode(SamplingMode::Flat).bench_function(name, |bencher| {
                let playback = LazyCell::force_mut(&mut playback);
                bencher.iter_custom(|steps| {
                    engine_of(playback.world()).start_timing().unwrap();
                    advance(playback, steps);
                    let spans = engine_of(playback.world()).stop_timing();
                    spans
                        .iter()
                        .filter(|span| passes.contains(&span.pass))
                        .map(|span| span.duration)
                        .sum()
                });
            });
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(Duration::from_millis(50)).measurement_time(Duration::from_millis(500));
    targets = steps, passes
}
criterion_main!(benches);
