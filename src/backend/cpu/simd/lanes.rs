//! Loads the fields of one record for each lane into wide values.

use std::ptr;

use bytemuck::Pod;
use glam::{Quat, Vec2, Vec3, Vec4};

use super::float::{FloatW, LANES, MaskW, each_lane};
use super::rotation::QuatW;
use super::vectors::{Vec2W, Vec3W, Vec4W, vec2w};

/// A value of any type for each lane, most often a reference to a record.
#[derive(Clone, Copy)]
pub struct Lanes<T>(pub [T; LANES]);

impl<T: Copy> Lanes<T> {
    #[inline(always)]
    pub fn map<U: Copy>(self, f: impl Fn(T) -> U) -> Lanes<U> {
        Lanes(each_lane(
            #[inline(always)]
            |lane| f(self.0[lane]),
        ))
    }

    #[inline(always)]
    pub fn zip<U: Copy>(self, other: Lanes<U>) -> Lanes<(T, U)> {
        Lanes(each_lane(|lane| (self.0[lane], other.0[lane])))
    }

    /// The element of `records` that each lane names.
    #[inline(always)]
    pub fn look_up<R>(self, records: &[R], index: impl Fn(T) -> u32) -> Lanes<&R> {
        self.map(|value| &records[index(value) as usize])
    }

    #[inline(always)]
    pub fn mask(self, condition: impl Fn(T) -> bool) -> MaskW {
        MaskW::from_lanes(self.map(condition).0)
    }

    #[inline(always)]
    pub fn float(self, f: impl Fn(T) -> f32) -> FloatW {
        FloatW::from_lanes(self.map(f).0)
    }
}

impl<'a, R: Pod> Lanes<&'a R> {
    /// Loads the field that `field` points to. Records are laid out in rows of four words, and this
    /// transposes the field's whole row, so that the fields of one row share the work.
    #[inline(always)]
    pub fn load<F: Field + 'a>(self, field: impl Fn(&'a R) -> &'a F) -> F::Wide {
        let offset = ptr::from_ref(field(self.0[0])).addr() - ptr::from_ref(self.0[0]).addr();
        let rows = self.map(
            #[inline(always)]
            |record| row_of(record, offset / size_of::<Vec4>()),
        );
        F::from_row(Vec4W::from_lanes(rows.0), offset % size_of::<Vec4>() / size_of::<f32>())
    }
}

#[inline(always)]
fn row_of<R: Pod>(record: &R, row: usize) -> Vec4 {
    let rows: &[[f32; 4]] = bytemuck::cast_slice(std::slice::from_ref(record));
    Vec4::from_array(rows[row])
}

/// The type of a record's field that has a wide form.
pub trait Field {
    type Wide;

    /// The field that starts at this `word` of the row.
    fn from_row(row: Vec4W, word: usize) -> Self::Wide;
}

macro_rules! fields {
    ($($narrow:ty => $wide:ty, |$row:pat_param, $word:pat_param| $value:expr;)*) => {$(
        impl Field for $narrow {
            type Wide = $wide;

            #[inline(always)]
            fn from_row($row: Vec4W, $word: usize) -> $wide {
                $value
            }
        }
    )*};
}

fields! {
    f32 => FloatW, |row, word| row.to_array()[word];
    Vec2 => Vec2W, |row, word| vec2w(row.to_array()[word], row.to_array()[word + 1]);
    Vec3 => Vec3W, |row, _| row.truncate();
    Vec4 => Vec4W, |row, _| row;
    Quat => QuatW, |row, _| QuatW(row);
}
