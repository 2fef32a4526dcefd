//! Where a scene's text comes from: a file in any usual encoding, or the binary itself.

use std::io::ErrorKind;
use std::path::Path;

use super::document::suggestion;
use crate::io::{self, text};
use crate::{Error, Result};

macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../scenes/", $name, ".toml"))),)*] };
}

const BUILT_IN: &[(&str, &str)] = embed!("stacks" "pyramid" "pile" "crates" "planet" "terrain" "rocks" "great_pyramid" "tower" "rocket" "ocean" "platform" "galaxy" "lift" "ice_and_rubber" "gate" "bullets" "door" "chains" "ragdolls" "walk" "car");

/// Each built-in scene's name, and the comment on its first line.
pub fn built_in_scenes() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN
        .iter()
        .map(|&(name, text)| (name, text.lines().next().unwrap_or("").trim_start_matches("# ")))
}

pub fn read(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    if let Some((_, text)) =
        BUILT_IN.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name)).filter(|_| !path.is_file())
    {
        return Ok((*text).to_owned());
    }
    let text = match io::read(path) {
        Ok(bytes) => text::decode(&bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            let hint = suggestion(&name, BUILT_IN.iter().map(|&(name, _)| name));
            Err(format!("there is no such file, and no built-in scene of that name{hint}"))
        }
        Err(error) => Err(error.to_string()),
    };
    text.map_err(|problem| Error::Scene(format!("{name}: {problem}")))
}
