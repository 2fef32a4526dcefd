// The box around everywhere that a collider can get to in this step, and half the margin more.

#import ccd/path_margin
#import geometry/support

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.collider_count) {
        return;
    }
    let collider = colliders[i];
    if collider.body == NONE || has(bodies[collider.body].flags, BODY_LOST) {
        aabbs[i] = Aabb(vec3f(), NONE, vec3f(), 0u);
        return;
    }
    let body = bodies[collider.body];
    let state = states[collider.body];
    let center = state.position + rotate(state.rotation, collider.center);
    let axes = matrix_from_quat(multiply(state.rotation, collider.rotation));

    // Travel past a collider's own size is not swept, or near misses would hit. What a continuous body
    // may be cast against is swept all the way.
    let is_swept = has(params.features, FEATURE_CCD) && (has(body.flags, BODY_CCD) || !has(body.flags, BODY_DYNAMIC));
    let reach = distance(collider.center, body.center) + core_radius(collider);
    let size = collider.bounding_radius;
    let most = select(size, FAR, is_swept);
    let swing = min(length(state.angular_velocity) * reach * params.timestep, select(size, 2.0 * reach, is_swept));
    let travel = clamp(state.velocity * params.timestep, vec3f(-most), vec3f(most));
    var leeway = 0.0;
    if has(body.flags, BODY_CCD) {
        // A hit can set it spinning, which swings the colliders that are off its centre.
        leeway = leeway_of(body) + 2.0 * distance(collider.center, body.center) + forced_travel(collider.body);
    }

    let extents = extents_of(collider, axes);
    let spare = 0.5 * CONTACT_MARGIN + swing + leeway;
    aabbs[i] = Aabb(
        center + (min(travel, vec3f()) - (extents[0] + spare)),
        collider.body,
        center + (max(travel, vec3f()) + (extents[1] + spare)),
        filter_flags(body.flags, collider.flags) | select(0u, BODY_SWEPT, max3(abs(travel)) > 4.0 * size),
    );
}

fn forced_travel(body: u32) -> f32 {
    if !has(params.features, FEATURE_FORCES) {
        return 0.0;
    }
    let force = length(forces[body].force + forces[body].step_force) + length(forces[body].relative_force);
    return force / bodies[body].mass * params.timestep * params.timestep;
}

// How far it reaches against the world's axes, and along them. The box around a hull's box would give
// twice the pairs.
fn extents_of(collider: Collider, axes: mat3x3f) -> mat2x3f {
    if !has(collider.flags, COLLIDER_HULL) {
        let extent = abs_matrix(axes) * collider.half + collider.radius;
        return mat2x3f(extent, extent);
    }
    var summit = geometry[collider.geometry_offset];
    var extents = mat2x3f();
    for (var k = 0u; k < 6u; k++) {
        let axis = select(vec3f(), vec3f(1.0), vec3u(k % 3u) == vec3u(0u, 1u, 2u));
        let along = f32(k / 3u);
        let direction = axis * axes * (2.0 * along - 1.0);
        summit = climb(collider.geometry_offset, direction, summit);
        let extent = axis * dot(summit.point, direction);
        extents += mat2x3f(extent * (1.0 - along), extent * along);
    }
    return extents;
}
