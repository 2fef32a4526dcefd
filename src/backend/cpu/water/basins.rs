//! Which water is at a place. A *basin* is the sea, with the index 0, or pool n, with the index n + 1.
//!
//! The CPU twin of `shaders/water/basins.wgsl`.

use std::collections::HashMap;
use std::sync::Arc;

use glam::{Vec3, Vec3Swizzles};

use crate::pipeline::math::waves::FourWaves;
use crate::pipeline::records::{Pool, Wave, WorldParams, Worlds};

/// All the water of a world.
#[derive(Clone, Copy)]
pub struct Basins<'a> {
    pub world: &'a WorldParams,
    pub waves: &'a [FourWaves],
    pub pools: &'a [Pool],
}

/// The water of every world.
pub struct Waters<'a> {
    worlds: Worlds<'a>,
    pools: &'a [Pool],
    /// Each world's waves. Worlds that share theirs share these too.
    waves: Vec<Arc<[FourWaves]>>,
}

impl<'a> Waters<'a> {
    pub fn new(worlds: Worlds<'a>, waves: &[Wave], pools: &'a [Pool]) -> Self {
        let mut grouped = HashMap::<_, Arc<[FourWaves]>>::new();
        let waves_of = |world: &WorldParams| {
            let group = || FourWaves::group(&waves[world.waves()]).into();
            grouped.entry(world.waves()).or_insert_with(group).clone()
        };
        Self { worlds, pools, waves: worlds.params.iter().map(waves_of).collect() }
    }

    /// The water of this body's world.
    pub fn around(&self, body: u32) -> Basins<'_> {
        let (index, world) = (self.worlds.index_of(body), self.worlds.of(body));
        Basins { world, waves: &self.waves[index], pools: &self.pools[world.pools()] }
    }
}

pub struct Basin<'a> {
    pub index: u32,
    /// The mean level. It is −`FAR` where there is no water.
    pub level: f32,
    pub highest_crest: f32,
    pub waves: &'a [FourWaves],
    pub density: f32,
    pub drag: f32,
    pub current: Vec3,
    pub is_marine: bool,
}

/// The water that is within a body's bounding sphere.
pub struct NearbyWater {
    pub is_any: bool,
    pub is_moving: bool,
    /// Whether the sphere reaches across the side of a pool.
    pub has_edge: bool,
}

impl Basin<'_> {
    pub fn is_moving(&self) -> bool {
        !self.waves.is_empty() || self.current != Vec3::ZERO
    }
}

impl<'a> Basins<'a> {
    pub fn get(self, index: u32) -> Basin<'a> {
        let Self { world, waves, pools } = self;
        match index.checked_sub(1).map(|n| &pools[n as usize]) {
            None => Basin {
                index,
                level: world.water_height,
                highest_crest: world.highest_crest,
                waves,
                density: world.water_density,
                drag: world.water_drag,
                current: world.current,
                is_marine: world.is_sea_marine != 0,
            },
            Some(pool) => Basin {
                index,
                level: pool.upper.y,
                highest_crest: 0.0,
                waves: &[],
                density: pool.density,
                drag: pool.drag,
                current: pool.current,
                is_marine: pool.is_marine != 0,
            },
        }
    }

    /// The water that acts on something which is centred on `point`, and reaches that far down.
    pub fn at(self, point: Vec3, reach: f32) -> Basin<'a> {
        let basin = self.get(self.index_at(point, reach));
        if basin.index == 0 {
            return basin;
        }
        // Where the tide or another pool covers a pool, the surface is theirs.
        let cover = self.get(self.index_at(point.with_y(basin.level), 0.0));
        if cover.level <= basin.level {
            basin
        } else if point.y >= basin.level {
            cover
        } else {
            let Basin { level, highest_crest, waves, .. } = cover;
            Basin { level, highest_crest, waves, ..basin }
        }
    }

    /// The first pool that holds the point, or else the nearest within `reach` below it, or else the sea.
    fn index_at(self, point: Vec3, reach: f32) -> u32 {
        let gap = |pool: &Pool| (point.y - pool.upper.y).max(0.0);
        let reached = self.pools.iter().zip(1..).filter(|(pool, _)| {
            point.cmpge(pool.lower).all() && (point - reach * Vec3::Y).cmplt(pool.upper).all()
        });
        reached.min_by(|a, b| gap(a.0).total_cmp(&gap(b.0))).map_or(0, |(_, index)| index)
    }

    pub fn near(self, center: Vec3, radius: f32) -> NearbyWater {
        let (sea, lower, upper) = (self.get(0), center - radius, center + radius);
        let is_near_sea = (center.y - sea.level) - radius < sea.highest_crest;
        let mut near = NearbyWater { is_any: is_near_sea, is_moving: false, has_edge: false };
        let mut is_sheltered = false;
        for pool in self.pools {
            if upper.cmpgt(pool.lower).all() && lower.cmplt(pool.upper).all() {
                let is_within = lower.xz().cmpge(pool.lower.xz()).all()
                    && upper.xz().cmple(pool.upper.xz()).all();
                near.is_any = true;
                near.is_moving |= pool.current != Vec3::ZERO;
                near.has_edge |= !is_within;
                is_sheltered |= is_within && pool.upper.y >= sea.level;
            }
        }
        near.is_moving |= is_near_sea && sea.is_moving() && !is_sheltered;
        near
    }
}
