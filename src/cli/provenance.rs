//! The JSON keys that say what was run, so that a stored result explains itself.

use serde_json::{Map, Value, json};

use super::options::Simulation;
use super::output::{Output, json_number};
use crate::{Scene, Settings};

/// Adds the keys `scene`, `version` and `settings` to a command's JSON.
pub fn with_provenance(mut output: Output, simulation: &Simulation, scene: &Scene) -> Output {
    output.json["scene"] = simulation.scene.display().to_string().into();
    output.json["version"] = env!("CARGO_PKG_VERSION").into();
    output.json["settings"] = solver_settings(scene.settings()).into();
    output.json["settings"]["bodies"] = json!(simulation.bodies);
    if let Some(worlds) = simulation.worlds {
        output.json["settings"]["worlds"] = worlds.into();
    }
    output.json["settings"]["set"] = json!(simulation.set);
    output
}

pub fn solver_settings(settings: &Settings) -> Map<String, Value> {
    let entries = [
        ("timestep", json_number(settings.get_timestep())),
        ("substeps", json!(settings.get_substeps())),
        ("sweeps", json!(settings.get_sweeps())),
        ("adaptive", json!(settings.is_adaptive())),
        ("gravity", json!(settings.get_gravity().to_array().map(json_number))),
        ("bounce_threshold", json_number(settings.get_bounce_threshold())),
        ("recycle_contacts", json!(settings.get_recycle_contacts())),
        ("sleep", json!(settings.get_sleep())),
    ];
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}
