//! Convex hulls: from a cloud of points to flat faces.

use std::collections::HashMap;
use std::f32::consts::TAU;
use std::sync::{Arc, LazyLock};

use glam::{DMat3, DVec3, Vec3, vec3};
use serde::{Deserialize, Serialize};

use super::limits::{self, MAX_HULL_CORNERS};
use super::{Random, fibonacci_point};
use crate::Result;
use crate::error::Invalid;

/// Triangles are one face while they stray from its plane by less than this share of the hull's size.
const FLATNESS: f64 = 2e-5;
const CYLINDER_SIDES: u32 = 32;

/// The smallest convex shape around some points. Clones share one copy.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "Outline", try_from = "Outline")]
pub struct ConvexHull(pub(crate) Arc<Polyhedron>);

#[derive(Debug)]
pub struct Polyhedron {
    /// The corners as they were given, from which all else follows bit for bit.
    points: Vec<Vec3>,
    /// Measured from `centroid`.
    pub corners: Vec<Vec3>,
    /// Each counter-clockwise from outside.
    pub faces: Vec<Vec<u32>>,
    pub centroid: Vec3,
    /// How far it reaches from the centroid: along each axis, at the most and at the least.
    pub half: Vec3,
    pub outer_radius: f32,
    pub inner_radius: f32,
    pub volume: f64,
    /// ∫ r rᵀ dV
    pub spread: DMat3,
    simplified: bool,
}

#[derive(Serialize, Deserialize)]
struct Outline {
    points: Vec<Vec3>,
    faces: Vec<Vec<u32>>,
}

impl From<ConvexHull> for Outline {
    fn from(hull: ConvexHull) -> Self {
        Self { points: hull.0.points.clone(), faces: hull.0.faces.clone() }
    }
}

impl TryFrom<Outline> for ConvexHull {
    type Error = &'static str;

    fn try_from(Outline { points, faces }: Outline) -> Result<Self, Self::Error> {
        let corners: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
        let is_sound = |hull: &Polyhedron| {
            hull.corners.len() <= MAX_HULL_CORNERS && hull.is_convex(0.01 * hull.outer_radius)
        };
        Polyhedron::new(&corners, faces)
            .filter(is_sound)
            .map(|hull| Self(Arc::new(hull)))
            .ok_or("a hull is not convex")
    }
}

impl PartialEq for ConvexHull {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl ConvexHull {
    /// Repeated, inner and coplanar points do no harm. A set that has no volume is an error.
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self> {
        Ok(Self::around(&points.into_iter().map(Into::into).collect::<Vec<_>>())?)
    }

    /// Whether it would have had more than 255 triangles, and was cut down to the corners that matter most.
    pub fn is_simplified(&self) -> bool {
        self.0.simplified
    }

    /// The hull's corners, in the frame of the points that it was made from.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.points
    }

    /// The hull's faces as triangles. Each has three indices into [`vertices`](Self::vertices),
    /// counter-clockwise from outside.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        let faces = self.0.faces.iter();
        faces
            .flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]))
            .collect()
    }

    pub(crate) fn around(points: &[Vec3]) -> Result<Self, Invalid> {
        points.iter().try_for_each(|&point| limits::vector("points", point, limits::VERTEX))?;
        if points.len() < 4 {
            let problem = format!("has {} points, but a hull needs at least 4", points.len());
            return Err(Invalid::new("points", problem));
        }
        let hull = wrap(points).and_then(|whole| match whole.corners.len() {
            ..=MAX_HULL_CORNERS => Some(whole),
            _ => {
                let corners = most_prominent(&whole).into_iter();
                let points: Vec<Vec3> = corners.map(|corner| corner + whole.centroid).collect();
                Some(Polyhedron { simplified: true, ..wrap(&points)? })
            }
        });
        if hull.as_ref().is_some_and(|hull| hull.inner_radius < 0.5 * limits::LENGTH.start()) {
            return Err(Invalid::new(
                "points",
                "makes a hull that is thinner than the limit of 0.1 mm",
            ));
        }
        let flat = || Invalid::new("points", "is flat, but a hull needs some volume");
        hull.map(|hull| Self(Arc::new(hull))).ok_or_else(flat)
    }

    /// Of radius 1 and height 1, along Y.
    pub(crate) fn cylinder() -> &'static Self {
        static CYLINDER: LazyLock<ConvexHull> = LazyLock::new(|| {
            ConvexHull::new(ring(1.0, -0.5).chain(ring(1.0, 0.5))).expect("a prism has volume")
        });
        &CYLINDER
    }
}

