use glam::{Vec2, Vec3, Vec4, vec2, vec4};

use crate::pipeline::constants::FAR;
use crate::pipeline::math::{FAR4, masked};

/// Up to four points on A's surface, one in each lane.
#[derive(Clone, Copy)]
pub struct Contact {
    /// From A to B.
    pub normal: Vec3,
    /// The points' x, y and z.
    pub points: [Vec4; 3],
    /// `FAR` where there is no point.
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

    pub fn depth(&self) -> f32 {
        self.separation.min_element()
    }

    /// From A's core to its surface.
    pub fn lifted(self, radius: f32) -> Self {
        Self { points: [0, 1, 2].map(|k| self.points[k] + self.normal[k] * radius), ..self }
    }

    /// The same contact, seen from the other solid.
    pub fn flipped(self) -> Self {
        let gap = masked(self.separation.cmplt(FAR4), self.separation);
        let points = [0, 1, 2].map(|k| self.points[k] + self.normal[k] * gap);
        Self { normal: -self.normal, points, ..self }
    }
}

pub fn nearest_on_segments(a: Vec3, b: Vec3, offset: Vec3, reach: Vec2) -> Vec2 {
    let within = |x: f32, most: f32| x.max(-most).min(most);
    let (cosine, across) = (a.dot(b), a.cross(b));
    let free = offset.cross(b).dot(across) / across.length_squared().max(1e-10);
    let t = within(within(free, reach.x) * cosine - offset.dot(b), reach.y);
    vec2(within(t * cosine + offset.dot(a), reach.x), t)
}
