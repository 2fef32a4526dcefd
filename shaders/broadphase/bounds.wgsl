// The box around everywhere that a collider can get to in this step, and half the margin more.

#import common/math

var<storage, read> colliders: array<Collider>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read_write> bounds: array<Bounds>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.collider_count) {
        return;
    }
    let collider = colliders[i];
    if collider.body == NONE {
        bounds[i] = Bounds(vec3f(), NONE, vec3f(), 0u);
        return;
    }
    let body = bodies[collider.body];
    let state = states[collider.body];
    let center = state.position + rotate(state.rotation, collider.center);
    let axes = axes_of(multiply(state.rotation, collider.rotation));

    // Travel past a collider's own size is not swept, or near misses would hit.
    let reach = distance(collider.center, body.center) + length(collider.half);
    let most = collider.bounding_radius;
    let swing = min(length(state.angular_velocity) * reach * params.timestep, most);
    let travel = clamp(state.velocity * params.timestep, vec3f(-most), vec3f(most));

    let extent = abs_matrix(axes) * collider.half + (collider.radius + 0.5 * MARGIN + swing);
    bounds[i] = Bounds(
        center + (min(travel, vec3f()) - extent),
        collider.body,
        center + (max(travel, vec3f()) + extent),
        (body.flags & MEETING_FLAGS) | (collider.flags & TRIGGER),
    );
}
