// Keeps all bodies awake while any attractor moves. An attractor pulls on bodies that it does not
// touch, so no contact would wake them.

// Whether any attractor is faster than the sleep threshold, or is on a body whose pose or shape was
// edited.
fn any_attractor_moves() -> bool {
    var moves = false;
    for (var k = 0u; k < params.attractor_count; k++) {
        let body = attractors[k].body;
        let speed = length(states[body].velocity)
            + length(states[body].angular_velocity) * length(attractors[k].offset);
        moves = moves || speed > params.sleep_speed || has(states[body].flags, STATE_CONTACTS_STALE);
    }
    return moves;
}
