use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec2, Vec3, vec2};

const DISTANCES: (f32, f32) = (1e-4, 1e9);

/// A camera that circles its target, with Y up. Angles are in radians.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    pub distance: f32,
    /// At zero it looks along −Z.
    pub yaw: f32,
    /// How far above the target it is.
    pub pitch: f32,
    /// From the bottom of the picture to the top.
    pub fov: f32,
}

impl Camera {
    /// Turns +X to the right of the picture, +Y to its top, and +Z toward the eye.
    pub fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)
    }

    pub fn eye(&self) -> Vec3 {
        self.target + self.rotation() * Vec3::Z * self.distance
    }

    pub fn forward(&self) -> Vec3 {
        self.rotation() * Vec3::NEG_Z
    }

    /// Half of the picture's width and height, at depth 1.
    pub fn half_extent(&self, aspect: f32) -> Vec2 {
        vec2(aspect, 1.0) * (0.5 * self.fov).tan()
    }

    /// From the eye to what a place in a picture of this size shows at depth 1.
    pub fn ray(&self, place: Vec2, size: Vec2) -> Vec3 {
        let across = (2.0 * place / size - 1.0) * self.half_extent(size.x / size.y);
        self.rotation() * Vec3::new(across.x, -across.y, -1.0)
    }

    /// Moves the eye there, and keeps the target.
    pub fn stand_at(&mut self, eye: Vec3) {
        let offset = eye - self.target;
        self.yaw = offset.x.atan2(offset.z);
        self.pitch = offset.y.atan2(offset.x.hypot(offset.z));
        self.distance = offset.length().max(DISTANCES.0);
    }

    /// `by` is in heights of the picture, as it is for `pan`.
    pub fn orbit(&mut self, by: Vec2) {
        self.yaw -= 3.0 * by.x;
        self.pitch = (self.pitch + 3.0 * by.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// What lies at the target's depth follows the pointer.
    pub fn pan(&mut self, by: Vec2) {
        let height = 2.0 * self.distance * (0.5 * self.fov).tan();
        self.target += self.rotation() * Vec3::new(-by.x, by.y, 0.0) * height;
    }

    /// Scales the distance about `anchor`, which keeps its place in the picture.
    pub fn zoom(&mut self, factor: f32, anchor: Vec3) {
        let distance = (self.distance * factor).clamp(DISTANCES.0, DISTANCES.1);
        self.target = anchor + (self.target - anchor) * (distance / self.distance);
        self.distance = distance;
    }

    /// Slides the target along the line of sight to this depth, which leaves the picture as it is.
    pub fn focus_at(&mut self, depth: f32) {
        self.target += self.forward() * (depth - self.distance);
        self.distance = depth;
    }
}
