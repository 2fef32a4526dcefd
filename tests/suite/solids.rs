//! Random solids, each as ours and as parry3d's.

use parry3d::mass_properties::MassProperties;
use parry3d::math::{Pose, Rotation, Vector};
use parry3d::shape::SharedShape;
use parry3d::transformation::convex_hull;
use proptest::prelude::*;

use crate::support::arbitrary::*;
use crate::support::*;

#[derive(Debug, Clone)]
pub struct Solid {
    /// A box, a sphere, a capsule or a hull.
    pub kind: usize,
    pub half: Vec3,
    points: Vec<Vec3>,
    pub rotation: Quat,
}

pub fn theirs(ours: Vec3) -> Vector {
    Vector::from_array(ours.into())
}

pub fn ours(theirs: Vector) -> Vec3 {
    theirs.to_array().into()
}

impl Solid {
    pub fn ours(&self) -> Collider {
        let Vec3 { x, y, .. } = self.half;
        match self.kind {
            0 => Collider::cuboid(2.0 * self.half),
            1 => Collider::sphere(x),
            2 => Collider::capsule(x, 2.0 * (x + y)),
            _ => Collider::convex(&ConvexHull::new(self.points.clone()).unwrap()),
        }
        .rotation(self.rotation)
    }

    pub fn parrys(&self) -> SharedShape {
        let Vec3 { x, y, z } = self.half;
        match self.kind {
            0 => SharedShape::cuboid(x, y, z),
            1 => SharedShape::ball(x),
            2 => SharedShape::capsule_y(y, x),
            _ => SharedShape::convex_hull(&Vec::from_iter(self.points.iter().copied().map(theirs)))
                .unwrap(),
        }
    }

    /// Parry's hull shape merges faces that are nearly flat, which adds volume. Its triangles do not.
    pub fn mass_properties(&self) -> MassProperties {
        let (corners, triangles) =
            convex_hull(&Vec::from_iter(self.points.iter().copied().map(theirs)));
        let of_hull = MassProperties::from_convex_polyhedron(1.0, &corners, &triangles);
        if self.kind == 3 { of_hull } else { self.parrys().mass_properties(1.0) }
    }

    pub fn pose(&self, at: Vec3) -> Pose {
        Pose::from_parts(theirs(at), Rotation::from_array(self.rotation.into()))
    }

    /// How far it reaches in a direction.
    pub fn support(&self, direction: Vec3) -> f32 {
        let local = self.rotation.inverse() * direction;
        let of_hull = self.points.iter().map(|point| point.dot(local)).fold(f32::MIN, f32::max);
        [
            local.abs().dot(self.half),
            self.half.x,
            self.half.x + local.y.abs() * self.half.y,
            of_hull,
        ][self.kind]
    }
}

pub fn any_solid() -> impl Strategy<Value = Solid> {
    let points = prop::collection::vec(vector(-1.0, 1.0), 8..40);
    (0..5_usize, vector(0.2, 1.0), points, rotation()).prop_map(|(kind, half, points, rotation)| {
        Solid {
            kind: kind.min(3),
            half,
            points: points.iter().map(|own| own * half).collect(),
            rotation,
        }
    })
}
