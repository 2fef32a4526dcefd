// The worlds of a batch. They share every buffer and every dispatch, and each body slot belongs to one
// of them for good. A lone world runs the same kernels as a batch, so that both round alike.

// The world that this thread works in, and its index. `enter_world` sets both.
var<private> world: WorldParams;
var<private> world_index: u32;

// A lone world has no `body_worlds`. The test depends on the thread, as in `active_index`.
fn world_index_of(body: u32) -> u32 {
    if body >= select(0u, params.body_count, params.world_count > 1u) {
        return 0u;
    }
    return body_worlds_at(body);
}

fn world_of(body: u32) -> WorldParams {
    return worlds_at(world_index_of(body));
}

fn enter_world(index: u32) {
    world_index = index;
    world = worlds_at(index);
}

fn enter_world_of(body: u32) {
    enter_world(world_index_of(body));
}

// The layers with which the layer in a body's `flags` does not collide in the world of this index.
fn layers_ignored_by(flags: u32, index: u32) -> u32 {
    return ignored_layers_at(32u * index + (flags >> LAYER_SHIFT));
}

// Where the world of this index is drawn. The first is where it is, and rows run along x.
fn tile_offset(index: u32) -> vec3f {
    let columns = max(params.tile_columns, 1u);
    return vec3f(vec3u(index % columns, 0u, index / columns)) * vec3f(params.tile_size.x, 0.0, params.tile_size.y);
}

// The texels of a table, counted row by row.
fn table_texel(table: texture_2d<u32>, index: u32) -> vec4u {
    return textureLoad(table, vec2u(index % TABLE_WIDTH, index / TABLE_WIDTH), 0);
}
