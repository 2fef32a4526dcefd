//! `flotsam check`: validates a scene and estimates its memory, without running it.

use serde_json::json;

use super::memory::require_memory;
use super::options::Simulation;
use super::output::{Outcome, Output, format_bytes, note};
use crate::{Backend, World};

pub fn execute(simulation: &Simulation) -> Outcome {
    let scene = simulation.scene()?;
    let (all_bodies, static_bodies) = scene.body_counts();
    let moving_bodies = all_bodies - static_bodies;
    let steps = simulation.steps(&scene);
    let estimate = scene.estimate();
    let buffer_bytes = estimate.buffer_bytes();
    let (largest_name, largest_bytes) = estimate.largest_buffer();
    let backend = simulation.backend()?;
    if simulation.resume.is_some() {
        // A snapshot is checked by restoring it.
        simulation.set_up(&scene)?;
    } else if backend != Backend::Auto {
        // A backend was named, so check the scene against its limits too.
        let world = World::new(scene.settings().clone(), backend)?;
        require_memory(&scene, &world.backend())?;
        world.require_room(&estimate)?;
        if let Some(shortage) = world.likely_shortage(&estimate) {
            note(format_args!("warning: once its bodies touch, {shortage}"));
        }
    }
    let lines = vec![
        format!(
            "{} is valid: {moving_bodies} moving and {static_bodies} static bodies, {steps} steps",
            simulation.scene.display()
        ),
        format!(
            "It needs about {} of buffers, {} of that for its {largest_name}, and {} on the \
             host. A denser pile needs more.",
            format_bytes(buffer_bytes as f64),
            format_bytes(largest_bytes as f64),
            format_bytes(estimate.host_bytes as f64)
        ),
    ];
    let json = json!({
        "valid": true,
        "bodies": moving_bodies,
        "static_bodies": static_bodies,
        "steps": steps,
        "memory_bytes": buffer_bytes,
        "largest_buffer_bytes": largest_bytes,
        "host_bytes": estimate.host_bytes,
    });
    Ok(Output::new(lines, json))
}
