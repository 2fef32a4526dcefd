//! The orbit camera, and what mouse gestures do to it.

use std::f32::consts::FRAC_PI_2;

use glam::{EulerRot, Quat, Vec2, Vec3, vec2};

/// The limits of the distance from the eye to the target, in metres.
const MIN_DISTANCE: f32 = 1e-4;
const MAX_DISTANCE: f32 = 1e9;

/// A perspective camera that orbits its target, with Y up. Angles are in radians.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Camera {
    pub target: Vec3,
    pub distance: f32,
    /// The rotation about Y. At zero the camera looks along −Z.
    pub yaw: f32,
    /// The eye's elevation above the target.
    pub pitch: f32,
    /// The vertical field of view.
    pub fov: f32,
}

impl Camera {
    /// From view space to world axes. In view space +X is right, +Y is up, and −Z is forward.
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

    /// The view ray through a pixel, which is measured from the top left of a picture of this size.
    /// The ray is scaled to depth 1.
    pub fn ray(&self, pixel: Vec2, size: Vec2) -> Vec3 {
        let offset = (2.0 * pixel / size - 1.0) * self.half_extent(size.x / size.y);
        self.rotation() * Vec3::new(offset.x, -offset.y, -1.0)
    }

    /// Moves the eye, and keeps the target.
    pub fn set_eye(&mut self, eye: Vec3) {
        let offset = eye - self.target;
        self.yaw = offset.x.atan2(offset.z);
        self.pitch = offset.y.atan2(offset.x.hypot(offset.z));
        self.distance = offset.length().max(MIN_DISTANCE);
    }

    /// Orbits the target. `drag` is the pointer's motion, as a fraction of the picture's height.
    pub fn orbit(&mut self, drag: Vec2) {
        self.yaw -= 3.0 * drag.x;
        self.pitch = (self.pitch + 3.0 * drag.y).clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    /// Moves sideways, so that points at the target's depth follow the pointer. `drag` is as for
    /// [`Self::orbit`].
    pub fn pan(&mut self, drag: Vec2) {
        let height = 2.0 * self.distance * (0.5 * self.fov).tan();
        self.target += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * height;
    }

    /// Scales the distance about `anchor`, which keeps its place in the picture.
    pub fn zoom(&mut self, factor: f32, anchor: Vec3) {
        let distance = (self.distance * factor).clamp(MIN_DISTANCE, MAX_DISTANCE);
        self.target = anchor + (self.target - anchor) * (distance / self.distance);
        self.distance = distance;
    }

    /// Slides the target along the line of sight to this depth, which leaves the picture as it is.
    pub fn focus_at(&mut self, depth: f32) {
        self.target += self.forward() * (depth - self.distance);
        self.distance = depth;
    }
}
