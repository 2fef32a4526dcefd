// Whether every body of this body's world must be awake in this step, as the world's settings have
// changed or one of its attractors moves. `is_solved` says that `find_poor_results` has run.
fn is_world_disturbed(body: u32, is_solved: bool) -> bool {
    // The test depends on the thread, as in `active_index`.
    if body >= select(0u, params.body_count, (params.settings_changed | status.any_attractor_moves) != 0u) {
        return false;
    }
    let index = world_index_of(body);
    let moves = select(world_statuses[index].any_attractor_moves, world_statuses[index].any_attractor_moved, is_solved);
    return (worlds_at(index).settings_changed | moves) != 0u;
}
