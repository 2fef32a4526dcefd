//! Convex hulls: from a cloud of points to a polyhedron with polygonal faces.

mod build;
mod convex_hull;
mod decompose;
mod polyhedron;
mod quickhull;

pub use convex_hull::ConvexHull;
pub use polyhedron::{Polyhedron, edges_of};
