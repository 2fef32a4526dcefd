//! The description of a collider, and its shape once the body's scale is applied.

use glam::{Mat3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::getters::getters;
use super::limits::{self, Checked};
use super::{ConvexHull, Material, MeshData, Polyhedron, TriangleMesh};
use crate::error::Invalid;

/// The geometry of a [`Collider`], in metres and before any scale.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Shape {
    /// From [`Collider::cuboid`].
    #[doc(alias = "Cuboid")]
    #[non_exhaustive]
    Box {
        /// The full edge lengths.
        size: Vec3,
    },
    /// From [`Collider::sphere`].
    #[non_exhaustive]
    Sphere {
        /// The radius.
        radius: f32,
    },
    /// From [`Collider::capsule`].
    #[non_exhaustive]
    Capsule {
        /// The radius.
        radius: f32,
        /// The length along Y, with both caps.
        height: f32,
    },
    /// From [`Collider::cylinder`].
    #[non_exhaustive]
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

/// A collider's shape after scaling, in its body's frame.
///
/// A primitive is a rounded box: every point within `radius` of a core box. A box has no radius, a
/// sphere's core is a point, and a capsule's is a segment along Y. A cylinder is inscribed in
/// its core box. For a hull or a mesh that box only bounds the shape, which is stretched by `scale`.
#[derive(Debug, Clone, Copy)]
pub struct Solid<'a> {
    pub center: Vec3,
    pub rotation: Quat,
    /// The half extents of the core box.
    pub half: Vec3,
    pub radius: f32,
    /// The scale of a hull's or a mesh's vertices. A negative factor mirrors them.
    pub scale: Vec3,
    pub shape: &'a Shape,
}

impl<'a> Solid<'a> {
    /// The unscaled polyhedron of a convex hull.
    pub fn hull(&self) -> Option<&'a Polyhedron> {
        if let Shape::Convex(hull) = self.shape { Some(&hull.0) } else { None }
    }

    pub fn is_cylinder(&self) -> bool {
        matches!(self.shape, Shape::Cylinder { .. })
    }

    pub fn mesh(&self) -> Option<&'a MeshData> {
        if let Shape::Mesh { mesh, .. } = self.shape { Some(&mesh.0) } else { None }
    }

    /// The radius of a sphere about `center` that contains the shape.
    pub fn bounding_radius(&self) -> f32 {
        if self.is_cylinder() {
            return self.half.x.max(self.half.z).hypot(self.half.y);
        }
        let of_hull = |hull: &Polyhedron| hull.outer_radius * self.scale.abs().max_element();
        self.hull().map_or(f32::MAX, of_hull).min(self.half.length() + self.radius)
    }

    /// An estimate of the shape's smallest width, in metres.
    pub fn thickness(&self) -> f32 {
        let of_hull = |hull: &Polyhedron| hull.inner_radius * self.scale.abs().max_element();
        2.0 * self.hull().map_or(f32::MAX, of_hull).min(self.half.min_element() + self.radius)
    }

    /// The triangle density of a mesh: how many of its smaller triangles fit in a square metre.
    /// Other shapes give zero.
    pub fn triangle_density(&self) -> f32 {
        let scale = self.scale.abs();
        // The most that the scale can enlarge an area: the product of its two largest factors.
        let area_scale = scale.element_product() / scale.min_element();
        self.mesh().map_or(0.0, |mesh| 1.0 / (mesh.lower_quartile_area * area_scale).max(1e-12))
    }
}

