//! Flags of bodies and colliders.

use glam::{BVec3, Vec3};

use crate::pipeline::constants::packing::{
    FROZEN_POSITION_SHIFT, FROZEN_ROTATION_SHIFT, LAYER_SHIFT, RESTITUTION_COMBINE_SHIFT,
};
use crate::pipeline::wgsl::{codes, flags};

flags! {
    /// What kind of body it is and which features it uses. A static body is neither `DYNAMIC` nor
    /// `KINEMATIC`. The word also holds the frozen axes and the layer.
    BodyFlags as BODY {
        DYNAMIC = 1;
        KINEMATIC = 1 << 1;
        /// The body has left the world's bounds. Only the device sets this, and then treats it as
        /// static.
        LOST = 1 << 2;
        BUOYANT = 1 << 3;
        /// The principal moments of inertia differ, so the body feels gyroscopic torque.
        GYROSCOPIC = 1 << 4;
        CHILD = 1 << 5;
        REPORTS_EVENTS = 1 << 6;
        NEVER_SLEEPS = 1 << 7;
        INTERPOLATES = 1 << 14;
        EXTRAPOLATES = 1 << 15;
        /// Only in an `Aabb`, which holds its collider's trigger flag among its body's flags.
        TRIGGER = ColliderFlags::TRIGGER.bits();
        /// The slot is free.
        REMOVED = 1 << 17;
        HAS_FLOATERS = 1 << 18;
        ALIGNS_TO_ATTRACTOR = 1 << 19;
        /// Only in a `BuoyancyState` and a `SolverBody`: part of the body is under water.
        WET = 1 << 20;
        /// The body uses continuous collision detection.
        CCD = 1 << 21;
        CHARACTER = 1 << 22;
        /// Only in an `Aabb`: CCD covers the collider's whole motion in this step, which is more
        /// than four times its bounding radius along some world axis.
        SWEPT = 1 << 23;
        /// Only in a `SolverBody`, from `choose_effort` until `solve_islands` has moved the body.
        IN_SMALL_ISLAND = 1 << 24;
        /// The body follows a `MotionCurve`.
        PRESCRIBED = 1 << 25;
        /// Only in a `BuoyancyState` and a `SolverBody`: marine water or air acts on the body.
        IN_FLOW = 1 << 26;
        /// The bits that hold the layer.
        LAYER = 31 << LAYER_SHIFT;
        /// The flags on which the pair list, and the capacity for its events, depend.
        FILTER = Self::DYNAMIC.bits()
            | Self::KINEMATIC.bits()
            | Self::CHILD.bits()
            | Self::REPORTS_EVENTS.bits()
            | Self::LAYER.bits();
    }
}

impl BodyFlags {
    pub fn of_layer(layer: u32) -> Self {
        Self::from_bits_retain(layer << LAYER_SHIFT)
    }

    /// Each mask has a bit for X, Y and Z.
    pub fn of_frozen_axes(position: u32, rotation: u32) -> Self {
        Self::from_bits_retain(
            position << FROZEN_POSITION_SHIFT | rotation << FROZEN_ROTATION_SHIFT,
        )
    }

    pub fn layer(self) -> u32 {
        self.bits() >> LAYER_SHIFT
    }

    /// 1 for each world axis along which the body may move, and 0 for each frozen one.
    pub fn free_position_axes(self) -> Vec3 {
        self.free_axes(FROZEN_POSITION_SHIFT)
    }

    /// 1 for each world axis about which the body may rotate, and 0 for each frozen one.
    pub fn free_rotation_axes(self) -> Vec3 {
        self.free_axes(FROZEN_ROTATION_SHIFT)
    }

    fn free_axes(self, shift: u32) -> Vec3 {
        let is_free = |bit: u32| (self.bits() >> shift) & bit == 0;
        Vec3::from(BVec3::new(is_free(1), is_free(2), is_free(4)))
    }

    /// The flags that the body has once it is lost.
    pub fn lost(self) -> Self {
        self & (Self::REPORTS_EVENTS | Self::REMOVED) | Self::LOST
    }
}

flags! {
    /// A body's sleep state, and what has happened to it since the last step. `finalize_bodies`
    /// clears all but `ASLEEP`.
    StateFlags as STATE {
        ASLEEP = 1;
        /// An edit changed the body's shape or pose, so its manifolds cannot be recycled.
        CONTACTS_STALE = 1 << 1;
        /// The body was edited, which wakes it and whatever it touches.
        EDITED = 1 << 2;
        /// The body's mass has changed, so its old impulses are not used for warm starting.
        MASS_CHANGED = 1 << 3;
        /// The velocities were set to reach a kinematic target in this step, and are zeroed after
        /// it.
        HAS_TARGET = 1 << 4;
        /// The body has a new parent, and keeps the world velocity that it had.
        REPARENTED = 1 << 5;
        /// The pose was set directly, so the drawn pose is not interpolated.
        TELEPORTED = 1 << 6;
        WOKE = 1 << 7;
        FELL_ASLEEP = 1 << 8;
        ENTERED_WATER = 1 << 9;
        LEFT_WATER = 1 << 10;
        JUST_LOST = 1 << 11;
        /// The flags of a body that has just been added.
        NEW = Self::CONTACTS_STALE.bits()
            | Self::EDITED.bits()
            | Self::MASS_CHANGED.bits()
            | Self::TELEPORTED.bits();
    }
}

flags! {
    /// A collider's kind of shape and surface. The word also holds its combine modes and its layer.
    ColliderFlags as COLLIDER {
        /// Friction differs along and across `Collider::friction_direction`.
        ANISOTROPIC = 1 << 10;
        /// A convex hull, or a cylinder if the `geometry_offset` is `CYLINDER`. Both collide by GJK.
        HULL = 1 << 11;
        MESH = 1 << 12;
        /// Spheres roll on this mesh's interpolated vertex normals.
        SMOOTH = 1 << 13;
        TRIGGER = 1 << 16;
    }
}

impl ColliderFlags {
    pub fn of_layer(layer: u32) -> Self {
        Self::from_bits_retain(layer << LAYER_SHIFT)
    }

    /// Each of the two is a mode and its priority.
    pub fn of_combine_modes(friction: (CombineMode, u8), restitution: (CombineMode, u8)) -> Self {
        let pack = |(mode, priority): (CombineMode, u8)| mode.0 | u32::from(priority) << 2;
        Self::from_bits_retain(pack(friction) | pack(restitution) << RESTITUTION_COMBINE_SHIFT)
    }

    /// How the two colliders' friction coefficients are combined.
    pub fn friction_combine(self, other: Self) -> CombineMode {
        self.combine_mode(other, 0)
    }

    /// How the two colliders' coefficients of restitution are combined.
    pub fn restitution_combine(self, other: Self) -> CombineMode {
        self.combine_mode(other, RESTITUTION_COMBINE_SHIFT)
    }

    /// The higher priority wins, and between equal priorities the higher mode.
    fn combine_mode(self, other: Self, shift: u32) -> CombineMode {
        CombineMode((self.bits() >> shift & 31).max(other.bits() >> shift & 31) & 3)
    }

    /// The trigger flag and the layer, which an `Aabb` holds among its body's flags.
    pub fn filter(self) -> BodyFlags {
        BodyFlags::from_bits_retain(self.bits()) & (BodyFlags::TRIGGER | BodyFlags::LAYER)
    }
}

codes! {
    /// How the coefficients of two materials are combined. Zero is their average.
    CombineMode as COMBINE {
        MIN = 1;
        MULTIPLY = 2;
        MAX = 3;
    }
}
