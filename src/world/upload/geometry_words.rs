//! Encodes hulls and meshes for the geometry buffer. `shaders/geometry/storage.wgsl` describes the
//! layout.

use std::collections::HashMap;

use glam::Vec3;

use crate::model::{MeshData, Polyhedron, edges_of};
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::geometry::{
    COS_CREASE, FACE_SHIFT, INACTIVE_EDGE, VERTEX_COUNT_SHIFT,
};
use crate::pipeline::records::GeometryWord;

/// A mesh's edge counts as flat if its dihedral angle is within this of straight, in radians.
const FLAT_EDGE_ANGLE: f32 = 1e-3;

/// Encodes a convex hull. A hull is small, so each scale gets its own copy with the scale applied.
pub fn of_hull(hull: &Polyhedron, scale: Vec3) -> Vec<GeometryWord> {
    let (corners, normals) = hull.scaled(scale);
    let mut faces = hull.faces.clone();
    // A mirroring scale reverses the winding.
    if scale.signum().element_product() < 0.0 {
        faces.iter_mut().for_each(|face| face.reverse());
    }
    let link = |first: usize, count: usize, face: usize| {
        (first | count << VERTEX_COUNT_SHIFT | face << FACE_SHIFT) as u32
    };
    // Word 0 is the entry point, filled in last. The faces' normals and corners follow it.
    let mut words = vec![GeometryWord::default(); 1 + faces.len()];
    for (index, face) in faces.iter().enumerate() {
        let link = link(words.len(), face.len(), index);
        words[1 + index] = GeometryWord { point: normals[index], link };
        words.extend(
            face.iter().map(|&corner| GeometryWord { point: corners[corner as usize], link }),
        );
    }

    let spokes = spokes_of(&faces, corners.len());
    let starts: Vec<usize> = (spokes.iter())
        .scan(words.len(), |next, ring| Some(std::mem::replace(next, *next + ring.len())))
        .collect();
    let spoke = |&(end, face): &(usize, usize)| GeometryWord {
        point: corners[end],
        link: link(starts[end], spokes[end].len(), face),
    };
    words.extend(spokes.iter().flatten().map(spoke));
    words[0] = spoke(&(0, faces.len()));
    words
}

/// The spokes of each corner, in order around it. A spoke is an outgoing edge, given as the corner
/// at its far end and the face on its left.
fn spokes_of(faces: &[Vec<u32>], corner_count: usize) -> Vec<Vec<(usize, usize)>> {
    // For each corner and each face at it: the previous corner, the next corner and the face.
    let mut wedges = vec![Vec::new(); corner_count];
    for (index, face) in faces.iter().enumerate() {
        for ((before, corner), &after) in edges_of(face).zip(face.iter().cycle().skip(2)) {
            wedges[corner as usize].push((before, after, index));
        }
    }
    let around = |wedges: &Vec<(u32, u32, usize)>| {
        let next = |last: &&(u32, u32, usize)| wedges.iter().find(|wedge| wedge.0 == last.1);
        let ring = std::iter::successors(wedges.first(), next).take(wedges.len());
        ring.map(|&(_, after, face)| (after as usize, face)).collect()
    };
    wedges.iter().map(around).collect()
}

