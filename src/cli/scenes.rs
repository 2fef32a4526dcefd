//! `flotsam scenes`: lists the built-in scenes.

use serde_json::json;

use super::output::Output;
use crate::scene::built_in_scenes;

pub fn execute() -> Output {
    let lines = built_in_scenes().map(|(name, description)| format!("{name:<16}{description}"));
    let scenes: Vec<_> = built_in_scenes()
        .map(|(name, description)| json!({ "name": name, "description": description }))
        .collect();
    Output::new(lines.collect(), json!({ "scenes": scenes }))
}
