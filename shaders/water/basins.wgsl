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
            0u, world.water_height, world.highest_crest, world.wave_count,
            world.water_density, world.water_drag, world.current, world.is_sea_marine != 0u,
        );
    }
    let pool = pools_at(world.first_pool + index - 1u);
    return Basin(index, pool.upper.y, 0.0, 0u, pool.density, pool.drag, pool.current, pool.is_marine != 0u);
}

// The water that acts on something which is centred on `point`, and reaches that far down.
fn basin_at(point: vec3f, reach: f32) -> Basin {
    var basin = basin_of(basin_index(point, reach));
    if basin.index == 0u {
        return basin;
    }
    // Where the tide or another pool covers a pool, the surface is theirs.
    let cover = basin_of(basin_index(vec3f(point.x, basin.level, point.z), 0.0));
    if cover.level <= basin.level {
        return basin;
    } else if point.y >= basin.level {
        return cover;
    }
    basin.level = cover.level;
    basin.highest_crest = cover.highest_crest;
    basin.wave_count = cover.wave_count;
    return basin;
}

// The first pool that holds the point, or else the nearest within `reach` below it, or else the sea.
fn basin_index(point: vec3f, reach: f32) -> u32 {
    var index = 0u;
    var nearest = FAR;
    for (var n = 0u; n < world.pool_count; n++) {
        let pool = pools_at(world.first_pool + n);
        let gap = max(point.y - pool.upper.y, 0.0);
        if gap < nearest && all(point >= pool.lower) && all(point - reach * UP < pool.upper) {
            index = n + 1u;
            nearest = gap;
        }
    }
    return index;
}

fn water_near(center: vec3f, radius: f32) -> NearbyWater {
    let is_near_sea = (center.y - world.water_height) - radius < world.highest_crest;
    let sea_moves = world.wave_count > 0u || any(world.current != vec3f());
    var near = NearbyWater(is_near_sea, false, false);
    var is_sheltered = false;
    for (var n = 0u; n < world.pool_count; n++) {
        let pool = pools_at(world.first_pool + n);
        if all(center + radius > pool.lower) && all(center - radius < pool.upper) {
            let is_within = all(center.xz - radius >= pool.lower.xz) && all(center.xz + radius <= pool.upper.xz);
            near = NearbyWater(true, near.is_moving || any(pool.current != vec3f()), near.has_edge || !is_within);
            is_sheltered = is_sheltered || (is_within && pool.upper.y >= world.water_height);
        }
    }
    near.is_moving = near.is_moving || (is_near_sea && sea_moves && !is_sheltered);
    return near;
}
