// Looks a pair up in the old list (`pairs`) or the new one (`new_pairs`), both sorted by
// `pair_key`.

// WGSL cannot pass a storage buffer to a function, so a flag selects the list.
const OLD_LIST = false;
const NEW_LIST = true;

// The sort key of pair i: (collider A, collider B, part).
fn pair_key(list: bool, i: u32) -> vec3u {
    if list == NEW_LIST {
        // The whole record is not loaded, as `commit_pairs` is writing its `slot`.
        return vec3u(new_pairs[i].a, new_pairs[i].b, new_pairs[i].part % (1u << PART_COUNT_SHIFT));
    }
    return vec3u(pairs[i].a, pairs[i].b, part_number(pairs[i]));
}

// The index of the pair with this key among the list's first `count`, or NONE.
//
// A is the smaller collider, so resizing one can swap A and B. That must not be reported as an exit
// and an enter, so a world with events also tries the swapped key.
fn find_pair(list: bool, count: u32, key: vec3u) -> u32 {
    let index = binary_search_pairs(list, count, key);
    if index == NONE && has(params.features, FEATURE_EVENTS) {
        return binary_search_pairs(list, count, key.yxz);
    }
    return index;
}

// Finds the last pair whose key is not above `key`, and returns its index if the keys are equal.
// Every thread takes the same number of iterations, so neighbouring threads do not diverge.
fn binary_search_pairs(list: bool, count: u32, key: vec3u) -> u32 {
    if count == 0u {
        return NONE;
    }
    var index = 0u;
    for (var stride = 1u << firstLeadingBit(count); stride > 0u; stride /= 2u) {
        let probe = min(index + stride, count - 1u);
        let other = pair_key(list, probe);
        let is_before_probe = key.x < other.x
            || (key.x == other.x && (key.y < other.y || (key.y == other.y && key.z < other.z)));
        index = select(probe, index, is_before_probe);
    }
    return select(NONE, index, all(key == pair_key(list, index)));
}
