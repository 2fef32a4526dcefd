// For a shader that binds `states` and `attractors`.

// Nothing sleeps under a pull that is changing.
fn an_attractor_moves() -> bool {
    var moves = false;
    for (var k = 0u; k < params.attractor_count; k++) {
        let body = attractors[k].body;
        let speed = length(states[body].velocity) + length(states[body].angular_velocity) * length(attractors[k].offset);
        moves = moves || speed > params.sleep_speed || has(states[body].flags, STATE_CONTACTS_STALE);
    }
    return moves;
}
