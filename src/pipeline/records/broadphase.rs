//! Records of the broadphase.

use glam::Vec3;

use crate::pipeline::constants::packing::{LINK_SHIFT, PAIR_FILTERED, PART_COUNT_SHIFT};
use crate::pipeline::flags::{BodyFlags, LinkKind};
use crate::pipeline::layout::records;

records! {
    struct Aabb {
        min: Vec3 as Position,
        /// `NONE` for a free slot.
        body: u32 as Exact,
        max: Vec3 as Position,
        /// The flags of the body that decide what it may meet.
        flags: BodyFlags as Exact,
    }

    /// What the radix sort sorts.
    struct KeyValue {
        key: u32 as Exact,
        value: u32 as Exact,
    }

    /// A pair as the sweep finds it, in no fixed order.
    struct FoundPair {
        a: u32 as Exact,
        b: u32 as Exact,
        part: u32 as Exact,
        /// How many pairs of `a` were found before it.
        arrival: u32 as Exact,
    }

    /// Two colliders whose padded bounds overlap. `a` is the smaller, so that no collider leads
    /// more pairs than fit around it. Lists of pairs are sorted by (`a`, `b`, `part`).
    ///
    /// A mesh is always `b`, and is listed in several parts, which each have a manifold.
    struct Pair {
        a: u32 as Exact,
        b: u32 as Exact,
        body_a: u32 as Exact,
        body_b: u32 as Exact,
        /// Which part this is, and above `PART_COUNT_SHIFT` how many more than one there are.
        part: u32 as Exact,
        /// On the GPU a manifold stays in one slot for life. This is that slot, XOR the pair's index.
        slot: u32 as Private,
    }
}

impl Pair {
    pub fn is_link(&self) -> bool {
        self.a >> LINK_SHIFT != 0
    }

    pub fn link_kind(&self) -> LinkKind {
        LinkKind::unpack(self.a).0
    }

    /// Whether a joint between the two bodies disables their collisions.
    pub fn is_filtered(&self) -> bool {
        self.part & PAIR_FILTERED != 0
    }

    pub fn key(&self) -> (u32, u32, usize) {
        (self.a, self.b, self.part_number())
    }

    pub fn part_number(&self) -> usize {
        self.part as usize % (1 << PART_COUNT_SHIFT)
    }

    pub fn part_count(&self) -> usize {
        ((self.part & !PAIR_FILTERED) >> PART_COUNT_SHIFT) as usize + 1
    }
}
