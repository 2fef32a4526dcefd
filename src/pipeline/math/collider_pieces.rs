//! Cuts a collider that is long compared with the waves into pieces.
//!
//! The CPU backend and the host share this twin of `shaders/water/collider_pieces.wgsl`.

use std::f32::consts::PI;

use glam::{UVec3, Vec3, Vec3Swizzles, uvec3, vec3};

use crate::pipeline::constants::geometry::CYLINDER;
use crate::pipeline::constants::water::PIECES_AT_EDGE;
use crate::pipeline::flags::{ColliderFlags, PieceKind};
use crate::pipeline::records::{Collider, ShapePiece};

/// The number of pieces along each of the collider's axes: at most 16 along a side, and about 25
/// over a face.
pub fn piece_counts(collider: &Collider, longest_piece: f32, is_at_edge: bool) -> UVec3 {
    let size = 2.0 * (collider.half_extents + collider.radius);
    let at_edge = if is_at_edge { size.max_element() / PIECES_AT_EDGE } else { longest_piece };
    let face_size = (size * size.yzx()).max_element().sqrt();
    let shortest = (size.max_element() / 16.0).max(face_size / 5.0);
    along_cut_axes(collider, counts_for(size, longest_piece.min(at_edge).max(shortest)))
}

/// The fewest pieces of at most about `piece_length` that make up this size.
pub fn counts_for(size: Vec3, piece_length: f32) -> UVec3 {
    (size / piece_length - 0.01).ceil().max(Vec3::ONE).as_uvec3()
}

/// A capsule or a cylinder is cut only across its axis, and a sphere or a convex hull not at all.
pub fn along_cut_axes(collider: &Collider, counts: UVec3) -> UVec3 {
    if collider.geometry_offset == CYLINDER {
        uvec3(1, counts.y, 1)
    } else if collider.flags.contains(ColliderFlags::HULL) {
        UVec3::ONE
    } else {
        UVec3::select(collider.half_extents.cmpgt(Vec3::ZERO), counts, UVec3::ONE)
    }
}

/// Piece `n` of the collider. A hull gets the areas of its box, which only simple water sees.
pub fn collider_piece(
    collider: &Collider,
    center_of_mass: Vec3,
    counts: UVec3,
    n: u32,
) -> ShapePiece {
    let &Collider { rotation, half_extents, radius: r, geometry_offset, .. } = collider;
    let size = 2.0 * (half_extents + r);
    let index = uvec3(n % counts.x, n / counts.x % counts.y, n / (counts.x * counts.y));
    let piece_half = 0.5 * size / counts.as_vec3();
    let piece_center = (2.0 * index.as_vec3() + 1.0 - counts.as_vec3()) * piece_half;

    let mut share = 1.0 / counts.element_product() as f32;
    let (box_volume, box_area) = (size.element_product(), size.yzx() * size.zxy());
    let (kind, volume, area, bluntness) = if geometry_offset == CYLINDER {
        let area = box_area * vec3(1.0, 0.25 * PI, 1.0);
        (PieceKind::CYLINDER, box_volume * (0.25 * PI), area, vec3(2.0 / 3.0, 1.0, 2.0 / 3.0))
    } else if collider.flags.contains(ColliderFlags::HULL) {
        (PieceKind::HULL, box_volume, box_area, Vec3::ONE)
    } else if r > 0.0 {
        let half_length = half_extents.y;
        let volume = PI * r * r * (2.0 * half_length + 4.0 / 3.0 * r);
        let from_middle =
            |y: f32| PI * (r * r * y - (y - y.clamp(-half_length, half_length)).powi(3) / 3.0);
        share = (from_middle(piece_center.y + piece_half.y)
            - from_middle(piece_center.y - piece_half.y))
            / volume;
        let side = vec3(1.0, 0.0, 1.0) * (4.0 * r * half_length);
        let area = side + PI * r * r;
        let kind = if half_length > 0.0 { PieceKind::CAPSULE } else { PieceKind::SPHERE };
        (kind, volume, area, 0.5 + side / (6.0 * area))
    } else {
        (PieceKind::BOX, box_volume, box_area, Vec3::ONE)
    };
    ShapePiece {
        center: collider.center - center_of_mass,
        rotation,
        half_extents,
        radius: r,
        piece_center,
        kind,
        piece_half,
        piece_radius: piece_half.length().min(collider.bounding_radius),
        frontal_area: area * share,
        volume: volume * share,
        displaces: 1,
        geometry_offset,
        ..with_bluntness(bluntness)
    }
}

/// A piece that has only the drag and the roundness of a shape. `bluntness` is the mean of
/// (normal · axis)² over the shape's frontal area along each axis.
pub fn with_bluntness(bluntness: Vec3) -> ShapePiece {
    let drag = (1.16 * bluntness - 0.11).max(Vec3::splat(0.1));
    let roundness = (2.0 - bluntness.dot(Vec3::splat(2.0 / 3.0))).clamp(0.0, 1.0);
    ShapePiece { water_drag: drag, air_drag: drag, roundness, ..ShapePiece::default() }
}
