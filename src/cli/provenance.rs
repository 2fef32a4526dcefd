//! The JSON keys that say what was run, so that a stored result explains itself.

use serde_json::json;

use super::options::Simulation;
use super::output::{Output, json_number};
use crate::Scene;

/// Adds the keys `scene`, `version` and `settings` to a command's JSON.
pub fn with_provenance(mut output: Output, simulation: &Simulation, scene: &Scene) -> Output {
    let settings = scene.settings();
    output.json["scene"] = simulation.scene.display().to_string().into();
    output.json["version"] = env!("CARGO_PKG_VERSION").into();
    output.json["settings"] = json!({
        "timestep": json_number(settings.get_timestep()),
        "substeps": settings.get_substeps(),
        "sweeps": settings.get_sweeps(),
        "adaptive": settings.is_adaptive(),
        "gravity": settings.get_gravity().to_array().map(json_number),
        "bounce_threshold": json_number(settings.get_bounce_threshold()),
        "recycle_contacts": settings.get_recycle_contacts(),
        "sleep": settings.get_sleep(),
        "bodies": simulation.bodies,
        "set": simulation.set,
    });
    output
}