/// A shape, its pose on a body and its material. Give it to
/// [`Body::collider`](crate::Body::collider).
///
/// Lengths are in metres, from 0.1 mm to 1,000 km.
#[doc(alias = "Fixture")]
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

    /// A box with these full edge lengths, not half extents.
    #[doc(alias = "box")]
    pub fn cuboid(size: impl Into<Vec3>) -> Self {
        Self::new(Shape::Box { size: size.into() })
    }

    /// A sphere.
    #[doc(alias = "ball")]
    pub fn sphere(radius: f32) -> Self {
        Self::new(Shape::Sphere { radius })
    }

    /// A capsule along Y. Its height includes both caps.
    pub fn capsule(radius: f32, height: f32) -> Self {
        Self::new(Shape::Capsule { radius, height })
    }

    /// A cylinder along Y. A [scale](Self::scale) that differs along X and Z makes it elliptic.
    pub fn cylinder(radius: f32, height: f32) -> Self {
        Self::new(Shape::Cylinder { radius, height })
    }

    /// A convex hull. Colliders of one hull share its data.
    #[doc(alias = "convex_hull")]
    pub fn convex(hull: &ConvexHull) -> Self {
        Self::new(Shape::Convex(hull.clone()))
    }

    /// A triangle mesh, for a static or a kinematic body. It has no mass.
    #[doc(alias = "trimesh")]
    pub fn mesh(mesh: &TriangleMesh) -> Self {
        Self::new(Shape::Mesh { mesh: mesh.clone(), smooth: false })
    }

    /// A triangle mesh whose normals are blended across edges of under 40°, so that spheres roll
    /// over it as over a curved surface.
    pub fn smooth_mesh(mesh: &TriangleMesh) -> Self {
        Self::new(Shape::Mesh { mesh: mesh.clone(), smooth: true })
    }

    /// Stretches the shape along its own axes. A negative factor mirrors it. The default is 1.
    ///
    /// A sphere or a capsule stays round: its radius takes the largest factor across it.
    pub fn scale(self, scale: impl Into<Vec3>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// The position of the shape's origin in the body's frame, in metres. The default is zero.
    #[doc(alias = "position", alias = "center", alias = "offset")]
    pub fn at(self, center: impl Into<Vec3>) -> Self {
        Self { center: center.into(), ..self }
    }

    /// The shape's rotation in the body's frame. The default is the identity.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// The friction and restitution of the surface. The default is [`Material::default`].
    pub fn material(self, material: Material) -> Self {
        Self { material, ..self }
    }

    /// Whether the collider is a trigger, which only reports what overlaps it. A trigger stops
    /// nothing, has no mass and does not float. The default is `false`.
    #[doc(alias = "sensor")]
    pub fn trigger(self, is_trigger: bool) -> Self {
        Self { is_trigger, ..self }
    }

    /// The collision layer, from 0 to 31. By default the collider is on its body's layer.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The shape that the collider was made with.
    pub fn get_shape(&self) -> &Shape {
        &self.shape
    }

    /// The shape of this collider on a body of this scale. As in Unity, a shape keeps its kind: it
    /// is never sheared, and a radius takes the largest factor across it.
    pub(crate) fn solid(&self, body_scale: Vec3) -> Solid<'_> {
        let rotation = self.rotation.normalize();
        let scale = inherited_scale(body_scale, rotation) * self.scale;
        let abs_scale = scale.abs();
        let (local_center, half, radius) = match &self.shape {
            Shape::Box { size } => (Vec3::ZERO, 0.5 * size * abs_scale, 0.0),
            Shape::Sphere { radius } => (Vec3::ZERO, Vec3::ZERO, radius * abs_scale.max_element()),
            Shape::Capsule { radius, height } => {
                let radius = radius * abs_scale.x.max(abs_scale.z);
                (Vec3::ZERO, Vec3::Y * (0.5 * height * abs_scale.y - radius).max(0.0), radius)
            }
            &Shape::Cylinder { radius, height } => {
                (Vec3::ZERO, Vec3::new(radius, 0.5 * height, radius) * abs_scale, 0.0)
            }
            Shape::Convex(hull) => (hull.0.centroid, hull.0.half * abs_scale, 0.0),
            Shape::Mesh { mesh, .. } => (mesh.0.center, mesh.0.half * abs_scale, 0.0),
        };
        let center = self.center * body_scale + rotation * (local_center * scale);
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
                    let diameter = 2.0 * radius;
                    let problem = format!(
                        "is {height}, but includes both caps, so must be at least {diameter}"
                    );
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

/// The factor by which a parent's `scale` lengthens each axis of a child that has this `rotation`.
/// The shear is dropped.
pub fn inherited_scale(scale: Vec3, rotation: Quat) -> Vec3 {
    if scale == Vec3::splat(scale.x) {
        return scale;
    }
    let axes = Mat3::from_quat(rotation);
    [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| (axis * scale).length()).into()
}

getters! { self: Collider;
    get_center for at -> Vec3 { self.center }
    get_rotation for rotation -> Quat { self.rotation }
    get_scale for scale -> Vec3 { self.scale }
    get_material for material -> Material { self.material }
    get_trigger for trigger -> bool { self.is_trigger }
    /// It is `None` for a collider that is on its body's layer.
    get_layer for layer -> Option<u32> { self.layer }
}
