//! A triangle soup: what each mesh parser returns.

use glam::Vec3;

use super::files::Parsed;
use crate::model::TriangleMesh;

/// Triangles as a file has them, before they are welded and validated.
#[derive(Default)]
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    /// Adds another soup's vertices and triangles. An index that overflows stays out of range, for
    /// validation to refuse.
    pub fn append(&mut self, other: Self) {
        let index_offset = self.vertices.len() as u32;
        let shifted =
            |triangle: &[u32; 3]| triangle.map(|index| index.saturating_add(index_offset));
        self.triangles.extend(other.triangles.iter().map(shifted));
        self.vertices.extend(other.vertices);
    }

    /// Welds and validates the triangles. The caller prefixes an error with the file's name.
    pub fn weld(&self) -> Parsed<TriangleMesh> {
        TriangleMesh::welded(&self.vertices, &self.triangles).map_err(|invalid| match invalid.key {
            "vertices" => format!("a vertex {}", invalid.problem),
            _ => format!("it {}", invalid.problem),
        })
    }
}
