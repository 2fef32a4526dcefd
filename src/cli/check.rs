use serde_json::json;

use super::Outcome;
use super::options::Simulation;
use super::output::Output;

pub fn execute(simulation: &Simulation) -> Outcome {
    let scene = simulation.scene()?;
    let ((all, fixed), steps) = (scene.counts(), simulation.steps(&scene));
    let line = format!(
        "{} is valid: {} moving and {fixed} static bodies, {steps} steps",
        simulation.scene.display(),
        all - fixed
    );
    Ok(Output::new(
        vec![line],
        json!({ "valid": true, "bodies": all - fixed, "static_bodies": fixed, "steps": steps }),
    ))
}
