use serde_json::json;

use super::memory::require_memory;
use super::options::Simulation;
use super::output::{Outcome, Output, bytes, note};
use crate::{Backend, World};

pub fn execute(simulation: &Simulation) -> Outcome {
    let scene = simulation.scene()?;
    let ((all, fixed), steps) = (scene.counts(), simulation.steps(&scene));
    let estimate = scene.estimate();
    let (buffers, (name, largest)) = (estimate.buffer_bytes(), estimate.largest_buffer());
    let backend = simulation.backend()?;
    if simulation.resume.is_some() {
        simulation.set_up(&scene)?;
    } else if backend != Backend::Auto {
        let world = World::new(scene.settings().clone(), backend)?;
        require_memory(&scene, &world.backend())?;
        world.require_room(&estimate)?;
        world
            .likely_shortage(&estimate)
            .iter()
            .for_each(|own| note(format_args!("warning: once its bodies touch, {own}")));
    }
    let lines = vec![
        format!(
            "{} is valid: {} moving and {fixed} static bodies, {steps} steps",
            simulation.scene.display(),
            all - fixed
        ),
        format!(
            "It needs about {} of buffers, {} of that for its {name}, and {} on the host. A denser pile needs more.",
            bytes(buffers as f64),
            bytes(largest as f64),
            bytes(estimate.host_bytes as f64)
        ),
    ];
    let json = json!({
        "valid": true,
        "bodies": all - fixed,
        "static_bodies": fixed,
        "steps": steps,
        "memory_bytes": buffers,
        "largest_buffer_bytes": largest,
        "host_bytes": estimate.host_bytes,
    });
    Ok(Output::new(lines, json))
}
