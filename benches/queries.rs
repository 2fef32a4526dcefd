//! The cost of a ray, as the world grows.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use flotsam::glam::{Vec2, vec3};
use flotsam::{Backend, QueryFilter, Ray, Scene, SceneOptions};

const RAYS: u32 = 100_000;

/// From all over the stacks' roof, from straight down to nearly level.
fn rays(width: f32) -> Vec<Ray> {
    let spread = |k: u32, step: f64| (f64::from(k) * step).fract() as f32;
    let ray = |k: u32| {
        let place = width * (Vec2::new(spread(k, 0.754_877_7), spread(k, 0.569_840_3)) - 0.5);
        let heading = Vec2::from_angle(2.4 * k as f32) * 5.0 * spread(k, 0.414_213_6);
        Ray::new([place.x, 12.0, place.y], vec3(heading.x, -1.0, heading.y))
    };
    (0..RAYS).map(ray).collect()
}

fn queries(criterion: &mut Criterion) {
    let mut group = criterion.benchmark_group("rays");
    group
        .sample_size(10)
        .sampling_mode(SamplingMode::Flat)
        .throughput(Throughput::Elements(RAYS.into()));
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
