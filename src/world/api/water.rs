//! Queries about the water: its height, and how far bodies are submerged.

use glam::{Vec3, Vec3Swizzles};

use crate::backend::readback::Readback;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::flags::Features;
use crate::pipeline::math::waves::{FourWaves, surface_at};
use crate::pipeline::records::BuoyancyState;
use crate::world::{BodyHandle, Request, World};
use crate::{Pool, Result};

/// How much of a body is in the water.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
#[non_exhaustive]
pub struct Wetness {
    /// The submerged fraction of the volume of the body's solid colliders, or of its displacing shapes, from 0 to 1.
    pub share: f32,
    /// How many of the body's floaters are below the surface.
    pub floaters: u32,
}

impl World {
    /// The height of the water's surface at a point's x and z, after the queued steps, or `None` where
    /// there is no water. The host computes it, so the call does not wait.
    ///
    /// It is the surface of the pool that the point is in, or else of the highest pool below it,
    /// unless other water covers that pool. Otherwise it is the sea's.
    pub fn water_height(&self, point: impl Into<Vec3>) -> Option<f32> {
        self.water_height_in(0, point)
    }

    /// The same in one world of a batch. A world that the batch lacks has no water.
    pub fn water_height_in(&self, world: usize, point: impl Into<Vec3>) -> Option<f32> {
        let (point, world) = (point.into(), self.body_set.worlds.get(world)?);
        let sea = world.settings.water.as_ref().map(|sea| {
            let waves = world
                .current_waves
                .get_or_init(|| FourWaves::group(&Vec::from_iter(world.waves())));
            sea.height + surface_at(point.xz(), waves).height
        });
        let pools_under = |point: Vec3| {
            let is_over = move |pool: &&Pool| {
                point.cmpge(pool.min).all() && point.xz().cmplt(pool.max.xz()).all()
            };
            world.settings.pools.iter().filter(is_over).map(|pool| pool.max.y)
        };
        let top_of_pool_at = |y: f32| pools_under(point.with_y(y)).find(|&level| y < level);
        // Another pool, or the tide, may cover the pool that the point is in.
        let top =
            std::iter::successors(top_of_pool_at(point.y), |&level| top_of_pool_at(level)).last();
        top.or(pools_under(point).reduce(f32::max)).into_iter().chain(sea).reduce(f32::max)
    }

    /// Waits, and returns how far each of these bodies was submerged when the last step began. A static
    /// body always counts as dry.
    pub fn wetness(&mut self, bodies: &[BodyHandle]) -> Result<Vec<Wetness>> {
        self.block_on(|world| world.request_wetness(bodies))
    }

    /// Asks for what [`wetness`](Self::wetness) would return now, without waiting.
    pub fn request_wetness(&mut self, bodies: &[BodyHandle]) -> Result<Request<Vec<Wetness>>> {
        let (slots, count) = (self.slots_of(bodies)?, bodies.len());
        if !self.body_set.sticky_features.contains(Features::WATER) {
            // No step has had water, so there is no buffer to read.
            let all_dry = move |_: &_, _: &_| Some(Ok(vec![Wetness::default(); count]));
            return Ok(self.open_requests.open(&self.body_set, all_dry));
        }
        self.request(Readback::of_records(Buffer::BuoyancyStates, slots), |readback, _| {
            let decode = |state: BuoyancyState| Wetness {
                share: state.submerged_fraction,
                floaters: state.wet_floaters,
            };
            readback.records(0).map(decode).collect()
        })
    }
}
