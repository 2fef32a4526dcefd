//! From what users describe to the records in the buffers.

use glam::{UVec4, Vec3, Vec4, vec2, vec4};

use crate::world::store::body_set::{Lineage, Population};
use crate::model::{
    self, Axes, BodyKind, ConstantForce, Falloff, Interpolation, MassProperties, Settings, Shape,
    Solid,
};
use crate::pipeline::constants::*;
use crate::pipeline::records::{Attractor, Body, Collider, Floater, Params};

/// The contact stiffness κ over (1 + 1/N). Past 2/3 columns go unstable.
const STIFFNESS: f32 = 0.56;
/// A strip's width in typical colliders.
const STRIP_WIDTH: f32 = 2.5;
/// Past this many colliders the sort gets a fourth digit, so that strips seldom share a bucket.
const MANY_COLLIDERS: u32 = 150_000;

/// How long an island must be still before it sleeps, in seconds.
const TIME_TO_SLEEP: f64 = 0.5;

pub fn params(settings: &Settings, population: &Population) -> Params {
    let substep = settings.timestep / settings.substeps as f32;
    let sweeps = settings.sweeps as f32;
    let stiffness = STIFFNESS * (1.0 + 1.0 / sweeps);
    let strip_width = STRIP_WIDTH * population.census.typical_width().max(MARGIN);
    let switches = [
        (settings.water.is_some(), HAS_WATER),
        (settings.recycle_contacts, RECYCLES),
        (settings.keep_pairs, KEEPS_PAIRS),
        (settings.sleep, HAS_SLEEP),
        (settings.events, ALL_LISTEN),
    ];
    let features = population.features() | flags(switches);
    let listeners =
        if settings.events { population.body_extent() } else { population.census.listeners as u32 };
    Params {
        gravity: settings.gravity,
        timestep: settings.timestep,
        substep,
        substeps: settings.substeps,
        sweeps: settings.sweeps,
        softness: PUSH_OUT_RATE * substep / (stiffness * sweeps * sweeps),
        bounce_threshold: settings.bounce_threshold,
        features,
        body_count: population.body_extent(),
        collider_count: population.collider_extent(),
        attractor_count: population.attractors.len(),
        floater_count: population.floaters.len(),
        joint_count: population.gear.joints.len(),
        wheel_count: population.gear.wheels.len(),
        character_count: population.gear.characters.len(),
        world_body: population.ground.unwrap_or(NONE),
        cell_count: population.shelf.extent,
        quanta_per_metre: (1 << STRIP_WIDTH_BITS) as f32 / strip_width,
        bucket_bits: if population.collider_extent() > MANY_COLLIDERS { 20 } else { 12 },
        most_padding: 2.0 * PADDING * strip_width,
        sleep_speed: settings.sleep_velocity,
        sleep_spin: settings.sleep_angular_velocity,
        sleep_steps: (settings.steps_in(TIME_TO_SLEEP) as u32).max(2),
        body_event_bound: listeners * if features & HAS_WATER == 0 { 1 } else { 2 },
        depth: population.depth(),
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
        (body.is_continuous(), CONTINUOUS),
        (body.character.is_some(), CHARACTER),
        (body.kind == BodyKind::Dynamic, DYNAMIC),
        (body.kind == BodyKind::Kinematic, KINEMATIC),
        (body.buoyancy, FLOATS),
        (body.floaters.is_some(), ON_FLOATERS),
        (body.orient_to_attractor, ORIENTS),
        (lineage.is_some(), CHILD),
        (body.events, LISTENS),
        (body.constant_force != ConstantForce::default() || is_driven, NEVER_SLEEPS),
        (body.interpolate == Interpolation::Interpolate, INTERPOLATES),
        (body.interpolate == Interpolation::Extrapolate, EXTRAPOLATES),
        (
            uneven
                && !body.orient_to_attractor
                && body.kind == BodyKind::Dynamic
                && body.freeze_rotation == Axes::NONE,
            TUMBLES,
        ),
    ];
    let reach = |solid: Solid| solid.center.distance(mass.center) + solid.bounding_radius();
    Body {
        center: mass.center,
        mass: mass.mass,
        inverse_moments: mass.moments.recip(),
        flags: flags(switches)
            | body.freeze_position.0 << FROZEN_POSITION_SHIFT
            | body.freeze_rotation.0 << FROZEN_ROTATION_SHIFT
            | body.layer << LAYER_SHIFT,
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
        lineage: lineage.map_or(0, |own| own.depth << DEPTH_SHIFT | own.parent),
        gravity_scale: if body.use_gravity { body.gravity_scale } else { 0.0 },
    }
}

pub fn collider(collider: &model::Collider, solid: &Solid, layer: u32) -> Collider {
    let m = &collider.material;
    let switches = [
        (m.friction_direction2.try_normalize().is_some(), ANISOTROPIC),
        (collider.is_trigger, TRIGGER),
        (solid.hull().is_some(), HULL),
        (solid.mesh().is_some(), MESH),
        (matches!(solid.shape, Shape::Mesh { smooth: true, .. }), SMOOTH),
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
        flags: (m.friction_combine as u32 | u32::from(m.ranks[0]) << 2)
            | (m.bounce_combine as u32 | u32::from(m.ranks[1]) << 2) << BOUNCE_COMBINE_SHIFT
            | collider.layer.unwrap_or(layer) << LAYER_SHIFT
            | flags(switches),
        scale: solid.scale,
        fineness: solid.fineness(),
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

fn flags<const N: usize>(switches: [(bool, u32); N]) -> u32 {
    switches.iter().filter(|(on, _)| *on).map(|(_, flag)| flag).sum()
}
