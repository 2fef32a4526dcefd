use glam::{IVec3, UVec3, Vec3, ivec3};

use crate::pipeline::constants::broadphase::{
    BUCKET_STRIDE_X, BUCKET_STRIDE_Y, LAST_QUANTUM, LEVEL_BITS, LONGEST_SPAN, STRIP_LENGTH_BITS,
    STRIP_WIDTH_BITS,
};
use crate::pipeline::records::{Aabb, Params};

const STRIP_BITS: UVec3 = UVec3::new(STRIP_LENGTH_BITS, STRIP_WIDTH_BITS, STRIP_WIDTH_BITS);
pub const LAST_PLACE: i32 = (1 << STRIP_LENGTH_BITS) - 1;

/// Bounds in quanta, both ends included.
#[derive(Clone, Copy)]
pub struct Block {
    pub low: IVec3,
    pub high: IVec3,
}

impl Block {
    pub fn strips(&self) -> impl Iterator<Item = IVec3> + use<> {
        let (low, end) = (strip_at(self.low), strip_at(self.high) + 1);
        (low.x..end.x).flat_map(move |x| {
            (low.y..end.y).flat_map(move |y| (low.z..end.z).map(move |z| ivec3(x, y, z)))
        })
    }
}

pub struct Grid<'a>(pub &'a Params);

impl Grid<'_> {
    pub fn quantise(&self, point: Vec3) -> IVec3 {
        let last = Vec3::splat(LAST_QUANTUM);
        let scaled = (point * self.0.quanta_per_metre).clamp(-last, last);
        // `floor` is a library call on CPUs without SSE 4.1.
        let truncated = scaled.as_ivec3();
        truncated - IVec3::from(truncated.as_vec3().cmpgt(scaled))
    }

    pub fn level_of(&self, aabbs: &Aabb) -> u32 {
        let span = (self.quantise(aabbs.max) - self.quantise(aabbs.min)).max_element().max(0);
        (u32::BITS - (span as u32 / LONGEST_SPAN).leading_zeros()).div_ceil(LEVEL_BITS)
    }

    pub fn block_on(&self, level: u32, aabbs: &Aabb) -> Block {
        let low = self.quantise(aabbs.min) >> (level * LEVEL_BITS);
        Block { low, high: low.max(self.quantise(aabbs.max) >> (level * LEVEL_BITS)) }
    }

    pub fn level_in(&self, key: u32) -> u32 {
        key >> (self.0.bucket_bits + STRIP_LENGTH_BITS)
    }

    pub fn strip_key(&self, level: u32, strip: IVec3) -> u32 {
        let strides = UVec3::new(BUCKET_STRIDE_X, BUCKET_STRIDE_Y, 1);
        let parts = strip.as_uvec3().wrapping_mul(strides);
        let wrapped = parts.x.wrapping_add(parts.y).wrapping_add(parts.z);
        let bucket = wrapped & ((1 << self.0.bucket_bits) - 1);
        (level << self.0.bucket_bits | bucket) << STRIP_LENGTH_BITS
    }
}

pub fn strip_at(quanta: IVec3) -> IVec3 {
    quanta >> STRIP_BITS
}

pub fn place_in(strip: IVec3, x: i32) -> u32 {
    (x - (strip.x << STRIP_LENGTH_BITS)).clamp(0, LAST_PLACE) as u32
}
