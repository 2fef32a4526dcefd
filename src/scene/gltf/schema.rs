//! The objects of `KHR_physics_rigid_bodies` and `KHR_implicit_shapes`.

use glam::{Quat, Vec3};
use serde::Deserialize;

macro_rules! objects {
    ($(struct $name:ident { $($(#[$extra:meta])* $key:ident: $type:ty,)* })*) => {$(
        #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub struct $name { $($(#[$extra])* pub $key: $type,)* }
    )*};
}

objects! {
    struct Physics {
        physics_materials: Vec<Material>,
        collision_filters: Vec<Filter>,
        physics_joints: Vec<JointType>,
    }

    struct Shapes {
        shapes: Vec<Shape>,
    }

    struct Shape {
        r#type: String,
        sphere: Sphere,
        r#box: Cuboid,
        capsule: Tapered,
        cylinder: Tapered,
        plane: Plane,
    }

    struct Sphere {
        radius: Option<f32>,
    }

    struct Cuboid {
        size: Option<Vec3>,
    }

    struct Tapered {
        height: Option<f32>,
        radius_bottom: Option<f32>,
        radius_top: Option<f32>,
    }

    struct Plane {
        size_x: Option<f32>,
        size_z: Option<f32>,
        double_sided: bool,
    }

    struct Material {
        static_friction: Option<f32>,
        dynamic_friction: Option<f32>,
        restitution: f32,
        friction_combine: Option<Mode>,
        restitution_combine: Option<Mode>,
    }

    struct Filter {
        collision_systems: Vec<String>,
        collide_with_systems: Option<Vec<String>>,
        not_collide_with_systems: Vec<String>,
    }

    struct JointType {
        limits: Vec<Limit>,
        drives: Vec<Drive>,
    }

    struct Limit {
        linear_axes: Vec<usize>,
        angular_axes: Vec<usize>,
        min: Option<f32>,
        max: Option<f32>,
        stiffness: Option<f32>,
        damping: f32,
    }

    struct Drive {
        r#type: DriveType,
        mode: DriveMode,
        axis: usize,
        max_force: Option<f32>,
        position_target: f32,
        velocity_target: f32,
        stiffness: f32,
        damping: f32,
    }

    struct Node {
        motion: Option<Motion>,
        collider: Option<Volume>,
        trigger: Option<Volume>,
        joint: Option<Joint>,
    }

    struct Motion {
        is_kinematic: bool,
        mass: Option<f32>,
        center_of_mass: Option<Vec3>,
        inertia_diagonal: Option<Vec3>,
        inertia_orientation: Option<Quat>,
        linear_velocity: Vec3,
        angular_velocity: Vec3,
        gravity_factor: Option<f32>,
    }

    struct Volume {
        geometry: Option<Geometry>,
        physics_material: Option<usize>,
        collision_filter: Option<usize>,
        /// The parts of a compound trigger.
        nodes: Vec<usize>,
    }

    struct Geometry {
        shape: Option<usize>,
        node: Option<usize>,
        mesh: Option<usize>,
        convex_hull: bool,
    }

    struct Joint {
        connected_node: Option<usize>,
        joint: Option<usize>,
        enable_collision: bool,
    }
}

/// Of two, the later wins.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Mode {
    Multiply,
    Maximum,
    Minimum,
    Average,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DriveType {
    #[default]
    Linear,
    Angular,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum DriveMode {
    #[default]
    Force,
    Acceleration,
}

impl Filter {
    pub fn meets(&self, other: &Self) -> bool {
        self.admits(other) && other.admits(self)
    }

    fn admits(&self, other: &Self) -> bool {
        let admits = |system: &String| {
            self.collide_with_systems.as_ref().is_none_or(|all| all.contains(system))
                && !self.not_collide_with_systems.contains(system)
        };
        other.collision_systems.is_empty() || other.collision_systems.iter().any(admits)
    }
}
