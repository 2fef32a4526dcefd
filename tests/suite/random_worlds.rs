//! Compares the backends pass by pass on random scenes, and checks that adding and removing bodies
//! leaks no memory.

use flotsam::internals::compare;

use crate::scene_generator::{Generator, seeds};
use crate::support::*;

#[test]
fn random_worlds_agree() {
    let Some(gpu) = gpu() else { return };
    let differs = |seed: u64| {
        let (text, path) = (
            Generator(seed).scene(),
            format!("{}/random.{seed}.toml", env!("CARGO_TARGET_TMPDIR")),
        );
        let report = compare::run(&parse(&text), gpu, 70, || ()).unwrap();
        (!report.passed()).then(|| {
            std::fs::write(&path, text).unwrap();
            format!("{path}: {:?}\n", report.difference)
        })
    };
    let differences: String = seeds(3).filter_map(differs).collect();
    assert!(differences.is_empty(), "{differences}");
}

/// Adds a body in every step and removes the oldest, keeping 20. Some have a new hull or a joint.
/// Returns the sizes in bytes of the buffers and of a snapshot.
fn churn(
    world: &mut World,
    alive: &mut std::collections::VecDeque<BodyHandle>,
    steps: usize,
) -> [u64; 2] {
    for _ in 0..steps {
        let k = world.steps();
        let at = vec3((k % 5) as f32 * 1.2, 0.6, (k % 7) as f32 * 1.2);
        let hull = ConvexHull::new(crate::meshes::cube_points()).unwrap();
        let body = world.put(
            if k.is_multiple_of(4) { solid(Collider::convex(&hull), at) } else { ball(at) }
                .events(true),
        );
        if k.is_multiple_of(8) {
            world.add_joint(body, alive.back().copied(), Joint::ball()).unwrap();
        }
        alive.push_back(body);
        if alive.len() > 20 {
            world.remove(alive.pop_front().unwrap()).unwrap();
        }
        world.step().unwrap();
        world.poll_events().unwrap();
    }
    world.take_events().unwrap();
    [world.summary().unwrap().memory_bytes, world.snapshot().unwrap().as_bytes().len() as u64]
}

#[test]
fn adding_and_removing_bodies_leaks_no_memory() {
    for mut world in worlds(Settings::default().substeps(1)) {
        world.put(ground());
        let mut alive = Default::default();
        let (early, late) =
            (churn(&mut world, &mut alive, 280), churn(&mut world, &mut alive, 560));
        assert_eq!(late[0], early[0]);
        assert!(late[1] < early[1] + early[1] / 10, "{early:?} grew to {late:?}");
    }
}
