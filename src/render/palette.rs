//! The colour in which pictures and exports show a body.

use glam::Vec3;

use crate::{Body, BodyKind};

pub const STATIC_COLOR: [f32; 3] = [0.76, 0.75, 0.72];
const PALETTE: [[f32; 3]; 6] = [
    [0.91, 0.40, 0.28],
    [0.96, 0.62, 0.26],
    [0.96, 0.80, 0.42],
    [0.93, 0.89, 0.80],
    [0.24, 0.66, 0.62],
    [0.27, 0.48, 0.70],
];

/// In sRGB: the body's own colour, or else one that its slot picks from the palette.
pub fn body_color(slot: u32, body: &Body) -> Vec3 {
    match body.color {
        Some(color) => color.map(|channel| f32::from(channel) / 255.0),
        None if body.kind == BodyKind::Static => STATIC_COLOR,
        None => PALETTE[(PALETTE.len() as f32 * hash_to_unit(slot)) as usize],
    }
    .into()
}

/// The same, packed for WGSL's `unpack4x8unorm`. A body that can move is a little darker or lighter, to
/// tell it from its neighbours.
pub fn packed_color(slot: u32, body: &Body) -> u32 {
    let is_static = body.kind == BodyKind::Static;
    let brightness = if is_static { 1.0 } else { 0.9 + 0.1 * hash_to_unit(!slot) };
    let channels = (255.0 * brightness * body_color(slot, body)).round().extend(255.0);
    u32::from_le_bytes(channels.to_array().map(|channel| channel as u8))
}

fn hash_to_unit(seed: u32) -> f32 {
    let bits = seed.wrapping_add(1).wrapping_mul(0x9e37_79b1);
    let bits = (bits ^ (bits >> 15)).wrapping_mul(0x85eb_ca6b);
    ((bits ^ (bits >> 13)) >> 8) as f32 / (1 << 24) as f32
}
