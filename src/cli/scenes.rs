use serde_json::json;

use super::output::Output;
use crate::scene::built_in_scenes;

pub fn execute() -> Output {
    let lines = built_in_scenes().map(|(name, about)| format!("{name:<16}{about}"));
    let scenes: Vec<_> = built_in_scenes()
        .map(|(name, about)| json!({ "name": name, "description": about }))
        .collect();
    Output::new(lines.collect(), json!({ "scenes": scenes }))
}
