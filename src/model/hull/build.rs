//! Builds a convex polyhedron from points: Quickhull, then the merging of coplanar triangles.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::polyhedron::{Polyhedron, area_vector, edges_of};
use super::quickhull::{Triangulation, quickhull, rounding_along};
use crate::model::limits::MAX_HULL_VERTICES;

/// Triangles merge into one face while they are this close to its plane, as a fraction of the
/// hull's diameter.
const COPLANAR_TOLERANCE: f64 = 2e-5;
/// Points within edges and faces become vertices until the faces are merged, so the first search
/// has room for more than a hull may keep.
const MAX_CANDIDATES: usize = 4 * MAX_HULL_VERTICES;

/// The convex hull of the points, or `None` if they are flat. If it would have too many vertices,
/// it keeps the most prominent.
pub fn hull_of(points: &[Vec3]) -> Option<Polyhedron> {
    let Triangulation { mut triangles, thickness } = quickhull(points, MAX_CANDIDATES)?;
    let mut used = triangles.concat();
    used.sort_unstable();
    used.dedup();
    for index in triangles.as_flattened_mut() {
        *index = used.partition_point(|other| other < index) as u32;
    }
    let candidates = Vec::from_iter(used.iter().map(|&index| points[index as usize]));
    let whole = polyhedron(&candidates, &Triangulation { triangles, thickness });
    whole.filter(|hull| hull.vertices.len() <= MAX_HULL_VERTICES).or_else(|| {
        // The first try nearly always succeeds. If not, fewer vertices are further apart, and leave
        // less doubt about which faces are flat.
        let hull = (4..=MAX_HULL_VERTICES).rev().step_by(5).find_map(|max_vertices| {
            polyhedron(&candidates, &quickhull(&candidates, max_vertices)?)
        })?;
        Some(Polyhedron { is_simplified: true, ..hull })
    })
}

/// The mesh with its coplanar triangles merged.
///
/// Where the surface bends by just about the tolerance, merging can give a face with a dent. Another
/// tolerance then puts the doubt elsewhere.
fn polyhedron(points: &[Vec3], mesh: &Triangulation) -> Option<Polyhedron> {
    let vertices = Vec::from_iter(points.iter().map(|point| point.as_dvec3()));
    let (min, max) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &p| (min.min(p), max.max(p)));
    let diameter = f64::from(min.distance(max));
    let rounding = rounding_along(DVec3::ONE.normalize(), points).min(1e-4 * diameter);
    // A needle's or a plate's faces must be flat against its thickness too, or its shape would change.
    let flatness = (COPLANAR_TOLERANCE * diameter).min(mesh.thickness / 200.0).max(rounding);
    [1.0, 4.0, 0.25, 0.06].into_iter().find_map(|factor: f64| {
        // Whatever the rounding, a plate's two sides must not merge.
        let tolerance = (factor * flatness).min(mesh.thickness / 8.0);
        let hull =
            Polyhedron::new(&vertices, merge_coplanar(&vertices, &mesh.triangles, tolerance)?)?;
        hull.is_convex((4.0 * factor.max(1.0) * flatness) as f32).then_some(hull)
    })
}

/// Merges coplanar triangles into polygons. Returns `None` if the triangles are not a closed mesh.
///
/// Each face is flood-filled from the largest triangle that remains, whose normal is the most
/// accurate.
fn merge_coplanar(
    vertices: &[DVec3],
    triangles: &[[u32; 3]],
    tolerance: f64,
) -> Option<Vec<Vec<u32>>> {
    let triangle_of_edge: HashMap<(u32, u32), usize> = (triangles.iter().enumerate())
        .flat_map(|(index, triangle)| edges_of(triangle).map(move |edge| (edge, index)))
        .collect();
    let mut seeds: Vec<usize> = (0..triangles.len()).collect();
    // The bits of positive floats sort as the floats do, so inverted they put the largest first.
    seeds.sort_by_cached_key(|&seed| !area_vector(vertices, &triangles[seed]).length().to_bits());
    let (mut seed_of, mut faces) = (vec![None; triangles.len()], Vec::new());
    for seed in seeds {
        if seed_of[seed].is_some() {
            continue;
        }
        let normal = area_vector(vertices, &triangles[seed]).normalize_or_zero();
        let height = |&vertex: &u32| normal.dot(vertices[vertex as usize]);
        let plane_height = height(&triangles[seed][0]);
        // `boundary` maps each vertex on the face's boundary to the next one.
        let (mut stack, mut boundary) = (vec![seed], HashMap::new());
        seed_of[seed] = Some(seed);
        while let Some(triangle) = stack.pop() {
            for (from, to) in edges_of(&triangles[triangle]) {
                let neighbour = *triangle_of_edge.get(&(to, from))?;
                let is_coplanar = (triangles[neighbour].iter())
                    .all(|vertex| (height(vertex) - plane_height).abs() <= tolerance);
                if seed_of[neighbour].is_none() && is_coplanar {
                    seed_of[neighbour] = Some(seed);
                    stack.push(neighbour);
                } else if seed_of[neighbour] != Some(seed) {
                    boundary.insert(from, to);
                }
            }
        }
        let first = *boundary.keys().min()?;
        let next = |vertex: &u32| boundary.get(vertex).copied().filter(|&next| next != first);
        faces.push(std::iter::successors(Some(first), next).take(boundary.len()).collect());
    }
    Some(remove_collinear_vertices(faces, vertices.len()))
}

/// Drops each vertex that fewer than three faces share. Such a vertex lies within an edge, where a
/// hill-climbing search for the support point could stall.
fn remove_collinear_vertices(mut faces: Vec<Vec<u32>>, vertex_count: usize) -> Vec<Vec<u32>> {
    loop {
        let mut degrees = vec![0; vertex_count];
        faces.iter().flatten().for_each(|&vertex| degrees[vertex as usize] += 1);
        faces.iter_mut().for_each(|face| face.retain(|&vertex| degrees[vertex as usize] >= 3));
        if faces.extract_if(.., |face| face.len() < 3).count() == 0 {
            return faces;
        }
    }
}
