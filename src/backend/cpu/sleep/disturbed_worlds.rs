//! The CPU twin of `shaders/sleep/disturbed_worlds.wgsl`.

use crate::pipeline::records::{WorldStatus, Worlds};

/// Whether every body of this body's world must be awake in this step, as the world's settings have
/// changed or one of its attractors moves. `is_solved` says that `find_poor_results` has run.
#[inline]
pub fn is_world_disturbed(
    body: usize,
    worlds: Worlds,
    statuses: &[WorldStatus],
    is_solved: bool,
) -> bool {
    let index = worlds.index_of(body as u32);
    let status = &statuses[index];
    let moves = if is_solved { status.any_attractor_moved } else { status.any_attractor_moves };
    worlds.params[index].settings_changed | moves != 0
}
