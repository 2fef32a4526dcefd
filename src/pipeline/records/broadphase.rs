//! Records of the broadphase.

use glam::Vec3;

use crate::pipeline::constants::packing::{LINK_SHIFT, PAIR_FILTERED, PART_COUNT_SHIFT};
use crate::pipeline::flags::{BodyFlags, LinkKind};
use crate::pipeline::layout::records;

records! {
    /// A collider's axis-aligned bounding box in world space, with what the collision filter needs.
    /// The nodes of the BVH are also of this type.
    struct Aabb {
        min: Vec3 as Position,
        /// The collider's body, or `NONE` for a free slot. A leaf of the BVH holds its collider
        /// here.
        body: u32 as Exact,
        max: Vec3 as Position,
        /// The body's `FILTER` flags, with the collider's layer and trigger flag, and `SWEPT`.
        flags: BodyFlags as Exact,
    }

    /// An item of the radix sort, which orders by `key`.
    struct KeyValue {
        key: u32 as Exact,
        value: u32 as Exact,
    }

    /// A pair as the GPU's sweep finds it, before the list is sorted. The fields are as in `Pair`.
    struct FoundPair {
        a: u32 as Exact,
        b: u32 as Exact,
        part: u32 as Exact,
        /// How many pairs with the same `a` were found before this one.
        index_in_group: u32 as Exact,
    }

    /// Two colliders whose fat AABBs overlap, or a link. Lists of pairs are sorted by (`a`, `b`,
    /// `part`).
    ///
    /// `a` is the smaller collider, so each collider is `a` in few pairs: few larger ones fit
    /// around it. A mesh is always `b`, and its pair is listed in several parts, each with a
    /// manifold.
    struct Pair {
        /// The index of collider A. A link holds its `LinkKind` and its index here.
        a: u32 as Exact,
        b: u32 as Exact,
        body_a: u32 as Exact,
        body_b: u32 as Exact,
        /// The index of this part, and above `PART_COUNT_SHIFT` the number of parts minus one. The
        /// top bit is `PAIR_FILTERED`.
        part: u32 as Exact,
        /// Only on the GPU, where a manifold never moves: its index, XOR the pair's index.
        slot: u32 as Private,
    }
}

impl Pair {
    /// Whether the pair stands for a joint, a wheel or a character's hit.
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

    /// The key by which lists of pairs are sorted.
    pub fn key(&self) -> (u32, u32, usize) {
        (self.a, self.b, self.part_number())
    }

    /// The index of this part among those of its pair of colliders.
    pub fn part_number(&self) -> usize {
        self.part as usize % (1 << PART_COUNT_SHIFT)
    }

    pub fn part_count(&self) -> usize {
        ((self.part & !PAIR_FILTERED) >> PART_COUNT_SHIFT) as usize + 1
    }
}
