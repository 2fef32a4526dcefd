//! The description of a step that both backends share: its passes and their order, the buffers and
//! their records, flags, tuning constants, and the maths that the host and the CPU twins both use.

pub mod buffers;
pub mod constants;
pub mod flags;
pub mod layout;
pub mod math;
pub mod passes;
pub mod records;
pub mod released_names;
pub mod schedule;
pub(crate) mod wgsl;
