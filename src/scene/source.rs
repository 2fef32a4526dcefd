//! Where a scene's text comes from: a file in any usual encoding, or the binary itself.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};

use super::document::suggestion;
use crate::{Error, Result};

const MOST_BYTES: u64 = 256 << 20;

macro_rules! embed {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../../scenes/", $name, ".toml"))),)*] };
}

const BUILT_IN: &[(&str, &str)] = embed!("stacks" "pyramid" "pile" "crates" "planet" "great_pyramid" "tower" "rocket" "ocean" "platform" "galaxy" "lift" "ice_and_rubber" "gate");

/// Each built-in scene's name, and the comment on its first line.
pub fn built_in_scenes() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN
        .iter()
        .map(|&(name, text)| (name, text.lines().next().unwrap_or("").trim_start_matches("# ")))
}

/// The name to use in messages, and the text.
pub fn read(path: &Path) -> Result<(String, String)> {
    let name = path.display().to_string();
    if let Some((_, text)) =
        BUILT_IN.iter().find(|(own, _)| own.eq_ignore_ascii_case(&name)).filter(|_| !path.is_file())
    {
        return Ok((name, (*text).to_owned()));
    }
    let mut bytes = Vec::new();
    let text =
        match File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes)) {
            Ok(size) if size as u64 > MOST_BYTES => {
                Err(format!("the limit for a scene file is {} MiB", MOST_BYTES >> 20))
            }
            Ok(_) => decode(&bytes),
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let hint = suggestion(&name, BUILT_IN.iter().map(|&(name, _)| name));
                Err(format!("there is no such file, and no built-in scene of that name{hint}"))
            }
            Err(error) => Err(error.to_string()),
        };
    text.map(|text| (name.clone(), text))
        .map_err(|problem| Error::Scene(format!("{name}: {problem}")))
}

fn decode(bytes: &[u8]) -> Result<String, String> {
    // With no byte-order mark, UTF-16 shows in the zero half of its first character.
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=127, 0, ..] => (UTF_16LE, 0),
        [0, 1..=127, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    match encoding.decode_without_bom_handling(&bytes[mark..]) {
        (text, false) => Ok(text.into_owned()),
        (text, true) => {
            let line = text
                .lines()
                .position(|line| line.contains(char::REPLACEMENT_CHARACTER))
                .unwrap_or(0)
                + 1;
            Err(format!("line {line} is not valid {}. Save the file as UTF-8", encoding.name()))
        }
    }
}
