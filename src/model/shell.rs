//! A closed surface of polygons: the form in which a shape is cut into cells for the water.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3};

use super::limits::MAX_DISPLACING_TRIANGLES;

/// A mesh's vertices are snapped to a grid of this fraction of its size. That welds the seams which
/// an exporter leaves between values such as 0 and sin π.
const WELD_FRACTION: f64 = 1.0 / (1 << 20) as f64;
/// An opening is a crack, and is closed, if it is less than this many cells of that grid wide.
const CRACK_WIDTH: f64 = 16.0;

#[derive(Debug, Clone)]
pub struct Polygon {
    /// Counter-clockwise from outside. Only a polygon of the skin is sure to be convex.
    pub corners: Vec<DVec3>,
    /// Whether it is part of the shape's own surface, and does not just close a cut or a crack.
    pub is_skin: bool,
}

#[derive(Debug, Clone)]
pub struct Shell {
    pub polygons: Vec<Polygon>,
    pub volume: f64,
}

impl Polygon {
    /// A fan about the first corner. In a concave polygon some triangles face backward, and cancel.
    pub fn triangles(&self) -> impl Iterator<Item = [DVec3; 3]> {
        self.corners[1..].windows(2).map(|edge| [self.corners[0], edge[0], edge[1]])
    }

    /// The normal times the area.
    pub fn area(&self) -> DVec3 {
        self.triangles().map(|[a, b, c]| 0.5 * (b - a).cross(c - a)).sum()
    }

    fn edges(&self) -> impl Iterator<Item = (DVec3, DVec3)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }
}

impl Shell {
    /// The polygons must be closed. If they are inside out, they are turned.
    pub fn new(mut polygons: Vec<Polygon>) -> Self {
        let volume = volume_within(&polygons);
        if volume < 0.0 {
            polygons.iter_mut().for_each(|polygon| polygon.corners.reverse());
        }
        Self { polygons, volume: volume.abs() }
    }

    /// The shell about the centre of the mesh's bounding box. The error says where the mesh is open.
    pub(super) fn of_mesh(
        vertices: &[Vec3],
        triangles: &[[u32; 3]],
        center: Vec3,
        half_extents: Vec3,
    ) -> Result<Self, String> {
        let (count, limit) = (triangles.len(), MAX_DISPLACING_TRIANGLES);
        if count > limit {
            return Err(format!(
                "is a mesh of {count} triangles, but the limit for displacing water is {limit}"
            ));
        }
        let size = 2.0 * f64::from(half_extents.max_element());
        let cell = (size * WELD_FRACTION).log2().ceil().exp2();
        let snapped = |index: u32| {
            (vertices[index as usize].as_dvec3() / cell).round() * cell - center.as_dvec3()
        };
        let polygon =
            |triangle: &[u32; 3]| Polygon { corners: triangle.map(snapped).into(), is_skin: true };
        let mut polygons: Vec<_> = triangles.iter().map(polygon).collect();

        let in_file = |corner: DVec3| {
            (corner + center.as_dvec3()).to_array().map(|x| (x * 1e4).round() / 1e4 + 0.0)
        };

        let lids = lids(polygons.iter().flat_map(Polygon::edges));
        let perimeter =
            |lid: &Polygon| lid.edges().map(|(from, to)| from.distance(to)).sum::<f64>();
        let holes: Vec<_> = lids
            .iter()
            .filter(|lid| lid.area().length() > 0.5 * CRACK_WIDTH * cell * perimeter(lid))
            .collect();
        if let Some(largest) =
            holes.iter().max_by(|a, b| a.area().length().total_cmp(&b.area().length()))
        {
            let [from, to] = [0, 1].map(|k| in_file(largest.corners[k]));
            return Err(format!(
                "is a mesh that is not closed. It has {} hole(s), or faces that are wound the other way. \
                 The largest has {} edges, one of them from {from:?} to {to:?}",
                holes.len(),
                largest.corners.len(),
            ));
        }
        polygons.extend(lids);
        if let Some(corner) = inverted_part(&polygons, 1e-9 * size.powi(3)) {
            return Err(format!(
                "is a mesh with a part that is inside out, at {:?}. Recalculate the normals of mirrored parts, \
                 and leave out the walls of sealed cavities",
                in_file(corner)
            ));
        }
        let shell = Self::new(polygons);
        let is_solid = shell.volume > 1e-9 * size.powi(3);
        is_solid
            .then_some(shell)
            .ok_or("is a mesh that encloses no volume. Its faces may be double-sided".into())
    }

    /// The corners of its AABB.
    pub fn bounds(&self) -> [DVec3; 2] {
        let corners = self.polygons.iter().flat_map(|polygon| &polygon.corners);
        corners.fold([DVec3::MAX, DVec3::MIN], |[min, max], &corner| {
            [min.min(corner), max.max(corner)]
        })
    }

