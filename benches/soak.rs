//! A leak test: runs 100,000 steps that add and remove bodies, hulls and joints, and fails if
//! memory use grows by 10% or more after the first reading.

use std::alloc::System;
use std::collections::VecDeque;
use std::process::ExitCode;

use cap::Cap;
use flotsam::glam::vec3;
use flotsam::{
    Backend, Body, BodyHandle, Collider, ConvexHull, Joint, Result, Settings, Water, World,
};

/// Counts the bytes that are allocated on the heap.
#[global_allocator]
static HEAP: Cap<System> = Cap::new(System, usize::MAX);

const STEPS: u64 = 100_000;
const READINGS: u64 = 10;
const MAX_BODIES: usize = 60;

fn main() -> Result<ExitCode> {
    // `cargo bench` passes `--bench`. Under `cargo test`, do nothing.
    if !std::env::args().any(|argument| argument == "--bench") {
        return Ok(ExitCode::SUCCESS);
    }
    let mut is_bounded = true;
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut world =
            World::new(Settings::default().events(true).water(Water::at(0.3)), backend)?;
        world.add(
            Body::fixed().at([0.0, -0.5, 0.0]).collider(Collider::cuboid([90.0, 1.0, 90.0])),
        )?;
        println!("{}\n{:>8}{:>12}{:>12}", world.backend().name, "step", "buffers, B", "heap, B");
        let (mut alive, mut baseline) = (VecDeque::new(), None);
        for _ in 0..READINGS {
            (0..STEPS / READINGS).try_for_each(|_| churn_step(&mut world, &mut alive))?;
            let (buffers, heap) = (world.summary()?.memory_bytes, HEAP.allocated() as u64);
            println!("{:>8}{buffers:>12}{heap:>12}", world.steps());
            let baseline = *baseline.get_or_insert(buffers + heap);
            is_bounded &= buffers + heap < baseline + baseline / 10;
        }
    }
    Ok(if is_bounded { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Adds a body, removes the oldest beyond `MAX_BODIES`, steps, and discards the events.
fn churn_step(world: &mut World, alive: &mut VecDeque<BodyHandle>) -> Result<()> {
    let k = world.steps();
    let size = 0.4 + 0.01 * (k % 13) as f32;
    let collider = match k % 3 {
        0 => Collider::sphere(size),
        1 => Collider::cuboid([size, 1.0, 1.0]),
        _ => Collider::convex(&ConvexHull::new([
            [size, 0.0, 0.0],
            [-0.5, 0.0, 0.5],
            [-0.5, 0.0, -0.5],
            [0.0, size, 0.0],
        ])?),
    };
    let position = vec3((k % 7) as f32, 1.0, (k % 5) as f32) * 1.2;
    let body = world.add(Body::dynamic().at(position).density(600.0).collider(collider))?;
    if k.is_multiple_of(10) {
        world.add_joint(body, alive.back().copied(), Joint::ball())?;
    }
    alive.push_back(body);
    world.remove_bodies(&Vec::from_iter(alive.drain(..alive.len().saturating_sub(MAX_BODIES))))?;
    world.step()?;
    world.poll_events().map(drop)
}
