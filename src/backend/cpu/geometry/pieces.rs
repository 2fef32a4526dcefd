use glam::{Mat3, Vec3};

use super::bvh_traverse::Walk;
use super::solid::{Core, Solid};
use super::storage::Mesh;
use crate::pipeline::records::{Collider, GeometryWord};

pub struct Pieces<'a> {
    pub walk: Walk,
    mesh: Option<Mesh<'a>>,
    /// Its centre is the line's origin, negated.
    whole: Solid<'a>,
}

impl<'a> Pieces<'a> {
    pub fn near(
        collider: &Collider,
        geometry: &'a [GeometryWord],
        origin: Vec3,
        direction: Vec3,
        reach: Vec3,
    ) -> Self {
        let mesh = Mesh::of(collider, geometry);
        let (leaves, scale) =
            mesh.map_or((1, Vec3::ONE), |mesh| (mesh.triangle_count(), mesh.scale));
        let walk = Walk::new(leaves, origin / scale, direction / scale, reach / scale.abs());
        Self { walk, mesh, whole: Solid::of(collider, geometry, -origin, Mat3::IDENTITY) }
    }

    pub fn next(&mut self, limit: f32) -> Option<(u32, Solid<'a>)> {
        let Some(mesh) = self.mesh else {
            return Some((self.walk.next_leaf(limit, |_| [Vec3::ZERO; 2])?, self.whole));
        };
        let index = self.walk.next_leaf(limit, |node| mesh.node(node))?;
        let [a, b, c] = mesh.corners(index).map(|corner| corner * mesh.scale + self.whole.center);
        let (center, half, axes) = (Vec3::ZERO, Vec3::ZERO, Mat3::from_cols(a, b, c));
        Some((index, Solid { center, axes, half, radius: 0.0, core: Core::Triangle }))
    }
}

pub fn faces_away(piece: &Solid) -> bool {
    matches!(piece.core, Core::Triangle) && piece.triangle_normal().dot(piece.axes.x_axis) > 0.0
}
