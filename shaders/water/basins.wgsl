// Which water is at a place. A *basin* is the sea, with the index 0, or pool n, with the index n + 1.

#import common/math

struct Basin {
    index: u32,
    // The mean level. It is −FAR where there is no water.
    level: f32,
    highest_crest: f32,
    wave_count: u32,
    density: f32,
    drag: f32,
    current: vec3f,
    is_marine: bool,
}

// The water that is within a body's bounding sphere.
struct NearbyWater {
    is_any: bool,
    is_moving: bool,
    // Whether the sphere reaches across the side of a pool.
    has_edge: bool,
}

fn basin_of(index: u32) -> Basin {
    if index == 0u {
        return Basin(
            0u, params.water_height, params.highest_crest, params.wave_count,
            params.water_density, params.water_drag, params.current, params.is_sea_marine != 0u,
        );
    }
    let pool = pools[index - 1u];
    return Basin(index, pool.upper.y, 0.0, 0u, pool.density, pool.drag, pool.current, pool.is_marine != 0u);
}

// The first pool whose floor the point is over and whose surface is no more than `reach` below it,
// or else the sea.
fn basin_at(point: vec3f, reach: f32) -> Basin {
    var index = 0u;
    for (var n = params.pool_count; n > 0u; n--) {
        let pool = pools[n - 1u];
        index = select(index, n, all(point >= pool.lower) && all(point - reach * UP < pool.upper));
    }
    return basin_of(index);
}

fn water_near(center: vec3f, radius: f32) -> NearbyWater {
    let is_near_sea = (center.y - params.water_height) - radius < params.highest_crest;
    let sea_moves = params.wave_count > 0u || any(params.current != vec3f());
    var near = NearbyWater(is_near_sea, false, false);
    var is_sheltered = false;
    for (var n = 0u; n < params.pool_count; n++) {
        let pool = pools[n];
        if all(center + radius > pool.lower) && all(center - radius < pool.upper) {
            let is_within = all(center.xz - radius >= pool.lower.xz) && all(center.xz + radius <= pool.upper.xz);
            near = NearbyWater(true, near.is_moving || any(pool.current != vec3f()), near.has_edge || !is_within);
            is_sheltered = is_sheltered || is_within;
        }
    }
    near.is_moving = near.is_moving || (is_near_sea && sea_moves && !is_sheltered);
    return near;
}
