// Asks for a new pair list if any collider has left its padded bounds, and then pads them all anew.

var<storage, read> bounds: array<Bounds>;
var<storage, read> colliders: array<Collider>;
var<storage, read_write> padded: array<Bounds>;

@compute @workgroup_size(WORKGROUP)
fn check(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if i == 0u {
        begin_step();
    }
    if i >= params.collider_count {
        return;
    }
    let tight = bounds[i];
    let loose = padded[i];
    let inside = all(tight.min >= loose.min) && all(tight.max <= loose.max);
    let same = tight.body == loose.body && tight.flags == loose.flags;
    if !(inside && same && has(params.features, KEEPS_PAIRS)) {
        atomicStore(&atomic_status.rebuild, 1u);
    }
}

// Clears what the host has read of the last step.
fn begin_step() {
    atomicStore(&atomic_status.stirring, 0u);
    atomicStore(&atomic_status.parted_count, 0u);
    atomicStore(&atomic_status.event_count, 0u);
    atomicOr(&atomic_status.rebuild, params.unsettled);
}

@compute @workgroup_size(WORKGROUP)
fn pad(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if i >= params.collider_count || !rebuilding() {
        return;
    }
    var loose = bounds[i];
    if has(loose.flags, DYNAMIC | KINEMATIC | CHILD) {
        let padding = min(PADDING * colliders[i].bounding_radius, params.most_padding);
        loose.min -= padding;
        loose.max += padding;
    }
    padded[i] = loose;
}
