use glam::{Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::axes::Axes;
use super::collider::stretch;
use super::getters::getters;
use super::{Attractor, Character, Collider, ConstantForce, Floaters, Solid, Wheel};

/// What moves a body.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum BodyKind {
    /// Forces and contacts move it.
    #[default]
    Dynamic,
    /// It keeps its velocities, pushes what it meets, and nothing pushes back.
    Kinematic,
    /// It stays where it is put.
    Static,
}

/// How a body is drawn between steps. It never changes the simulation.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Interpolation {
    /// Where the last step left it.
    #[default]
    None,
    /// On its way through the last step: smooth, and a step late.
    Interpolate,
    /// Where its velocities will take it: on time, and wrong for a moment when it hits something.
    Extrapolate,
}

/// What keeps a fast dynamic body from passing through things.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub enum CollisionDetection {
    /// It is safe while it moves less than its own size in a step.
    #[default]
    Discrete,
    /// It never passes through a collider.
    Continuous,
    /// The same. Unity needs this name for a body that is to stop at dynamic ones.
    ContinuousDynamic,
}

/// Where a body is and how it moves.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct BodyState {
    /// The body's origin.
    pub position: Vec3,
    /// The body's rotation.
    pub rotation: Quat,
    /// The velocity of its centre of mass.
    pub velocity: Vec3,
    /// In world axes, in radians a second.
    pub angular_velocity: Vec3,
    /// Whether it sleeps.
    pub asleep: bool,
}

/// Where to draw a body.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Pose {
    /// The body's origin.
    pub position: Vec3,
    /// The body's rotation.
    pub rotation: Quat,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Weight {
    Mass(f32),
    Density(f32),
}

