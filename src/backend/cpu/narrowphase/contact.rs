//! The contact points that every pair of shapes produces, before they become a manifold. The twin
//! of `shaders/narrowphase/contact.wgsl`.

use glam::{Vec2, Vec3, Vec4, vec2, vec4};

use crate::pipeline::constants::FAR;
use crate::pipeline::math::{FAR4, masked};

/// Up to four points on A's surface with one normal. Each point is one lane of the vectors.
#[derive(Clone, Copy)]
pub struct Contact {
    /// The unit normal, from A to B.
    pub normal: Vec3,
    /// The points' x, y and z, relative to A's centre of mass.
    pub points: [Vec4; 3],
    /// Signed distance along the normal, negative for an overlap. `FAR` marks an absent point.
    pub separation: Vec4,
}

impl Contact {
    pub const NONE: Self = Self { normal: Vec3::Y, points: [Vec4::ZERO; 3], separation: FAR4 };

    pub fn two_points(normal: Vec3, p: Vec3, q: Vec3, separation: Vec2) -> Self {
        let points = [0, 1, 2].map(|k| vec4(p[k], q[k], 0.0, 0.0));
        Self { normal, points, separation: vec4(separation.x, separation.y, FAR, FAR) }
    }

    pub fn one_point(normal: Vec3, p: Vec3, separation: f32) -> Self {
        Self::two_points(normal, p, p, vec2(separation, FAR))
    }

    /// The separation of the deepest point, or `FAR` if there is no point.
    pub fn min_separation(&self) -> f32 {
        self.separation.min_element()
    }

    /// Moves the points from A's core to its surface.
    pub fn offset_to_surface(self, radius: f32) -> Self {
        self.translated(self.normal * radius)
    }

    /// The same contact with its points moved by `offset`.
    pub fn translated(self, offset: Vec3) -> Self {
        Self { points: [0, 1, 2].map(|k| self.points[k] + offset[k]), ..self }
    }

    /// The same contact with A and B swapped: the normal is reversed, and the points move to the
    /// other surface.
    pub fn flipped(self) -> Self {
        let gap = masked(self.separation.cmplt(FAR4), self.separation);
        let points = [0, 1, 2].map(|k| self.points[k] + self.normal[k] * gap);
        Self { normal: -self.normal, points, ..self }
    }
}
