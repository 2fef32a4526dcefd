//! Opens a mesh file with the parser that its extension names.

use std::path::Path;

use super::files::{Parsed, describe, extension, read};
use super::soup::Soup;
use super::{gltf, obj, stl, text};
use crate::error::{Error, Result};
use crate::model::TriangleMesh;

impl TriangleMesh {
    /// Reads all the triangles of an OBJ, STL, glTF or GLB file of up to 512 MiB, and welds them as
    /// [`new`](Self::new) does.
    ///
    /// The extension decides the format. A glTF file gives its default scene, with the nodes'
    /// transforms applied. Any fault is an [`Error::File`].
    #[doc(alias = "load")]
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        read_soup(path).and_then(|soup| soup.weld()).map_err(|problem| Error::file(path, problem))
    }
}

fn read_soup(path: &Path) -> Parsed<Soup> {
    let bytes = read(path).map_err(|error| describe(&error))?;
    match extension(path).as_str() {
        "obj" => obj::parse(&text::decode_loosely(&bytes)),
        "stl" => stl::parse(bytes),
        "gltf" | "glb" => gltf::Model::parse(&bytes, path)?.all_triangles(),
        _ => Err("a mesh file must end in .obj, .stl, .gltf or .glb".into()),
    }
}
