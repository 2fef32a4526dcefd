// Finds the ground under each wheel. The ray runs down from the hub at full compression to the
// bottom of the tyre at full extension.

#import query/search

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.wheel_count) {
        return;
    }
    let wheel = wheels[i];
    // A new wheel must not inherit the state of an earlier one in its slot.
    if wheel_contacts[i].serial != wheel.serial {
        wheel_contacts[i] = WheelContact();
        wheel_contacts[i].serial = wheel.serial;
    }
    var hit = no_hit();
    if wheel.serial != 0u {
        let state = states[wheel.body];
        var query = query_for_body(wheel.body, bodies[wheel.body].flags);
        query.origin = state.position + rotate(state.rotation, wheel.center);
        query.direction = rotate(state.rotation, -UP);
        query.distance = wheel.rest_length + wheel.radius;
        hit = closest_ray_hit(query);
        // The wheel rolls at right angles to its axle, in the ground's plane.
        let axle = rotate(state.rotation, cross(UP, wheel.heading));
        let forward = cross(axle, hit.normal);
        wheel_contacts[i].forward = forward / max(length(forward), 1e-6);
    }
    wheel_contacts[i].point = hit.point;
    wheel_contacts[i].collider = hit.collider;
    wheel_contacts[i].normal = hit.normal;
    wheel_contacts[i].distance = hit.distance;
    wheel_contacts[i].ground_body = NONE;
    if hit.collider != NONE {
        wheel_contacts[i].ground_body = colliders[hit.collider].body;
    }
}
