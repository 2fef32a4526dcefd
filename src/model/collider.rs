use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};
use super::{ConvexHull, Material, Polyhedron, Surface, TriangleMesh};
use crate::error::Invalid;

/// The geometry of a [`Collider`], in metres and before any scale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// From [`Collider::cuboid`].
    #[doc(alias = "Cuboid")]
    Box {
        /// The full edge lengths.
        size: Vec3,
    },
    /// From [`Collider::sphere`].
    Sphere {
        /// The radius.
        radius: f32,
    },
    /// From [`Collider::capsule`].
    Capsule {
        /// The radius.
        radius: f32,
        /// The length along Y, with both caps.
        height: f32,
    },
    /// From [`Collider::cylinder`].
    Cylinder {
        /// The radius.
        radius: f32,
        /// The length along Y.
        height: f32,
    },
    /// From [`Collider::convex`].
    Convex(ConvexHull),
    /// From [`Collider::mesh`] or [`Collider::smooth_mesh`].
    #[non_exhaustive]
    Mesh {
        /// The triangles.
        mesh: TriangleMesh,
        /// Whether it is from [`Collider::smooth_mesh`].
        smooth: bool,
    },
}

/// Every point within `radius` of a box. A box has no radius, a sphere's core is a point and a
/// capsule's is a segment along Y. A hull or a mesh lies within the box, stretched by `scale`.
#[derive(Debug, Clone, Copy)]
pub struct Solid<'a> {
    pub center: Vec3,
    pub rotation: Quat,
    pub half: Vec3,
    pub radius: f32,
    pub scale: Vec3,
    pub shape: &'a Shape,
}

impl<'a> Solid<'a> {
    pub fn hull(&self) -> Option<&'a Polyhedron> {
        match self.shape {
            Shape::Cylinder { .. } => Some(&ConvexHull::cylinder().0),
            Shape::Convex(hull) => Some(&hull.0),
            _ => None,
        }
    }

    pub fn mesh(&self) -> Option<&'a Surface> {
        if let Shape::Mesh { mesh, .. } = self.shape { Some(&mesh.0) } else { None }
    }

    pub fn bounding_radius(&self) -> f32 {
        let of_hull = |hull: &Polyhedron| hull.outer_radius * self.scale.abs().max_element();
        self.hull().map_or(f32::MAX, of_hull).min(self.half.length() + self.radius)
    }

    pub fn thickness(&self) -> f32 {
        let of_hull = |hull: &Polyhedron| hull.inner_radius * self.scale.abs().max_element();
        2.0 * self.hull().map_or(f32::MAX, of_hull).min(self.half.min_element() + self.radius)
    }

    /// How many of a mesh's small triangles fit in a square metre, or zero.
    pub fn fineness(&self) -> f32 {
        let scale = self.scale.abs();
        let stretch = scale.element_product() / scale.min_element();
        self.mesh().map_or(0.0, |mesh| 1.0 / (mesh.small_area * stretch).max(1e-12))
    }
}

/// A shape with a place on its body and a material.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Collider {
    pub(crate) shape: Shape,
    pub(crate) center: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
    pub(crate) material: Material,
    pub(crate) is_trigger: bool,
    pub(crate) layer: Option<u32>,
}

impl Collider {
    pub(crate) fn new(shape: Shape) -> Self {
        Self {
            shape,
            center: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            material: Material::default(),
            is_trigger: false,
            layer: None,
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

    /// A cylinder along Y. It is a hull of 32 sides.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::new(Shape::Cylinder { radius, height })
    }

    /// A convex hull.
    pub fn convex(hull: &ConvexHull) -> Self {
        Self::new(Shape::Convex(hull.clone()))
    }

    /// A triangle mesh, for a static or a kinematic body.
    pub fn mesh(mesh: &TriangleMesh) -> Self {
        Self::new(Shape::Mesh { mesh: mesh.clone(), smooth: false })
    }

    /// The same, but spheres roll over it as over the curved surface that it stands for.
    pub fn smooth_mesh(mesh: &TriangleMesh) -> Self {
        Self::new(Shape::Mesh { mesh: mesh.clone(), smooth: true })
    }

    /// Stretches it along its own axes. A negative part mirrors it.
    pub fn scale(self, scale: impl Into<Vec3>) -> Self {
        Self { scale: scale.into(), ..self }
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

    /// A layer of its own, in place of its body's.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The shape that the collider was made with.
    pub fn get_shape(&self) -> &Shape {
        &self.shape
    }

    /// The solid that this collider is on a body of this scale. As in Unity, a shape keeps its
    /// kind: it is never sheared, and a radius takes the largest stretch across it.
    pub(crate) fn solid(&self, body_scale: Vec3) -> Solid<'_> {
        let rotation = self.rotation.normalize();
        let mut scale = stretch(body_scale, rotation) * self.scale;
        let size = scale.abs();
        let (middle, half, radius) = match &self.shape {
            Shape::Box { size: edges } => (Vec3::ZERO, 0.5 * edges * size, 0.0),
            Shape::Sphere { radius } => (Vec3::ZERO, Vec3::ZERO, radius * size.max_element()),
            Shape::Capsule { radius, height } => {
                let radius = radius * size.x.max(size.z);
                (Vec3::ZERO, Vec3::Y * (0.5 * height * size.y - radius).max(0.0), radius)
            }
            &Shape::Cylinder { radius, height } => {
                scale = size * Vec3::new(radius, height, radius);
                (Vec3::ZERO, scale * Vec3::new(1.0, 0.5, 1.0), 0.0)
            }
            Shape::Convex(hull) => (hull.0.centroid, hull.0.half * size, 0.0),
            Shape::Mesh { mesh, .. } => (mesh.0.middle, mesh.0.half * size, 0.0),
        };
        let center = self.center * body_scale + rotation * (middle * scale);
        Solid { center, rotation, half, radius, scale, shape: &self.shape }
    }

    pub(crate) fn check(&self) -> Checked {
        match self.shape {
            Shape::Box { size } => limits::vector("size", size, limits::LENGTH)?,
            Shape::Sphere { radius } => limits::number("radius", radius, limits::LENGTH)?,
            Shape::Convex(_) | Shape::Mesh { .. } => {}
            Shape::Cylinder { radius, height } => {
                limits::number("radius", radius, limits::LENGTH)?;
                limits::number("height", height, limits::LENGTH)?;
            }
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
        limits::vector("scale", self.scale.abs(), limits::LENGTH)?;
        limits::vector("center", self.center, limits::COORDINATE)?;
        limits::rotation("rotation", self.rotation)?;
        limits::count("layer", self.layer.unwrap_or(0), 0..=limits::LAYERS - 1)?;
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

getters! { self: Collider;
    get_position for at -> Vec3 { self.center }
    get_rotation for rotation -> Quat { self.rotation }
    get_scale for scale -> Vec3 { self.scale }
    get_material for material -> Material { self.material }
    get_trigger for trigger -> bool { self.is_trigger }
    /// It is `None` for a collider that is on its body's layer.
    get_layer for layer -> Option<u32> { self.layer }
}
