use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::{self, MAX_TRIANGLES};
use crate::Result;
use crate::error::Invalid;

/// A surface for static and kinematic bodies. Clones share one copy.
///
/// It is one-sided: a triangle stops what comes from where its corners run counter-clockwise.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "Triangles", try_from = "Triangles")]
pub struct TriangleMesh(pub(crate) Arc<Surface>);

#[derive(Debug)]
pub struct Surface {
    pub vertices: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    /// Of the box around it.
    pub middle: Vec3,
    pub half: Vec3,
    /// The area that a quarter of its triangles are under.
    pub small_area: f32,
}

#[derive(Serialize, Deserialize)]
struct Triangles {
    vertices: Vec<Vec3>,
    triangles: Vec<[u32; 3]>,
}

impl From<TriangleMesh> for Triangles {
    fn from(mesh: TriangleMesh) -> Self {
        Self { vertices: mesh.vertices().to_vec(), triangles: mesh.triangles().to_vec() }
    }
}

impl TryFrom<Triangles> for TriangleMesh {
    type Error = Invalid;

    fn try_from(own: Triangles) -> Result<Self, Invalid> {
        Self::welded(&own.vertices, &own.triangles)
    }
}

impl PartialEq for TriangleMesh {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl TriangleMesh {
    /// Vertices in one place are welded. Triangles with no area, and repeated ones, are left out.
    pub fn new(
        vertices: impl IntoIterator<Item = impl Into<Vec3>>,
        triangles: &[[u32; 3]],
    ) -> Result<Self> {
        Ok(Self::welded(&vertices.into_iter().map(Into::into).collect::<Vec<_>>(), triangles)?)
    }

    /// The vertices that its triangles use.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// Each as three indices into [`vertices`](Self::vertices).
    pub fn triangles(&self) -> &[[u32; 3]] {
        &self.0.triangles
    }

    pub(crate) fn welded(given: &[Vec3], triangles: &[[u32; 3]]) -> Result<Self, Invalid> {
        check(given, triangles)?;
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        // Adding zero turns −0 into 0.
        let mut weld = |vertex: Vec3| {
            *numbers.entry((vertex + 0.0).to_array().map(f32::to_bits)).or_insert_with(|| {
                vertices.push(vertex);
                vertices.len() as u32 - 1
            })
        };
        let (mut kept, mut areas, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for triangle in triangles {
            let corners = triangle.map(|index| given[index as usize]);
            let Some(area) = area_of(corners) else { continue };
            let [a, b, c] = corners.map(&mut weld);
            if seen.insert([a, b, c].min([b, c, a]).min([c, a, b])) {
                kept.push([a, b, c]);
                areas.push(area);
            }
        }
        if kept.is_empty() {
            return Err(Invalid::new("triangles", "has no triangle with any area"));
        }
        let (low, high) = (vertices.iter())
            .fold((Vec3::MAX, Vec3::MIN), |(low, high), &own| (low.min(own), high.max(own)));
        Ok(Self(Arc::new(Surface {
            small_area: *areas.select_nth_unstable_by(kept.len() / 4, f32::total_cmp).1,
            middle: low.midpoint(high),
            half: 0.5 * (high - low),
            vertices,
            triangles: kept,
        })))
    }
}

/// `None` for a sliver whose normal an `f32` cannot tell.
fn area_of([a, b, c]: [Vec3; 3]) -> Option<f32> {
    let area = 0.5 * (b - a).cross(c - a).length();
    let longest = a.distance_squared(b).max(b.distance_squared(c)).max(c.distance_squared(a));
    (area > 2e-7 * longest).then_some(area)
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
