//! `flotsam scenes`: lists the built-in scenes, or prints one.

use serde_json::json;

use super::output::{Outcome, Output};
use crate::Error;
use crate::scene::{built_in_scenes, built_in_text};

pub fn list() -> Output {
    let lines = built_in_scenes().map(|(name, description)| format!("{name:<16}{description}"));
    let scenes: Vec<_> = built_in_scenes()
        .map(|(name, description)| json!({ "name": name, "description": description }))
        .collect();
    Output::new(lines.collect(), json!({ "scenes": scenes }))
}

pub fn file_of(name: &str) -> Outcome {
    let text =
        built_in_text(name).map_err(|problem| Error::scene(name, format!("there is {problem}")))?;
    Ok(Output::new(vec![text.trim_end().to_owned()], json!({ "name": name, "text": text })))
}
