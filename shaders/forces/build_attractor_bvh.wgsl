// Builds a BVH over the attractors' ranges, so that a body visits only the attractors near it. The
// tree and the kernels are as in `query/build_bvh`.
//
// The leaves are sorted in a step's first substep, and the tree is refitted in each.

#import common/math
#import broadphase/hilbert_order

// The buffer in which the next sort starts: a (key, attractor) for each attractor.
var<storage, read_write> destination: array<KeyValue>;

@compute @workgroup_size(WORKGROUP)
fn low_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.attractor_count) {
        destination[i] = KeyValue(interleave(hilbert_index_of(i)), i);
    }
}

@compute @workgroup_size(WORKGROUP)
fn high_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.attractor_count) {
        destination[i].key = interleave(hilbert_index_of(destination[i].value) >> vec3u(8u));
    }
}

@compute @workgroup_size(WORKGROUP)
fn world_keys(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if !is_idle(i, params.attractor_count) {
        destination[i].key = world_index_of(attractors[destination[i].value].body);
    }
}

fn hilbert_index_of(attractor: u32) -> vec3u {
    enter_world_of(attractors[attractor].body);
    let center = body_deltas[attractors[attractor].body].start_center;
    return hilbert_index(Aabb(center, 0u, center, 0u));
}

// A leaf's `body` holds its attractor. Its AABB covers the range both now and at the start of the
// step, where `align_to_attractor` looks for it, whichever way the attractor's body has turned.
@compute @workgroup_size(WORKGROUP)
fn write_leaves(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.attractor_count) {
        return;
    }
    let index = attractor_order[i].value;
    let attractor = attractors[index];
    let delta = body_deltas[attractor.body];
    let reach = attractor.range + length(attractor.offset);
    let padded = min(reach + ATTRACTOR_AABB_SLACK * (reach + max3(abs(delta.start_center))), FAR);
    attractor_bvh[leaf_node(i)] = Aabb(
        delta.start_center + (min(delta.translation, vec3f()) - padded),
        index,
        delta.start_center + (max(delta.translation, vec3f()) + padded),
        0u,
    );
}
