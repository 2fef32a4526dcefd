//! Typed bit flags and enumerations, which the records store as `u32`.
//!
//! Shaders see each value as a constant with its type's prefix: `BodyFlags::DYNAMIC` is
//! `BODY_DYNAMIC`.

mod bodies;
mod contacts;
mod control;
mod links;
mod water;

pub use bodies::{BodyFlags, ColliderFlags, CombineMode, StateFlags};
pub use contacts::{CastFlags, ContactFlags, EventCode, ManifoldFlags};
pub use control::{EditKind, Features, ForceFlags, ListId};
pub use links::{CharacterFlags, JointFlags, LinkKind};
pub use water::{GivenFlags, PieceKind};

/// The WGSL declarations of all flags and enumerations.
pub fn wgsl() -> String {
    [
        BodyFlags::wgsl(),
        CastFlags::wgsl(),
        CharacterFlags::wgsl(),
        ColliderFlags::wgsl(),
        CombineMode::wgsl(),
        ContactFlags::wgsl(),
        EditKind::wgsl(),
        EventCode::wgsl(),
        Features::wgsl(),
        ForceFlags::wgsl(),
        GivenFlags::wgsl(),
        JointFlags::wgsl(),
        LinkKind::wgsl(),
        ListId::wgsl(),
        ManifoldFlags::wgsl(),
        PieceKind::wgsl(),
        StateFlags::wgsl(),
    ]
    .concat()
}

/// The union of the flags whose condition holds.
pub fn flags_where<F: bitflags::Flags>(conditions: impl IntoIterator<Item = (bool, F)>) -> F {
    conditions
        .into_iter()
        .filter(|(holds, _)| *holds)
        .fold(F::empty(), |all, (_, flag)| all.union(flag))
}
