// The debug views of the broadphase, as the last step left it.

#import broadphase/grid
#import broadphase/manifold_slots
#import render/stroke

@vertex
fn swept_bounds(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    let b = aabbs[i];
    if b.body == NONE || all(b.min == b.max) {
        return no_stroke();
    }
    return box_line(vertex, b.min, b.max, ink.color.rgb);
}

// From each moving collider to the middle of the overlap. Grey unless the two touch.
@vertex
fn pair(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    if i >= status.pair_count || is_link(pairs[i]) {
        return no_stroke();
    }
    let a = aabbs[pairs[i].a];
    let b = aabbs[pairs[i].b];
    let own = aabbs[select(pairs[i].a, pairs[i].b, segment_of(vertex) == 1u)];
    if !has(own.flags, BODY_DYNAMIC | BODY_KINEMATIC) {
        return no_stroke();
    }
    let meeting = 0.5 * (max(a.min, b.min) + min(a.max, b.max));
    let color = select(vec3f(0.25), ink.color.rgb, has(manifolds[slot_of(i)].flags, MANIFOLD_TOUCHING | MANIFOLD_TRIGGER_OVERLAP));
    return stroke(vertex, 0.5 * (own.min + own.max) - frame.eye, meeting - frame.eye, color, 2.0);
}

// An entry's strip and its level. The key holds only a hash of the strip, so its collider's are tried.
fn strip_of(entry: u32) -> vec4i {
    if entry >= status.entry_count {
        return vec4i(-1i);
    }
    let b = fat_aabbs[sorted_entries[entry].value];
    let level = level_of(b);
    let block = block_on(level, b);
    for (var n = 0u; n < strip_count(block); n++) {
        let strip = nth_strip(block, n);
        if strip_key(level, strip) == (sorted_entries[entry].key & ~u32(LAST_PLACE)) {
            return vec4i(strip, i32(level));
        }
    }
    return vec4i(-1i);
}

// Each entry draws its strip as far as the next one, so that only the part that is swept shows.
@vertex
fn strip(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    let own = strip_of(i);
    let is_first = any(strip_of(i - 1u) != own);
    let is_last = any(strip_of(i + 1u) != own);
    let ends = box_edge(segment_of(vertex));
    if own.w < 0i || (ends[0].x == ends[1].x && !select(is_first, is_last, ends[0].x > 0.0)) {
        return no_stroke();
    }
    let size = vec3f(vec3u(1u) << STRIP_BITS) * (f32(1u << (u32(own.w) * LEVEL_BITS)) / params.quanta_per_metre);
    var low = vec3f(own.xyz) * size;
    var high = low + size;
    let start = fat_aabbs[sorted_entries[i].value].min.x;
    let end = select(fat_aabbs[sorted_entries[i + 1u].value].min.x, fat_aabbs[sorted_entries[i].value].max.x, is_last);
    high.x = clamp(end, low.x, high.x);
    low.x = max(start, low.x);
    // Drawn a little thin, so that neighbours do not share their lines.
    let inset = vec3f(0.0, 0.02 * size.yz);
    let hue = scatter(sorted_entries[i].key >> STRIP_LENGTH_BITS);
    return box_line(vertex, low + inset, high - inset, 0.55 + 0.45 * cos(2.0 * PI * (hue + vec3f(0.0, 0.33, 0.67))));
}
