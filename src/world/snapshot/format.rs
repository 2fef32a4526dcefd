//! Version 1 of the format. Any change here needs a new version, and a migration from this one.
//!
//! It holds what lasts from one step to the next, and nothing that a step works out anew. The buffers'
//! records can change freely, as these are copied to and from them by name.

use bitflags::Flags;
use glam::{Quat, Vec2, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::model::Shape;
use crate::pipeline::flags::{
    BodyFlags, CharacterFlags, Features, LinkKind, ManifoldFlags, StateFlags, flags_where,
};
use crate::pipeline::records;
use crate::world::store::joint_set::JointEntry;
use crate::world::store::slots::{Key, Slots};
use crate::{Body, Event, Settings};

pub const VERSION: u32 = 1;

/// What users describe. Its fields are stored by name, so a new one needs only a default.
#[derive(Serialize, Deserialize)]
pub struct Catalogue {
    pub settings: Settings,
    /// The hulls and the meshes.
    pub shapes: Vec<Shape>,
    /// Bodies that are alike share one.
    pub descriptions: Vec<Description>,
    pub joints: Slots<JointEntry>,
    pub events: Vec<Event>,
}

#[derive(Serialize, Deserialize)]
pub struct Description {
    pub body: Body,
    /// For each collider: what to put in place of its shape.
    pub shapes: Vec<Option<u32>>,
}

/// Stored by position. Slots keep their numbers, which handles and the order of the solver's sums go by.
#[derive(Serialize, Deserialize)]
pub struct Contents {
    pub world: u32,
    pub steps: u64,
    pub wave_clock: f64,
    pub may_have_sleepers: bool,
    pub unsettled: bool,
    pub features: u32,
    pub ground: Option<u32>,
    pub bodies: Slots<Member>,
    pub colliders: Slots<Part>,
    pub wheels: Slots<Part>,
    pub characters: Slots<Part>,
    /// The rest go slot by slot, the vacant ones too.
    pub owners: Vec<Key>,
    pub capsules: Vec<u32>,
    pub wishes: Vec<Vec3>,
    pub motions: Vec<Motion>,
    pub loads: Vec<Load>,
    pub holds: Vec<Hold>,
    pub soakings: Vec<Soaking>,
    pub joint_sims: Vec<Option<Strain>>,
    pub wheel_contacts: Vec<Option<Tread>>,
    pub strides: Vec<Stride>,
    pub meetings: Vec<Meeting>,
}

#[derive(Serialize, Deserialize)]
pub struct Member {
    pub description: u32,
    pub parent: Option<u32>,
    pub ancestors: u32,
    pub is_lost: bool,
    /// As it was added, by which a parent's uneven scale reaches it.
    pub rotation: Quat,
}

/// A body, and a place in one of its lists.
pub type Part = (u32, u32);

/// Two things that are near each other, or linked.
#[derive(Serialize, Deserialize)]
pub struct Meeting {
    /// `None` for two colliders, or else the link's place in `LINKS`.
    pub link: Option<u8>,
    pub a: u32,
    pub b: u32,
    pub bodies: [u32; 2],
    pub part: u32,
    pub parts: u32,
    pub contact: Option<Contact>,
}

pub const LINKS: [LinkKind; 3] = [LinkKind::JOINT, LinkKind::WHEEL, LinkKind::CHARACTER_HIT];
pub const FEATURES: &[Features] =
    &[Features::WATER, Features::FORCES, Features::EVENTS, Features::HIERARCHY];

/// A flag's bit in the file is its place in the list.
pub fn pack<F: Flags + Copy>(flags: F, list: &[F]) -> u32 {
    (0..).zip(list).map(|(bit, &flag)| u32::from(flags.contains(flag)) << bit).sum()
}

pub fn unpack<F: Flags + Copy>(bits: u32, list: &[F]) -> F {
    flags_where((0..).zip(list).map(|(bit, &flag)| (bits >> bit & 1 != 0, flag)))
}

macro_rules! kept {
    ($(struct $name:ident of $record:ident $([$($flag:path),*] as $flags:ident)? { $($field:ident: $type:ty,)* })*) => {$(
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

kept! {
    struct Motion of State [StateFlags::ASLEEP, StateFlags::CONTACTS_STALE, StateFlags::EDITED, StateFlags::MASS_CHANGED, StateFlags::HAS_TARGET, StateFlags::REPARENTED, StateFlags::TELEPORTED, StateFlags::JUST_LOST] as flags {
        position: Vec3,
        rotation: Quat,
        velocity: Vec3,
        angular_velocity: Vec3,
        still_steps: u32,
        island: u32,
    }

    struct Load of Forces {
        step_force: Vec3,
        step_torque: Vec3,
        inherited_velocity: Vec3,
        inherited_angular_velocity: Vec3,
    }

    struct Hold of LocalPose {
        offset: Vec3,
        rotation: Quat,
    }

    struct Soaking of BuoyancyState [BodyFlags::WET] as flags {
        submerged_fraction: f32,
        wet_floaters: u32,
    }

    struct Strain of JointSim {
        is_broken: u32,
        force: Vec3,
        torque: Vec3,
        offset: Vec3,
        angles: Vec3,
        impulses: [Vec4; 6],
    }

    struct Tread of WheelContact {
        spin: f32,
        roll: f32,
        slip: Vec2,
        impulse: Vec4,
        before: Vec4,
        collider: u32,
        ground: u32,
        point: Vec3,
        normal: Vec3,
        forward: Vec3,
        distance: f32,
    }

    struct Stride of CharacterMove [CharacterFlags::GROUNDED, CharacterFlags::HIT_BELOW, CharacterFlags::HIT_SIDES, CharacterFlags::HIT_ABOVE] as flags {
        travel: Vec3,
        platform_delta: Vec3,
        blocked_move: Vec3,
    }

    struct Contact of Manifold
        [ManifoldFlags::HAS_POINTS, ManifoldFlags::TOUCHING, ManifoldFlags::BUILT, ManifoldFlags::TRIGGER_OVERLAP, ManifoldFlags::IN_COLLISION, ManifoldFlags::IN_TRIGGER, ManifoldFlags::EVENTS_SWAPPED, ManifoldFlags::GHOST] as flags
    {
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
