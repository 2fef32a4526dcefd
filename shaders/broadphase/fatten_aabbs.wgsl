// Decides whether the pair list must be rebuilt, and if so refits the fat AABBs.
//
// Pairs are found from fat AABBs: the swept AABBs plus some padding. While every collider stays
// inside its fat AABB no new pair can arise, and the rest of the broadphase is skipped. Once one
// has left, the whole list is rebuilt, so all fat AABBs are refitted together.

// Sets `rebuild` in the status if any collider has left its fat AABB, or has another body or
// filter.
@compute @workgroup_size(WORKGROUP)
fn check(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if i == 0u {
        begin_step();
    }
    if i >= params.collider_count {
        return;
    }
    let aabb = aabbs[i];
    let fat = fat_aabbs[i];
    let is_inside = all(aabb.min >= fat.min) && all(aabb.max <= fat.max);
    let has_same_filter = aabb.body == fat.body && aabb.flags == fat.flags;
    // A swept AABB's size orders its pairs, which must not depend on when the list was last built.
    let can_keep = has(params.features, FEATURE_PAIR_CACHING) && !has(aabb.flags, BODY_SWEPT);
    if !(is_inside && has_same_filter && can_keep) {
        request_rebuild();
    }
}

// The host leaves out the passes that rebuild the list while no recent step has needed them. The step
// is then redone with them.
fn request_rebuild() {
    // Loading first spares most invocations a contended write.
    if atomicLoad(&atomic_status.rebuild) == 0u {
        atomicStore(&atomic_status.rebuild, 1u);
    }
    if capacities.rebuilds == 0u {
        halt();
    }
}

// Resets the parts of the status that describe one step. A change of settings forces a rebuild.
fn begin_step() {
    atomicStore(&atomic_status.any_active, 0u);
    atomicStore(&atomic_status.exit_event_count, 0u);
    atomicStore(&atomic_status.event_count, 0u);
    if (atomicLoad(&atomic_status.rebuild) | params.settings_changed) != 0u {
        request_rebuild();
    }
    // This step would overwrite events that the host has yet to fetch.
    if atomicLoad(&atomic_status.has_unread_events) != 0u {
        halt();
    }
}

// Only colliders that can move are padded. A static one would gain nothing but pairs.
@compute @workgroup_size(WORKGROUP)
fn fatten(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= params.collider_count || !rebuilding() {
        return;
    }
    var fat = aabbs[i];
    if has(fat.flags, BODY_DYNAMIC | BODY_KINEMATIC | BODY_CHILD) {
        // A long, thin collider is padded sideways by its thickness, and not by its length.
        let widths = max(fat.max - fat.min - CONTACT_MARGIN, vec3f());
        let max_padding = min(PADDING * colliders[i].bounding_radius, world_of(fat.body).max_padding);
        let padding = min(AXIS_PADDING * widths, vec3f(max_padding));
        fat.min -= padding;
        fat.max += padding;
    }
    fat_aabbs[i] = fat;
}
