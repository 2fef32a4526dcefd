//! Measures ray cast throughput against 10,000 and 100,000 bodies, on both backends.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use flotsam::glam::{Vec2, vec3};
use flotsam::{Backend, QueryFilter, Ray, Scene, SceneOptions};

const RAY_COUNT: u32 = 100_000;

/// Generates rays that start above the stacks, evenly spread over a square of side `width`. Their
/// directions range from straight down to nearly horizontal.
fn rays(width: f32) -> Vec<Ray> {
    let quasi_random = |k: u32, increment: f64| (f64::from(k) * increment).fract() as f32;
    let ray = |k: u32| {
        let origin =
            width * (Vec2::new(quasi_random(k, 0.754_877_7), quasi_random(k, 0.569_840_3)) - 0.5);
        let heading = Vec2::from_angle(2.4 * k as f32) * 5.0 * quasi_random(k, 0.414_213_6);
        Ray::new([origin.x, 12.0, origin.y], vec3(heading.x, -1.0, heading.y))
    };
    (0..RAY_COUNT).map(ray).collect()
}

fn queries(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rays");
    group
        .sample_size(10)
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(RAY_COUNT.into()));
    for (name, backend) in [("gpu", Backend::Gpu), ("cpu", Backend::Cpu)] {
        for bodies in [10_000, 100_000] {
            let scene = Scene::open("stacks", &SceneOptions::default().bodies(bodies));
            let Ok(mut playback) = scene.and_then(|scene| scene.start(backend.clone())) else {
                continue;
            };
            let rays = rays(1.5 * (bodies as f32 / 10.0).sqrt());
            group.bench_function(format!("{name}/{bodies}"), |bencher| {
                bencher.iter(|| {
                    playback.world().cast_rays(&rays, QueryFilter::default()).expect("valid rays")
                })
            });
        }
    }
    group.finish();
}

criterion_group!(benches, queries);
criterion_main!(benches);
