//! Encodes the descriptions of bodies, colliders, attractors and floaters as records.

use glam::{Vec3, vec2, vec4};

use crate::model::{
    self, Axes, BodyKind, ConstantForce, Falloff, Interpolation, MassProperties, Shape, Solid,
};
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::packing::DEPTH_SHIFT;
use crate::pipeline::flags::{BodyFlags, ColliderFlags, CombineMode, flags_where};
use crate::pipeline::records::{Attractor, Body, Collider, Floater};

/// `first_collider` is the head of the body's linked list of colliders, or `NONE`.
pub fn body(
    body: &model::Body,
    mass: &MassProperties,
    first_collider: u32,
    parent_and_depth: Option<(u32, u32)>,
) -> Body {
    let is_driven = body.wheels.iter().any(|wheel| wheel.controls.motor_torque != 0.0);
    // The gyroscopic torque ω × Iω is zero for equal moments, and undefined for an infinite one.
    let has_unequal_moments = mass.moments.max_element() > 1.0001 * mass.moments.min_element()
        && body.inertia.is_none_or(|(moments, _)| moments.is_finite());
    let flags = [
        (body.is_continuous(), BodyFlags::CCD),
        (body.character.is_some(), BodyFlags::CHARACTER),
        (body.motion.is_some(), BodyFlags::PRESCRIBED),
        (body.kind == BodyKind::Dynamic, BodyFlags::DYNAMIC),
        (body.kind == BodyKind::Kinematic, BodyFlags::KINEMATIC),
        (body.buoyancy, BodyFlags::BUOYANT),
        (body.floaters.is_some(), BodyFlags::HAS_FLOATERS),
        (body.orient_to_attractor, BodyFlags::ALIGNS_TO_ATTRACTOR),
        (parent_and_depth.is_some(), BodyFlags::CHILD),
        (body.events, BodyFlags::REPORTS_EVENTS),
        (body.constant_force != ConstantForce::default() || is_driven, BodyFlags::NEVER_SLEEPS),
        (body.interpolate == Interpolation::Interpolate, BodyFlags::INTERPOLATES),
        (body.interpolate == Interpolation::Extrapolate, BodyFlags::EXTRAPOLATES),
        (
            has_unequal_moments
                && !body.orient_to_attractor
                && body.kind == BodyKind::Dynamic
                && body.freeze_rotation == Axes::NONE,
            BodyFlags::GYROSCOPIC,
        ),
    ];
    let radius_about_center =
        |solid: Solid| solid.center.distance(mass.center) + solid.bounding_radius();
    Body {
        center_of_mass: mass.center,
        mass: mass.mass,
        inverse_moments: mass.moments.recip(),
        flags: flags_where(flags)
            | BodyFlags::of_frozen_axes(body.freeze_position.0, body.freeze_rotation.0)
            | BodyFlags::of_layer(body.layer),
        principal_axes: mass.axes,
        drag: body.drag.min(FAR),
        angular_drag: body.angular_drag.min(FAR),
        radius: body
            .solids()
            .chain(body.shapes().filter(|solid| solid.mesh().is_some()))
            .chain(body.displacing_shapes())
            .map(radius_about_center)
            .fold(0.0, f32::max),
        thickness: body.solids().map(|solid| solid.thickness()).fold(FAR, f32::min),
        volume: body
            .displacing_shapes()
            .map(|solid| solid.volume() as f32)
            .reduce(|a, b| a + b)
            .unwrap_or(mass.volume),
        first_collider,
        hierarchy: parent_and_depth.map_or(0, |(parent, depth)| depth << DEPTH_SHIFT | parent),
        gravity_scale: if body.use_gravity { body.gravity_scale } else { 0.0 },
    }
}

/// `layer` is the body's, which the collider may override. The caller fills in `body`, `next` and
/// `geometry_offset`.
pub fn collider(collider: &model::Collider, solid: &Solid, layer: u32) -> Collider {
    let material = &collider.material;
    let flags = [
        (material.friction_direction2.try_normalize().is_some(), ColliderFlags::ANISOTROPIC),
        (collider.is_trigger, ColliderFlags::TRIGGER),
        (solid.hull().is_some() || solid.is_cylinder(), ColliderFlags::HULL),
        (solid.mesh().is_some(), ColliderFlags::MESH),
        (matches!(solid.shape, Shape::Mesh { smooth: true, .. }), ColliderFlags::SMOOTH),
    ];
    let friction_direction = material.friction_direction2.try_normalize();
    // The static and dynamic coefficients along the friction direction, then those across it.
    let isotropic = vec4(
        material.static_friction,
        material.dynamic_friction,
        material.static_friction,
        material.dynamic_friction,
    );
    let anisotropic =
        vec4(material.static_friction2, material.dynamic_friction2, isotropic.z, isotropic.w);
    Collider {
        center: solid.center,
        rotation: solid.rotation,
        half_extents: solid.half,
        radius: solid.radius,
        friction: if friction_direction.is_some() { anisotropic } else { isotropic },
        friction_direction: solid.rotation * friction_direction.unwrap_or_default(),
        restitution: material.bounciness,
        flags: ColliderFlags::of_combine_modes(
            (CombineMode(material.friction_combine as u32), material.combine_priorities[0]),
            (CombineMode(material.bounce_combine as u32), material.combine_priorities[1]),
        ) | ColliderFlags::of_layer(collider.layer.unwrap_or(layer))
            | flags_where(flags),
        scale: solid.scale,
        triangle_density: solid.triangle_density(),
        bounding_radius: solid.bounding_radius(),
        ..Collider::default()
    }
}

/// The record's offset is from the body's centre of mass.
pub fn attractor(
    attractor: &model::Attractor,
    scale: Vec3,
    mass: &MassProperties,
    body: u32,
) -> Attractor {
    let (constant, inverse_square) = match attractor.falloff {
        Falloff::Constant => (attractor.constant, 0.0),
        Falloff::InverseSquare => (0.0, attractor.constant * mass.mass),
    };
    let (offset, range) = (attractor.center * scale - mass.center, attractor.range.min(FAR));
    Attractor { offset, body, constant, inverse_square, range, _pad: 0 }
}

/// One record per point. Offsets are from the body's centre of mass.
pub fn floaters(
    floaters: &model::Floaters,
    scale: Vec3,
    mass: &MassProperties,
    body: u32,
) -> impl Iterator<Item = Floater> {
    let drag = vec2(floaters.underwater_drag.min(FAR), floaters.underwater_angular_drag.min(FAR));
    floaters.points.iter().map(move |&point| Floater {
        offset: point * scale - mass.center,
        body,
        drag,
        power: floaters.power,
        _pad: 0,
    })
}
