// Computes each collider's swept AABB, which bounds everywhere that it can get to in this step.
//
// The AABB is grown by half the contact margin, so two AABBs overlap once their colliders are
// within the margin. A free slot, or a collider of a lost body, gets an AABB whose `body` is NONE.

#import ccd/path_margin
#import geometry/support

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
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

    // The motion is normally capped, or a fast collider would pair with everything along its way.
    // CCD needs the whole motion of its bodies, and of those that are not dynamic.
    let covers_whole_motion = has(world_of(collider.body).features, FEATURE_CCD)
        && (has(body.flags, BODY_CCD) || !has(body.flags, BODY_DYNAMIC));
    let lever_arm = distance(collider.center, body.center_of_mass) + core_radius(collider);
    let size = collider.bounding_radius;
    let max_translation = select(max_travel(size), FAR, covers_whole_motion);
    // Rotation moves a point by at most the arc |ω| r Δt, and never by more than the diameter 2 r.
    let rotation_margin = min(
        length(state.angular_velocity) * lever_arm * params.timestep,
        select(size, 2.0 * lever_arm, covers_whole_motion),
    );
    let translation = clamp(state.velocity * params.timestep, vec3f(-max_translation), vec3f(max_translation));
    var ccd_margin = 0.0;
    if has(body.flags, BODY_CCD) {
        // Contacts, gravity and forces can take the body off its straight path. A hit can also set
        // it rotating, which moves a collider by up to twice its distance from the centre of mass.
        ccd_margin = ccd_path_margin(collider.body) + 2.0 * distance(collider.center, body.center_of_mass);
    }

    let extents = world_extents(collider, axes);
    let margin = 0.5 * CONTACT_MARGIN + rotation_margin + ccd_margin;
    let is_swept = covers_whole_motion && max3(abs(translation)) > 4.0 * size;
    aabbs[i] = Aabb(
        center + (min(translation, vec3f()) - (extents[0] + margin)),
        collider.body,
        center + (max(translation, vec3f()) + (extents[1] + margin)),
        filter_flags(body.flags, collider.flags) | select(0u, BODY_SWEPT, is_swept),
    );
}

// How far the collider extends from its centre along −x, −y, −z (column 0) and +x, +y, +z (column
// 1). A hull takes six support queries, because the AABB of its oriented box would give twice the
// pairs.
fn world_extents(collider: Collider, axes: mat3x3f) -> mat2x3f {
    if collider.geometry_offset == CYLINDER {
        let half = scale_columns(axes, collider.half_extents);
        let extent = abs(half[1]) + sqrt(half[0] * half[0] + half[2] * half[2]);
        return mat2x3f(extent, extent);
    } else if !has(collider.flags, COLLIDER_HULL) {
        let extent = abs_matrix(axes) * collider.half_extents + collider.radius;
        return mat2x3f(extent, extent);
    }
    // Each hill climb starts from the vertex at which the last one ended.
    var support_vertex = geometry[collider.geometry_offset];
    var extents = mat2x3f();
    for (var k = 0u; k < 6u; k++) {
        let axis = select(vec3f(), vec3f(1.0), vec3u(k % 3u) == vec3u(0u, 1u, 2u));
        let is_positive = f32(k / 3u);
        let local_direction = axis * axes * (2.0 * is_positive - 1.0);
        support_vertex = hill_climb(collider.geometry_offset, local_direction, support_vertex);
        let extent = axis * dot(support_vertex.point, local_direction);
        extents += mat2x3f(extent * (1.0 - is_positive), extent * is_positive);
    }
    return extents;
}
