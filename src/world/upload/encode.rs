//! From what users describe to the records in the buffers.

use glam::{UVec4, Vec3, Vec4, vec2, vec4};

use crate::model::{
    self, Axes, BodyKind, ConstantForce, Falloff, Interpolation, MassProperties, Settings, Shape,
    Solid,
};
use crate::pipeline::constants::broadphase::{PADDING, STRIP_WIDTH_BITS};
use crate::pipeline::constants::narrowphase::CONTACT_MARGIN;
use crate::pipeline::constants::packing::DEPTH_SHIFT;
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, ColliderFlags, CombineMode, Features, flags_where};
use crate::pipeline::records::{Attractor, Body, Collider, Floater, Params};
use crate::world::store::body_set::{BodySet, Lineage};

/// The contact stiffness κ over (1 + 1/N). Past 2/3 columns go unstable.
const STIFFNESS: f32 = 0.56;
/// A strip's width in typical colliders.
const STRIP_WIDTH: f32 = 2.5;
/// Past this many colliders the sort gets a fourth digit, so that strips seldom share a bucket.
const MANY_COLLIDERS: u32 = 150_000;

/// How long an island must be still before it sleeps, in seconds.
const TIME_TO_SLEEP: f64 = 0.5;

pub fn params(settings: &Settings, body_set: &BodySet) -> Params {
    let substep = settings.timestep / settings.substeps as f32;
    let sweeps = settings.sweeps as f32;
    let stiffness = STIFFNESS * (1.0 + 1.0 / sweeps);
    let strip_width = STRIP_WIDTH * body_set.feature_counts.typical_width().max(CONTACT_MARGIN);
    let switches = [
        (settings.water.is_some(), Features::WATER),
        (settings.recycle_contacts, Features::CONTACT_RECYCLING),
        (settings.keep_pairs, Features::PAIR_CACHING),
        (settings.sleep, Features::SLEEP),
        (settings.events, Features::ALL_BODIES_REPORT),
    ];
    let features = body_set.features() | flags_where(switches);
    let listeners = if settings.events {
        body_set.body_extent()
    } else {
        body_set.feature_counts.listeners as u32
    };
    Params {
        gravity: settings.gravity,
        timestep: settings.timestep,
        substep,
        substeps: settings.substeps,
        iterations: settings.sweeps,
        softness: PUSH_OUT_RATE * substep / (stiffness * sweeps * sweeps),
        bounce_threshold: settings.bounce_threshold,
        features,
        body_count: body_set.body_extent(),
        collider_count: body_set.collider_extent(),
        attractor_count: body_set.attractors.len(),
        floater_count: body_set.floaters.len(),
        joint_count: body_set.link_buffers.joints.len(),
        wheel_count: body_set.link_buffers.wheels.len(),
        character_count: body_set.link_buffers.characters.len(),
        world_body: body_set.ground.unwrap_or(NONE),
        geometry_word_count: body_set.geometry_pool.extent,
        quanta_per_metre: (1 << STRIP_WIDTH_BITS) as f32 / strip_width,
        bucket_bits: if body_set.collider_extent() > MANY_COLLIDERS { 20 } else { 12 },
        max_padding: 2.0 * PADDING * strip_width,
        sleep_speed: settings.sleep_velocity,
        sleep_spin: settings.sleep_angular_velocity,
        sleep_steps: (settings.steps_in(TIME_TO_SLEEP) as u32).max(2),
        max_body_events: listeners * if features.contains(Features::WATER) { 2 } else { 1 },
        hierarchy_depth: body_set.depth(),
        lower_bounds: settings.bounds[0],
        upper_bounds: settings.bounds[1],
        ignored_layers: layer_matrix(settings),
        ..Params::default()
    }
}

fn layer_matrix(settings: &Settings) -> [UVec4; 8] {
    let mut rows = [0_u32; 32];
    for &(a, b) in &settings.ignored_layers {
        rows[a as usize] |= 1 << b;
        rows[b as usize] |= 1 << a;
    }
    bytemuck::cast(rows)
}

