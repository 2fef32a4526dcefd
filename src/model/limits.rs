//! The ranges that input must lie in, and the checks against them.
//!
//! The ranges are far wider than real use. They keep every product that the solver forms within an
//! `f32`. Each check takes the `key` that its error names, and no range admits NaN.

use std::ops::RangeInclusive;

use glam::{Quat, Vec3};

use crate::error::Invalid;

pub type Range = RangeInclusive<f32>;
/// The outcome of validating a value.
pub type Checked = Result<(), Invalid>;

pub const MAX_BODIES: usize = 1 << 24;
/// In one batch. An index fits in two digits of the radix sort.
pub const MAX_WORLDS: usize = 1 << 16;
pub const MAX_COLLIDERS_PER_BODY: usize = 1024;
pub const MAX_INITIAL_CONTACTS: u32 = 1 << 24;
pub const MAX_ANCESTORS: u32 = 32;
pub const MAX_FLOATERS_PER_BODY: u32 = 256;
pub const MAX_JOINTS: usize = 1 << 22;
pub const MAX_WHEELS_PER_BODY: u32 = 32;
pub const MAX_WAVES: usize = 32;
/// How many waves stand for a spectrum.
pub const SPECTRUM_WAVES: usize = 128;
/// The waves of two seas, while one fades into the other.
pub const MAX_SUMMED_WAVES: usize = 2 * (MAX_WAVES + SPECTRUM_WAVES);
pub const MAX_POOLS: usize = 64;
pub const MAX_DISPLACING_TRIANGLES: usize = 1 << 18;
/// A hull of n vertices has 2n − 4 triangles, so this makes 254.
pub const MAX_HULL_VERTICES: usize = 129;
pub const MAX_TRIANGLES: usize = 1 << 22;
pub const MAX_KEYS: usize = 1 << 21;
/// The shortest time between two keys of a curve, in seconds. It bounds the keys within a step.
pub const MIN_KEY_INTERVAL: f64 = 1e-6;
pub const LAYERS: u32 = 32;

/// A coordinate in the world, in metres.
pub const COORDINATE: Range = -1e8..=1e8;
/// A coordinate within a shape or a body, in metres.
pub const VERTEX: Range = -1e6..=1e6;
/// The size of a shape in metres, or a scale factor.
pub const LENGTH: Range = 1e-4..=1e6;
pub const MASS: Range = 1e-9..=1e18;
pub const DENSITY: Range = 1e-6..=1e12;
pub const INERTIA: Range = 1e-15..=f32::INFINITY;
pub const SPEED: Range = -1e8..=1e8;
/// The speed of a current or a wind.
pub const FLOW_SPEED: Range = -1e4..=1e4;
pub const FORCE: Range = -1e20..=1e20;
/// The largest force or torque that something may apply or bear.
pub const STRENGTH: Range = 0.0..=f32::INFINITY;
/// A friction coefficient, a threshold, or another number that cannot be negative.
pub const COEFFICIENT: Range = 0.0..=1e6;
pub const FRACTION: Range = 0.0..=1.0;
pub const DRAG: Range = 0.0..=f32::INFINITY;
pub const SECONDS: Range = 0.0..=1e9;
pub const TIMESTEP: Range = 1e-6..=1.0;

pub fn number(key: &'static str, value: f32, range: Range) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    Err(Invalid::new(key, format!("is {value:?}, but must be {}", describe(&range))))
}

/// Checks each component against the range.
pub fn vector(key: &'static str, value: Vec3, range: Range) -> Checked {
    if value.to_array().iter().all(|part| range.contains(part)) {
        return Ok(());
    }
    let (parts, range) = (value.to_array(), describe(&range));
    Err(Invalid::new(key, format!("is {parts:?}, but each part must be {range}")))
}

pub fn count(key: &'static str, value: u32, range: RangeInclusive<u32>) -> Checked {
    if range.contains(&value) {
        return Ok(());
    }
    let (min, max) = range.into_inner();
    Err(Invalid::new(key, format!("is {value}, but the limits are {min} and {max}")))
}

/// Checks that a quaternion can be normalised.
pub fn rotation(key: &'static str, value: Quat) -> Checked {
    if (1e-6..=1e6).contains(&value.length()) {
        return Ok(());
    }
    Err(Invalid::new(key, "must be finite, and as a quaternion not zero"))
}

/// Checks that a vector can be normalised.
pub fn direction(key: &'static str, value: Vec3) -> Checked {
    value.try_normalize().map(drop).ok_or_else(|| Invalid::new(key, "must be finite, and not zero"))
}

/// Checks that a character's rotation leaves its Y axis vertical.
pub fn upright(rotation: Quat) -> Checked {
    if (rotation.normalize() * Vec3::Y).distance(Vec3::Y) < 1e-3 {
        return Ok(());
    }
    Err(Invalid::new("rotation", "of a character must be about Y alone"))
}

/// Checks the depth of a body in its hierarchy.
pub fn ancestors(count: u32) -> Checked {
    if count <= MAX_ANCESTORS {
        return Ok(());
    }
    Err(Invalid::new("parent", format!("nests bodies past the limit of {MAX_ANCESTORS} ancestors")))
}

fn describe(range: &Range) -> String {
    format!("a number from {:?} to {:?}", range.start(), range.end())
}
