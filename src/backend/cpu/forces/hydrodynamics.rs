//! Sums, collider by collider, the integrals from which `buoyancy` derives the water's forces on a
//! body. A collider that is long compared with the waves is cut into pieces, and each is clipped
//! against the plane that best fits the surface over it.
//!
//! The CPU twin of `shaders/forces/hydrodynamics.wgsl`, which has the equations.

use glam::{Mat3, Quat, UVec3, Vec3, Vec3Swizzles, uvec3, vec3};

use super::displacement::{Displacement, piece_displacement};
use crate::pipeline::constants::forces::ROUND_LEVER_FRACTION;
use crate::pipeline::constants::geometry::CYLINDER;
use crate::pipeline::flags::ColliderFlags;
use crate::pipeline::math::waves::sample_water;
use crate::pipeline::math::{off_diagonal_of, rotate};
use crate::pipeline::records::{Body, Collider, GeometryWord, Params, State};

/// Sums over the submerged parts of a body's pieces, in world axes and about its centre of mass.
#[derive(Default)]
pub struct HydroSums {
    pub displacement: Displacement,
    /// The rate at which the surface's rise and fall changes ∫ (1, x, z) dV.
    pub displacement_rate: Vec3,
    /// ∫ a dV, for the water's acceleration a.
    pub acceleration: Vec3,
    /// ∫ r × a dV
    pub acceleration_moment: Vec3,
    /// ∫ u dV, for the water's velocity u.
    pub velocity: Vec3,
    /// The symmetric tensor A for which dᵀ A d is the frontal area in a flow along d.
    pub area_diagonal: Vec3,
    pub area_off_diagonal: Vec3,
    /// The same for rotation about d: ∫ r² dA of the frontal area, at the distance r from the axis.
    pub area_moment_diagonal: Vec3,
    pub area_moment_off_diagonal: Vec3,
}

