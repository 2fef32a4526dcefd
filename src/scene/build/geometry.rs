//! The convex hulls and triangle meshes of a scene's colliders.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::path::{Path, PathBuf};

use glam::{Vec2, Vec3};

use crate::error::Invalid;
use crate::model::Random;
use crate::model::limits::{self, MAX_COLLIDERS_PER_BODY, MAX_TRIANGLES};
use crate::scene::format::tables::{ColliderTable, HillsTable};
use crate::scene::format::values::{Parts, Vector};
use crate::{ConvexHull, TriangleMesh, io};

/// Builds hulls and meshes. Colliders with the same file or the same points share one, so that it
/// is built and uploaded once.
#[derive(Debug, Clone)]
pub struct GeometryCache {
    /// The folder that paths are relative to.
    folder: PathBuf,
    /// Every mesh file, motion file, included file and glTF buffer that the scene has read.
    pub files_read: Vec<PathBuf>,
    /// Meshes, by their path as the scene spells it.
    files: HashMap<String, TriangleMesh>,
    /// Hulls, by the bits of their points.
    hulls: HashMap<Vec<u32>, ConvexHull>,
    /// The hulls of each file that is used in parts.
    parts: HashMap<(String, Parts), Vec<ConvexHull>>,
}

impl GeometryCache {
    pub fn new(folder: &Path) -> Self {
        let (files_read, files, hulls, parts) = Default::default();
        Self { folder: folder.to_owned(), files_read, files, hulls, parts }
    }

    /// Resolves a path in the scene. Backslashes are separators on every system.
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(name.replace('\\', "/"))
    }

    /// The hull of a `"convex"` collider.
    pub fn hull(&mut self, table: &ColliderTable) -> Result<ConvexHull, Invalid> {
        match (&table.points, &table.file) {
            (Some(points), None) => self.hull_around(&vectors(points)),
            (None, Some(name)) => {
                let mesh = self.mesh_file(name)?;
                let hull = self.hull_around(mesh.vertices());
                hull.map_err(|invalid| Invalid::new("file", format!("{name} {}", invalid.problem)))
            }
            _ => Err(Invalid::new("shape", "needs either `points` or `file`")),
        }
    }

    /// The hulls of a `"convex"` collider that has `parts`.
    pub fn parts(&mut self, name: &str, parts: Parts) -> Result<Vec<ConvexHull>, Invalid> {
        let (mesh, key) = (self.mesh_file(name)?, (name.to_owned(), parts));
        if !self.parts.contains_key(&key) {
            let hulls = match parts {
                Parts::Auto => ConvexHull::parts_of(&mesh)
                    .map_err(|invalid| Invalid::new("file", format!("{name} {}", invalid.problem))),
                Parts::Objects => self.hull_of_each_object(name),
            };
            self.parts.insert(key.clone(), hulls?);
        }
        Ok(self.parts[&key].clone())
    }

    fn hull_of_each_object(&self, name: &str) -> Result<Vec<ConvexHull>, Invalid> {
        let path = self.path_of(name);
        if io::extension(&path) == "stl" {
            return Err(Invalid::new(
                "parts",
                "is \"objects\", but an STL file has none. Use \"auto\"",
            ));
        }
        let objects =
            io::open_objects(&path).map_err(|error| Invalid::new("file", error.to_string()))?;
        if objects.len() > MAX_COLLIDERS_PER_BODY {
            let problem = format!(
                "{name} has {} objects, but the limit is {MAX_COLLIDERS_PER_BODY}",
                objects.len()
            );
            return Err(Invalid::new("file", problem));
        }
        let hull = |(number, points): (usize, &Vec<Vec3>)| {
            ConvexHull::thickened_if_flat(points).map(|(hull, _)| hull).map_err(|invalid| {
                Invalid::new("file", format!("{name}: its object {number} {}", invalid.problem))
            })
        };
        (1..).zip(&objects).map(hull).collect()
    }

    fn hull_around(&mut self, points: &[Vec3]) -> Result<ConvexHull, Invalid> {
        let bits: &[u32] = bytemuck::cast_slice(points);
        if !self.hulls.contains_key(bits) {
            self.hulls.insert(bits.to_vec(), ConvexHull::from_points(points)?);
        }
        Ok(self.hulls[bits].clone())
    }

    /// The mesh of a `"mesh"` collider.
    pub fn mesh(&mut self, table: &ColliderTable) -> Result<TriangleMesh, Invalid> {
        match (&table.file, &table.vertices, &table.triangles, &table.hills) {
            (Some(name), None, None, None) => self.mesh_file(name),
            (None, Some(vertices), Some(triangles), None) => {
                let triangles: Vec<[u32; 3]> = triangles.iter().map(|indices| indices.0).collect();
                TriangleMesh::welded(&vectors(vertices), &triangles)
            }
            (None, None, None, Some(table)) => hills(table),
            _ => Err(Invalid::new(
                "shape",
                "needs either `file`, or `vertices` and `triangles`, or `hills`",
            )),
        }
    }

    fn mesh_file(&mut self, name: &str) -> Result<TriangleMesh, Invalid> {
        if !self.files.contains_key(name) {
            let (mesh, files) = io::open_mesh(&self.path_of(name))
                .map_err(|error| Invalid::new("file", error.to_string()))?;
            self.files.insert(name.into(), mesh);
            self.files_read.extend(files);
        }
        Ok(self.files[name].clone())
    }
}

fn vectors(list: &[Vector]) -> Vec<Vec3> {
    list.iter().map(|&vector| vector.into()).collect()
}

/// Generates a square heightfield that is centred on the origin. Its height is a sum of sine waves.
fn hills(table: &HillsTable) -> Result<TriangleMesh, Invalid> {
    const WAVES: u32 = 6;
    let &HillsTable { size, cells, height, wavelength, seed } = table;
    limits::number("hills.size", size, limits::LENGTH)?;
    limits::count("hills.cells", cells, 1..=(MAX_TRIANGLES / 2).isqrt() as u32)?;
    limits::number("hills.height", height, 0.0..=1e5)?;
    limits::number("hills.wavelength", wavelength, limits::LENGTH)?;
    let mut random = Random(seed.unwrap_or(0) as u64);
    // Each wave has 0.7 of the last one's length and amplitude, so the amplitudes sum to about
    // `height`. It is turned by about the golden angle, 2.4 rad, so that no two are parallel.
    let wave = |i: u32| {
        let scale = 0.7_f32.powi(i as i32);
        let direction = Vec2::from_angle(2.4 * i as f32 + 0.3 * random.signed());
        let wave_vector = direction * TAU / (wavelength * scale);
        let (amplitude, phase) = (0.34 * height * scale, 3.0 * random.signed());
        (amplitude, wave_vector, phase)
    };
    let waves: Vec<_> = (0..WAVES).map(wave).collect();
    // The number of vertices in a row.
    let row = cells + 1;
    let vertex = |i: u32| {
        let point = size * (Vec2::new((i % row) as f32, (i / row) as f32) / cells as f32 - 0.5);
        let heights = waves.iter().map(|&(amplitude, wave_vector, phase)| {
            amplitude * (wave_vector.dot(point) + phase).sin()
        });
        Vec3::new(point.x, heights.sum(), point.y)
    };
    let first_corners = (0..row * cells).filter(|i| i % row < cells);
    let triangles: Vec<_> =
        first_corners.flat_map(|i| [[i, i + row, i + 1], [i + 1, i + row, i + row + 1]]).collect();
    TriangleMesh::welded(&(0..row * row).map(vertex).collect::<Vec<_>>(), &triangles)
}
