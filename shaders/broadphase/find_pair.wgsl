// Finds a pair, for a shader that binds `pairs` and `new_pairs`.

const OLD_LIST = false;
const NEW_LIST = true;

fn key_in(list: bool, i: u32) -> vec3u {
    if list == NEW_LIST {
        return vec3u(new_pairs[i].a, new_pairs[i].b, part_number(new_pairs[i]));
    }
    return vec3u(pairs[i].a, pairs[i].b, part_number(pairs[i]));
}

// Resizing a collider can swap the two of a pair, which must not read as an exit and an enter.
fn find(list: bool, count: u32, key: vec3u) -> u32 {
    let found = search(list, count, key);
    if found == NONE && has(params.features, FEATURE_EVENTS) {
        return search(list, count, key.yxz);
    }
    return found;
}

// A binary search of fixed length keeps neighbouring threads in step.
fn search(list: bool, count: u32, key: vec3u) -> u32 {
    if count == 0u {
        return NONE;
    }
    var first = 0u;
    for (var stride = 1u << firstLeadingBit(count); stride > 0u; stride /= 2u) {
        let next = min(first + stride, count - 1u);
        let other = key_in(list, next);
        first = select(next, first, key.x < other.x || (key.x == other.x && (key.y < other.y || (key.y == other.y && key.z < other.z))));
    }
    return select(NONE, first, all(key == key_in(list, first)));
}