    /// The closed parts below and above the plane at this coordinate on an axis.
    pub fn split(&self, axis: usize, at: f64) -> [Self; 2] {
        let mut sides = [Vec::new(), Vec::new()];
        // The edges that the cut gives the lower part, in the direction in which they run there.
        let mut cut_edges = Vec::new();
        for polygon in &self.polygons {
            let (mut corners, mut crossings) = ([Vec::new(), Vec::new()], Vec::new());
            for (from, to) in polygon.edges() {
                let is_above = from[axis] >= at;
                corners[usize::from(is_above)].push(from);
                if is_above != (to[axis] >= at) {
                    // Both polygons of an edge must get the same bits, so it always starts from below.
                    let (low, high) = if is_above { (to, from) } else { (from, to) };
                    let crossing = low.lerp(high, (at - low[axis]) / (high[axis] - low[axis]));
                    corners.iter_mut().for_each(|side| side.push(crossing));
                    crossings.push(crossing);
                }
            }
            if polygon.corners[0][axis] >= at && !crossings.is_empty() {
                crossings.rotate_left(1);
            }
            cut_edges.extend(crossings.chunks_exact(2).map(|pair| (pair[0], pair[1])));
            for (side, corners) in sides.iter_mut().zip(corners) {
                side.extend((corners.len() >= 3).then_some(Polygon { corners, ..*polygon }));
            }
        }
        for mut lid in lids(cut_edges.into_iter()) {
            sides[0].push(lid.clone());
            lid.corners.reverse();
            sides[1].push(lid);
        }
        sides.map(|polygons| Self { volume: volume_within(&polygons), polygons })
    }
}

fn volume_within(polygons: &[Polygon]) -> f64 {
    polygons.iter().map(|polygon| polygon.corners[0].dot(polygon.area())).sum::<f64>() / 3.0
}

/// Equal points have equal keys. Adding zero turns −0 into 0.
fn key(point: DVec3) -> [u64; 3] {
    (point + 0.0).to_array().map(f64::to_bits)
}

/// A corner of a connected part that is wound against the largest one, and so would subtract its volume.
fn inverted_part(polygons: &[Polygon], min_volume: f64) -> Option<DVec3> {
    let mut around = BTreeMap::<_, Vec<usize>>::new();
    for (index, polygon) in polygons.iter().enumerate() {
        polygon
            .corners
            .iter()
            .for_each(|&corner| around.entry(key(corner)).or_default().push(index));
    }
    let (mut is_visited, mut parts) = (vec![false; polygons.len()], Vec::new());
    for first in 0..polygons.len() {
        let (mut volume, mut reached) = (0.0, vec![first]);
        while let Some(index) = reached.pop() {
            if !std::mem::replace(&mut is_visited[index], true) {
                volume += volume_within(&polygons[index..=index]);
                let corners = polygons[index].corners.iter();
                reached.extend(corners.filter_map(|&corner| around.remove(&key(corner))).flatten());
            }
        }
        parts.extend((volume.abs() > min_volume).then_some((volume, polygons[first].corners[0])));
    }
    let &(largest, _) = parts.iter().max_by(|a, b| a.0.abs().total_cmp(&b.0.abs()))?;
    parts.iter().find(|(volume, _)| volume * largest < 0.0).map(|&(_, corner)| corner)
}

/// The polygons that close a surface with these directed edges. Opposite edges cancel, and as many
/// of the rest leave each point as reach it, so they form loops.
fn lids(edges: impl Iterator<Item = (DVec3, DVec3)>) -> Vec<Polygon> {
    let mut excess = BTreeMap::<_, i32>::new();
    for (from, to) in edges.map(|(from, to)| (key(from), key(to))) {
        *excess.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
    }
    // For each point, the points that a lid's edges lead to. They run against the surface's.
    let mut next = BTreeMap::<_, Vec<_>>::new();
    for ((low, high), count) in excess.into_iter().filter(|&(_, count)| count != 0) {
        let (from, to) = if count > 0 { (low, high) } else { (high, low) };
        next.entry(from)
            .or_default()
            .extend(std::iter::repeat_n(to, count.unsigned_abs() as usize));
    }
    let mut lids = Vec::new();
    for start in Vec::from_iter(next.keys().copied()) {
        let (mut corners, mut point) = (Vec::new(), start);
        while let Some(following) = next.get_mut(&point).and_then(Vec::pop) {
            corners.push(DVec3::from(point.map(f64::from_bits)));
            point = following;
        }
        lids.extend((corners.len() >= 3).then_some(Polygon { corners, is_skin: false }));
    }
    lids
}
