// Packs one field of the states of `array_bodies` into `array_values`, so that nothing else is read
// back. The field is the one that `params.array_edit` sets.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.array_length) {
        return;
    }
    let body = array_bodies[i];
    var value = vec4f();
    // The choice depends on the thread, as in `active_index`.
    switch select(NONE, params.array_edit, body != NONE) {
        case EDIT_SET_POSITION: { value = vec4f(states[body].position, 0.0); }
        case EDIT_SET_VELOCITY: { value = vec4f(states[body].velocity, 0.0); }
        case EDIT_SET_ANGULAR_VELOCITY: { value = vec4f(states[body].angular_velocity, 0.0); }
        default: {
            value = states[body].rotation;
            array_values[4u * i + 3u] = bitcast<u32>(value.w);
        }
    }
    let first = i * params.array_width;
    array_values[first] = bitcast<u32>(value.x);
    array_values[first + 1u] = bitcast<u32>(value.y);
    array_values[first + 2u] = bitcast<u32>(value.z);
}
