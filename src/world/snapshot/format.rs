//! Version 1 of the snapshot format. Values may be added where an older file can do without them.
//! Any other change needs a new version, and a migration from this one.
//!
//! A snapshot holds the state that lasts from one step to the next, and nothing that a step
//! recomputes. Its structs are separate from the buffers' records and are copied field by field, so
//! the records' layout is free to change.

use bitflags::Flags;
use glam::{Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use super::user_data;
use crate::error::Invalid;
use crate::model::Shape;
use crate::model::limits::Checked;
use crate::pipeline::flags::{
    BodyFlags, CharacterFlags, Features, LinkKind, ManifoldFlags, StateFlags, flags_where,
};
use crate::pipeline::records;
use crate::world::slots::{Key, Slots};
use crate::world::store::world_set::Clock;
use crate::{Body, Event, Joint, Motion, Settings};

pub const VERSION: u32 = 1;

/// The descriptions. Fields are stored by name, in nested structs too, so a new field needs only a
/// default, and a renamed one needs `#[serde(rename)]`.
#[derive(Serialize, Deserialize)]
pub struct Catalogue {
    pub settings: Settings,
    /// Each distinct hull and mesh.
    pub shapes: Vec<Shape>,
    /// Each distinct description of a body.
    pub descriptions: Vec<Description>,
    pub joints: Slots<SavedJoint>,
    /// The events that had not been taken.
    pub events: Vec<Event>,
    /// Each distinct motion.
    #[serde(default)]
    pub motions: Vec<Motion>,
    /// The settings of a batch's worlds after the first.
    #[serde(default)]
    pub more_settings: Vec<Settings>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedJoint {
    pub joint: Joint,
    /// The slots of A, the connected body or the world body, and of B, the joint's own body.
    pub bodies: [u32; 2],
    /// B's pose in A's frame when the joint was added.
    pub position: Vec3,
    pub rotation: Quat,
}

/// A body without its initial pose, velocities and motion, and with placeholders for its hulls and meshes.
#[derive(Serialize, Deserialize)]
pub struct Description {
    /// The user data is left out, and stored as `UserData`.
    #[serde(serialize_with = "user_data::serialize_without")]
    pub body: Body,
    /// For each collider and then each displacing shape, its index in `Catalogue::shapes`. `None` for
    /// a primitive.
    pub shapes: Vec<Option<u32>>,
}

/// The simulation's state. Fields are stored by position, in nested structs too, so their order is
/// fixed and their names are free.
///
/// Slots keep their numbers, as handles and the order of the solver's sums depend on them.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub world_id: u32,
    pub steps: u64,
    pub wave_clock: f64,
    pub may_have_sleepers: bool,
    pub wake_all: bool,
    /// The lasting features, packed by `FEATURES`.
    pub features: u32,
    pub world_body: Option<u32>,
    pub bodies: Slots<SavedBody>,
    pub colliders: Slots<Owner>,
    pub wheels: Slots<Owner>,
    pub characters: Slots<Owner>,

    // Each of these lists has an item per slot, including the empty slots.
    pub collider_owners: Vec<Key>,
    pub character_colliders: Vec<u32>,
    pub desired_moves: Vec<Vec3>,
    pub states: Vec<SavedState>,
    pub forces: Vec<SavedForces>,
    pub local_poses: Vec<SavedLocalPose>,
    pub buoyancy_states: Vec<SavedBuoyancyState>,
    /// `None` for a joint that no step has seen. The same holds for a wheel.
    pub joint_sims: Vec<Option<SavedJointSim>>,
    pub wheel_contacts: Vec<Option<SavedWheelContact>>,
    pub character_moves: Vec<SavedCharacterMove>,

    /// Sorted by key, as in the buffer.
    pub pairs: Vec<SavedPair>,
    /// The slot and the `SolverBody::effort` of each body that has any.
    #[serde(default)]
    pub efforts: Vec<(u32, u32)>,
    /// The world's time, by which motions run.
    #[serde(default)]
    pub motion_time: f64,
    /// For each body that has a motion: its slot, an index into `Catalogue::motions`, and the time at
    /// which it began.
    #[serde(default)]
    pub motions: Vec<(u32, u32, f64)>,
    #[serde(default)]
    pub motion_origins: Vec<SavedPose>,
    /// The slot and the `BuoyancyState::heave_added_mass` of each body that has any.
    #[serde(default)]
    pub heave_added_masses: Vec<(u32, f32)>,
    /// Every world. A file without them has one, which `wave_clock`, `wake_all`, `world_body` and
    /// `motion_time` describe.
    #[serde(default)]
    pub worlds: Vec<SavedWorld>,
    #[serde(default)]
    pub start_states: Vec<SavedState>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedWorld {
    pub clock: Clock,
    pub start_clock: Clock,
    pub wake_all: bool,
    pub world_body: Option<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct SavedBody {
    /// An index into `Catalogue::descriptions`.
    pub description: u32,
    pub parent: Option<u32>,
    /// The number of the body's ancestors.
    pub depth: u32,
    pub is_lost: bool,
    /// The rotation that the body was added with. It maps a parent's non-uniform scale to its axes.
    pub rotation: Quat,
}

/// The slot of the body that owns a collider, wheel or character, and its index in that body's
/// list.
pub type Owner = (u32, u32);

/// A broadphase pair or a link's pair, with its manifold. See `records::Pair`.
#[derive(Serialize, Deserialize)]
pub struct SavedPair {
    /// `None` for two colliders, or else an index into `LINK_KINDS`.
    pub link_kind: Option<u8>,
    pub a: u32,
    pub b: u32,
    pub bodies: [u32; 2],
    /// A pair with a mesh can have several manifolds, each in a record of its own.
    pub part_number: u32,
    pub part_count: u32,
    /// `None` if every field has its default.
    pub manifold: Option<SavedManifold>,
    /// The manifold's `total_friction`. A file without it is taken to have had the last substep's
    /// friction in every substep.
    #[serde(default)]
    pub total_friction: Option<Vec2>,
}

pub const LINK_KINDS: [LinkKind; 3] = [LinkKind::JOINT, LinkKind::WHEEL, LinkKind::CHARACTER_HIT];
/// The lasting features that a snapshot stores.
pub const FEATURES: &[Features] = &[
    Features::WATER,
    Features::FORCES,
    Features::EVENTS,
    Features::HIERARCHY,
    Features::MOTION,
    Features::RESET,
];

/// Fails unless `condition` holds. `key` names the inconsistent part of the snapshot.
pub fn require(key: &'static str, condition: bool) -> Checked {
    condition.then_some(()).ok_or_else(|| Invalid::new(key, "do not fit the rest"))
}

/// Encodes flags so that their values in memory are free to change: bit i stands for `list[i]`.
pub fn pack<F: Flags + Copy>(flags: F, list: &[F]) -> u32 {
    (0..).zip(list).map(|(bit, &flag)| u32::from(flags.contains(flag)) << bit).sum()
}

pub fn unpack<F: Flags + Copy>(bits: u32, list: &[F]) -> F {
    flags_where((0..).zip(list).map(|(bit, &flag)| (bits >> bit & 1 != 0, flag)))
}

/// Defines a struct for the saved fields of a record. `of` copies them from a record, and `apply`
/// copies them back. The flags in brackets are packed in that order.
macro_rules! saved_records {
    ($(
        struct $name:ident of $record:ident $([$($flag:path),* $(,)?] as $flags:ident)? {
            $($field:ident: $type:ty,)*
        }
    )*) => {$(
        #[derive(Serialize, Deserialize)]
        pub struct $name { $(pub $flags: u32,)? $(pub $field: $type,)* }

        impl $name {
            pub fn of(record: &records::$record) -> Self {
                Self { $($flags: pack(record.$flags, &[$($flag),*]),)? $($field: record.$field,)* }
            }

            pub fn apply(&self, record: &mut records::$record) {
                $(record.$flags = unpack(self.$flags, &[$($flag),*]);)?
                $(record.$field = self.$field;)*
            }
        }
    )*};
}

saved_records! {
    struct SavedState of State [
        StateFlags::ASLEEP,
        StateFlags::CONTACTS_STALE,
        StateFlags::EDITED,
        StateFlags::MASS_CHANGED,
        StateFlags::HAS_TARGET,
        StateFlags::REPARENTED,
        StateFlags::TELEPORTED,
        StateFlags::JUST_LOST,
    ] as flags {
        position: Vec3,
        rotation: Quat,
        velocity: Vec3,
        angular_velocity: Vec3,
        still_steps: u32,
        island: u32,
    }

    struct SavedForces of Forces {
        step_force: Vec3,
        step_torque: Vec3,
        inherited_velocity: Vec3,
        inherited_angular_velocity: Vec3,
    }

    struct SavedLocalPose of LocalPose {
        offset: Vec3,
        rotation: Quat,
    }

    struct SavedPose of Pose {
        position: Vec3,
        rotation: Quat,
    }

    struct SavedBuoyancyState of BuoyancyState [BodyFlags::WET] as flags {
        submerged_fraction: f32,
        wet_floaters: u32,
    }

    struct SavedJointSim of JointSim {
        is_broken: u32,
        force: Vec3,
        torque: Vec3,
        offset: Vec3,
        angles: Vec3,
        impulses: [Vec4; 6],
    }

    struct SavedWheelContact of WheelContact {
        angular_velocity: f32,
        revolutions: f32,
        slip: Vec2,
        impulse: Vec4,
        previous_impulse: Vec4,
        collider: u32,
        ground_body: u32,
        point: Vec3,
        normal: Vec3,
        forward: Vec3,
        distance: f32,
    }

    struct SavedCharacterMove of CharacterMove [
        CharacterFlags::GROUNDED,
        CharacterFlags::HIT_BELOW,
        CharacterFlags::HIT_SIDES,
        CharacterFlags::HIT_ABOVE,
    ] as flags {
        translation: Vec3,
        platform_delta: Vec3,
        blocked_move: Vec3,
    }

    struct SavedManifold of Manifold [
        ManifoldFlags::HAS_POINTS,
        ManifoldFlags::TOUCHING,
        ManifoldFlags::BUILT,
        ManifoldFlags::TRIGGER_OVERLAP,
        ManifoldFlags::IN_COLLISION,
        ManifoldFlags::IN_TRIGGER,
        ManifoldFlags::EVENTS_SWAPPED,
        ManifoldFlags::GHOST,
        ManifoldFlags::SLIDING,
    ] as flags {
        normal: Vec3,
        tangent: Vec3,
        u: Vec4,
        v: Vec4,
        separation: Vec4,
        built_separation: Vec4,
        arm_a: Vec3,
        arm_b: Vec3,
        offset: Vec3,
        rotation_a: Quat,
        rotation_b: Quat,
        normal_impulse: Vec4,
        tangent_impulse: f32,
        bitangent_impulse: f32,
        twist_impulse: f32,
        total_impulse: f32,
    }
}