/// Encodes a triangle mesh, unscaled and relative to its middle: a BVH, the triangles with their
/// adjacency, and if `smooth` a normal per corner.
pub fn of_mesh(mesh: &MeshData, smooth: bool) -> Vec<GeometryWord> {
    let n = mesh.triangles.len();
    let point = |vertex: u32| mesh.vertices[vertex as usize] - mesh.center;
    let mut unsorted: Vec<_> = mesh
        .triangles
        .iter()
        .map(|&triangle| (triangle.map(point).iter().sum::<Vec3>(), triangle))
        .collect();
    let mut triangles = vec![[0; 3]; n];
    split(1, &mut unsorted, &mut triangles);

    // An implicit BVH: node i has the children 2i and 2i + 1, and the leaves are nodes n to 2n − 1.
    // Words 2i and 2i + 1 hold the minimum and the maximum of node i's AABB.
    let mut words = vec![GeometryWord::default(); 4 * n];
    for node in (1..2 * n).rev() {
        let [a, b, c, d] = match node.checked_sub(n) {
            Some(leaf) => [0, 1, 2, 2].map(|k| point(triangles[leaf][k])),
            None => [0, 1, 2, 3].map(|k| words[4 * node + k].point),
        };
        words[2 * node].point = a.min(b).min(c).min(d);
        words[2 * node + 1].point = a.max(b).max(c).max(d);
    }

    // Each corner links to the far corner of the neighbour across the edge that starts at it.
    let corners = triangles.as_flattened();
    let after = |corner: usize| corner - corner % 3 + (corner + 1) % 3;
    let edges: HashMap<(u32, u32), usize> =
        (0..3 * n).map(|corner| ((corners[corner], corners[after(corner)]), corner)).collect();
    words.extend((0..3 * n).map(|corner| {
        let triangle = [corner, after(corner), after(after(corner))].map(|k| corners[k]);
        let link = match edges.get(&(triangle[1], triangle[0])).map(|&twin| after(after(twin))) {
            None => NONE,
            Some(far) if is_convex_edge(triangle.map(point), point(corners[far])) => far as u32,
            Some(_) => INACTIVE_EDGE,
        };
        GeometryWord { point: point(triangle[0]), link }
    }));
    // There is no node 0, so its words hold the triangle count and whether the mesh is closed.
    words[0].link = n as u32;
    words[1].link = words[4 * n..].iter().all(|corner| corner.link != NONE).into();
    if smooth {
        words.extend(smooth_normals(mesh, &triangles).map(|point| GeometryWord { point, link: 0 }));
    }
    words
}

/// The number of words that `of_mesh` makes, leaving out smooth normals.
pub fn estimate_for_mesh(mesh: &MeshData) -> u64 {
    7 * mesh.triangles.len() as u64
}

/// Assigns the triangles under a BVH node to its leaves, by a median split along the longest axis
/// of their centroids. Each triangle comes with the sum of its corners.
fn split(node: usize, triangles: &mut [(Vec3, [u32; 3])], leaves: &mut [[u32; 3]]) {
    if let [(_, triangle)] = triangles {
        leaves[node - leaves.len()] = *triangle;
        return;
    }
    let (low, high) = triangles
        .iter()
        .fold((Vec3::MAX, Vec3::MIN), |(low, high), (p, _)| (low.min(*p), high.max(*p)));
    // The split keeps the tree complete: its last level fills from the left.
    let full = 1 << triangles.len().ilog2();
    let (axis, left) = ((high - low).max_position(), full.min(triangles.len() - full / 2));
    triangles
        .select_nth_unstable_by(left, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (left, right) = triangles.split_at_mut(left);
    split(2 * node, left, leaves);
    split(2 * node + 1, right, leaves);
}

/// Whether the edge from a to b is convex and not flat. `far` is the third corner of the neighbour
/// across it. Other edges are internal, and must not produce contact normals.
fn is_convex_edge([a, b, c]: [Vec3; 3], far: Vec3) -> bool {
    let normal = (b - a).cross(c - a).normalize();
    let outward = (b - a).cross(normal).normalize();
    normal.dot(far - a) < FLAT_EDGE_ANGLE * -outward.dot(far - a)
        && normal.dot(far - a) < FLAT_EDGE_ANGLE * outward.dot(far - a).abs()
}

/// For each corner of each triangle, the angle-weighted mean of the face normals around its vertex,
/// leaving out faces beyond a crease.
fn smooth_normals(mesh: &MeshData, triangles: &[[u32; 3]]) -> impl Iterator<Item = Vec3> {
    let mut around = vec![Vec::new(); mesh.vertices.len()];
    let mut corners = Vec::new();
    for triangle in triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        let [a, b, c] = triangle.map(|vertex| mesh.vertices[vertex as usize]);
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        around[triangle[0] as usize].push((normal, (b - a).angle_between(c - a)));
        corners.push((triangle[0] as usize, normal));
    }
    corners.into_iter().map(move |(vertex, face_normal)| {
        let within_crease =
            around[vertex].iter().filter(|(normal, _)| normal.dot(face_normal) > COS_CREASE);
        within_crease.map(|&(normal, angle)| normal * angle).sum::<Vec3>().normalize_or(face_normal)
    })
}
