//! A closed polyhedron with polygonal faces, and its volume integrals.

use glam::{DMat3, DVec3, Vec3};

/// The data that the clones of a [`ConvexHull`](crate::ConvexHull) share.
#[derive(Debug)]
pub struct Polyhedron {
    /// The vertices as they were given. With `faces`, they determine the geometry bit for bit.
    pub(super) vertices: Vec<Vec3>,
    /// The same vertices, relative to `centroid`.
    pub(super) centered_vertices: Vec<Vec3>,
    /// The vertex indices of each face, counter-clockwise from outside.
    pub faces: Vec<Vec<u32>>,
    pub centroid: Vec3,
    /// The half extents of the smallest AABB that is centred on the centroid.
    pub half: Vec3,
    /// The distance from the centroid to the furthest vertex.
    pub outer_radius: f32,
    /// The distance from the centroid to the nearest face.
    pub inner_radius: f32,
    pub volume: f64,
    /// The second moment of volume about the centroid, ∫ r rᵀ dV.
    pub covariance: DMat3,
    pub(super) is_simplified: bool,
}

impl Polyhedron {
    /// Keeps only the vertices that the faces use. Returns `None` unless the faces enclose some
    /// volume.
    pub fn new(vertices: &[DVec3], mut faces: Vec<Vec<u32>>) -> Option<Self> {
        let mut used = faces.concat();
        used.sort_unstable();
        used.dedup();
        for index in faces.iter_mut().flatten() {
            *index = used.partition_point(|other| other < index) as u32;
        }
        let vertices: Vec<DVec3> = (used.iter())
            .map(|&index| vertices.get(index as usize).copied())
            .collect::<Option<_>>()?;
        if vertices.is_empty() || !is_closed(&faces, vertices.len()) {
            return None;
        }

        let (volume, first_moment, _) = volume_integrals(&vertices, &faces, vertices[0]);
        let centroid = (vertices[0] + first_moment / volume).as_vec3();
        let distance_to = |face: &Vec<u32>| {
            let normal = area_vector(&vertices, face).normalize();
            normal.dot(vertices[face[0] as usize] - centroid.as_dvec3())
        };
        let centered: Vec<Vec3> =
            vertices.iter().map(|vertex| vertex.as_vec3() - centroid).collect();
        let hull = Self {
            centroid,
            half: centered.iter().fold(Vec3::ZERO, |half, vertex| half.max(vertex.abs())),
            outer_radius: centered.iter().map(|vertex| vertex.length()).fold(0.0, f32::max),
            inner_radius: faces.iter().map(distance_to).fold(f64::MAX, f64::min) as f32,
            volume,
            covariance: volume_integrals(&vertices, &faces, centroid.as_dvec3()).2,
            vertices: vertices.iter().map(|vertex| vertex.as_vec3()).collect(),
            centered_vertices: centered,
            faces,
            is_simplified: false,
        };
        (volume > 0.0 && hull.inner_radius > 1e-5 * hull.outer_radius).then_some(hull)
    }

    /// The vertices relative to the centroid, and the outward normal of each face, after scaling.
    pub fn scaled(&self, scale: Vec3) -> (Vec<Vec3>, Vec<Vec3>) {
        let vertices: Vec<DVec3> =
            self.centered_vertices.iter().map(|vertex| (vertex * scale).as_dvec3()).collect();
        // A mirroring scale reverses the winding.
        let outward = f64::from(scale.signum().element_product());
        let normal =
            |face: &Vec<u32>| (area_vector(&vertices, face).normalize() * outward).as_vec3();
        let normals = self.faces.iter().map(normal).collect();
        (vertices.iter().map(|vertex| vertex.as_vec3()).collect(), normals)
    }

    /// Whether no vertex is more than `tolerance` outside a face's plane.
    pub(super) fn is_convex(&self, tolerance: f32) -> bool {
        let (vertices, normals) = self.scaled(Vec3::ONE);
        self.faces.iter().zip(normals).all(|(face, normal)| {
            let on_face = vertices[face[0] as usize];
            vertices.iter().all(|vertex| normal.dot(vertex - on_face) <= tolerance)
        })
    }
}

/// Whether the faces have the topology of a sphere: each directed edge occurs once and has a twin,
/// and Euler's formula V + F = E + 2 holds.
fn is_closed(faces: &[Vec<u32>], vertex_count: usize) -> bool {
    let mut edges: Vec<_> = faces.iter().flat_map(|face| edges_of(face)).collect();
    edges.sort_unstable();
    edges.iter().all(|&(from, to)| edges.binary_search(&(to, from)).is_ok())
        && edges.windows(2).all(|pair| pair[0] != pair[1])
        && faces.iter().all(|face| face.len() >= 3)
        && vertex_count + faces.len() == edges.len() / 2 + 2
}

/// The normal of a polygon, with a length of twice its area.
pub fn area_vector(vertices: &[DVec3], face: &[u32]) -> DVec3 {
    let from_first = |vertex: u32| vertices[vertex as usize] - vertices[face[0] as usize];
    face.windows(2).map(|edge| from_first(edge[0]).cross(from_first(edge[1]))).sum()
}

/// The directed edges of a polygon, as (from, to), ending with the one that closes it.
pub fn edges_of(face: &[u32]) -> impl Iterator<Item = (u32, u32)> {
    face.iter().copied().zip(face.iter().copied().cycle().skip(1))
}

/// Splits each convex face into a fan of triangles about its first vertex.
pub fn triangle_fans(faces: &[Vec<u32>]) -> impl Iterator<Item = [u32; 3]> {
    faces.iter().flat_map(|face| face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]))
}

/// ∫ dV, ∫ r dV and ∫ r rᵀ dV, with r measured from `origin`. Each is a sum over the signed
/// tetrahedra between `origin` and the triangles of the faces.
fn volume_integrals(vertices: &[DVec3], faces: &[Vec<u32>], origin: DVec3) -> (f64, DVec3, DMat3) {
    let outer = |v: DVec3| DMat3::from_cols(v * v.x, v * v.y, v * v.z);
    triangle_fans(faces).fold((0.0, DVec3::ZERO, DMat3::ZERO), |sum, triangle| {
        let [a, b, c] = triangle.map(|vertex| vertices[vertex as usize] - origin);
        let volume = a.dot(b.cross(c)) / 6.0;
        let covariance = (outer(a) + outer(b) + outer(c) + outer(a + b + c)) * (volume / 20.0);
        (sum.0 + volume, sum.1 + (a + b + c) * (volume / 4.0), sum.2 + covariance)
    })
}
