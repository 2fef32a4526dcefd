//! Files as people and exporters save them: text in any usual encoding, and meshes.

pub mod gltf;
mod obj;
mod stl;
pub mod text;

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use glam::Vec3;

use crate::{Error, Result, TriangleMesh};

pub const MAX_BYTES: u64 = 512 << 20;

/// What is wrong with a file, without its name.
pub type Parsed<T> = Result<T, String>;

/// Triangles as a file has them, before they are welded and checked.
#[derive(Default)]
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    pub fn append(&mut self, other: Self) {
        let first = self.vertices.len() as u32;
        let shifted = |own: &[u32; 3]| own.map(|index| index.saturating_add(first));
        self.triangles.extend(other.triangles.iter().map(shifted));
        self.vertices.extend(other.vertices);
    }

    pub fn weld(&self) -> Parsed<TriangleMesh> {
        TriangleMesh::welded(&self.vertices, &self.triangles).map_err(|invalid| match invalid.key {
            "vertices" => format!("a vertex {}", invalid.problem),
            _ => format!("it {}", invalid.problem),
        })
    }
}

impl TriangleMesh {
    /// Reads all the triangles of an OBJ, STL, glTF or GLB file.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        soup_in(path).and_then(|soup| soup.weld()).map_err(|problem| Error::file(path, problem))
    }
}

fn soup_in(path: &Path) -> Parsed<Soup> {
    let bytes = read(path).map_err(|error| describe(&error))?;
    match extension(path).as_str() {
        "obj" => obj::parse(&text::decode_loosely(&bytes)),
        "stl" => stl::parse(bytes),
        "gltf" | "glb" => gltf::Model::parse(&bytes, path)?.whole(),
        _ => Err("a mesh file must end in .obj, .stl, .gltf or .glb".into()),
    }
}

pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("the limit for a file is {} MiB", MAX_BYTES >> 20));
    let (file, mut bytes) = (File::open(path)?, Vec::new());
    if file.metadata()?.len() > MAX_BYTES {
        return Err(too_large());
    }
    match file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        ..=MAX_BYTES => Ok(bytes),
        _ => Err(too_large()),
    }
}

/// Writes beside the file and then renames, so that a failure leaves the old one whole.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    if path.metadata().is_ok_and(|own| !own.is_file()) {
        return write(&mut File::options().write(true).open(path)?);
    }
    let mut file = temporary_beside(&path)?;
    write(file.as_file_mut())?;
    path.metadata().map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}

/// It has the permissions of any new file, and is removed when it is dropped.
pub fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    let folder = path.parent().filter(|own| *own != Path::new("")).unwrap_or(Path::new("."));
    tempfile::Builder::new().make_in(folder, |path| File::create_new(path))
}

pub fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "there is no such file".into(),
        _ => error.to_string(),
    }
}
