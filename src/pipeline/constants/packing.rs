//! The bit fields in the records' words. A `_SHIFT` is the position of a field's lowest bit. Rust
//! reads the fields through methods of the records and the flags.

use crate::pipeline::wgsl::constants;

constants! {
    /// In `BodyFlags`: three bits, for the X, Y and Z axes along which the position is frozen.
    FROZEN_POSITION_SHIFT: u32 = 8;
    /// In `BodyFlags`: three bits, for the axes about which the rotation is frozen.
    FROZEN_ROTATION_SHIFT: u32 = 11;
    /// In `BodyFlags` and `ColliderFlags`: five bits for the collision layer.
    LAYER_SHIFT: u32 = 27;
    /// In `ColliderFlags`: the lowest five bits say how friction is combined, and the five from
    /// here how restitution is. Each holds a `CombineMode` in two bits, and its priority above
    /// them.
    RESTITUTION_COMBINE_SHIFT: u32 = 5;
    /// In `Body::hierarchy`: the number of ancestors. The lower bits hold the parent's index.
    DEPTH_SHIFT: u32 = 26;
    /// In `Pair::a` of a link: its `LinkKind`. The lower bits hold its index.
    LINK_SHIFT: u32 = 30;
    /// In `Pair::part`: the number of parts minus one. The lower bits hold this part's index. Only
    /// a pair with a mesh has several parts, each with a manifold.
    PART_COUNT_SHIFT: u32 = 16;
    /// In `Pair::part`: a joint between the two bodies disables their collisions.
    PAIR_FILTERED: u32 = 1 << 31;
}
