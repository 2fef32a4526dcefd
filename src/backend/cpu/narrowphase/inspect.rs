//! What `compare` needs to know about a pair in order to judge its manifold.

use glam::Vec3;

use super::manifold::PairContext;
use crate::backend::cpu::geometry::pieces::Pieces;
use crate::pipeline::buffers::Memory;
use crate::pipeline::flags::ColliderFlags;
use crate::pipeline::math::separation::{center_offset, sides_of};
use crate::pipeline::records::{Pair, Params};

fn place<'a>(pair: &Pair, memory: &'a Memory, params: &Params) -> PairContext<'a> {
    let [a, b] = sides_of(pair, memory);
    PairContext::new(pair, [a, b], center_offset(a, b), memory, params)
}

/// The largest coordinate, relative to collider A, of a vertex that GJK or clipping may use. On a
/// large triangle that is far more than any length in the manifold.
pub fn furthest_vertex(pair: &Pair, memory: &Memory, params: &Params) -> f32 {
    if pair.is_link() {
        return 0.0;
    }
    let PairContext { a, b, margin, sides, .. } = place(pair, memory, params);
    let flags = sides[0].collider.flags | sides[1].collider.flags;
    if !flags.contains(ColliderFlags::MESH) {
        return if flags.contains(ColliderFlags::HULL) {
            a.half.max(b.half).max_element()
        } else {
            0.0
        };
    }
    let origin = b.axes.transpose_mul_vec3(a.center - b.center);
    let reach = Vec3::splat(sides[0].collider.bounding_radius + margin);
    let mut pieces = Pieces::near(sides[1].collider, &memory.geometry, origin, Vec3::ZERO, reach);
    let vertices = std::iter::from_fn(|| pieces.next(1.0)).flat_map(|(_, piece)| piece.vertices());
    vertices.map(|vertex| vertex.abs().max_element()).fold(0.0, f32::max)
}

/// The gap between two convex colliders along a unit axis from A to B, or their speculative margin
/// if that is less.
pub fn gap_along(axis: Vec3, pair: &Pair, memory: &Memory, params: &Params) -> f32 {
    let PairContext { a, b, margin, .. } = place(pair, memory, params);
    let between = b.support(-axis, &mut b.initial_hint()) - a.support(axis, &mut a.initial_hint());
    (between.dot(axis) - a.radius - b.radius).min(margin)
}
