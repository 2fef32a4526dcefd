//! Triangle meshes, for the colliders of static and kinematic bodies, and to displace water.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Shell;
use super::limits::{self, MAX_TRIANGLES};
use crate::Result;
use crate::error::Invalid;

/// A triangle mesh, to give to [`Collider::mesh`](crate::Collider::mesh).
///
/// It is one-sided: a triangle stops what comes from the side on which its vertices run
/// counter-clockwise. Clones share one copy, and only clones compare equal.
#[doc(alias = "TriMesh")]
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "StoredMesh", try_from = "StoredMesh")]
pub struct TriangleMesh(pub(crate) Arc<MeshData>);

/// The data that the clones of a [`TriangleMesh`] share.
#[derive(Debug)]
pub struct MeshData {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// The centre of the mesh's AABB.
    pub center: Vec3,
    /// The half extents of the mesh's AABB.
    pub half: Vec3,
    /// A quarter of the triangles have less than this area, in m².
    pub lower_quartile_area: f32,
    /// The CRC-32 of the vertices and the triangles.
    pub checksum: u32,
    shell: OnceLock<Result<Shell, String>>,
}

impl MeshData {
    /// The volume that the mesh encloses, about `center`. The error completes a sentence about the mesh.
    pub fn shell(&self) -> Result<&Shell, &str> {
        let shell = || Shell::of_mesh(&self.vertices, &self.triangles, self.center, self.half);
        self.shell.get_or_init(shell).as_ref().map_err(String::as_str)
    }
}

/// A mesh as serde stores it. Loading validates it again.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Triangles")]
struct StoredMesh {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl From<TriangleMesh> for StoredMesh {
    fn from(mesh: TriangleMesh) -> Self {
        Self { vertices: mesh.vertices().to_vec(), triangles: mesh.triangles().to_vec() }
    }
}

impl TryFrom<StoredMesh> for TriangleMesh {
    type Error = Invalid;

    fn try_from(stored: StoredMesh) -> Result<Self, Invalid> {
        Self::welded(&stored.vertices, &stored.triangles)
    }
}

impl PartialEq for TriangleMesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl TriangleMesh {
    /// A mesh of up to 2²² triangles, each as three indices into `vertices`, which are in metres.
    ///
    /// Equal vertices are welded. Degenerate and repeated triangles are left out. It is an error if
    /// none remains, or if an index is out of range.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: &[[u32; 3]],
    ) -> Result<Self> {
        Ok(Self::welded(&vertices.into_iter().map(Into::into).collect::<Vec<_>>(), triangles)?)
    }

    /// The vertices that the triangles use, after welding.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// The triangles, each as three indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    /// [`new`](Self::new), for callers that reword the error.
    pub(crate) fn welded(input_vertices: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Invalid> {
        check(input_vertices, triangles)?;
        let (mut vertices, mut index_by_position) = (Vec::new(), HashMap::new());
        // Adding zero turns −0 into 0, so that the two have the same bits.
        let mut weld = |vertex: Vec3| {
            *index_by_position.entry((vertex + 0.0).to_array().map(f32::to_bits)).or_insert_with(
                || {
                    vertices.push(vertex);
                    vertices.len() as u32 - 1
                },
            )
        };
        let (mut kept, mut areas, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for triangle in triangles {
            let corners = triangle.map(|index| input_vertices[index as usize]);
            let Some(area) = triangle_area(corners) else { continue };
            let [a, b, c] = corners.map(&mut weld);
            // The smallest rotation of the indices identifies a triangle, and keeps its winding.
            if seen.insert([a, b, c].min([b, c, a]).min([c, a, b])) {
                kept.push([a, b, c]);
                areas.push(area);
            }
        }
        if kept.is_empty() {
            return Err(Invalid::new("triangles", "has no triangle with any area"));
        }
        let (min, max) = (vertices.iter())
            .fold((Vec3::MAX, Vec3::MIN), |(min, max), &vertex| (min.min(vertex), max.max(vertex)));
        let mut hasher = crc32fast::Hasher::new();
        hasher.update(bytemuck::cast_slice(&vertices));
        hasher.update(bytemuck::cast_slice(&kept));
        Ok(Self(Arc::new(MeshData {
            shell: OnceLock::new(),
            checksum: hasher.finalize(),
            lower_quartile_area: *areas.select_nth_unstable_by(kept.len() / 4, f32::total_cmp).1,
            center: min.midpoint(max),
            half: 0.5 * (max - min),
            vertices,
            triangles: kept,
        })))
    }
}

/// The area of a triangle, or `None` for a sliver whose normal would be lost to `f32` rounding.
fn triangle_area([a, b, c]: [Vec3; 3]) -> Option<f32> {
    let area = 0.5 * (b - a).cross(c - a).length();
    let longest_edge_squared =
        a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (area > 2e-7 * longest_edge_squared).then_some(area)
}

fn check(vertices: &[Vec3], triangles: &[[u32; 3]]) -> limits::Checked {
    if triangles.len() > MAX_TRIANGLES {
        let problem =
            format!("has {} triangles, but the limit is {MAX_TRIANGLES}", triangles.len());
        return Err(Invalid::new("triangles", problem));
    }
    vertices.iter().try_for_each(|&vertex| limits::vector("vertices", vertex, limits::VERTEX))?;
    match triangles.as_flattened().iter().find(|&&index| index as usize >= vertices.len()) {
        None => Ok(()),
        Some(index) => Err(Invalid::new(
            "triangles",
            format!("names vertex {index}, but there are {}, counted from 0", vertices.len()),
        )),
    }
}
