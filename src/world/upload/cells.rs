//! Cuts a hull, a mesh or a wide round shape into closed cells, each of which is clipped against
//! the water on its own.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec3, UVec3, Vec3};

use crate::model::{Polygon, Shell, Solid};
use crate::pipeline::flags::PieceKind;
use crate::pipeline::math::collider_pieces::with_bluntness;
use crate::pipeline::records::{GeometryWord, ShapePiece};

/// A round shape becomes a polyhedron with this many sides around its axis, and the same volume.
const SIDES: u32 = 32;

/// A shape's cells, in its own frame. Their offsets count from the start of `words`.
pub struct Cells {
    pub pieces: Vec<ShapePiece>,
    pub words: Vec<GeometryWord>,
}

impl Cells {
    /// Cuts the shape's AABB into this many equal parts along each axis.
    pub fn of(solid: &Solid, counts: UVec3) -> Self {
        let shell = shell_of(solid);
        let (mut frontal_area, mut blunt_area) = (DVec3::ZERO, DVec3::ZERO);
        for area in shell.polygons.iter().filter(|polygon| polygon.is_skin).map(Polygon::area) {
            frontal_area += area.abs();
            blunt_area += area.abs() * area.normalize_or_zero().powf(2.0);
        }
        let template = with_bluntness((blunt_area / frontal_area).as_vec3());
        let (mut cells, min_volume) =
            (Self { pieces: Vec::new(), words: Vec::new() }, 1e-9 * shell.volume);
        let mut uncut = vec![(shell.bounds(), counts, shell)];
        while let Some(([min, max], counts, shell)) = uncut.pop() {
            let axis = counts.max_position();
            if shell.volume <= min_volume {
                continue;
            } else if counts[axis] == 1 {
                cells.add(&shell, template);
                continue;
            }
            let (mut lower_counts, mut upper_counts, mut lower_max, mut upper_min) =
                (counts, counts, max, min);
            lower_counts[axis] /= 2;
            upper_counts[axis] -= lower_counts[axis];
            let at = min[axis]
                + (max[axis] - min[axis]) * f64::from(lower_counts[axis]) / f64::from(counts[axis]);
            (lower_max[axis], upper_min[axis]) = (at, at);
            let [lower, upper] = shell.split(axis, at);
            uncut.extend([
                ([upper_min, max], upper_counts, upper),
                ([min, lower_max], lower_counts, lower),
            ]);
        }
        cells
    }

    fn add(&mut self, cell: &Shell, template: ShapePiece) {
        let triangles = |is_skin: bool| {
            let polygons = cell.polygons.iter().filter(move |polygon| polygon.is_skin == is_skin);
            polygons
                .flat_map(Polygon::triangles)
                .filter(|&[a, b, c]| (b - a).cross(c - a) != DVec3::ZERO)
        };
        let all = || triangles(true).chain(triangles(false));
        // The means of r and of its squares, from the tetrahedra between the origin and the triangles.
        let (mut centroid, mut squares) = (DVec3::ZERO, DVec3::ZERO);
        for [a, b, c] in all() {
            let (share, sum) = (a.dot(b.cross(c)) / (6.0 * cell.volume), a + b + c);
            centroid += sum * (share / 4.0);
            squares += (a * a + b * b + c * c + sum * sum) * (share / 20.0);
        }
        let start = self.words.len();
        let word = |corner: DVec3| GeometryWord { point: (corner - centroid).as_vec3(), link: 0 };
        self.words.extend(all().flatten().map(word));
        let corners = &self.words[start..];
        self.pieces.push(ShapePiece {
            kind: PieceKind::TRIANGLES,
            piece_center: centroid.as_vec3(),
            piece_half: (3.0 * (squares - centroid * centroid)).abs().map(f64::sqrt).as_vec3(),
            piece_radius: corners.iter().map(|word| word.point.length()).fold(0.0, f32::max),
            frontal_area: triangles(true)
                .map(|[a, b, c]| 0.25 * (b - a).cross(c - a).abs().as_vec3())
                .sum(),
            volume: cell.volume as f32,
            geometry_offset: start as u32,
            triangle_count: corners.len() as u32 / 3,
            skin_count: triangles(true).count() as u32,
            ..template
        });
    }
}

/// The surface of a shape that is no box, about its centre.
fn shell_of(solid: &Solid) -> Shell {
    if let Some(hull) = solid.hull() {
        let (vertices, _) = hull.scaled(solid.scale);
        let corner = |&index: &u32| vertices[index as usize].as_dvec3();
        let polygon =
            |face: &Vec<u32>| Polygon { corners: face.iter().map(corner).collect(), is_skin: true };
        Shell::new(hull.faces.iter().map(polygon).collect())
    } else if let Some(mesh) = solid.mesh() {
        scaled(
            mesh.shell().expect("the body's check has found the mesh closed"),
            solid.scale.as_dvec3(),
        )
    } else {
        let shell = surface_of_revolution(solid);
        let widening = (solid.volume() / shell.volume).sqrt();
        scaled(&shell, DVec3::new(widening, 1.0, widening))
    }
}

fn scaled(shell: &Shell, scale: DVec3) -> Shell {
    let mut polygons = shell.polygons.clone();
    polygons
        .iter_mut()
        .flat_map(|polygon| &mut polygon.corners)
        .for_each(|corner| *corner *= scale);
    Shell::new(polygons)
}

/// A sphere, a capsule or a cylinder.
fn surface_of_revolution(solid: &Solid) -> Shell {
    let (radius, half) = (f64::from(solid.radius), solid.half.as_dvec3());
    // The upper half of the outline, as fractions of the width and heights.
    let upper: Vec<(f64, f64)> = if solid.is_cylinder() {
        vec![(1.0, half.y), (0.0, half.y)]
    } else {
        let latitudes =
            (0..SIDES / 4).map(|ring| FRAC_PI_2 * f64::from(ring) / f64::from(SIDES / 4));
        latitudes
            .map(|angle| (angle.cos(), half.y + radius * angle.sin()))
            .chain([(0.0, half.y + radius)])
            .collect()
    };
    let outline: Vec<_> =
        upper.iter().rev().map(|&(width, y)| (width, -y)).chain(upper.iter().copied()).collect();
    let semi_axes = (solid.half * Vec3::new(1.0, 0.0, 1.0) + solid.radius).as_dvec3();
    let corner = |(width, y): (f64, f64), side: u32| {
        let (sin, cos) = (TAU * f64::from(side % SIDES) / f64::from(SIDES)).sin_cos();
        DVec3::new(semi_axes.x * width * cos, y, semi_axes.z * width * sin)
    };
    let ring = |ends: &[(f64, f64)]| {
        let (low, high) = (ends[0], ends[1]);
        (0..SIDES).map(move |side| Polygon {
            corners: vec![
                corner(low, side),
                corner(high, side),
                corner(high, side + 1),
                corner(low, side + 1),
            ],
            is_skin: true,
        })
    };
    Shell::new(outline.windows(2).flat_map(ring).collect())
}
