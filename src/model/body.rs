//! The description of a rigid body.

use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::axes::Axes;
use super::body_modes::{BodyKind, CollisionDetection, Interpolation};
use super::getters::getters;
use super::{
    Attractor, Character, Collider, ConstantForce, Floaters, Hydrodynamics, Motion, Wheel,
};

/// How a body's mass is given: in kilograms, or as a density in kg/m³.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum MassSource {
    Mass(f32),
    Density(f32),
}

/// The description of a rigid body, to give to [`World::add`](crate::World::add).
///
/// Its pose and velocities are those that it starts with. [`World::state`](crate::World::state) has
/// the current ones.
#[doc(alias = "RigidBody")]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Body {
    pub(crate) kind: BodyKind,
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
    /// The factor that the scales of its ancestors multiply `scale` by.
    pub(crate) inherited_scale: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) angular_velocity: Vec3,
    #[serde(rename = "weight")]
    pub(crate) mass_source: MassSource,
    pub(crate) center_of_mass: Option<Vec3>,
    /// The principal moments of inertia and the rotation of their axes, if they are given.
    pub(crate) inertia: Option<(Vec3, Quat)>,
    pub(crate) drag: f32,
    pub(crate) angular_drag: f32,
    pub(crate) use_gravity: bool,
    pub(crate) gravity_scale: f32,
    pub(crate) buoyancy: bool,
    pub(crate) freeze_position: Axes,
    pub(crate) freeze_rotation: Axes,
    pub(crate) layer: u32,
    pub(crate) interpolate: Interpolation,
    pub(crate) collision_detection: CollisionDetection,
    pub(crate) events: bool,
    pub(crate) constant_force: ConstantForce,
    pub(crate) attractor: Option<Attractor>,
    pub(crate) orient_to_attractor: bool,
    /// Boxed, because few bodies have floaters.
    pub(crate) floaters: Option<Box<Floaters>>,
    pub(crate) character: Option<Character>,
    pub(crate) wheels: Vec<Wheel>,
    pub(crate) colliders: Vec<Collider>,
    #[serde(default)]
    pub(crate) user_data: u64,
    #[serde(default)]
    pub(crate) motion: Option<Motion>,
    #[serde(default)]
    pub(crate) color: Option<[u8; 3]>,
    #[serde(default)]
    pub(crate) hydrodynamics: Option<Box<Hydrodynamics>>,
    #[serde(default)]
    pub(crate) displacement: Vec<Collider>,
}

impl Body {
    pub(crate) fn new(kind: BodyKind) -> Self {
        Self {
            kind,
            position: Vec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: Vec3::ONE,
            inherited_scale: Vec3::ONE,
            velocity: Vec3::ZERO,
            angular_velocity: Vec3::ZERO,
            mass_source: MassSource::Mass(1.0),
            center_of_mass: None,
            inertia: None,
            drag: 0.0,
            angular_drag: 0.05,
            use_gravity: true,
            gravity_scale: 1.0,
            buoyancy: true,
            freeze_position: Axes::NONE,
            freeze_rotation: Axes::NONE,
            layer: 0,
            interpolate: Interpolation::None,
            collision_detection: CollisionDetection::Discrete,
            events: false,
            constant_force: ConstantForce::default(),
            attractor: None,
            orient_to_attractor: false,
            floaters: None,
            character: None,
            wheels: Vec::new(),
            colliders: Vec::new(),
            user_data: 0,
            motion: None,
            color: None,
            hydrodynamics: None,
            displacement: Vec::new(),
        }
    }

    /// A body of 1 kg that forces and contacts move.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A body that moves only as the program tells it to, and pushes dynamic bodies aside.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A static body, which stays where it is put.
    #[doc(alias = "static")]
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    /// A kinematic body whose first collider is the character's capsule, centred on its origin.
    pub fn character(character: Character) -> Self {
        Self::kinematic().with_character(character)
    }