/// The corners of a cylinder's rim.
pub fn ring(radius: f32, y: f32) -> impl Iterator<Item = Vec3> {
    let angles = (0..CYLINDER_SIDES).map(|k| TAU * k as f32 / CYLINDER_SIDES as f32);
    angles.map(move |angle| vec3(radius * angle.sin(), y, radius * angle.cos()))
}

/// Rounding can lead Quickhull astray among coplanar points. It then tries again with them shaken.
fn wrap(points: &[Vec3]) -> Option<Polyhedron> {
    let (low, high) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), &p| (low.min(p), high.max(p)));
    let (middle, size) = (low.midpoint(high), high - low);
    if size.min_element() <= 0.0 {
        return None;
    }
    let mut random = Random(0);
    [0.0, 1e-6, 3e-6, 1e-5, 1e-4].into_iter().find_map(|shake| {
        let mut in_unit_box = |point| (point - middle) / size + random.within(Vec3::splat(shake));
        let shaken: Vec<Vec3> = points.iter().map(|&point| in_unit_box(point)).collect();
        let cloud: Vec<_> = shaken.iter().map(|point| point.to_array().into()).collect();
        let mesh = quickhull::ConvexTriangleMesh::try_from_points(&cloud, None).ok()?;
        let key = |point: [f32; 3]| point.map(f32::to_bits);
        let unshaken: HashMap<_, _> =
            shaken.iter().map(|p| key(p.to_array())).zip(points).collect();
        let corners: Vec<DVec3> =
            mesh.vertices().iter().map(|own| unshaken[&key(own.to_array())].as_dvec3()).collect();
        let tolerance = FLATNESS.max(4.0 * f64::from(shake)) * f64::from(size.length());
        let hull = Polyhedron::new(&corners, flat_faces(&corners, mesh.indices(), tolerance)?)?;
        hull.is_convex(4.0 * tolerance as f32).then_some(hull)
    })
}

/// Twice the area of a polygon, along its normal.
pub fn area_of(corners: &[DVec3], face: &[u32]) -> DVec3 {
    let arm = |corner: u32| corners[corner as usize] - corners[face[0] as usize];
    face.windows(2).map(|edge| arm(edge[0]).cross(arm(edge[1]))).sum()
}

pub fn edges_of(face: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    face.iter().copied().zip(face.iter().copied().cycle().skip(1))
}

/// Grows each face from the largest triangle that is left, and returns the outlines.
fn flat_faces(corners: &[DVec3], triangles: &[[u32; 3]], tolerance: f64) -> Option<Vec<Vec<u32>>> {
    let owners: HashMap<(u32, u32), usize> = (triangles.iter().enumerate())
        .flat_map(|(index, triangle)| edges_of(triangle).map(move |edge| (edge, index)))
        .collect();
    let mut seeds: Vec<usize> = (0..triangles.len()).collect();
    seeds.sort_by_cached_key(|&own| !area_of(corners, &triangles[own]).length().to_bits());
    let (mut face_of, mut faces) = (vec![None; triangles.len()], Vec::new());
    for seed in seeds {
        if face_of[seed].is_some() {
            continue;
        }
        let normal = area_of(corners, &triangles[seed]).normalize_or_zero();
        let height = |&corner: &u32| normal.dot(corners[corner as usize]);
        let level = height(&triangles[seed][0]);
        let (mut waiting, mut outline) = (vec![seed], HashMap::new());
        face_of[seed] = Some(seed);
        while let Some(own) = waiting.pop() {
            for (from, to) in edges_of(&triangles[own]) {
                let other = *owners.get(&(to, from))?;
                let is_flat =
                    triangles[other].iter().all(|k| (height(k) - level).abs() <= tolerance);
                if face_of[other].is_none() && is_flat {
                    face_of[other] = Some(seed);
                    waiting.push(other);
                } else if face_of[other] != Some(seed) {
                    outline.insert(from, to);
                }
            }
        }
        let first = *outline.keys().min()?;
        let next = |corner: &u32| outline.get(corner).copied().filter(|&next| next != first);
        faces.push(std::iter::successors(Some(first), next).take(outline.len()).collect());
    }
    Some(without_bends(faces, corners.len()))
}

/// Drops the corners that lie within an edge, at which a search for the furthest one could stall.
fn without_bends(mut faces: Vec<Vec<u32>>, corner_count: usize) -> Vec<Vec<u32>> {
    loop {
        let mut degrees = vec![0; corner_count];
        faces.iter().flatten().for_each(|&corner| degrees[corner as usize] += 1);
        faces.iter_mut().for_each(|face| face.retain(|&corner| degrees[corner as usize] >= 3));
        if faces.extract_if(.., |face| face.len() < 3).count() == 0 {
            return faces;
        }
    }
}

