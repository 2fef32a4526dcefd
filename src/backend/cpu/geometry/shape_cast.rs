//! Casts a moving and rotating convex shape against a collider, by conservative advancement.
//! `shaders/geometry/shape_cast.wgsl` has the bound on each advance.

use glam::{Mat3, Vec3};

use super::convex_shape::{ConvexShape, Core};
use super::gjk::{gjk_separation, initial_axis};
use super::pieces::{Pieces, is_back_facing};
use super::refine::Separation;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::geometry::{CAST_TOLERANCE, MAX_GJK_ITERATIONS};
use crate::pipeline::constants::narrowphase::GRAZING_OVERLAP;
use crate::pipeline::flags::CastFlags;
use crate::pipeline::math::{quat_from_angles, rotate};
use crate::pipeline::records::{Collider, GeometryWord};

/// The shape's motion per unit of time.
#[derive(Default)]
pub struct CastMotion {
    pub translation: Vec3,
    /// Axis times angle, in radians.
    pub angular_displacement: Vec3,
    /// From the centre of rotation to the shape's centre.
    pub arm: Vec3,
}

/// The two thresholds of a cast, as signed distances in metres. Having two lets a cast ignore a
/// graze, and still stop a real hit at the surface.
#[derive(Clone, Copy, Default)]
pub struct CastOptions {
    /// A hit is reported at the time when the distance fell to this.
    pub contact_distance: f32,
    /// The cast hits only if the distance falls to this. A shape that starts closer hits as soon as
    /// it gets any closer still.
    pub hit_distance: f32,
    pub flags: CastFlags,
}

/// Where a cast hit.
pub struct CastHit {
    /// The time at which the distance fell to `contact_distance`.
    pub contact_time: f32,
    /// The time at which the distance fell to `hit_distance`.
    pub hit_time: f32,
    /// The separation at `contact_time`.
    pub closest: Separation,
}

/// A shape and its motion, in the axes of the collider that it is cast against.
pub struct ShapeCast<'a> {
    pub shape: ConvexShape<'a>,
    pub motion: CastMotion,
    pub options: CastOptions,
}

impl ShapeCast<'_> {
    /// The earliest hit on any piece of a collider, up to the time `limit`. `origin` is the shape's
    /// centre, relative to the collider's.
    pub fn against(
        &self,
        collider: &Collider,
        geometry: &[GeometryWord],
        origin: Vec3,
        mut limit: f32,
    ) -> Option<CastHit> {
        // Rotation moves a point by no more than its arc, or than the diameter of its circle.
        let rotation_margin =
            self.motion.angular_displacement.length().min(2.0) * self.max_radius();
        let inflation = self.shape.aabb_half_extents()
            + (rotation_margin + self.options.contact_distance.max(0.0));
        let mut pieces =
            Pieces::near(collider, geometry, origin, self.motion.translation, inflation);
        let mut earliest = None;
        while let Some((_, piece)) = pieces.next(limit) {
            let can_hit = (self.options.flags.contains(CastFlags::HITS_BACK_FACES)
                || !is_back_facing(&piece))
                && !self.slides_along_plane(&piece);
            let hit = can_hit.then(|| self.cast_against_piece(&piece, limit)).flatten();
            if let Some(hit) = hit.filter(|hit| earliest.is_none() || hit.hit_time < limit) {
                (limit, earliest) = (hit.hit_time, Some(hit));
            }
        }
        earliest
    }

    /// A bound on the distance of the core's points from the centre of rotation.
    fn max_radius(&self) -> f32 {
        self.motion.arm.length() + self.shape.half.length()
    }

    /// Whether a shape that does not rotate stays on its side of a triangle's plane, to within
    /// `GRAZING_OVERLAP`. Such a triangle is skipped, so that a sliding shape does not catch on its
    /// edges.
    fn slides_along_plane(&self, piece: &ConvexShape) -> bool {
        let Self { shape, motion, options } = self;
        if !matches!(piece.core, Core::Triangle) || motion.angular_displacement != Vec3::ZERO {
            return false;
        }
        let normal = initial_axis(shape, piece);
        let gap = normal.dot(piece.axes.x_axis - shape.support(normal, &mut shape.initial_hint()))
            - shape.radius;
        gap > options.hit_distance - GRAZING_OVERLAP
            && normal.dot(motion.translation) <= 1e-5 * motion.translation.length()
    }

    /// Conservative advancement against one convex piece. If the iterations run out, the time
    /// reached counts as a hit.
    fn cast_against_piece(&self, piece: &ConvexShape, limit: f32) -> Option<CastHit> {
        let Self { shape: start, motion, options } = self;
        let (mut shape, mut normal) = (*start, initial_axis(start, piece));
        let (mut contact_time, mut at_contact) = (FAR, Separation::default());
        let (mut goal, mut hit_distance, mut t) =
            (options.contact_distance, options.hit_distance, 0.0);
        let mut arm = motion.arm;
        // The centripetal acceleration of the shape's centre.
        let acceleration =
            motion.angular_displacement.length() * motion.angular_displacement.cross(arm).length();
        for iteration in 0..MAX_GJK_ITERATIONS {
            let closest = gjk_separation(&shape, piece, normal, FAR, CAST_TOLERANCE);
            normal = closest.normal;
            if iteration == 0 {
                if closest.distance < -CAST_TOLERANCE
                    && !options.flags.contains(CastFlags::HITS_FROM_INSIDE)
                {
                    return None;
                }
                hit_distance = hit_distance.min(closest.distance - 2.0 * CAST_TOLERANCE);
            }
            if contact_time == FAR {
                at_contact = closest;
                if closest.distance - goal < CAST_TOLERANCE {
                    (contact_time, goal) = (t, hit_distance);
                }
            }
            if closest.distance - hit_distance < CAST_TOLERANCE {
                break;
            }
            let rotation_speed =
                motion.angular_displacement.cross(normal).length() * start.half.length();
            let closing_speed = (motion.translation + motion.angular_displacement.cross(arm))
                .dot(normal)
                + if 3 * iteration < 2 * MAX_GJK_ITERATIONS { rotation_speed } else { 0.0 };
            let remaining = closest.distance - goal;
            let mean_speed = 0.5
                * (closing_speed
                    + (closing_speed * closing_speed + 2.0 * acceleration * remaining).sqrt());
            if mean_speed * (limit - t) < remaining {
                return None;
            }
            t += remaining / mean_speed;
            let rotation = quat_from_angles(motion.angular_displacement * t);
            arm = rotate(rotation, motion.arm);
            shape.center = motion.translation * t + (arm - motion.arm);
            shape.axes = Mat3::from_quat(rotation) * start.axes;
        }
        Some(CastHit { contact_time: contact_time.min(t), hit_time: t, closest: at_contact })
    }
}
