//! The public convex hull and its stored form.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::build::hull_of;
use super::polyhedron::{Polyhedron, triangle_fans};
use crate::error::{Invalid, Result};
use crate::model::limits::{self, MAX_HULL_VERTICES};

/// The smallest convex shape around some points, to give to
/// [`Collider::convex`](crate::Collider::convex).
///
/// Clones share one copy, and only clones compare equal.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(into = "StoredHull", try_from = "StoredHull")]
#[doc(alias = "ConvexPolyhedron")]
pub struct ConvexHull(pub(crate) Arc<Polyhedron>);

/// A hull as serde stores it. Loading validates it, and derives the rest bit for bit.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Outline")]
struct StoredHull {
    points: Vec<Vec3>,
    faces: Vec<Vec<u32>>,
}

impl From<ConvexHull> for StoredHull {
    fn from(hull: ConvexHull) -> Self {
        Self { points: hull.0.vertices.clone(), faces: hull.0.faces.clone() }
    }
}

impl TryFrom<StoredHull> for ConvexHull {
    type Error = &'static str;

    fn try_from(StoredHull { points, faces }: StoredHull) -> Result<Self, Self::Error> {
        let vertices: Vec<DVec3> = points.iter().map(|point| point.as_dvec3()).collect();
        let is_valid = |hull: &Polyhedron| {
            hull.vertices.len() <= MAX_HULL_VERTICES && hull.is_convex(0.01 * hull.outer_radius)
        };
        Polyhedron::new(&vertices, faces)
            .filter(is_valid)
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
    /// The hull of at least four points, in metres.
    ///
    /// Repeated, interior and coplanar points do no harm. It is an error if the hull is thinner
    /// than 0.1 mm. A hull of more than 129 vertices is [simplified](Self::is_simplified).
    pub fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<Self> {
        Ok(Self::from_points(&points.into_iter().map(Into::into).collect::<Vec<_>>())?)
    }

    /// Whether the hull would have had more than 255 triangles, and was reduced to its 129 most
    /// prominent vertices.
    pub fn is_simplified(&self) -> bool {
        self.0.is_simplified
    }

    /// The hull's vertices, in the frame of the points that it was made from.
    pub fn vertices(&self) -> &[Vec3] {
        &self.0.vertices
    }

    /// The hull's faces as triangles. Each has three indices into [`vertices`](Self::vertices),
    /// counter-clockwise from outside.
    pub fn triangles(&self) -> Vec<[u32; 3]> {
        triangle_fans(&self.0.faces).collect()
    }

    /// [`new`](Self::new), for callers that reword the error.
    pub(crate) fn from_points(points: &[Vec3]) -> Result<Self, Invalid> {
        points.iter().try_for_each(|&point| limits::vector("points", point, limits::VERTEX))?;
        if points.len() < 4 {
            let problem = format!("has {} points, but a hull needs at least 4", points.len());
            return Err(Invalid::new("points", problem));
        }
        let hull = hull_of(points);
        if hull.as_ref().is_some_and(|hull| hull.inner_radius < 0.5 * limits::LENGTH.start()) {
            return Err(Invalid::new(
                "points",
                "makes a hull that is thinner than the limit of 0.1 mm",
            ));
        }
        let flat = || Invalid::new("points", "is flat, but a hull needs some volume");
        hull.map(|hull| Self(Arc::new(hull))).ok_or_else(flat)
    }
}
