//! Lays hulls and meshes out in cells, as `shaders/geometry/storage.wgsl` describes.

use std::collections::HashMap;

use glam::Vec3;

use crate::model::{Polyhedron, Surface, edges_of};
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::geometry::{CORNER_COUNT_SHIFT, FACE_SHIFT, HIDDEN_EDGE};
use crate::pipeline::records::GeometryWord;

/// An edge that bends away by less than this, in radians, is flat.
const FLAT_EDGE: f32 = 1e-3;
/// cos 40°: a sharper crease is not smoothed.
const CREASE: f32 = 0.766;

/// A hull is small, so its scale is worked in.
pub fn of_hull(hull: &Polyhedron, scale: Vec3) -> Vec<GeometryWord> {
    let (corners, normals) = hull.stretched(scale);
    let mut faces = hull.faces.clone();
    if scale.signum().element_product() < 0.0 {
        faces.iter_mut().for_each(|face| face.reverse());
    }
    let link = |first: usize, count: usize, face: usize| {
        (first | count << CORNER_COUNT_SHIFT | face << FACE_SHIFT) as u32
    };
    let mut cells = vec![GeometryWord::default(); 1 + faces.len()];
    for (index, face) in faces.iter().enumerate() {
        let link = link(cells.len(), face.len(), index);
        cells[1 + index] = GeometryWord { point: normals[index], link };
        cells.extend(face.iter().map(|&own| GeometryWord { point: corners[own as usize], link }));
    }

    let spokes = spokes_of(&faces, corners.len());
    let starts: Vec<usize> = (spokes.iter())
        .scan(cells.len(), |next, own| Some(std::mem::replace(next, *next + own.len())))
        .collect();
    let spoke = |&(end, face): &(usize, usize)| GeometryWord {
        point: corners[end],
        link: link(starts[end], spokes[end].len(), face),
    };
    cells.extend(spokes.iter().flatten().map(spoke));
    cells[0] = spoke(&(0, faces.len()));
    cells
}

/// Around each corner, in turn: where an edge leads, and the face on its left.
fn spokes_of(faces: &[Vec<u32>], corner_count: usize) -> Vec<Vec<(usize, usize)>> {
    let mut turns = vec![Vec::new(); corner_count];
    for (index, face) in faces.iter().enumerate() {
        for ((before, corner), &after) in edges_of(face).zip(face.iter().cycle().skip(2)) {
            turns[corner as usize].push((before, after, index));
        }
    }
    let around = |turns: &Vec<(u32, u32, usize)>| {
        let next = |last: &&(u32, u32, usize)| turns.iter().find(|turn| turn.0 == last.1);
        let ring = std::iter::successors(turns.first(), next).take(turns.len());
        ring.map(|&(_, after, face)| (after as usize, face)).collect()
    };
    turns.iter().map(around).collect()
}

pub fn of_mesh(mesh: &Surface, smooth: bool) -> Vec<GeometryWord> {
    let n = mesh.triangles.len();
    let point = |vertex: u32| mesh.vertices[vertex as usize] - mesh.middle;
    let mut leaves: Vec<_> =
        mesh.triangles.iter().map(|&own| (own.map(point).iter().sum::<Vec3>(), own)).collect();
    let mut triangles = vec![[0; 3]; n];
    split(1, &mut leaves, &mut triangles);

    let mut cells = vec![GeometryWord::default(); 4 * n];
    for code in (1..2 * n).rev() {
        let [a, b, c, d] = match code.checked_sub(n) {
            Some(leaf) => [0, 1, 2, 2].map(|k| point(triangles[leaf][k])),
            None => [0, 1, 2, 3].map(|k| cells[4 * code + k].point),
        };
        cells[2 * code].point = a.min(b).min(c).min(d);
        cells[2 * code + 1].point = a.max(b).max(c).max(d);
    }

    let corners = triangles.as_flattened();
    let after = |corner: usize| corner - corner % 3 + (corner + 1) % 3;
    let edges: HashMap<(u32, u32), usize> =
        (0..3 * n).map(|corner| ((corners[corner], corners[after(corner)]), corner)).collect();
    cells.extend((0..3 * n).map(|corner| {
        let own = [corner, after(corner), after(after(corner))].map(|k| corners[k]);
        let link = match edges.get(&(own[1], own[0])).map(|&twin| after(after(twin))) {
            None => NONE,
            Some(far) if is_ridge(own.map(point), point(corners[far])) => far as u32,
            Some(_) => HIDDEN_EDGE,
        };
        GeometryWord { point: point(own[0]), link }
    }));
    cells[0].link = n as u32;
    cells[1].link = cells[4 * n..].iter().all(|corner| corner.link != NONE).into();
    if smooth {
        cells.extend(smooth_normals(mesh, &triangles).map(|point| GeometryWord { point, link: 0 }));
    }
    cells
}

/// About how many cells `of_mesh` makes.
pub fn count_for(mesh: &Surface) -> u64 {
    7 * mesh.triangles.len() as u64
}

/// Puts the triangles under a node of the tree into its leaves, cutting across the longest side.
fn split(code: usize, own: &mut [(Vec3, [u32; 3])], leaves: &mut [[u32; 3]]) {
    if let [(_, triangle)] = own {
        leaves[code - leaves.len()] = *triangle;
        return;
    }
    let (low, high) =
        own.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), (p, _)| (low.min(*p), high.max(*p)));
    // The tree's last level fills from the left.
    let full = 1 << own.len().ilog2();
    let (axis, left) = ((high - low).max_position(), full.min(own.len() - full / 2));
    own.select_nth_unstable_by(left, |a, b| a.0[axis].total_cmp(&b.0[axis]).then(a.1.cmp(&b.1)));
    let (left, right) = own.split_at_mut(left);
    split(2 * code, left, leaves);
    split(2 * code + 1, right, leaves);
}

/// Whether the neighbour across the first edge, whose third corner is `far`, bends away.
fn is_ridge([a, b, c]: [Vec3; 3], far: Vec3) -> bool {
    let normal = (b - a).cross(c - a).normalize();
    let outward = (b - a).cross(normal).normalize();
    normal.dot(far - a) < FLAT_EDGE * -outward.dot(far - a)
        && normal.dot(far - a) < FLAT_EDGE * outward.dot(far - a).abs()
}

/// At each corner, the mean of the normals around its vertex, weighted by their angles there.
fn smooth_normals(mesh: &Surface, triangles: &[[u32; 3]]) -> impl Iterator<Item = Vec3> {
    let mut around = vec![Vec::new(); mesh.vertices.len()];
    let mut corners = Vec::new();
    for own in triangles.iter().flat_map(|&[a, b, c]| [[a, b, c], [b, c, a], [c, a, b]]) {
        let [a, b, c] = own.map(|vertex| mesh.vertices[vertex as usize]);
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        around[own[0] as usize].push((normal, (b - a).angle_between(c - a)));
        corners.push((own[0] as usize, normal));
    }
    corners.into_iter().map(move |(vertex, own)| {
        let alike = around[vertex].iter().filter(|(normal, _)| normal.dot(own) > CREASE);
        alike.map(|&(normal, angle)| normal * angle).sum::<Vec3>().normalize_or(own)
    })
}
