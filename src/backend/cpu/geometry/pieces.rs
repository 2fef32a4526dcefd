//! Visits the convex pieces of a collider that are near a ray: a mesh's triangles, or else the
//! collider itself. The twin of `shaders/geometry/pieces.wgsl`.

use glam::{Mat3, Vec3};

use super::bvh_traverse::BvhTraversal;
use super::convex_shape::{ConvexShape, Core};
use super::storage::Mesh;
use crate::pipeline::records::{Collider, GeometryWord};

/// A traversal of one collider. Pieces are given in its axes, relative to the ray's origin.
pub struct Pieces<'a> {
    pub traversal: BvhTraversal,
    mesh: Option<Mesh<'a>>,
    /// The collider as one convex shape. Its centre is minus the ray's origin.
    convex: ConvexShape<'a>,
}

impl<'a> Pieces<'a> {
    /// Starts a traversal of the pieces within `inflation` of a ray. `origin` is relative to the
    /// collider's centre. A mesh's BVH is stored unscaled, so the ray is divided by the scale.
    pub fn near(
        collider: &Collider,
        geometry: &'a [GeometryWord],
        origin: Vec3,
        direction: Vec3,
        inflation: Vec3,
    ) -> Self {
        let mesh = Mesh::of(collider, geometry);
        let (leaf_count, scale) =
            mesh.map_or((1, Vec3::ONE), |mesh| (mesh.triangle_count(), mesh.scale));
        let traversal = BvhTraversal::new(
            leaf_count,
            origin / scale,
            direction / scale,
            inflation / scale.abs(),
        );
        Self {
            traversal,
            mesh,
            convex: ConvexShape::of(collider, geometry, -origin, Mat3::IDENTITY),
        }
    }

    /// The next piece whose AABB the ray enters within `limit`, with its index.
    pub fn next(&mut self, limit: f32) -> Option<(u32, ConvexShape<'a>)> {
        let Some(mesh) = self.mesh else {
            return Some((self.traversal.next_leaf(limit, |_| [Vec3::ZERO; 2])?, self.convex));
        };
        let index = self.traversal.next_leaf(limit, |node| mesh.node_aabb(node))?;
        let [a, b, c] = mesh.vertices(index).map(|vertex| vertex * mesh.scale + self.convex.center);
        let (center, half, axes) = (Vec3::ZERO, Vec3::ZERO, Mat3::from_cols(a, b, c));
        Some((index, ConvexShape { center, axes, half, radius: 0.0, core: Core::Triangle }))
    }
}

/// Whether a piece is a triangle whose back is toward the ray's origin.
pub fn is_back_facing(piece: &ConvexShape) -> bool {
    matches!(piece.core, Core::Triangle) && piece.triangle_normal().dot(piece.axes.x_axis) > 0.0
}
