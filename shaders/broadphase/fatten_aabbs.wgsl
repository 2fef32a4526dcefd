// Asks for a new pair list if any collider has left its padded bounds, and then pads them all anew.

@compute @workgroup_size(WORKGROUP)
fn check(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i == 0u {
        begin_step();
    }
    if i >= params.collider_count {
        return;
    }
    let tight = aabbs[i];
    let loose = fat_aabbs[i];
    let inside = all(tight.min >= loose.min) && all(tight.max <= loose.max);
    let same = tight.body == loose.body && tight.flags == loose.flags;
    if !(inside && same && has(params.features, FEATURE_PAIR_CACHING)) {
        atomicStore(&atomic_status.rebuild, 1u);
    }
}

// Clears what the host has read of the last step.
fn begin_step() {
    atomicStore(&atomic_status.any_active, 0u);
    atomicStore(&atomic_status.exit_event_count, 0u);
    atomicStore(&atomic_status.event_count, 0u);
    atomicOr(&atomic_status.rebuild, params.settings_changed);
}

@compute @workgroup_size(WORKGROUP)
fn fatten(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if i >= params.collider_count || !rebuilding() {
        return;
    }
    var loose = aabbs[i];
    if has(loose.flags, BODY_DYNAMIC | BODY_KINEMATIC | BODY_CHILD) {
        let padding = min(PADDING * colliders[i].bounding_radius, params.max_padding);
        loose.min -= padding;
        loose.max += padding;
    }
    fat_aabbs[i] = loose;
}
