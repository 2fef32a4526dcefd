//! The grid of the sort-and-sweep broadphase: converts AABBs to strips, and strips to sort keys.
//!
//! The CPU twin of `shaders/broadphase/grid.wgsl`, which explains quanta, strips, levels and
//! buckets.

use glam::{IVec3, UVec3, Vec3, ivec3};

use crate::pipeline::constants::broadphase::{
    BUCKET_STRIDE_X, BUCKET_STRIDE_Y, LEVEL_BITS, MAX_QUANTA, MAX_SPAN, STRIP_LENGTH_BITS,
    STRIP_WIDTH_BITS, WORLD_HASH,
};
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::records::{Aabb, Params, WorldParams};

/// The base-2 logarithm of a strip's size in quanta.
const STRIP_BITS: UVec3 = UVec3::new(STRIP_LENGTH_BITS, STRIP_WIDTH_BITS, STRIP_WIDTH_BITS);
/// The largest x offset within a strip, and so the mask of that part of a key.
pub const MAX_X_OFFSET: i32 = (1 << STRIP_LENGTH_BITS) - 1;

/// An AABB in the quanta of one level. Both ends are inclusive.
#[derive(Clone, Copy)]
pub struct QuantisedAabb {
    pub min: IVec3,
    pub max: IVec3,
}

impl QuantisedAabb {
    /// Converts an AABB from metres to the quanta of its world's level 0.
    #[inline]
    pub fn of(aabb: &Aabb, world: &WorldParams) -> Self {
        let min = quantise(aabb.min, world);
        Self { min, max: min.max(quantise(aabb.max, world)) }
    }

    /// The finest level on which this AABB of level 0 spans less than `MAX_SPAN` quanta along every
    /// axis.
    #[inline]
    pub fn level(&self) -> u32 {
        let span = (self.max - self.min).max_element();
        (u32::BITS - (span as u32 / MAX_SPAN).leading_zeros()).div_ceil(LEVEL_BITS)
    }

    /// Converts from the quanta of level 0 to those of `level`, in the world of this index.
    #[inline]
    pub fn on_level(&self, level: u32, world: usize) -> Self {
        Self { min: on_level(self.min, level, world), max: on_level(self.max, level, world) }
    }

    /// Visits the strips that the AABB touches, in the shader's order.
    #[inline]
    pub fn for_each_strip(&self, mut visit: impl FnMut(IVec3)) {
        let (start, end) = (strip_at(self.min), strip_at(self.max) + 1);
        for x in start.x..end.x {
            for y in start.y..end.y {
                for z in start.z..end.z {
                    visit(ivec3(x, y, z));
                }
            }
        }
    }
}

/// Converts a point from metres to the quanta of level 0, rounding down.
#[inline]
pub fn quantise(point: Vec3, world: &WorldParams) -> IVec3 {
    let limit = Vec3::splat(MAX_QUANTA);
    let scaled = (point * world.quanta_per_metre).clamp(-limit, limit);
    // This avoids `floor`, which is a library call on CPUs without SSE 4.1.
    let truncated = scaled.as_ivec3();
    truncated - IVec3::from(truncated.as_vec3().cmpgt(scaled))
}

/// Converts a point from the quanta of level 0 to those of `level`, and moves it away from those of
/// other worlds.
#[inline]
pub fn on_level(quanta: IVec3, level: u32, world: usize) -> IVec3 {
    let hash = (world as u32).wrapping_mul(WORLD_HASH);
    let (x, z) = (hash >> (32 - STRIP_LENGTH_BITS), (hash >> 4) % (1 << 20));
    (quanta >> (level * LEVEL_BITS)) + UVec3::new(x, 0, z << STRIP_WIDTH_BITS).as_ivec3()
}

/// The grid whose number of buckets these parameters give.
pub struct Grid<'a>(pub &'a Params);

impl Grid<'_> {
    pub fn level_of_key(&self, key: u32) -> u32 {
        key >> (self.0.bucket_bits + STRIP_LENGTH_BITS)
    }

    /// The smallest key of a strip: its level and its bucket, with an x offset of 0.
    pub fn strip_key(&self, level: u32, strip: IVec3) -> u32 {
        let strides = UVec3::new(BUCKET_STRIDE_X, BUCKET_STRIDE_Y, 1);
        let terms = strip.as_uvec3().wrapping_mul(strides);
        let hash = terms.x.wrapping_add(terms.y).wrapping_add(terms.z);
        let bucket = hash & ((1 << self.0.bucket_bits) - 1);
        (level << self.0.bucket_bits | bucket) << STRIP_LENGTH_BITS
    }
}

/// The coordinates of the strip that contains a quantised point.
pub fn strip_at(quanta: IVec3) -> IVec3 {
    quanta >> STRIP_BITS
}

/// How many quanta `x` lies from the strip's start, clamped to the strip.
pub fn x_offset_in(strip: IVec3, x: i32) -> u32 {
    (x - (strip.x << STRIP_LENGTH_BITS)).clamp(0, MAX_X_OFFSET) as u32
}

/// Whether the collider's body is static. Two such colliders never make a pair.
pub fn is_static(aabb: &Aabb) -> bool {
    !aabb.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC)
}