    /// The starting position of the body's origin, in metres. The default is zero.
    #[doc(alias = "position", alias = "translation")]
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// The starting rotation. The default is the identity.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Stretches the body's colliders and children along its own axes. Each factor must be
    /// positive. The default is 1.
    pub fn scale(self, scale: impl Into<Vec3>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// The starting velocity of the centre of mass, in m/s. The default is zero, and a static body
    /// has none.
    #[doc(alias = "linear_velocity")]
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// The starting angular velocity in world axes, in rad/s. The default is zero.
    pub fn angular_velocity(self, angular_velocity: impl Into<Vec3>) -> Self {
        Self { angular_velocity: angular_velocity.into(), ..self }
    }

    /// Makes a kinematic body follow a motion, in place of its velocities. The motion's time starts
    /// when the body is added, and the body then lies where the curves have it at time zero.
    pub fn motion(self, motion: Motion) -> Self {
        Self { motion: Some(motion), ..self }
    }

    /// The mass in kilograms, which replaces any density. The default is 1.
    pub fn mass(self, mass: f32) -> Self {
        Self { mass_source: MassSource::Mass(mass), ..self }
    }

    /// Takes the mass from this density in kg/m³ and the volume of the solid colliders. It replaces
    /// any mass.
    pub fn density(self, density: f32) -> Self {
        Self { mass_source: MassSource::Density(density), ..self }
    }

    /// The centre of mass in the body's frame, which scales with the body. By default it is
    /// computed from the colliders.
    pub fn center_of_mass(self, center: impl Into<Vec3>) -> Self {
        Self { center_of_mass: Some(center.into()), ..self }
    }

    /// The principal moments of inertia in kg·m², and the rotation of their axes in the body's
    /// frame. By default they are computed from the colliders.
    ///
    /// Nothing turns the body about an axis whose moment is infinite.
    pub fn inertia(self, moments: impl Into<Vec3>, axes: Quat) -> Self {
        Self { inertia: Some((moments.into(), axes)), ..self }
    }

    /// Linear damping in 1/s: the velocity decays as exp(−drag · t). Infinity stops the body at
    /// once. The default is 0.
    #[doc(alias = "linear_damping")]
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// Angular damping in 1/s, which works as [`drag`](Self::drag) does. The default is 0.05.
    #[doc(alias = "angular_damping")]
    pub fn angular_drag(self, angular_drag: f32) -> Self {
        Self { angular_drag, ..self }
    }

    /// Whether the world's gravity pulls the body. Attractors always do. The default is `true`.
    pub fn use_gravity(self, use_gravity: bool) -> Self {
        Self { use_gravity, ..self }
    }

    /// Multiplies the world's gravity on this body. A negative factor lifts it. The default is 1.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Whether water lifts and slows the body. The default is `true`.
    pub fn buoyancy(self, buoyancy: bool) -> Self {
        Self { buoyancy, ..self }
    }

    /// The world axes that the body cannot move along. The default is none.
    #[doc(alias = "lock_translations")]
    pub fn freeze_position(self, axes: Axes) -> Self {
        Self { freeze_position: axes, ..self }
    }

    /// The world axes that the body cannot turn about. The default is none.
    #[doc(alias = "lock_rotations")]
    pub fn freeze_rotation(self, axes: Axes) -> Self {
        Self { freeze_rotation: axes, ..self }
    }

    /// The collision layer, from 0 to 31. The default is 0. See
    /// [`Settings::ignore_layers`](crate::Settings::ignore_layers).
    #[doc(alias = "collision_group")]
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// How [`World::poses`](crate::World::poses) places the body between steps. The default is
    /// [`Interpolation::None`].
    pub fn interpolate(self, interpolate: Interpolation) -> Self {
        Self { interpolate, ..self }
    }

    /// Whether the body uses continuous collision detection. The default is
    /// [`CollisionDetection::Discrete`].
    #[doc(alias = "ccd", alias = "bullet")]
    pub fn collision_detection(self, collision_detection: CollisionDetection) -> Self {
        Self { collision_detection, ..self }
    }

    /// Whether [`World::take_events`](crate::World::take_events) returns this body's events: its
    /// collisions, triggers, sleep, and entering or leaving the water. The default is `false`.
    pub fn events(self, events: bool) -> Self {
        Self { events, ..self }
    }

    /// Forces and torques that act on the body in every step, and keep it awake. The default is
    /// none.
    pub fn constant_force(self, constant_force: ConstantForce) -> Self {
        Self { constant_force, ..self }
    }

    /// Makes the body pull other bodies toward it.
    pub fn attractor(self, attractor: Attractor) -> Self {
        Self { attractor: Some(attractor), ..self }
    }

    /// Whether the body stands upright on the attractor that pulls it most, with its Y along the
    /// normal of the surface below. The default is `false`.
    ///
    /// This works on a dynamic body, even one whose rotation is frozen.
    pub fn orient_to_attractor(self, orient_to_attractor: bool) -> Self {
        Self { orient_to_attractor, ..self }
    }

    /// Makes the body float on these points, instead of by the volume that it displaces.
    pub fn floaters(self, floaters: Floaters) -> Self {
        Self { floaters: Some(Box::new(floaters)), ..self }
    }

    /// Replaces marine water's estimates for this body.
    pub fn hydrodynamics(self, hydrodynamics: Hydrodynamics) -> Self {
        Self { hydrodynamics: Some(Box::new(hydrodynamics)), ..self }
    }

    /// Adds a shape that displaces water in place of the colliders, as the watertight hull of a
    /// hollow boat does. It has no mass, and touches nothing. It may be a closed, concave
    /// [mesh](Collider::mesh) of up to 262,144 triangles.
    #[doc(alias = "hull")]
    pub fn displacement(mut self, shape: Collider) -> Self {
        self.displacement.push(shape);
        self
    }

    /// Adds a collider. Several make a compound shape, up to 1,024.
    pub fn collider(mut self, collider: Collider) -> Self {
        self.colliders.reserve_exact(1);
        self.colliders.push(collider);
        self
    }

    /// Adds a raycast wheel, up to 32.
    pub fn wheel(mut self, wheel: Wheel) -> Self {
        self.wheels.push(wheel);
        self
    }

    /// A number for the program's own use, such as an entity's id. Snapshots keep it, and the
    /// simulation never reads it. The default is 0.
    #[doc(alias = "tag")]
    pub fn user_data(self, user_data: u64) -> Self {
        Self { user_data, ..self }
    }

    /// The colour in which pictures and exports show the body, as red, green and blue in sRGB. The
    /// simulation never reads it. By default it is picked from a palette.
    pub fn color(self, color: [u8; 3]) -> Self {
        Self { color: Some(color), ..self }
    }

    /// Whether the body is dynamic, kinematic or static.
    pub fn get_kind(&self) -> BodyKind {
        self.kind
    }

    /// The scale at which the colliders are simulated: the body's own, times what it has inherited
    /// from parents. A body that leaves its parent keeps that size, and so does a copy of its
    /// description.
    #[doc(alias = "lossyScale")]
    pub fn get_world_scale(&self) -> Vec3 {
        self.world_scale()
    }
}

getters! { self: Body;
    get_position for at -> Vec3 { self.position }
    get_rotation for rotation -> Quat { self.rotation }
    get_scale for scale -> Vec3 { self.scale }
    get_velocity for velocity -> Vec3 { self.velocity }
    get_angular_velocity for angular_velocity -> Vec3 { self.angular_velocity }
    /// It is `None` for a body that has a density.
    get_mass for mass -> Option<f32> {
        if let MassSource::Mass(mass) = self.mass_source { Some(mass) } else { None }
    }
    /// It is `None` for a body that has a mass.
    get_density for density -> Option<f32> {
        if let MassSource::Density(density) = self.mass_source { Some(density) } else { None }
    }
    get_center_of_mass for center_of_mass -> Option<Vec3> { self.center_of_mass }
    get_inertia for inertia -> Option<(Vec3, Quat)> { self.inertia }
    get_drag for drag -> f32 { self.drag }
    get_angular_drag for angular_drag -> f32 { self.angular_drag }
    get_use_gravity for use_gravity -> bool { self.use_gravity }
    get_gravity_scale for gravity_scale -> f32 { self.gravity_scale }
    get_buoyancy for buoyancy -> bool { self.buoyancy }
    get_freeze_position for freeze_position -> Axes { self.freeze_position }
    get_freeze_rotation for freeze_rotation -> Axes { self.freeze_rotation }
    get_layer for layer -> u32 { self.layer }
    get_interpolate for interpolate -> Interpolation { self.interpolate }
    get_collision_detection for collision_detection -> CollisionDetection {
        self.collision_detection
    }
    get_events for events -> bool { self.events }
    get_constant_force for constant_force -> ConstantForce { self.constant_force }
    get_attractor for attractor -> Option<Attractor> { self.attractor }
    get_orient_to_attractor for orient_to_attractor -> bool { self.orient_to_attractor }
    get_floaters for floaters -> Option<&Floaters> { self.floaters.as_deref() }
    get_hydrodynamics for hydrodynamics -> Option<Hydrodynamics> { self.hydrodynamics.as_deref().copied() }
    get_displacements for displacement -> &[Collider] { &self.displacement }
    get_character for character -> Option<Character> { self.character }
    /// A character's capsule is the first.
    get_colliders for collider -> &[Collider] { &self.colliders }
    get_wheels for wheel -> &[Wheel] { &self.wheels }
    get_motion for motion -> Option<&Motion> { self.motion.as_ref() }
    get_color for color -> Option<[u8; 3]> { self.color }
    get_user_data for user_data -> u64 { self.user_data }
}
