// Turns an array of values into one edit for each of its bodies, so that the host only copies it.
//
// An edit that a setter would not have queued gets the body NONE, and so wakes nothing.

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.array_length) {
        return;
    }
    let first = i * params.array_width;
    let last = select(0u, array_values[first + params.array_width - 1u], params.array_width == 4u);
    let value = bitcast<vec4f>(vec4u(array_values[first], array_values[first + 1u], array_values[first + 2u], last));
    let flags = bodies[array_bodies[i]].flags;
    let is_velocity = params.array_edit == EDIT_SET_VELOCITY || params.array_edit == EDIT_SET_ANGULAR_VELOCITY;
    let is_ignored = (is_velocity && !has(flags, BODY_DYNAMIC | BODY_KINEMATIC))
        || (params.array_edit == EDIT_ADD_FORCE && (!has(flags, BODY_DYNAMIC) || all(value == vec4f())));
    edits[i] = Edit(select(array_bodies[i], NONE, is_ignored), params.array_edit, params.array_force_flags, 0u, value, vec4f());
}
