//! The CPU twin of `shaders/sleep/disturbed_worlds.wgsl`.

use crate::pipeline::records::{WorldStatus, Worlds};

/// Whether every body of this body's world must be awake in this step, as the world's settings have
/// changed or one of its attractors moves.
#[inline]
pub fn is_world_disturbed(body: usize, worlds: Worlds, statuses: &[WorldStatus]) -> bool {
    let index = worlds.index_of(body as u32);
    worlds.params[index].settings_changed | statuses[index].any_attractor_moves != 0
}
