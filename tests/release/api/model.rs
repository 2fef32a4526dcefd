//! The functions of the types that describe a world.

use std::path::Path;

use flotsam::glam::{Quat, Vec2, Vec3};
use flotsam::{
    Attractor, Axes, Body, Character, Collider, CollisionDetection, Combine, ConstantForce,
    Controls, ConvexHull, Falloff, Floaters, Interpolation, Joint, JointLimits, Material, Motor,
    Quality, Result, Settings, SlipCurve, Spring, TriangleMesh, Water, Wave, Wheel,
};

signatures! {
    Attractor {
        fn new(constant: f32) -> Attractor;
        fn center(this: Attractor, center: impl Into<Vec3>) -> Attractor;
        fn falloff(this: Attractor, falloff: Falloff) -> Attractor;
        fn range(this: Attractor, range: f32) -> Attractor;
    }

    Body {
        fn dynamic() -> Body;
        fn kinematic() -> Body;
        fn fixed() -> Body;
        fn character(character: Character) -> Body;
        fn at(this: Body, position: impl Into<Vec3>) -> Body;
        fn rotation(this: Body, rotation: Quat) -> Body;
        fn scale(this: Body, scale: impl Into<Vec3>) -> Body;
        fn velocity(this: Body, velocity: impl Into<Vec3>) -> Body;
        fn angular_velocity(this: Body, angular_velocity: impl Into<Vec3>) -> Body;
        fn mass(this: Body, mass: f32) -> Body;
        fn density(this: Body, density: f32) -> Body;
        fn center_of_mass(this: Body, center: impl Into<Vec3>) -> Body;
        fn inertia(this: Body, moments: impl Into<Vec3>, axes: Quat) -> Body;
        fn drag(this: Body, drag: f32) -> Body;
        fn angular_drag(this: Body, angular_drag: f32) -> Body;
        fn use_gravity(this: Body, use_gravity: bool) -> Body;
        fn gravity_scale(this: Body, gravity_scale: f32) -> Body;
        fn buoyancy(this: Body, buoyancy: bool) -> Body;
        fn freeze_position(this: Body, axes: Axes) -> Body;
        fn freeze_rotation(this: Body, axes: Axes) -> Body;
        fn layer(this: Body, layer: u32) -> Body;
        fn interpolate(this: Body, interpolate: Interpolation) -> Body;
        fn collision_detection(this: Body, collision_detection: CollisionDetection) -> Body;
        fn events(this: Body, events: bool) -> Body;
        fn constant_force(this: Body, constant_force: ConstantForce) -> Body;
        fn attractor(this: Body, attractor: Attractor) -> Body;
        fn orient_to_attractor(this: Body, orient_to_attractor: bool) -> Body;
        fn floaters(this: Body, floaters: Floaters) -> Body;
        fn collider(this: Body, collider: Collider) -> Body;
        fn wheel(this: Body, wheel: Wheel) -> Body;
    }

    Character {
        fn new(radius: f32, height: f32) -> Character;
        fn slope_limit(this: Character, slope_limit: f32) -> Character;
        fn step_offset(this: Character, step_offset: f32) -> Character;
        fn skin_width(this: Character, skin_width: f32) -> Character;
        fn push_force(this: Character, push_force: f32) -> Character;
    }

    Collider {
        fn cuboid(size: impl Into<Vec3>) -> Collider;
        fn sphere(radius: f32) -> Collider;
        fn capsule(radius: f32, height: f32) -> Collider;
        fn cylinder(radius: f32, height: f32) -> Collider;
        fn convex(hull: &ConvexHull) -> Collider;
        fn mesh(mesh: &TriangleMesh) -> Collider;
        fn smooth_mesh(mesh: &TriangleMesh) -> Collider;
        fn scale(this: Collider, scale: impl Into<Vec3>) -> Collider;
        fn at(this: Collider, center: impl Into<Vec3>) -> Collider;
        fn rotation(this: Collider, rotation: Quat) -> Collider;
        fn material(this: Collider, material: Material) -> Collider;
        fn trigger(this: Collider, is_trigger: bool) -> Collider;
        fn layer(this: Collider, layer: u32) -> Collider;
    }

    ConstantForce {
        fn force(this: ConstantForce, force: impl Into<Vec3>) -> ConstantForce;
        fn relative_force(this: ConstantForce, force: impl Into<Vec3>) -> ConstantForce;
        fn torque(this: ConstantForce, torque: impl Into<Vec3>) -> ConstantForce;
        fn relative_torque(this: ConstantForce, torque: impl Into<Vec3>) -> ConstantForce;
    }

    Controls {
        fn motor_torque(this: Controls, motor_torque: f32) -> Controls;
        fn brake_torque(this: Controls, brake_torque: f32) -> Controls;
        fn steer_angle(this: Controls, steer_angle: f32) -> Controls;
    }

    ConvexHull {
        fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Result<ConvexHull>;
        fn is_simplified(this: &ConvexHull) -> bool;
    }

    Floaters {
        fn new(points: impl IntoIterator<Item = impl Into<Vec3>>) -> Floaters;
        fn power(this: Floaters, power: f32) -> Floaters;
        fn underwater_drag(this: Floaters, drag: f32, angular_drag: f32) -> Floaters;
    }

    Joint {
        fn hinge() -> Joint;
        fn elastic(spring: Spring) -> Joint;
        fn fixed() -> Joint;
        fn ball() -> Joint;
        fn slider() -> Joint;
        fn anchor(this: Joint, anchor: impl Into<Vec3>) -> Joint;
        fn connected_anchor(this: Joint, anchor: impl Into<Vec3>) -> Joint;
        fn axis(this: Joint, axis: impl Into<Vec3>) -> Joint;
        fn collide(this: Joint, collide: bool) -> Joint;
        fn breaks_at(this: Joint, break_force: f32, break_torque: f32) -> Joint;
        fn spring(this: Joint, spring: impl Into<Option<Spring>>) -> Joint;
        fn motor(this: Joint, motor: impl Into<Option<Motor>>) -> Joint;
        fn limits(this: Joint, limits: impl Into<Option<JointLimits>>) -> Joint;
        fn swing_limit(this: Joint, angle: impl Into<Option<f32>>) -> Joint;
        fn slack(this: Joint, min_distance: f32, max_distance: f32) -> Joint;
    }

    JointLimits {
        fn bounce(this: JointLimits, min_bounce: f32, max_bounce: f32) -> JointLimits;
    }

    Material {
        fn friction_along(
            this: Material, direction: impl Into<Vec3>, static_friction: f32, dynamic_friction: f32
        ) -> Material;
    }

    Motor {
        fn new(velocity: f32, force: f32) -> Motor;
        fn free_spin(this: Motor, free_spin: bool) -> Motor;
    }

    Settings {
        fn gravity(this: Settings, gravity: impl Into<Vec3>) -> Settings;
        fn bounds(this: Settings, min: impl Into<Vec3>, max: impl Into<Vec3>) -> Settings;
        fn timestep(this: Settings, timestep: f32) -> Settings;
        fn quality(this: Settings, quality: Quality) -> Settings;
        fn substeps(this: Settings, substeps: u32) -> Settings;
        fn sweeps(this: Settings, sweeps: u32) -> Settings;
        fn bounce_threshold(this: Settings, bounce_threshold: f32) -> Settings;
        fn recycle_contacts(this: Settings, recycle_contacts: bool) -> Settings;
        fn sleep(this: Settings, sleep: bool) -> Settings;
        fn sleep_thresholds(this: Settings, velocity: f32, angular_velocity: f32) -> Settings;
        fn events(this: Settings, events: bool) -> Settings;
        fn ignore_layers(this: Settings, a: u32, b: u32, ignore: bool) -> Settings;
        fn water(this: Settings, water: impl Into<Option<Water>>) -> Settings;
        fn initial_contacts(this: Settings, count: u32) -> Settings;
        fn steps_in(this: &Settings, seconds: f64) -> u64;
    }

    SlipCurve {
        fn new(extremum: [f32; 2], asymptote: [f32; 2]) -> SlipCurve;
        fn stiffness(this: SlipCurve, stiffness: f32) -> SlipCurve;
    }

    Spring {
        fn target(this: Spring, target: f32) -> Spring;
    }

    TriangleMesh {
        fn open(path: impl AsRef<Path>) -> Result<TriangleMesh>;
        fn new(
            vertices: impl IntoIterator<Item = impl Into<Vec3>>, triangles: &[[u32; 3]]
        ) -> Result<TriangleMesh>;
        fn vertices(this: &TriangleMesh) -> &[Vec3];
        fn triangles(this: &TriangleMesh) -> &[[u32; 3]];
    }

    Water {
        fn at(height: f32) -> Water;
        fn density(this: Water, density: f32) -> Water;
        fn drag(this: Water, drag: f32) -> Water;
        fn current(this: Water, current: impl Into<Vec3>) -> Water;
        fn wave(this: Water, wave: Wave) -> Water;
        fn wind(this: Water, speed: f32, direction: impl Into<Vec2>, seed: u64) -> Water;
    }

    Wave {
        fn new(amplitude: f32, wavelength: f32, direction: impl Into<Vec2>) -> Wave;
        fn phase(this: Wave, phase: f32) -> Wave;
    }

    Wheel {
        fn new(center: impl Into<Vec3>, radius: f32) -> Wheel;
        fn suspension(this: Wheel, suspension_distance: f32, stiffness: f32, damper: f32) -> Wheel;
        fn mass(this: Wheel, mass: f32) -> Wheel;
        fn driven(this: Wheel, driven: bool) -> Wheel;
        fn steered(this: Wheel, steered: bool) -> Wheel;
        fn friction(
            this: Wheel, forward_friction: SlipCurve, sideways_friction: SlipCurve
        ) -> Wheel;
    }
}

const_signatures! {
    JointLimits {
        fn new(min: f32, max: f32) -> JointLimits;
    }

    Material {
        fn new(friction: f32, bounciness: f32) -> Material;
        fn friction(this: Material, static_friction: f32, dynamic_friction: f32) -> Material;
        fn friction_combine(this: Material, friction_combine: Combine) -> Material;
        fn bounce_combine(this: Material, bounce_combine: Combine) -> Material;
    }

    Spring {
        fn new(stiffness: f32, damper: f32) -> Spring;
    }
}