/// The description of a body, to give to [`World::add`](crate::World::add).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Body {
    pub(crate) kind: BodyKind,
    pub(crate) position: Vec3,
    pub(crate) rotation: Quat,
    pub(crate) scale: Vec3,
    /// What its ancestors' scales add to its own.
    pub(crate) inherited_scale: Vec3,
    pub(crate) velocity: Vec3,
    pub(crate) angular_velocity: Vec3,
    pub(crate) weight: Weight,
    pub(crate) center_of_mass: Option<Vec3>,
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
    /// Boxed, as few bodies have any.
    pub(crate) floaters: Option<Box<Floaters>>,
    pub(crate) character: Option<Character>,
    pub(crate) wheels: Vec<Wheel>,
    pub(crate) colliders: Vec<Collider>,
    #[serde(default)]
    pub(crate) user_data: u64,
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
            weight: Weight::Mass(1.0),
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
        }
    }

    /// A body of 1 kg that forces and contacts move.
    pub fn dynamic() -> Self {
        Self::new(BodyKind::Dynamic)
    }

    /// A body that moves only as it is told to.
    pub fn kinematic() -> Self {
        Self::new(BodyKind::Kinematic)
    }

    /// A static body.
    pub fn fixed() -> Self {
        Self::new(BodyKind::Static)
    }

    /// A kinematic body that is a character's capsule, centred on its origin.
    pub fn character(character: Character) -> Self {
        Self::kinematic().with_character(character)
    }

    /// Where its origin starts.
    pub fn at(self, position: impl Into<Vec3>) -> Self {
        Self { position: position.into(), ..self }
    }

    /// How it is turned at the start.
    pub fn rotation(self, rotation: Quat) -> Self {
        Self { rotation, ..self }
    }

    /// Stretches its colliders and its children along its own axes.
    pub fn scale(self, scale: impl Into<Vec3>) -> Self {
        Self { scale: scale.into(), ..self }
    }

    /// The starting velocity of its centre of mass. A static body has none.
    pub fn velocity(self, velocity: impl Into<Vec3>) -> Self {
        Self { velocity: velocity.into(), ..self }
    }

    /// Its starting spin, in world axes.
    pub fn angular_velocity(self, angular_velocity: impl Into<Vec3>) -> Self {
        Self { angular_velocity: angular_velocity.into(), ..self }
    }

    /// Its mass in kilograms, in place of a density.
    pub fn mass(self, mass: f32) -> Self {
        Self { weight: Weight::Mass(mass), ..self }
    }

    /// Takes its mass from the volume of its solid colliders, in kg/m³.
    pub fn density(self, density: f32) -> Self {
        Self { weight: Weight::Density(density), ..self }
    }

    /// Its centre of mass in its own frame, in place of the one that its colliders give.
    pub fn center_of_mass(self, center: impl Into<Vec3>) -> Self {
        Self { center_of_mass: Some(center.into()), ..self }
    }

    /// Its principal moments of inertia in kg·m², and the rotation of their axes in its frame.
    /// Nothing turns it about an axis whose moment is infinite.
    pub fn inertia(self, moments: impl Into<Vec3>, axes: Quat) -> Self {
        Self { inertia: Some((moments.into(), axes)), ..self }
    }

    /// Its velocity decays as exp(−drag · t). Infinity stops it at once.
    pub fn drag(self, drag: f32) -> Self {
        Self { drag, ..self }
    }

    /// The same for its spin. The default is 0.05.
    pub fn angular_drag(self, angular_drag: f32) -> Self {
        Self { angular_drag, ..self }
    }

    /// Whether the world's gravity pulls it. Attractors always do.
    pub fn use_gravity(self, use_gravity: bool) -> Self {
        Self { use_gravity, ..self }
    }

    /// Multiplies the world's gravity on it. A negative one lifts it.
    pub fn gravity_scale(self, gravity_scale: f32) -> Self {
        Self { gravity_scale, ..self }
    }

    /// Whether water lifts and slows it.
    pub fn buoyancy(self, buoyancy: bool) -> Self {
        Self { buoyancy, ..self }
    }

    /// World axes that it cannot move along.
    pub fn freeze_position(self, axes: Axes) -> Self {
        Self { freeze_position: axes, ..self }
    }

    /// World axes that it cannot turn about.
    pub fn freeze_rotation(self, axes: Axes) -> Self {
        Self { freeze_rotation: axes, ..self }
    }

    /// Its collision layer, from 0 to 31.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer, ..self }
    }

    /// How [`World::poses`](crate::World::poses) places it between steps.
    pub fn interpolate(self, interpolate: Interpolation) -> Self {
        Self { interpolate, ..self }
    }

    /// What keeps it from passing through things when it is fast.
    pub fn collision_detection(self, collision_detection: CollisionDetection) -> Self {
        Self { collision_detection, ..self }
    }

    /// Whether its collisions, triggers, sleep and splashes are reported by
    /// [`World::take_events`](crate::World::take_events).
    pub fn events(self, events: bool) -> Self {
        Self { events, ..self }
    }

    /// Forces that act on it in every step, and keep it awake.
    pub fn constant_force(self, constant_force: ConstantForce) -> Self {
        Self { constant_force, ..self }
    }

    /// Makes it pull other bodies.
    pub fn attractor(self, attractor: Attractor) -> Self {
        Self { attractor: Some(attractor), ..self }
    }

    /// Whether it keeps its Y along the normal of the surface below it, on the attractor that pulls
    /// it most. This works on a dynamic body, even one whose rotation is frozen.
    pub fn orient_to_attractor(self, orient_to_attractor: bool) -> Self {
        Self { orient_to_attractor, ..self }
    }

    /// Makes it float on these points, and not by its volume.
    pub fn floaters(self, floaters: Floaters) -> Self {
        Self { floaters: Some(Box::new(floaters)), ..self }
    }

    /// Adds a collider. Several make a compound.
    pub fn collider(mut self, collider: Collider) -> Self {
        self.colliders.reserve_exact(1);
        self.colliders.push(collider);
        self
    }

    /// Adds a wheel.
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

    /// Whether the body is dynamic, kinematic or static.
    pub fn get_kind(&self) -> BodyKind {
        self.kind
    }

    /// The capsule is its first collider.
    pub(crate) fn with_character(mut self, character: Character) -> Self {
        self.colliders.splice(..usize::from(self.character.is_some()), [character.capsule()]);
        Self { kind: BodyKind::Kinematic, character: Some(character), ..self }
    }

    /// Turns its pose and its velocities about a point.
    pub(crate) fn turned(self, turn: Quat, about: Vec3) -> Self {
        Self {
            position: about + turn * (self.position - about),
            rotation: turn * self.rotation,
            velocity: turn * self.velocity,
            angular_velocity: turn * self.angular_velocity,
            ..self
        }
    }

    pub(crate) fn shifted(self, by: Vec3) -> Self {
        Self { position: self.position + by, ..self }
    }

    pub(crate) fn is_continuous(&self) -> bool {
        self.kind == BodyKind::Dynamic && self.collision_detection != CollisionDetection::Discrete
    }

    pub(crate) fn world_scale(&self) -> Vec3 {
        self.scale * self.inherited_scale
    }

    /// The same body, with the scale that it gets from this parent.
    pub(crate) fn under(self, parent: &Self) -> Self {
        Self { inherited_scale: stretch(parent.world_scale(), self.rotation.normalize()), ..self }
    }

    /// The shape of each collider, triggers too.
    pub(crate) fn shapes(&self) -> impl Iterator<Item = Solid<'_>> {
        self.colliders.iter().map(|collider| collider.solid(self.world_scale()))
    }

    /// Those that have volume and weight.
    pub(crate) fn solids(&self) -> impl Iterator<Item = Solid<'_>> + Clone {
        let solid = self.colliders.iter().filter(|collider| !collider.is_trigger);
        solid.map(|collider| collider.solid(self.world_scale())).filter(|own| own.mesh().is_none())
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
        if let Weight::Mass(mass) = self.weight { Some(mass) } else { None }
    }
    /// It is `None` for a body that has a mass.
    get_density for density -> Option<f32> {
        if let Weight::Density(density) = self.weight { Some(density) } else { None }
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
    get_character for character -> Option<Character> { self.character }
    /// A character's capsule is the first.
    get_colliders for collider -> &[Collider] { &self.colliders }
    get_wheels for wheel -> &[Wheel] { &self.wheels }
    get_user_data for user_data -> u64 { self.user_data }
}