/// Takes corner after corner, each in the direction in which those so far fall shortest.
fn most_prominent(hull: &Polyhedron) -> Vec<Vec3> {
    const DIRECTIONS: u32 = 2048;
    let furthest = |direction: Vec3| {
        let corners = hull.corners.iter().copied();
        corners.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
    };
    let directions = (0..DIRECTIONS).map(|k| fibonacci_point(k, DIRECTIONS) / hull.half);
    let mut wanting: Vec<_> = directions.map(|own| (f32::MAX, own, furthest(own))).collect();
    let next = |_| {
        let &(shortfall, _, taken) = wanting.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        wanting
            .iter_mut()
            .for_each(|(least, own, corner)| *least = least.min(own.dot(*corner - taken)));
        (shortfall > 0.0).then_some(taken)
    };
    (0..MAX_HULL_CORNERS).map_while(next).collect()
}

impl Polyhedron {
    /// Keeps the corners that the faces use. `None` unless they close around some volume.
    pub fn new(corners: &[DVec3], mut faces: Vec<Vec<u32>>) -> Option<Self> {
        let mut used = faces.concat();
        used.sort_unstable();
        used.dedup();
        faces.iter_mut().flatten().for_each(|own| *own = used.partition_point(|k| k < own) as u32);
        let corners: Vec<DVec3> =
            used.iter().map(|&own| corners.get(own as usize).copied()).collect::<Option<_>>()?;
        let mut edges: Vec<_> = faces.iter().flat_map(|face| edges_of(face)).collect();
        edges.sort_unstable();
        let is_closed = edges.iter().all(|&(from, to)| edges.binary_search(&(to, from)).is_ok())
            && edges.windows(2).all(|pair| pair[0] != pair[1])
            && faces.iter().all(|face| face.len() >= 3)
            && corners.len() + faces.len() == edges.len() / 2 + 2;
        if !is_closed || corners.is_empty() {
            return None;
        }

        let (volume, moment, _) = integrals(&corners, &faces, corners[0]);
        let centroid = (corners[0] + moment / volume).as_vec3();
        let depth = |face: &Vec<u32>| {
            area_of(&corners, face).normalize().dot(corners[face[0] as usize] - centroid.as_dvec3())
        };
        let arms: Vec<Vec3> = corners.iter().map(|own| own.as_vec3() - centroid).collect();
        let hull = Self {
            centroid,
            half: arms.iter().fold(Vec3::ZERO, |half, arm| half.max(arm.abs())),
            outer_radius: arms.iter().map(|arm| arm.length()).fold(0.0, f32::max),
            inner_radius: faces.iter().map(depth).fold(f64::MAX, f64::min) as f32,
            volume,
            spread: integrals(&corners, &faces, centroid.as_dvec3()).2,
            points: corners.iter().map(|own| own.as_vec3()).collect(),
            corners: arms,
            faces,
            simplified: false,
        };
        (volume > 0.0 && hull.inner_radius > 1e-5 * hull.outer_radius).then_some(hull)
    }

    /// The same corners and each face's normal, after a stretch.
    pub fn stretched(&self, scale: Vec3) -> (Vec<Vec3>, Vec<Vec3>) {
        let corners: Vec<DVec3> = self.corners.iter().map(|own| (own * scale).as_dvec3()).collect();
        let outward = f64::from(scale.signum().element_product());
        let normal = |face: &Vec<u32>| (area_of(&corners, face).normalize() * outward).as_vec3();
        (corners.iter().map(|own| own.as_vec3()).collect(), self.faces.iter().map(normal).collect())
    }

    /// A hull that is too large to keep is only sampled.
    fn is_convex(&self, tolerance: f32) -> bool {
        let (corners, normals) = self.stretched(Vec3::ONE);
        self.faces.iter().zip(normals).step_by(corners.len() / 500 + 1).all(|(face, normal)| {
            corners.iter().all(|own| normal.dot(own - corners[face[0] as usize]) <= tolerance)
        })
    }
}

/// ∫ dV, ∫ r dV and ∫ r rᵀ dV, summed over the tetrahedra between `origin` and the faces.
fn integrals(corners: &[DVec3], faces: &[Vec<u32>], origin: DVec3) -> (f64, DVec3, DMat3) {
    let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    let fans =
        faces.iter().flat_map(|face| face[1..].windows(2).map(|own| [face[0], own[0], own[1]]));
    fans.fold((0.0, DVec3::ZERO, DMat3::ZERO), |sum, triangle| {
        let [a, b, c] = triangle.map(|corner| corners[corner as usize] - origin);
        let volume = a.dot(b.cross(c)) / 6.0;
        let spread = (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (volume / 20.0);
        (sum.0 + volume, sum.1 + (a + b + c) * (volume / 4.0), sum.2 + spread)
    })
}
