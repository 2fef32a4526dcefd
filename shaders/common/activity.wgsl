fn is_moving(state: State) -> bool {
    return any(state.velocity != vec3f()) || any(state.angular_velocity != vec3f());
}

// Whether it wakes the sleepers that it touches.
fn is_active(body_flags: u32, state: State) -> bool {
    let awake = has(body_flags, BODY_DYNAMIC) && !has(state.flags, STATE_ASLEEP);
    return awake || is_moving(state) || has(state.flags, STATE_EDITED);
}

// A sleeper that has been edited wakes as the next step begins.
fn is_asleep(state: State) -> bool {
    return (state.flags & (STATE_ASLEEP | STATE_EDITED)) == STATE_ASLEEP;
}
