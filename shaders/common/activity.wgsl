fn is_moving(state: State) -> bool {
    return any(state.velocity != vec3f()) || any(state.angular_velocity != vec3f());
}

// Whether it wakes the sleepers that it touches.
fn is_active(body_flags: u32, state: State) -> bool {
    let awake = has(body_flags, DYNAMIC) && !has(state.flags, ASLEEP);
    return awake || is_moving(state) || has(state.flags, DISTURBED);
}

// A sleeper that has been edited wakes as the next step begins.
fn is_asleep(state: State) -> bool {
    return (state.flags & (ASLEEP | DISTURBED)) == ASLEEP;
}
