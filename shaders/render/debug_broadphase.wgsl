// Vertex shaders for the debug views of the broadphase, as the last step left it: AABBs, pairs and
// the grid's strips. `render/lines.wgsl` explains instances and segments.

#import broadphase/grid
#import broadphase/manifold_slots
#import render/lines

// The AABB of collider i, swept over the step.
@vertex
fn swept_aabb(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    let aabb = aabbs[i];
    if aabb.body == NONE || all(aabb.min == aabb.max) {
        return no_line();
    }
    enter_world_of(aabb.body);
    return aabb_line(vertex, aabb.min, aabb.max, style.color.rgb);
}

// For each moving collider of pair i, a line from the centre of its AABB to the centre of the two
// AABBs' overlap. The lines are grey unless the colliders touch.
@vertex
fn pair(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    if i >= status.pair_count || is_link(pairs[i]) {
        return no_line();
    }
    let a = aabbs[pairs[i].a];
    let b = aabbs[pairs[i].b];
    let aabb = aabbs[select(pairs[i].a, pairs[i].b, segment_of(vertex) == 1u)];
    if !has(aabb.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        return no_line();
    }
    let overlap_center = 0.5 * (max(a.min, b.min) + min(a.max, b.max));
    let color = select(
        vec3f(0.25),
        style.color.rgb,
        has(manifolds[manifold_slot(i)].flags, MANIFOLD_TOUCHING | MANIFOLD_TRIGGER_OVERLAP),
    );
    let eye = frame.eye - tile_offset(world_index_of(aabb.body));
    return wide_line(vertex, 0.5 * (aabb.min + aabb.max) - eye, overlap_center - eye, color, 2.0);
}

// The grid coordinates (xyz) and the level (w) of a sorted entry's strip, or −1 if there is no such
// entry. The sort key holds only a hash of the strip, so this tries each strip that the collider's
// fat AABB touches.
fn strip_of_entry(entry: u32) -> vec4i {
    if entry >= status.entry_count {
        return vec4i(-1i);
    }
    let fat_aabb = fat_aabbs[sorted_entries[entry].value];
    enter_world_of(fat_aabb.body);
    let level = level_of(fat_aabb);
    let quantised = quantise_aabb(level, fat_aabb);
    for (var n = 0u; n < strip_count(quantised); n++) {
        let strip = nth_strip(quantised, n);
        if strip_key(level, strip) == (sorted_entries[entry].key & ~u32(MAX_X_OFFSET)) {
            return vec4i(strip, i32(level));
        }
    }
    return vec4i(-1i);
}

// Entry i draws its strip from its own fat AABB to the next entry's, so that only the part that is
// swept shows. A strip's colour comes from its key.
@vertex
fn strip_section(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    let previous = strip_of_entry(i - 1u);
    let next = strip_of_entry(i + 1u);
    // This comes last, and so leaves the thread in the entry's world.
    let strip = strip_of_entry(i);
    let is_first = any(previous != strip);
    let is_last = any(next != strip);
    let ends = cube_edge(segment_of(vertex));
    // Edges across the strip are drawn only at its two ends.
    if strip.w < 0i || (ends[0].x == ends[1].x && !select(is_first, is_last, ends[0].x > 0.0)) {
        return no_line();
    }
    let quantum = f32(1u << (u32(strip.w) * LEVEL_BITS)) / world.quanta_per_metre;
    var lower = vec3f((strip.xyz << STRIP_BITS) - world_shift()) * quantum;
    var upper = lower + vec3f(vec3u(1u) << STRIP_BITS) * quantum;
    let start = fat_aabbs[sorted_entries[i].value].min.x;
    let end = select(
        fat_aabbs[sorted_entries[i + 1u].value].min.x,
        fat_aabbs[sorted_entries[i].value].max.x,
        is_last,
    );
    upper.x = clamp(end, lower.x, upper.x);
    lower.x = max(start, lower.x);
    // The inset keeps neighbouring strips from sharing their lines.
    let inset = vec3f(0.0, 0.02 * (upper - lower).yz);
    let hue = hash_to_unit(sorted_entries[i].key >> STRIP_LENGTH_BITS);
    return aabb_line(
        vertex, lower + inset, upper - inset, 0.55 + 0.45 * cos(2.0 * PI * (hue + vec3f(0.0, 0.33, 0.67))),
    );
}
