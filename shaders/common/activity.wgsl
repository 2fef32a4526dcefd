// Tests of whether a body is moving, active or asleep.

fn is_moving(state: State) -> bool {
    return any(state.velocity != vec3f()) || any(state.angular_velocity != vec3f());
}

// An active body wakes the sleeping bodies that it touches. It is an awake dynamic body, or any
// body that moves or was edited.
fn is_active(body_flags: u32, state: State) -> bool {
    let is_awake = has(body_flags, BODY_DYNAMIC) && !has(state.flags, STATE_ASLEEP);
    return is_awake || is_moving(state) || has(state.flags, STATE_EDITED);
}

// A sleeping body that has been edited does not count as asleep, because it wakes in the next step.
fn is_asleep(state: State) -> bool {
    return (state.flags & (STATE_ASLEEP | STATE_EDITED)) == STATE_ASLEEP;
}
