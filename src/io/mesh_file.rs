//! Opens a mesh file with the parser that its extension names.

use std::path::{Path, PathBuf};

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
        Ok(open_mesh(path.as_ref())?.0)
    }
}

/// As [`TriangleMesh::open`], and also returns the files that it has read.
pub fn open_mesh(path: &Path) -> Result<(TriangleMesh, Vec<PathBuf>)> {
    let mesh = read_soup(path).and_then(|(soup, files)| Ok((soup.weld()?, files)));
    mesh.map_err(|problem| Error::file(path, problem))
}

/// The points of each object of a mesh file: an OBJ file's `o`, or a glTF node.
pub fn open_objects(path: &Path) -> Result<Vec<Vec<glam::Vec3>>> {
    let objects = read_soup(path).and_then(|(soup, _)| soup.weld().map(|_| soup.objects()));
    objects.map_err(|problem| Error::file(path, problem))
}

fn read_soup(path: &Path) -> Parsed<(Soup, Vec<PathBuf>)> {
    let bytes = read(path).map_err(|error| describe(&error))?;
    let soup = match extension(path).as_str() {
        "obj" => obj::parse(&text::decode_loosely(&bytes))?,
        "stl" => stl::parse(bytes)?,
        "gltf" | "glb" => {
            let model = gltf::Model::parse(&bytes, path)?;
            return Ok((model.all_triangles()?, model.files));
        }
        _ => return Err("a mesh file must end in .obj, .stl, .gltf or .glb".into()),
    };
    Ok((soup, vec![path.to_owned()]))
}
