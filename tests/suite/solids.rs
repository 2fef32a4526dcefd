//! Generates random convex shapes, each as a Flotsam collider and as a parry3d shape, for tests
//! that use parry as the reference.

use parry3d::mass_properties::MassProperties;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::SharedShape;
use parry3d::transformation::convex_hull;
use proptest::prelude::*;

use crate::support::arbitrary::{rotation, vector};
use crate::support::*;

/// A rotated convex shape.
#[derive(Debug, Clone)]
pub struct Solid {
    /// 0 for a box, 1 for a sphere, 2 for a capsule and 3 for a convex hull.
    pub kind: usize,
    /// A box's half extents. `x` is also a sphere's or capsule's radius, and `y` half the length of
    /// a capsule's segment.
    pub half_extents: Vec3,
    /// The points whose convex hull is the shape, if it is a hull.
    points: Vec<Vec3>,
    pub rotation: Quat,
}

/// Converts a vector to parry's version of glam.
pub fn to_parry(vector: Vec3) -> Vector {
    Vector::from_array(vector.into())
}

/// Converts a vector from parry's version of glam.
pub fn from_parry(vector: Vector) -> Vec3 {
    vector.to_array().into()
}

impl Solid {
    pub fn collider(&self) -> Collider {
        let Vec3 { x, y, .. } = self.half_extents;
        match self.kind {
            0 => Collider::cuboid(2.0 * self.half_extents),
            1 => Collider::sphere(x),
            2 => Collider::capsule(x, 2.0 * (x + y)),
            _ => Collider::convex(&ConvexHull::new(self.points.clone()).unwrap()),
        }
        .rotation(self.rotation)
    }

    /// The shape in parry, without its rotation, which [`Self::pose`] supplies.
    pub fn parry_shape(&self) -> SharedShape {
        let Vec3 { x, y, z } = self.half_extents;
        match self.kind {
            0 => SharedShape::cuboid(x, y, z),
            1 => SharedShape::ball(x),
            2 => SharedShape::capsule_y(y, x),
            _ => {
                SharedShape::convex_hull(&Vec::from_iter(self.points.iter().copied().map(to_parry)))
                    .unwrap()
            }
        }
    }

    /// Parry's mass properties at unit density. A hull's come from its triangles, because parry's
    /// hull shape merges nearly coplanar faces, which adds volume.
    pub fn mass_properties(&self) -> MassProperties {
        let (corners, triangles) =
            convex_hull(&Vec::from_iter(self.points.iter().copied().map(to_parry)));
        let of_hull = MassProperties::from_convex_polyhedron(1.0, &corners, &triangles);
        if self.kind == 3 { of_hull } else { self.parry_shape().mass_properties(1.0) }
    }

    pub fn pose(&self, at: Vec3) -> Pose {
        Pose::from_parts(to_parry(at), Rotation::from_array(self.rotation.into()))
    }

    /// The support function: how far the shape extends from its origin along the unit vector
    /// `direction`.
    pub fn support(&self, direction: Vec3) -> f32 {
        let local = self.rotation.inverse() * direction;
        let of_hull = self.points.iter().map(|point| point.dot(local)).fold(f32::MIN, f32::max);
        [
            local.abs().dot(self.half_extents),
            self.half_extents.x,
            self.half_extents.x + local.y.abs() * self.half_extents.y,
            of_hull,
        ][self.kind]
    }
}

/// Generates a solid of any kind. Hulls are twice as likely as each other kind.
pub fn any_solid() -> impl Strategy<Value = Solid> {
    let points = prop::collection::vec(vector(-1.0, 1.0), 8..40);
    (0..5_usize, vector(0.2, 1.0), points, rotation()).prop_map(
        |(kind, half_extents, points, rotation)| Solid {
            kind: kind.min(3),
            half_extents,
            points: points.iter().map(|point| point * half_extents).collect(),
            rotation,
        },
    )
}
