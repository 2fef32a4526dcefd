//! Computes a body's mass, centre of mass and principal inertia from its colliders.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3, Vec3Swizzles};

use super::{Body, MassSource, Shape, Solid};

/// An infinite moment of inertia is replaced by this many times a typical one, which keeps its
/// inverse above zero.
const INFINITE_MOMENT_FACTOR: f32 = 1e7;

/// The shape that stands in for a body that has no solid collider.
const UNIT_CUBE: Solid = Solid {
    center: Vec3::ZERO,
    rotation: Quat::IDENTITY,
    half: Vec3::splat(0.5),
    radius: 0.0,
    scale: Vec3::ONE,
    shape: &Shape::Box { size: Vec3::ONE },
};

/// A body's mass and inertia, from [`World::mass_properties`](crate::World::mass_properties).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// The mass in kilograms.
    pub mass: f32,
    /// The volume of the solid colliders, in m³. A body that has none counts as a unit cube.
    pub volume: f32,
    /// The centre of mass in the body's axes, in metres, with the body's scale applied.
    pub center: Vec3,
    /// The principal moments of inertia, in kg·m².
    #[doc(alias = "inertia")]
    pub moments: Vec3,
    /// The rotation from the principal axes to the body's frame.
    pub axes: Quat,
}

impl MassProperties {
    /// Sums the body's solid colliders at one density, and applies what the body overrides. Where
    /// colliders overlap, the volume counts twice, as it does in Unity.
    pub(crate) fn of(body: &Body) -> Self {
        let fallback = body.solids().next().is_none().then_some(UNIT_CUBE);
        let solids = body.solids().chain(fallback);
        let volume: f64 = solids.clone().map(|solid| volume_and_inertia(&solid).0).sum();
        let first_moment: DVec3 = solids
            .clone()
            .map(|solid| solid.center.as_dvec3() * volume_and_inertia(&solid).0)
            .sum();
        let centroid = first_moment / volume;
        let mass = match body.mass_source {
            MassSource::Mass(mass) => f64::from(mass),
            MassSource::Density(density) => f64::from(density) * volume,
        };
        let (moments, axes) = body.inertia.unwrap_or_else(|| {
            let tensor: DMat3 = solids.map(|solid| inertia_about(&solid, centroid)).sum();
            let (moments, axes) = diagonalise(tensor * (mass / volume));
            (moments.as_vec3(), axes.as_quat())
        });
        let max_finite_moment =
            Vec3::select(moments.is_finite_mask(), moments, Vec3::ZERO).max_element();
        let typical_moment = if max_finite_moment > 0.0 {
            max_finite_moment
        } else {
            (mass * volume.cbrt().powi(2)) as f32
        };
        Self {
            mass: mass as f32,
            volume: volume as f32,
            center: body
                .center_of_mass
                .map_or(centroid.as_vec3(), |center| center * body.world_scale()),
            moments: moments.min(Vec3::splat((INFINITE_MOMENT_FACTOR * typical_moment).min(1e30))),
            axes: axes.normalize(),
        }
    }
}

impl Solid<'_> {
    /// The volume in m³. A mesh that is not closed has none.
    pub fn volume(&self) -> f64 {
        match self.mesh() {
            Some(mesh) => {
                mesh.shell().map_or(0.0, |shell| shell.volume)
                    * self.scale.as_dvec3().element_product().abs()
            }
            None => volume_and_inertia(self).0,
        }
    }
}

/// The volume of a solid, and its inertia tensor at unit density, about its centroid and in its own
/// axes.
fn volume_and_inertia(solid: &Solid) -> (f64, DMat3) {
    if let Some(hull) = solid.hull() {
        // A scale S turns the covariance C into |det S| S C S, and the inertia is tr(C) 1 − C.
        let scale = DMat3::from_diagonal(solid.scale.as_dvec3());
        let volume_scale = scale.determinant().abs();
        let covariance = scale * hull.covariance * scale * volume_scale;
        let inertia = DMat3::IDENTITY * covariance.diagonal().element_sum() - covariance;
        return (hull.volume * volume_scale, inertia);
    }
    let (half, r) = (solid.half.as_dvec3(), f64::from(solid.radius));
    if solid.is_cylinder() {
        // The mean square of a coordinate is a² / 4 along a semi-axis a, and h² / 3 along the axis.
        let volume = 2.0 * PI * half.element_product();
        let squares = half * half / DVec3::new(4.0, 3.0, 4.0);
        return (volume, DMat3::from_diagonal((squares.yzx() + squares.zxy()) * volume));
    } else if r == 0.0 {
        // A box.
        let (volume, squares) = (8.0 * half.element_product(), half * half);
        return (volume, DMat3::from_diagonal((squares.yzx() + squares.zxy()) * volume / 3.0));
    }
    // A capsule is a cylinder of half height h and the two halves of a sphere. For a sphere, h = 0.
    let h = half.y;
    let (cylinder, sphere) = (2.0 * PI * r * r * h, 4.0 / 3.0 * PI * r * r * r);
    let axial = cylinder * r * r / 2.0 + sphere * 0.4 * r * r;
    let transverse =
        cylinder * (r * r / 4.0 + h * h / 3.0) + sphere * (0.4 * r * r + h * h + 0.75 * h * r);
    (cylinder + sphere, DMat3::from_diagonal(DVec3::new(transverse, axial, transverse)))
}

/// The inertia tensor of a solid about `point`, at unit density and in the body's axes. By the
/// parallel axis theorem it is R I Rᵀ + V (|d|² 1 − d dᵀ).
fn inertia_about(solid: &Solid, point: DVec3) -> DMat3 {
    let (volume, inertia) = volume_and_inertia(solid);
    let axes = DMat3::from_quat(solid.rotation.as_dquat().normalize());
    let d = solid.center.as_dvec3() - point;
    let shift = DMat3::IDENTITY * d.length_squared() - DMat3::from_cols(d * d.x, d * d.y, d * d.z);
    axes * inertia * axes.transpose() + shift * volume
}

/// The principal moments of a tensor, and the rotation of its principal axes.
///
/// This is Jacobi's eigenvalue method: each rotation about axis k zeroes the element (p, q).
fn diagonalise(tensor: DMat3) -> (DVec3, DQuat) {
    const ROUNDS: usize = 8;
    let (mut axes, mut rotated) = (DQuat::IDENTITY, tensor);
    for k in (0..3).cycle().take(3 * ROUNDS) {
        let (p, q) = ((k + 1) % 3, (k + 2) % 3);
        let (pq, pp, qq) = (rotated.col(p)[q], rotated.col(p)[p], rotated.col(q)[q]);
        if pq.abs() > 1e-14 * (pp + qq) {
            axes *= DQuat::from_axis_angle(DVec3::AXES[k], 0.5 * (2.0 * pq / (pp - qq)).atan());
            let rotation = DMat3::from_quat(axes);
            rotated = rotation.transpose() * tensor * rotation;
        }
    }
    (DVec3::new(rotated.x_axis.x, rotated.y_axis.y, rotated.z_axis.z), axes)
}