pub fn body(
    body: &model::Body,
    mass: &MassProperties,
    first_collider: u32,
    lineage: Option<Lineage>,
) -> Body {
    let is_driven = body.wheels.iter().any(|wheel| wheel.controls.motor_torque != 0.0);
    let uneven = mass.moments.max_element() > 1.0001 * mass.moments.min_element()
        && body.inertia.is_none_or(|(moments, _)| moments.is_finite());
    let switches = [
        (body.is_continuous(), BodyFlags::CCD),
        (body.character.is_some(), BodyFlags::CHARACTER),
        (body.kind == BodyKind::Dynamic, BodyFlags::DYNAMIC),
        (body.kind == BodyKind::Kinematic, BodyFlags::KINEMATIC),
        (body.buoyancy, BodyFlags::BUOYANT),
        (body.floaters.is_some(), BodyFlags::HAS_FLOATERS),
        (body.orient_to_attractor, BodyFlags::ALIGNS_TO_ATTRACTOR),
        (lineage.is_some(), BodyFlags::CHILD),
        (body.events, BodyFlags::REPORTS_EVENTS),
        (body.constant_force != ConstantForce::default() || is_driven, BodyFlags::NEVER_SLEEPS),
        (body.interpolate == Interpolation::Interpolate, BodyFlags::INTERPOLATES),
        (body.interpolate == Interpolation::Extrapolate, BodyFlags::EXTRAPOLATES),
        (
            uneven
                && !body.orient_to_attractor
                && body.kind == BodyKind::Dynamic
                && body.freeze_rotation == Axes::NONE,
            BodyFlags::GYROSCOPIC,
        ),
    ];
    let reach = |solid: Solid| solid.center.distance(mass.center) + solid.bounding_radius();
    Body {
        center: mass.center,
        mass: mass.mass,
        inverse_moments: mass.moments.recip(),
        flags: flags_where(switches)
            | BodyFlags::of_frozen_axes(body.freeze_position.0, body.freeze_rotation.0)
            | BodyFlags::of_layer(body.layer),
        principal_axes: mass.axes,
        drag: body.drag.min(FAR),
        angular_drag: body.angular_drag.min(FAR),
        radius: body
            .solids()
            .chain(body.shapes().filter(|own| own.mesh().is_some()))
            .map(reach)
            .fold(0.0, f32::max),
        thickness: body.solids().map(|solid| solid.thickness()).fold(FAR, f32::min),
        volume: mass.volume,
        first_collider,
        hierarchy: lineage.map_or(0, |own| own.depth << DEPTH_SHIFT | own.parent),
        gravity_scale: if body.use_gravity { body.gravity_scale } else { 0.0 },
    }
}

pub fn collider(collider: &model::Collider, solid: &Solid, layer: u32) -> Collider {
    let m = &collider.material;
    let switches = [
        (m.friction_direction2.try_normalize().is_some(), ColliderFlags::ANISOTROPIC),
        (collider.is_trigger, ColliderFlags::TRIGGER),
        (solid.hull().is_some(), ColliderFlags::HULL),
        (solid.mesh().is_some(), ColliderFlags::MESH),
        (matches!(solid.shape, Shape::Mesh { smooth: true, .. }), ColliderFlags::SMOOTH),
    ];
    let grain = m.friction_direction2.try_normalize();
    let across = vec4(m.static_friction, m.dynamic_friction, m.static_friction, m.dynamic_friction);
    let along = Vec4::new(m.static_friction2, m.dynamic_friction2, across.z, across.w);
    Collider {
        center: solid.center,
        rotation: solid.rotation,
        half: solid.half,
        radius: solid.radius,
        friction: if grain.is_some() { along } else { across },
        friction_direction: solid.rotation * grain.unwrap_or_default(),
        bounciness: m.bounciness,
        flags: ColliderFlags::of_combine_modes(
            (CombineMode(m.friction_combine as u32), m.ranks[0]),
            (CombineMode(m.bounce_combine as u32), m.ranks[1]),
        ) | ColliderFlags::of_layer(collider.layer.unwrap_or(layer))
            | flags_where(switches),
        scale: solid.scale,
        triangle_density: solid.fineness(),
        bounding_radius: solid.bounding_radius(),
        ..Collider::default()
    }
}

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
