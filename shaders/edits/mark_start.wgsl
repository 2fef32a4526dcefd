// Keeps the state of each of `array_bodies`, as that of a body which has just been added there.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if is_idle(item_index(id), params.array_length) {
        return;
    }
    let i = array_bodies[item_index(id)];
    var start = states[i];
    start.flags = STATE_NEW;
    start.still_steps = 0u;
    start.island = 0u;
    // The first step adds the parent's motion.
    if has_forces(i) {
        start.velocity -= forces[i].inherited_velocity;
        start.angular_velocity -= forces[i].inherited_angular_velocity;
    }
    start_states[i] = start;
}
