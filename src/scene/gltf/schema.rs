//! The JSON objects of the extensions `KHR_physics_rigid_bodies` and `KHR_implicit_shapes`.

use glam::{Quat, Vec3};
use serde::Deserialize;

/// Declares structs whose fields are public, optional in the JSON, and spelt in camel case there.
macro_rules! objects {
    ($(
        $(#[$doc:meta])* struct $name:ident { $($(#[$extra:meta])* $key:ident: $type:ty,)* }
    )*) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Default, PartialEq, Deserialize)]
        #[serde(default, rename_all = "camelCase", expecting = "an object")]
        pub struct $name { $($(#[$extra])* pub $key: $type,)* }
    )*};
}

objects! {
    /// The file's `KHR_physics_rigid_bodies` object: the lists that nodes refer to by index.
    struct Physics {
        physics_materials: Vec<Material>,
        collision_filters: Vec<CollisionFilter>,
        physics_joints: Vec<JointDescription>,
    }

    /// The file's `KHR_implicit_shapes` object.
    struct Shapes {
        shapes: Vec<Shape>,
    }

    /// An implicit shape. `type` says which of the other fields applies.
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

    /// A capsule or a cylinder along Y. A capsule's `height` leaves out its caps.
    struct Tapered {
        height: Option<f32>,
        radius_bottom: Option<f32>,
        radius_top: Option<f32>,
    }

    /// A plane that faces +Y. It is infinite along an axis that has no size.
    struct Plane {
        size_x: Option<f32>,
        size_z: Option<f32>,
        double_sided: bool,
    }

    struct Material {
        static_friction: Option<f32>,
        dynamic_friction: Option<f32>,
        restitution: f32,
        friction_combine: Option<CombineMode>,
        restitution_combine: Option<CombineMode>,
    }

    /// The systems that a collider belongs to, and those that it does or does not collide with.
    struct CollisionFilter {
        collision_systems: Vec<String>,
        collide_with_systems: Option<Vec<String>>,
        not_collide_with_systems: Vec<String>,
    }

    /// The limits and drives of a joint, which several nodes may share.
    struct JointDescription {
        limits: Vec<Limit>,
        drives: Vec<Drive>,
    }

    /// A limit on one axis, or on the distance or the angle over several. It is soft if it has a
    /// `stiffness`.
    struct Limit {
        linear_axes: Vec<usize>,
        angular_axes: Vec<usize>,
        min: Option<f32>,
        max: Option<f32>,
        stiffness: Option<f32>,
        damping: f32,
    }

    /// A spring and a damper that drive one axis toward a position and a velocity.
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

    /// A node's `KHR_physics_rigid_bodies` object.
    struct Node {
        motion: Option<Motion>,
        collider: Option<ColliderOrTrigger>,
        trigger: Option<ColliderOrTrigger>,
        joint: Option<Joint>,
    }

    /// Makes a node a dynamic or kinematic body.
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

    /// A node's `collider` or `trigger`.
    struct ColliderOrTrigger {
        geometry: Option<Geometry>,
        physics_material: Option<usize>,
        collision_filter: Option<usize>,
        /// The nodes that are the parts of a compound trigger.
        nodes: Vec<usize>,
    }

    /// The index of an implicit shape, of a node with meshes, or of a mesh.
    struct Geometry {
        shape: Option<usize>,
        node: Option<usize>,
        mesh: Option<usize>,
        convex_hull: bool,
    }

    /// Joins a node to another. `joint` is an index into `physics_joints`.
    struct Joint {
        connected_node: Option<usize>,
        joint: Option<usize>,
        enable_collision: bool,
    }
}

/// How two materials' values combine. If their modes differ, the one listed later here wins.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum CombineMode {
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

impl CollisionFilter {
    /// Whether colliders with these filters collide: each must admit the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        self.admits(other) && other.admits(self)
    }

    /// Whether `other` is in no system, or in one that this filter collides with.
    fn admits(&self, other: &Self) -> bool {
        let admits = |system: &String| {
            self.collide_with_systems.as_ref().is_none_or(|systems| systems.contains(system))
                && !self.not_collide_with_systems.contains(system)
        };
        other.collision_systems.is_empty() || other.collision_systems.iter().any(admits)
    }
}
