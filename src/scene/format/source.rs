//! Reads a scene's text, from a UTF-8 or UTF-16 file or from the scenes built into the binary.

use std::io::ErrorKind;
use std::path::Path;

use super::suggestions::hint;
use crate::io::{self, text};
use crate::{Error, Result};

macro_rules! embed_scenes {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("../../../scenes/", $name, ".toml"))),)*]
    };
}

/// The name and the text of each built-in scene, in the order in which they are listed.
const BUILT_IN: &[(&str, &str)] = embed_scenes! {
    "stacks" "pyramid" "pile" "crates" "planet" "terrain" "rocks" "great_pyramid" "tower" "rocket"
    "ocean" "platform" "galaxy" "lift" "ice_and_rubber" "gate" "bullets" "door" "chains" "ragdolls"
    "walk" "car" "large_pyramid" "many_pyramids" "joint_grid" "convex_pile" "washer" "wall"
    "arch" "planks" "dominoes" "quake" "truck" "containers" "harbour" "drift"
};

const MESH_EXTENSIONS: [&str; 2] = ["obj", "stl"];
const OTHER_MODEL_EXTENSIONS: [&str; 6] = ["ply", "fbx", "dae", "3mf", "blend", "off"];

/// Each built-in scene's name and description. The description is the comment on its first line.
pub fn built_in_scenes() -> impl Iterator<Item = (&'static str, &'static str)> {
    BUILT_IN
        .iter()
        .map(|&(name, text)| (name, text.lines().next().unwrap_or("").trim_start_matches("# ")))
}

/// The text of the built-in scene of this name. The error suggests another.
pub fn built_in_text(name: &str) -> Result<&'static str, String> {
    let built_in = BUILT_IN.iter().find(|(scene, _)| scene.eq_ignore_ascii_case(name));
    built_in.map(|&(_, text)| text).ok_or_else(|| {
        format!(
            "no built-in scene of that name{}",
            hint(name, BUILT_IN.iter().map(|&(name, _)| name))
        )
    })
}

/// The text of the file at `path` or, if there is no such file, of the built-in scene so named.
pub fn read_text(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    let not_built_in = match built_in_text(&name) {
        Ok(text) if !path.is_file() => return Ok(text.to_owned()),
        other => other.err().unwrap_or_default(),
    };
    let text = match io::read(path) {
        Ok(_) if MESH_EXTENSIONS.contains(&io::extension(path).as_str()) => Err(format!(
            "it is a mesh, and not a scene. A TOML scene can give it to a body, as in \
             `collider = {{ shape = \"convex\", file = {name:?} }}`"
        )),
        Ok(_) if OTHER_MODEL_EXTENSIONS.contains(&io::extension(path).as_str()) => {
            Err("it is a model in a format that Flotsam does not read. A scene is TOML, glTF or \
                 GLB, and its meshes may also be OBJ or STL"
                .into())
        }
        Ok(bytes) => text::decode(&bytes),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            Err(format!("{}, and {not_built_in}", crate::io::NO_SUCH_FILE))
        }
        Err(error) => Err(error.to_string()),
    };
    text.map_err(|problem| Error::scene(&name, problem))
}
