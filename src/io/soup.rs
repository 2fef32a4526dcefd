//! A triangle soup: what each mesh parser returns.

use glam::Vec3;

use super::files::Parsed;
use crate::model::TriangleMesh;

/// Triangles as a file has them, before they are welded and validated.
#[derive(Default)]
pub struct Soup {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The number of `triangles` at the end of each of the file's objects.
    pub object_ends: Vec<usize>,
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

    /// Ends an object, unless it has no triangles.
    pub fn end_object(&mut self) {
        if self.triangles.len() > self.object_ends.last().copied().unwrap_or(0) {
            self.object_ends.push(self.triangles.len());
        }
    }

    /// The corners of each object's triangles. The soup must have been validated by `weld`.
    pub fn objects(mut self) -> Vec<Vec<Vec3>> {
        self.end_object();
        let starts = std::iter::once(&0).chain(&self.object_ends);
        let corners = |(&start, &end): (&usize, &usize)| {
            self.triangles[start..end]
                .as_flattened()
                .iter()
                .map(|&index| self.vertices[index as usize])
                .collect()
        };
        starts.zip(&self.object_ends).map(corners).collect()
    }

    /// Welds and validates the triangles. The caller prefixes an error with the file's name.
    pub fn weld(&self) -> Parsed<TriangleMesh> {
        TriangleMesh::welded(&self.vertices, &self.triangles).map_err(|invalid| match invalid.key {
            "vertices" => format!("a vertex {}", invalid.problem),
            _ => format!("it {}", invalid.problem),
        })
    }
}
