//! Quickhull (Barber, Dobkin and Huhdanpaa 1996), with exact predicates and a limit on the vertices.
//!
//! Models are full of coplanar and collinear points, among which a rounded test of "is this point
//! above that face?" contradicts itself and tears the mesh. So that test is made in integers. Floats
//! only choose the next point, which is always the furthest. A hull that stops at its limit thus has
//! the most prominent vertices, and takes a time that is linear in the number of points.

use std::collections::HashSet;

use glam::{DMat3, DVec3, I64Vec3, Vec3};

use super::polyhedron::edges_of;

/// Coordinates are integers of this many bits, so that a determinant of three fits an `i128`.
const COORDINATE_BITS: i32 = 40;
/// A point that is less than this far outside is left out, as a fraction of the hull's extent.
const MIN_HEIGHT: f64 = 1e-5;

/// A closed, convex mesh of some of the points.
pub struct Triangulation {
    /// Indices of points, counter-clockwise from outside.
    pub triangles: Vec<[u32; 3]>,
    /// The height of the first tetrahedron, which is about the hull's least width.
    pub thickness: f64,
}

/// The hull of at most `max_vertices` of the points, or `None` if they lie in a plane to within
/// their rounding.
pub fn quickhull(points: &[Vec3], max_vertices: usize) -> Option<Triangulation> {
    let ([a, b, c, d], axes) = first_tetrahedron(points)?;
    let cloud = Cloud::new(points, points[a as usize], axes);
    let [b, c] = if cloud.is_above([a, b, c], d) { [c, b] } else { [b, c] };
    let first_faces = [[a, b, c], [a, d, b], [b, d, c], [c, d, a]];
    let mut faces = cloud.faces(first_faces.into_iter(), 0..points.len() as u32);
    // By Euler's formula, V = F / 2 + 2. A new vertex may swallow old ones, so the rounds have a
    // limit of their own.
    for _ in 0..8 * max_vertices {
        let furthest =
            faces.iter().flat_map(|face| face.furthest).max_by(|a, b| a.0.total_cmp(&b.0));
        let Some((_, apex)) = furthest.filter(|_| faces.len() / 2 + 2 < max_vertices) else {
            break;
        };
        let visible =
            Vec::from_iter(faces.extract_if(.., |face| cloud.is_above(face.corners, apex)));
        if visible.is_empty() {
            break;
        }
        let edges = || visible.iter().flat_map(|face| edges_of(&face.corners));
        let is_visible: HashSet<(u32, u32)> = edges().collect();
        let horizon = edges().filter(|&(from, to)| !is_visible.contains(&(to, from)));
        let orphans = visible.iter().flat_map(|face| face.outside.iter().copied());
        faces.extend(cloud.faces(horizon.map(|(from, to)| [from, to, apex]), orphans));
    }
    let triangles = faces.into_iter().map(|face| face.corners).collect();
    Some(Triangulation { triangles, thickness: axes.z_axis.length() })
}

/// Four points that are far apart, and perpendicular vectors from the first to the second, from
/// their line to the third, and from that plane to the fourth.
fn first_tetrahedron(points: &[Vec3]) -> Option<([u32; 4], DMat3)> {
    let furthest = |origin: Vec3, axes: &[DVec3]| {
        let offsets = points.iter().map(|point| {
            let offset = point.as_dvec3() - origin.as_dvec3();
            axes.iter().fold(offset, |offset, &axis| offset.reject_from(axis))
        });
        (0..).zip(offsets).max_by(|a, b| a.1.length_squared().total_cmp(&b.1.length_squared()))
    };
    let (first, _) = furthest(*points.first()?, &[])?;
    let (mut corners, mut axes) = ([first; 4], [DVec3::ZERO; 3]);
    for k in 0..3 {
        (corners[k + 1], axes[k]) = furthest(points[first as usize], &axes[..k])?;
        if axes[k].length() <= rounding_along(axes[k].normalize_or_zero(), points) {
            return None;
        }
    }
    Some((corners, DMat3::from_cols(axes[0], axes[1], axes[2])))
}

/// How far apart two of the points may seem along a unit direction, only for having been rounded.
pub fn rounding_along(direction: DVec3, points: &[Vec3]) -> f64 {
    let largest = points.iter().fold(Vec3::ZERO, |largest, point| largest.max(point.abs()));
    2.0 * f64::from(f32::EPSILON) * direction.abs().dot(largest.as_dvec3())
}

struct Face {
    corners: [u32; 3],
    /// The points above this face that no other face has taken.
    outside: Vec<u32>,
    /// The highest of them, with its height.
    furthest: Option<(f64, u32)>,
}

/// The points in two forms.
struct Cloud {
    /// Scaled by a power of two on each axis, which loses only bits far below the hull's size.
    exact: Vec<I64Vec3>,
    /// In units of the first tetrahedron's axes, so that a thin hull is measured as a round one is.
    normalised: Vec<DVec3>,
}

impl Cloud {
    fn new(points: &[Vec3], origin: Vec3, axes: DMat3) -> Self {
        let offsets = || points.iter().map(|point| point.as_dvec3() - origin.as_dvec3());
        let extent = offsets().fold(DVec3::ZERO, |extent, offset| extent.max(offset.abs()));
        let scale =
            extent.map(|extent| 2_f64.powi(COORDINATE_BITS - 1 - extent.log2().ceil() as i32));
        // A mirroring frame would turn the faces inside out.
        let to_axes = axes.inverse() * axes.determinant().signum();
        Self {
            exact: offsets().map(|offset| (offset * scale).round().as_i64vec3()).collect(),
            normalised: offsets().map(|offset| to_axes * offset).collect(),
        }
    }

    /// Whether the point is strictly above the triangle's plane.
    fn is_above(&self, [a, b, c]: [u32; 3], point: u32) -> bool {
        let from_a = |i: u32| (self.exact[i as usize] - self.exact[a as usize]).to_array();
        let [u, v, w] = [b, c, point].map(|i| from_a(i).map(i128::from));
        let term = |x: usize, y: usize, z: usize| w[x] * (u[y] * v[z] - u[z] * v[y]);
        term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1) > 0
    }

    /// Makes faces of the triangles, and gives each point to the face that it is highest above.
    fn faces(
        &self,
        triangles: impl Iterator<Item = [u32; 3]>,
        points: impl Iterator<Item = u32>,
    ) -> Vec<Face> {
        let new_face = |corners| Face { corners, outside: Vec::new(), furthest: None };
        let mut faces: Vec<Face> = triangles.map(new_face).collect();
        let planes = Vec::from_iter(faces.iter().map(|face| {
            let [a, b, c] = face.corners.map(|i| self.normalised[i as usize]);
            (a, (b - a).cross(c - a).normalize_or_zero())
        }));
        for point in points {
            let position = self.normalised[point as usize];
            let heights = planes.iter().map(|&(corner, normal)| normal.dot(position - corner));
            let highest = heights.zip(&mut faces).max_by(|a, b| a.0.total_cmp(&b.0));
            if let Some((height, face)) = highest.filter(|&(height, _)| height > MIN_HEIGHT) {
                face.outside.push(point);
                if face.furthest.is_none_or(|(furthest, _)| height > furthest) {
                    face.furthest = Some((height, point));
                }
            }
        }
        faces
    }
}
