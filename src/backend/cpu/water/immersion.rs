//! Places a piece in the world, and clips it against the plane that best fits the surface over it.
//!
//! The CPU twin of `shaders/water/immersion.wgsl`.

use glam::{Mat3, Quat, Vec3, Vec3Swizzles, vec3};

use super::clipped_triangles::Displacement;
use super::displacement::clip_piece;
use crate::pipeline::flags::PieceKind;
use crate::pipeline::math::waves::Surface;
use crate::pipeline::math::{outer, rotate};
use crate::pipeline::records::{GeometryWord, ShapePiece};

/// A piece in the world. Positions are from the body's centre of mass.
pub struct PlacedPiece<'a> {
    pub piece: &'a ShapePiece,
    /// The whole shape's centre and axes.
    pub center: Vec3,
    pub axes: Mat3,
    pub piece_center: Vec3,
    /// The covariance of the piece as seen from above, over which the waves are averaged.
    pub footprint: Vec3,
}

/// The submerged part of a placed piece.
pub struct Immersion {
    /// In world axes, about the centre of mass.
    pub displacement: Displacement,
    pub centroid: Vec3,
    /// ∫ r rᵀ dV about the centroid, and the centroid's depth below the surface.
    pub spread: Mat3,
    pub depth: f32,
    /// How steeply each of the shape's axes meets the surface, from 0 to 1.
    pub steepness: Vec3,
    /// The depth of the whole shape's lowest point, and the shape's height.
    pub draft: f32,
    pub height: f32,
    pub skin_area: Vec3,
}

impl<'a> PlacedPiece<'a> {
    pub fn new(piece: &'a ShapePiece, rotation: Quat) -> Self {
        let center = rotate(rotation, piece.center);
        let axes = Mat3::from_quat(rotation * piece.rotation);
        let axes = if is_circular_cylinder(piece) { without_roll(axes) } else { axes };
        let footprint =
            footprint_covariance(&axes.mul_diagonal_scale(piece.piece_half * disc_spread(piece)))
                * if piece.radius > 0.0 { 0.75 } else { 1.0 };
        Self { piece, center, axes, piece_center: center + axes * piece.piece_center, footprint }
    }

    pub fn is_circular(&self) -> bool {
        self.piece.radius > 0.0 || is_circular_cylinder(self.piece)
    }

    /// Where a pressure that is centred on `point` acts. On a circular shape it points at the core.
    pub fn pressure_center(&self, point: Vec3) -> Vec3 {
        let (core, axis) = (self.piece.half_extents.y, self.axes.y_axis);
        let along = (point - self.center).dot(axis).clamp(-core, core);
        if self.is_circular() { self.center + axis * along } else { point }
    }

    /// `altitude` is the height of the centre of mass above the mean level. Returns `None` if the
    /// piece is dry.
    pub fn immerse(
        &self,
        altitude: f32,
        surface: &Surface,
        geometry: &[GeometryWord],
    ) -> Option<Immersion> {
        let &Self { piece, center, axes, piece_center, .. } = self;
        let normal = vec3(-surface.slope.x, 1.0, -surface.slope.y).normalize();
        let tilt = Mat3::from_quat(Quat::from_vec4(
            normal.cross(Vec3::Y).extend(1.0 + normal.y).normalize(),
        ));
        let piece_level = (surface.height - altitude - piece_center.y) * normal.y;
        let shape_level = piece_level + normal.dot(piece_center - center);
        let (level, reference) =
            if piece.radius > 0.0 { (shape_level, center) } else { (piece_level, piece_center) };
        let (mut part, skin_area) = clip_piece(piece, geometry, &(tilt * axes), level);
        if part.volume <= 0.0 {
            return None;
        }
        part.moment = tilt.transpose() * part.moment;
        part.second_moment = tilt.transpose() * part.second_moment * tilt;
        let reach = Vec3::splat(piece.piece_radius + reference.distance(piece_center));
        let offset = (part.moment / part.volume).clamp(-reach, reach);

        let steepness = (axes.transpose() * normal).abs();
        let heights = steepness * piece.half_extents;
        let is_cylinder = piece.kind == PieceKind::CYLINDER;
        let core_height =
            if is_cylinder { heights.y + heights.xz().length() } else { heights.element_sum() };
        Some(Immersion {
            displacement: part.shifted(reference),
            centroid: reference + offset,
            spread: part.second_moment - outer(offset, offset) * part.volume,
            depth: (level - normal.dot(offset)).max(0.0),
            steepness,
            draft: (shape_level + core_height + piece.radius)
                .max(1e-3 * shape_size(piece).min_element()),
            height: 2.0 * (core_height + piece.radius),
            skin_area,
        })
    }
}

pub fn is_circular_cylinder(piece: &ShapePiece) -> bool {
    piece.kind == PieceKind::CYLINDER && piece.half_extents.x == piece.half_extents.z
}

pub fn shape_size(piece: &ShapePiece) -> Vec3 {
    2.0 * (piece.half_extents + piece.radius)
}

/// A disc has ¾ of the variance of the square around it.
pub fn disc_spread(piece: &ShapePiece) -> Vec3 {
    if piece.kind == PieceKind::CYLINDER {
        Vec3::splat(0.75_f32.sqrt()).with_y(1.0)
    } else {
        Vec3::ONE
    }
}

/// The axes turned about Y until Z is horizontal. A circular cylinder is the same in both, and the
/// areas along these axes do not depend on its roll angle.
fn without_roll(axes: Mat3) -> Mat3 {
    let across = Vec3::Y.cross(axes.y_axis);
    if across.length() < 1e-6 {
        return axes;
    }
    Mat3::from_cols(axes.y_axis.cross(across.normalize()), axes.y_axis, across.normalize())
}

/// The covariance (xx, xz, zz) of a box's points, seen from above. The columns of `half_axes` lead
/// from the box's centre to three faces.
fn footprint_covariance(half_axes: &Mat3) -> Vec3 {
    (0..3).map(|k| half_axes.col(k).xxz() * half_axes.col(k).xzz()).sum::<Vec3>() / 3.0
}
