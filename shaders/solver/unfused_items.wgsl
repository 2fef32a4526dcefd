// The contacts and the moving bodies that are in no small island, which the separate passes of the
// substeps work on. Where those are scattered among the small islands' items, a list keeps each
// subgroup's lanes full. Its order depends on that of the threads, but changes no result.

// The bodies from the start on, and the contacts from `params.body_count` on. A capacity would not do
// as that offset, as it can grow while a step is paused.
var<storage, read> unfused_items: array<u32>;

// A list is worth its cost unless the small islands fill fewer lanes than an eighth of the bodies.
fn lists_unfused_items(island_group_count: u32) -> bool {
    return has(params.features, FEATURE_FUSED_ISLANDS) && island_group_count > params.body_count / (8u * ISLAND_LANES);
}

// The contact that a thread works on, or NONE. Without a list that may be in a small island.
fn unfused_contact(thread: u32) -> u32 {
    return unfused_item(thread, params.body_count, status.unfused_contact_count);
}

// The same for the bodies.
fn unfused_body(thread: u32) -> u32 {
    return unfused_item(thread, 0u, status.unfused_body_count);
}

fn unfused_item(thread: u32, first: u32, count: u32) -> u32 {
    if dispatch.skips_small_islands == 0u || dispatch.is_extra != 0u || !lists_unfused_items(status.island_group_count) {
        return thread;
    } else if thread >= count {
        return NONE;
    }
    return unfused_items[first + thread];
}
