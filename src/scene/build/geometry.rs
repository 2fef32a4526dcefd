//! A scene's colliders. Those with the same file or the same points share one hull or mesh.

use std::collections::HashMap;
use std::path::PathBuf;

use glam::{Vec2, Vec3};

use super::format::{ColliderTable, HillsTable};
use super::palette::Palette;
use super::values::{ShapeName, Vector, overlay};
use crate::error::Invalid;
use crate::model::limits::{self, Checked, MAX_TRIANGLES};
use crate::model::{Random, Shape};
use crate::{Collider, ConvexHull, TriangleMesh};

#[derive(Debug, Clone, Default)]
pub struct Shapes {
    /// What paths are relative to.
    pub folder: PathBuf,
    files: HashMap<String, TriangleMesh>,
    hulls: HashMap<Vec<u32>, ConvexHull>,
}

pub fn collider(table: &ColliderTable, palette: &mut Palette) -> Result<Collider, Invalid> {
    check_keys(table)?;
    let (radius, height) = (table.radius.unwrap_or(0.5), table.height.unwrap_or(2.0));
    let mut collider = Collider::new(match table.shape.0 {
        ShapeName::Box => Shape::Box { size: table.size.map_or(Vec3::ONE, Into::into) },
        ShapeName::Sphere => Shape::Sphere { radius },
        ShapeName::Capsule => Shape::Capsule { radius, height },
        ShapeName::Cylinder => Shape::Cylinder { radius, height },
        ShapeName::Convex => Shape::Convex(palette.shapes.hull(table)?),
        ShapeName::Mesh => Shape::Mesh {
            mesh: palette.shapes.mesh(table)?,
            smooth: table.smooth_sphere_collisions == Some(true),
        },
    });
    overlay!(table => collider; center, rotation, scale, is_trigger);
    collider.layer = table.layer.as_ref().map(|name| palette.add_layer(name)).transpose()?;
    if let Some(name) = &table.material {
        collider.material = palette.material(name)?;
    }
    Ok(collider)
}

fn check_keys(table: &ColliderTable) -> Checked {
    let keys: &[&str] = match table.shape.0 {
        ShapeName::Box => &["size"],
        ShapeName::Sphere => &["radius"],
        ShapeName::Capsule | ShapeName::Cylinder => &["radius", "height"],
        ShapeName::Convex => &["points", "file"],
        ShapeName::Mesh => &["file", "vertices", "triangles", "hills", "smooth_sphere_collisions"],
    };
    macro_rules! given {
        ($($key:ident),*) => { [$((stringify!($key), table.$key.is_some())),*] };
    }
    let given = given!(
        size,
        radius,
        height,
        points,
        file,
        vertices,
        triangles,
        hills,
        smooth_sphere_collisions
    );
    match given.into_iter().find(|(key, given)| *given && !keys.contains(key)) {
        None => Ok(()),
        Some((stray, _)) => Err(Invalid::new(
            stray,
            format!("is not for this shape, which takes `{}`", keys.join("`, `")),
        )),
    }
}

impl Shapes {
    pub fn path_of(&self, name: &str) -> PathBuf {
        self.folder.join(name.replace('\\', "/"))
    }

    fn hull(&mut self, table: &ColliderTable) -> Result<ConvexHull, Invalid> {
        match (&table.points, &table.file) {
            (Some(points), None) => self.hull_around(&vectors(points)),
            (None, Some(name)) => {
                let mesh = self.file(name)?;
                let hull = self.hull_around(mesh.vertices());
                hull.map_err(|invalid| Invalid::new("file", format!("{name} {}", invalid.problem)))
            }
            _ => Err(Invalid::new("shape", "needs either `points` or `file`")),
        }
    }

    fn hull_around(&mut self, points: &[Vec3]) -> Result<ConvexHull, Invalid> {
        let bits: &[u32] = bytemuck::cast_slice(points);
        if !self.hulls.contains_key(bits) {
            self.hulls.insert(bits.to_vec(), ConvexHull::around(points)?);
        }
        Ok(self.hulls[bits].clone())
    }

    fn mesh(&mut self, table: &ColliderTable) -> Result<TriangleMesh, Invalid> {
        match (&table.file, &table.vertices, &table.triangles, &table.hills) {
            (Some(name), None, None, None) => self.file(name),
            (None, Some(vertices), Some(triangles), None) => {
                let triangles: Vec<[u32; 3]> = triangles.iter().map(|own| own.0).collect();
                TriangleMesh::welded(&vectors(vertices), &triangles)
            }
            (None, None, None, Some(table)) => hills(table),
            _ => Err(Invalid::new(
                "shape",
                "needs either `file`, or `vertices` and `triangles`, or `hills`",
            )),
        }
    }

    fn file(&mut self, name: &str) -> Result<TriangleMesh, Invalid> {
        if !self.files.contains_key(name) {
            let mesh = TriangleMesh::open(self.path_of(name));
            self.files.insert(
                name.into(),
                mesh.map_err(|error| Invalid::new("file", error.to_string()))?,
            );
        }
        Ok(self.files[name].clone())
    }
}

fn vectors(list: &[Vector]) -> Vec<Vec3> {
    list.iter().map(|&own| own.into()).collect()
}

/// A square of ground about the origin, whose height is a sum of waves.
fn hills(
    &HillsTable { size, cells, height, wavelength, seed }: &HillsTable,
) -> Result<TriangleMesh, Invalid> {
    const WAVES: u32 = 6;
    limits::number("hills.size", size, limits::LENGTH)?;
    limits::count("hills.cells", cells, 1..=(MAX_TRIANGLES / 2).isqrt() as u32)?;
    limits::number("hills.height", height, 0.0..=1e5)?;
    limits::number("hills.wavelength", wavelength, limits::LENGTH)?;
    let mut random = Random(seed.unwrap_or(0) as u64);
    let wave = |k: u32| {
        let (shrink, direction) =
            (0.7_f32.powi(k as i32), Vec2::from_angle(2.4 * k as f32 + 0.3 * random.signed()));
        (
            0.34 * height * shrink,
            direction * std::f32::consts::TAU / (wavelength * shrink),
            3.0 * random.signed(),
        )
    };
    let (waves, row): (Vec<_>, u32) = ((0..WAVES).map(wave).collect(), cells + 1);
    let vertex = |index: u32| {
        let place =
            size * (Vec2::new((index % row) as f32, (index / row) as f32) / cells as f32 - 0.5);
        let rise =
            waves.iter().map(|&(amplitude, k, phase)| amplitude * (k.dot(place) + phase).sin());
        Vec3::new(place.x, rise.sum(), place.y)
    };
    let corners = (0..row * cells).filter(|index| index % row < cells);
    let triangles: Vec<_> =
        corners.flat_map(|k| [[k, k + row, k + 1], [k + 1, k + row, k + row + 1]]).collect();
    TriangleMesh::welded(&(0..row * row).map(vertex).collect::<Vec<_>>(), &triangles)
}
