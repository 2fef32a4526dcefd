//! Clips a character's move against the planes that it touches. The twin of
//! `shaders/links/character/slide.wgsl`.

use glam::{Vec3, Vec3Swizzles};

use crate::pipeline::math::first_best;

/// The planes that a character's capsule has hit since it last made progress.
#[derive(Default)]
pub struct Planes {
    /// Newest first. Unused entries are zero.
    pub normals: [Vec3; 4],
    /// The normal of the walkable plane among them, or zero.
    pub ground_normal: Vec3,
}

impl Planes {
    /// Adds a plane, and drops the oldest.
    pub fn add(&mut self, normal: Vec3) {
        self.normals.rotate_right(1);
        self.normals[0] = normal;
    }

    /// Like `clip_move`, but on walkable ground the downward part of the move only keeps the
    /// character on that ground. Otherwise gravity would slide it down every slope.
    pub fn clip_walk(&self, desired: Vec3) -> Vec3 {
        if self.ground_normal.y <= 0.0 || desired.y >= 0.0 {
            return self.clip_move(desired);
        }
        let y_on_ground = -self.ground_normal.xz().dot(desired.xz()) / self.ground_normal.y;
        self.clip_move(desired.with_y(y_on_ground.clamp(desired.y, 0.0)))
    }

    /// The move nearest to `desired` that enters no plane. It is `desired` itself, its projection
    /// on one plane, its projection on the crease of two, or zero.
    pub fn clip_move(&self, desired: Vec3) -> Vec3 {
        let normal = |k: usize| self.normals[k % 4];
        let along_crease = |crease: Vec3| match crease.length_squared() {
            length_squared if length_squared > 1e-8 => {
                crease * (desired.dot(crease) / length_squared)
            }
            _ => Vec3::ZERO,
        };
        // In the shader's order, so that ties fall the same way.
        let projections = (1..=4).rev().flat_map(|k| {
            let [first, second] =
                [1, 2].map(|next| along_crease(normal(k).cross(normal(k + next))));
            [desired.reject_from_normalized(normal(k)), first, second]
        });
        let is_allowed = |candidate: &Vec3| {
            self.normals.iter().all(|normal| candidate.dot(*normal) >= -1e-5 * desired.length())
        };
        let candidates = [desired].into_iter().chain(projections).filter(is_allowed);
        first_best(candidates, |candidate| candidate.length_squared()).unwrap_or_default()
    }
}
