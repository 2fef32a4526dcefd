use glam::{Mat3, Quat, Vec3};

use super::Material;
use super::limits::{self, Checked};
use crate::error::Invalid;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Shape {
    Box { size: Vec3 },
    Sphere { radius: f32 },
    Capsule { radius: f32, height: f32 },
}

/// Every point within `radius` of a box. A box has no radius, a sphere's core is a point and a
/// capsule's is a segment along Y.
#[derive(Debug, Clone, Copy)]
pub struct RoundedBox {
    pub center: Vec3,
    pub rotation: Quat,
    pub half: Vec3,
    pub radius: f32,
}

impl RoundedBox {
    pub fn bounding_radius(&self) -> f32 {
        self.half.length() + self.radius
    }

    pub fn thickness(&self) -> f32 {
        2.0 * (self.half.min_element() + self.radius)
    }
}

/// A shape with a place on its body and a material.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Collider {
    pub(crate) shape: Shape,
    pub(crate) center: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) material: Material,
    pub(crate) is_trigger: bool,
}

impl Collider {
    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            shape,
            center: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            material: Material::default(),
            is_trigger: false,
        }
    }

    /// A box with these full edge lengths.
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        Self::new(Shape::Box { size: size.into() })
    }

    /// A sphere.
    pub fn sphere(radius: f32) -> Self {
        Self::new(Shape::Sphere { radius })
    }

    /// A capsule along Y. Its height includes both caps.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::new(Shape::Capsule { radius, height })
    }

    /// Its centre, in the body's frame.
    pub fn at(self, center: impl Into<Vec3>) -> Self {
        Self { center: center.into(), ..self }
    }

    /// Its rotation, in the body's frame.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Its surface.
    pub fn material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// A trigger reports what overlaps it. It stops nothing, has no mass and does not float.
    pub fn trigger(self, is_trigger: bool) -> Self {
        Self { is_trigger, ..self }
    }

    /// The solid that this collider is on a body of this scale. As in Unity, a shape keeps its
    /// kind: it is never sheared, and a radius takes the largest stretch across it.
    pub(crate) fn solid(&self, scale: Vec3) -> RoundedBox {
        let rotation = self.rotation.normalize();
        let stretch = stretch(scale, rotation);
        let (half, radius) = match self.shape {
            Shape::Box { size } => (0.5 * size * stretch, 0.0),
            Shape::Sphere { radius } => (Vec3::ZERO, radius * stretch.max_element()),
            Shape::Capsule { radius, height } => {
                let radius = radius * stretch.x.max(stretch.z);
                (Vec3::Y * (0.5 * height * stretch.y - radius).max(0.0), radius)
            }
        };
        RoundedBox { center: self.center * scale, rotation, half, radius }
    }

    pub(crate) fn check(&self) -> Checked {
        match self.shape {
            Shape::Box { size } => limits::vector("size", size, limits::LENGTH)?,
            Shape::Sphere { radius } => limits::number("radius", radius, limits::LENGTH)?,
            Shape::Capsule { radius, height } => {
                limits::number("radius", radius, limits::LENGTH)?;
                limits::number("height", height, limits::LENGTH)?;
                if height < 2.0 * radius {
                    let least = 2.0 * radius;
                    let problem =
                        format!("is {height}, but includes both caps, so must be at least {least}");
                    return Err(Invalid::new("height", problem));
                }
            }
        }
        limits::vector("center", self.center, limits::COORDINATE)?;
        limits::rotation("rotation", self.rotation)?;
        self.material.check()
    }
}

/// How much `scale` stretches each axis of something that is turned within it.
pub fn stretch(scale: Vec3, rotation: Quat) -> Vec3 {
    if scale == Vec3::splat(scale.x) {
        return scale;
    }
    let axes = Mat3::from_quat(rotation);
    [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| (axis * scale).length()).into()
}