impl HydroSums {
    /// Adds one collider of the body. `origin` is the body's centre of mass, with its height
    /// measured from the mean water level.
    pub fn add_collider(
        &mut self,
        collider: &Collider,
        geometry: &[GeometryWord],
        body: &Body,
        state: &State,
        origin: Vec3,
        params: &Params,
    ) {
        let center = rotate(state.rotation, collider.center - body.center_of_mass);
        let is_cylinder = collider.geometry_offset == CYLINDER;
        let is_circular = is_cylinder && collider.half_extents.x == collider.half_extents.z;
        let axes = Mat3::from_quat(state.rotation * collider.rotation);
        let axes = if is_circular { without_roll(axes) } else { axes };
        let size = 2.0 * (collider.half_extents + collider.radius);
        let counts = piece_counts(collider, size, params);
        let piece_half = 0.5 * size / counts.as_vec3();
        let is_round = collider.radius > 0.0;
        // A disc has ¾ of the variance of the square around it.
        let spread = if is_cylinder { Vec3::splat(0.75_f32.sqrt()).with_y(1.0) } else { Vec3::ONE };
        let footprint = footprint_covariance(&axes.mul_diagonal_scale(piece_half * spread))
            * if is_round { 0.75 } else { 1.0 };
        // The mean squared lever arm along each axis. Only a part of the radius counts.
        let (extent, offset) = (
            collider.half_extents * spread + ROUND_LEVER_FRACTION * collider.radius,
            axes.transpose() * center,
        );
        let arms_squared = extent * extent / 3.0 + offset * offset;
        // The same holds for a circular cylinder, but only as it spins about its axis.
        let spin_relief =
            f32::from(is_circular) * (1.0 - ROUND_LEVER_FRACTION.powi(2)) * extent.x * extent.x
                / 3.0;
        for n in 0..counts.element_product() {
            let index = uvec3(n % counts.x, n / counts.x % counts.y, n / (counts.x * counts.y));
            let local_center = (2.0 * index.as_vec3() + 1.0 - counts.as_vec3()) * piece_half;
            let piece_center = center + axes * local_center;
            // Sample the water halfway up the part of the piece that is below the mean level.
            let bottom = origin.y + piece_center.y - axes.row(1).abs().dot(piece_half);
            let depth = -0.5 * (bottom + (2.0 * (origin.y + piece_center.y) - bottom).min(0.0));
            let water = sample_water(origin.xz() + piece_center.xz(), depth, footprint, params);

            // Clip in a tilted frame, in which the surface over this piece is horizontal.
            let normal = vec3(-water.slope.x, 1.0, -water.slope.y).normalize();
            let tilt = Quat::from_vec4(normal.cross(Vec3::Y).extend(1.0 + normal.y).normalize());
            let tilt = Mat3::from_quat(tilt);
            let piece_level = (water.height - origin.y - piece_center.y) * normal.y;
            let collider_level = piece_level + normal.dot(piece_center - center);
            let (level, reference_point) =
                if is_round { (collider_level, center) } else { (piece_level, piece_center) };
            let mut piece = piece_displacement(
                collider,
                geometry,
                &(tilt * axes),
                piece_half,
                local_center.y,
                level,
            );
            if piece.volume <= 0.0 {
                continue;
            }
            // Back to world axes, and to the centre of mass.
            piece.moment = tilt.transpose() * piece.moment;
            let mut shifted = Displacement::default();
            shifted.add_shifted(&piece, reference_point);
            self.displacement.add_shifted(&shifted, Vec3::ZERO);
            self.displacement_rate +=
                shifted.waterplane * (water.height_rate + water.slope.dot(state.velocity.xz()));
            self.acceleration += water.acceleration * piece.volume;
            self.acceleration_moment += shifted.moment.cross(water.acceleration);
            self.velocity += water.velocity * piece.volume;

            // Along each axis, the frontal area is the submerged volume over the submerged length.
            let steepness = (axes.transpose() * normal).abs();
            let heights = steepness * collider.half_extents;
            let half_height =
                if is_cylinder { heights.y + heights.xz().length() } else { heights.element_sum() };
            let draft =
                (collider_level + half_height + collider.radius).max(1e-3 * size.min_element());
            let areas = piece.volume * size.recip().max(steepness / draft);
            let area_moments = areas.yzx() * arms_squared.zxy() + areas.zxy() * arms_squared.yzx()
                - Vec3::Y * ((areas.x + areas.z) * spin_relief);
            let [area_tensor, moment_tensor] = [areas, area_moments]
                .map(|diagonal| axes.mul_diagonal_scale(diagonal) * axes.transpose());
            self.area_moment_diagonal += moment_tensor.diagonal();
            self.area_moment_off_diagonal += off_diagonal_of(&moment_tensor.into());
            self.area_diagonal += area_tensor.diagonal();
            self.area_off_diagonal += off_diagonal_of(&area_tensor.into());
        }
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

/// The number of pieces along each of the collider's axes: at most 16 along a side, and about 25
/// over a face. A capsule or a cylinder is cut only across its axis, and a sphere or a convex hull
/// not at all.
fn piece_counts(collider: &Collider, size: Vec3, params: &Params) -> UVec3 {
    let face_size = (size * size.yzx()).max_element().sqrt();
    let piece_length = params.longest_piece.max(size.max_element() / 16.0).max(face_size / 5.0);
    let counts = (size / piece_length - 0.01).ceil().max(Vec3::ONE).as_uvec3();
    if collider.geometry_offset == CYLINDER {
        uvec3(1, counts.y, 1)
    } else if collider.flags.contains(ColliderFlags::HULL) {
        UVec3::ONE
    } else {
        UVec3::select(collider.half_extents.cmpgt(Vec3::ZERO), counts, UVec3::ONE)
    }
}

/// The covariance (xx, xz, zz) of a box's points, seen from above. The columns of `half_axes` lead
/// from the box's centre to three faces.
fn footprint_covariance(half_axes: &Mat3) -> Vec3 {
    (0..3).map(|k| half_axes.col(k).xxz() * half_axes.col(k).xzz()).sum::<Vec3>() / 3.0
}
