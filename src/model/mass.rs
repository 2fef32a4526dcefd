//! Mass, centre of mass and principal inertia from a body's colliders.

use std::f64::consts::PI;

use glam::{DMat3, DQuat, DVec3, Quat, Vec3, Vec3Swizzles};

use super::{Body, Shape, Solid, Weight};

/// An infinite moment is this many times a usual one, which keeps its inverse above zero.
const ENDLESS: f32 = 1e7;

/// A body with no solid collider weighs and turns as this does.
const UNIT_CUBE: Solid = Solid {
    center: Vec3::ZERO,
    rotation: Quat::IDENTITY,
    half: Vec3::splat(0.5),
    radius: 0.0,
    scale: Vec3::ONE,
    shape: &Shape::Box { size: Vec3::ONE },
};

/// How a body answers forces, from [`World::mass_properties`](crate::World::mass_properties).
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MassProperties {
    /// In kilograms.
    pub mass: f32,
    /// Of its solid colliders, in m³.
    pub volume: f32,
    /// Its centre of mass in its own axes, with its scale applied.
    pub center: Vec3,
    /// Its principal moments of inertia.
    pub moments: Vec3,
    /// Turns the principal axes into the body's frame.
    pub axes: Quat,
}

impl MassProperties {
    /// Colliders that overlap count twice, as they do in Unity.
    pub(crate) fn of(body: &Body) -> Self {
        let fallback = body.solids().next().is_none().then_some(UNIT_CUBE);
        let solids = body.solids().chain(fallback);
        let volume: f64 = solids.clone().map(|solid| measure(&solid).0).sum();
        let moment: DVec3 = solids.clone().map(|s| s.center.as_dvec3() * measure(&s).0).sum();
        let centroid = moment / volume;
        let mass = match body.weight {
            Weight::Mass(mass) => f64::from(mass),
            Weight::Density(density) => f64::from(density) * volume,
        };
        let (moments, axes) = body.inertia.unwrap_or_else(|| {
            let tensor: DMat3 = solids.map(|solid| inertia_about(&solid, centroid)).sum();
            let (moments, axes) = diagonalise(tensor * (mass / volume));
            (moments.as_vec3(), axes.as_quat())
        });
        let finite = Vec3::select(moments.is_finite_mask(), moments, Vec3::ZERO).max_element();
        let usual = if finite > 0.0 { finite } else { (mass * volume.cbrt().powi(2)) as f32 };
        Self {
            mass: mass as f32,
            volume: volume as f32,
            center: body
                .center_of_mass
                .map_or(centroid.as_vec3(), |center| center * body.world_scale()),
            moments: moments.min(Vec3::splat((ENDLESS * usual).min(1e30))),
            axes: axes.normalize(),
        }
    }
}

/// The volume, and the inertia in the solid's own axes at unit density.
fn measure(solid: &Solid) -> (f64, DMat3) {
    if let Some(hull) = solid.hull() {
        let scale = DMat3::from_diagonal(solid.scale.as_dvec3());
        let growth = scale.determinant().abs();
        let spread = scale * hull.spread * scale * growth;
        return (hull.volume * growth, DMat3::IDENTITY * spread.diagonal().element_sum() - spread);
    }
    let (half, r) = (solid.half.as_dvec3(), f64::from(solid.radius));
    if r == 0.0 {
        let (volume, s) = (8.0 * half.element_product(), half * half);
        return (volume, DMat3::from_diagonal((s.yzx() + s.zxy()) * volume / 3.0));
    }
    let h = half.y;
    let (tube, ball) = (2.0 * PI * r * r * h, 4.0 / 3.0 * PI * r * r * r);
    let along = tube * r * r / 2.0 + ball * 0.4 * r * r;
    let across = tube * (r * r / 4.0 + h * h / 3.0) + ball * (0.4 * r * r + h * h + 0.75 * h * r);
    (tube + ball, DMat3::from_diagonal(DVec3::new(across, along, across)))
}

/// R I Rᵀ + V (|d|² − d dᵀ), at unit density.
fn inertia_about(solid: &Solid, point: DVec3) -> DMat3 {
    let (volume, inertia) = measure(solid);
    let axes = DMat3::from_quat(solid.rotation.as_dquat().normalize());
    let d = solid.center.as_dvec3() - point;
    let shift = DMat3::IDENTITY * d.length_squared() - DMat3::from_cols(d * d.x, d * d.y, d * d.z);
    axes * inertia * axes.transpose() + shift * volume
}

/// Jacobi's eigenvalue method: turn about each axis in turn until nothing is off the diagonal.
fn diagonalise(tensor: DMat3) -> (DVec3, DQuat) {
    const ROUNDS: usize = 8;
    let (mut axes, mut m) = (DQuat::IDENTITY, tensor);
    for k in (0..3).cycle().take(3 * ROUNDS) {
        let (p, q) = ((k + 1) % 3, (k + 2) % 3);
        let (off, pp, qq) = (m.col(p)[q], m.col(p)[p], m.col(q)[q]);
        if off.abs() > 1e-14 * (pp + qq) {
            axes *= DQuat::from_axis_angle(DVec3::AXES[k], 0.5 * (2.0 * off / (pp - qq)).atan());
            let turn = DMat3::from_quat(axes);
            m = turn.transpose() * tensor * turn;
        }
    }
    (DVec3::new(m.x_axis.x, m.y_axis.y, m.z_axis.z), axes)
}
