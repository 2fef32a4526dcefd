//! Builds a convex polyhedron from points: Quickhull, then the merging of coplanar triangles.

use std::collections::HashMap;

use glam::{DVec3, Vec3};

use super::polyhedron::{Polyhedron, area_vector, edges_of};
use crate::model::limits::MAX_HULL_VERTICES;
use crate::model::random::{Random, fibonacci_point};

/// Triangles merge into one face while they are this close to its plane, as a fraction of the
/// diagonal of the hull's AABB.
const COPLANAR_TOLERANCE: f64 = 2e-5;

/// The convex hull of the points, or `None` if they are flat.
///
/// Rounding can make Quickhull fail among coplanar points, so it is retried with growing jitter.
/// The jitter only decides the topology: the vertices keep their given positions.
pub fn hull_of(points: &[Vec3]) -> Option<Polyhedron> {
    let (min, max) =
        points.iter().fold((Vec3::MAX, Vec3::MIN), |(min, max), &p| (min.min(p), max.max(p)));
    let (center, size) = (min.midpoint(max), max - min);
    if size.min_element() <= 0.0 {
        return None;
    }
    let mut random = Random(0);
    [0.0, 1e-6, 3e-6, 1e-5, 1e-4].into_iter().find_map(|jitter| {
        let mut in_unit_box = |point| (point - center) / size + random.within(Vec3::splat(jitter));
        let jittered: Vec<Vec3> = points.iter().map(|&point| in_unit_box(point)).collect();
        let cloud: Vec<_> = jittered.iter().map(|point| point.to_array().into()).collect();
        let mesh = quickhull::ConvexTriangleMesh::try_from_points(&cloud, None).ok()?;
        let key = |point: [f32; 3]| point.map(f32::to_bits);
        let originals: HashMap<_, _> =
            jittered.iter().map(|point| key(point.to_array())).zip(points).collect();
        let vertices: Vec<DVec3> = (mesh.vertices().iter())
            .map(|vertex| originals[&key(vertex.to_array())].as_dvec3())
            .collect();
        let tolerance = COPLANAR_TOLERANCE.max(4.0 * f64::from(jitter)) * f64::from(size.length());
        let faces = merge_coplanar(&vertices, mesh.indices(), tolerance)?;
        let hull = Polyhedron::new(&vertices, faces)?;
        hull.is_convex(4.0 * tolerance as f32).then_some(hull)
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

/// The hull of at most [`MAX_HULL_VERTICES`] of this hull's vertices.
///
/// Vertices are taken greedily. Each is the support point of the sampled direction in which the
/// vertices so far fall furthest short of the whole hull.
pub fn simplify(hull: &Polyhedron) -> Option<Polyhedron> {
    const DIRECTIONS: u32 = 2048;
    let support = |direction: Vec3| {
        let vertices = hull.centered_vertices.iter().copied();
        vertices.max_by(|a, b| a.dot(direction).total_cmp(&b.dot(direction))).unwrap_or_default()
    };
    // Dividing by the half extents makes the shortfall relative to the hull's size on each axis.
    let directions = (0..DIRECTIONS).map(|i| fibonacci_point(i, DIRECTIONS) / hull.half);
    // Each sample is (shortfall, direction, support point).
    let mut samples: Vec<_> =
        directions.map(|direction| (f32::MAX, direction, support(direction))).collect();
    let take_next = |_| {
        let &(max_shortfall, _, taken) = samples.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
        for (shortfall, direction, support_point) in &mut samples {
            *shortfall = shortfall.min(direction.dot(*support_point - taken));
        }
        (max_shortfall > 0.0).then_some(taken + hull.centroid)
    };
    let points: Vec<Vec3> = (0..MAX_HULL_VERTICES).map_while(take_next).collect();
    Some(Polyhedron { is_simplified: true, ..hull_of(&points)? })
}
