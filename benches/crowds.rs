//! Measures the time per step with 1,000 and 10,000 characters or cars, on both backends.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use flotsam::{Backend, Scene, SceneOptions};

const GROUND: &str = r#"
[[body]]
kind = "static"
position = [0, -0.5, 0]
collider = { shape = "box", size = [9000, 1, 9000] }
"#;

const CHARACTERS: &str = r#"
[[body]]
name = "crowd"
position = [0, 1.02, 0]
character = {}
repeat = { grid = [10, 1, 10], spacing = [2, 1, 2] }
grows = ["x", "z"]

[[action]]
until = 1e6
body = "crowd"
move = [1.5, -1, 0.5]
"#;

const CARS: &str = r#"
[[body]]
name = "crowd"
mass = 1200
position = [0, 0.7, 0]
collider = { shape = "box", size = [1.8, 0.5, 4] }
wheels = [
    { center = [-0.8, 0, 1.3], driven = true, steered = true }, { center = [0.8, 0, 1.3], driven = true, steered = true },
    { center = [-0.8, 0, -1.3] }, { center = [0.8, 0, -1.3] },
]
repeat = { grid = [10, 1, 10], spacing = [6, 1, 6] }
grows = ["x", "z"]

[[action]]
body = "crowd"
drive = { motor_torque = 100, steer_angle = 10 }
"#;

fn crowds(criterion: &mut Criterion) {
    for (kind, crowd) in [("characters", CHARACTERS), ("cars", CARS)] {
        let mut group = criterion.benchmark_group(kind);
        group.sample_size(10).sampling_mode(SamplingMode::Flat);
        for (name, backend) in [("gpu", Backend::Gpu), ("cpu", Backend::Cpu)] {
            for count in [1000, 10_000] {
                let scene = Scene::parse(
                    &format!("{GROUND}{crowd}"),
                    &SceneOptions::default().bodies(count),
                );
                let Ok(mut playback) = scene.and_then(|scene| scene.start(backend.clone())) else {
                    continue;
                };
                group.throughput(Throughput::Elements(count)).bench_function(
                    format!("{name}/{count}"),
                    |bencher| {
                        bencher.iter(|| {
                            playback.step().and_then(|()| playback.world().wait()).expect("a step")
                        })
                    },
                );
            }
        }
        group.finish();
    }
}

criterion_group!(benches, crowds);
criterion_main!(benches);
