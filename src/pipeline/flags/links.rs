//! Flags of links: joints, wheels and characters.

use crate::pipeline::constants::packing::LINK_SHIFT;
use crate::pipeline::wgsl::{codes, flags};

codes! {
    /// What a link in the pair list stands for. Zero is an ordinary pair of colliders.
    LinkKind as LINK {
        JOINT = 1;
        WHEEL = 2;
        CHARACTER_HIT = 3;
    }
}

impl LinkKind {
    /// One word that holds this kind and an index, as `Pair::a` of a link does.
    pub fn pack(self, index: u32) -> u32 {
        self.0 << LINK_SHIFT | index
    }

    pub fn unpack(word: u32) -> (Self, u32) {
        (Self(word >> LINK_SHIFT), word % (1 << LINK_SHIFT))
    }
}

flags! {
    /// How a joint constrains each of its six axes: 0 to 2 are linear, and 3 to 5 angular.
    JointFlags as JOINT {
        /// Six bits for the locked axes, then six for the axes that have a limit, a spring or a
        /// motor.
        AXES = 0xfff;
        /// The value of `AXES` for three linear locks and nothing else, which has a faster solver
        /// path.
        POINT_CONSTRAINT = 7;
        /// The first of six bits, one for each axis whose spring is given per unit of effective
        /// mass.
        ACCELERATION_SPRING = 1 << 12;
        /// The limit about Y applies to the whole swing angle.
        CONE_LIMIT = 1 << 18;
        DISABLES_COLLISION = 1 << 19;
        /// A motor or a drive has a target speed. The joint keeps its bodies awake, however slow
        /// that is.
        DRIVEN = 1 << 20;
        /// Only in `JointConstraint::rows`, and alone: the joint is solved as a point constraint.
        FAST_PATH = 1 << 21;
        /// The joint is a line that hangs as a catenary. Its linear motor rows carry the tension.
        MOORING = 1 << 22;
    }
}

impl JointFlags {
    pub fn locked(axis: usize) -> Self {
        Self::from_bits_retain(1 << axis)
    }

    /// The axis is not locked, and has a limit, a spring or a motor.
    pub fn active(axis: usize) -> Self {
        Self::from_bits_retain(64 << axis)
    }

    pub fn acceleration_spring(axis: usize) -> Self {
        Self::from_bits_retain(Self::ACCELERATION_SPRING.bits() << axis)
    }
}

flags! {
    /// What a character touched in its last move, as in Unity's `CollisionFlags`.
    CharacterFlags as CHARACTER {
        GROUNDED = 1;
        HIT_BELOW = 1 << 1;
        HIT_SIDES = 1 << 2;
        HIT_ABOVE = 1 << 3;
    }
}
