use glam::{Vec3, Vec3Swizzles};

use crate::pipeline::math::first_best;

#[derive(Default)]
pub struct Planes {
    pub normals: [Vec3; 4],
    pub ground: Vec3,
}

impl Planes {
    pub fn add(&mut self, normal: Vec3) {
        self.normals.rotate_right(1);
        self.normals[0] = normal;
    }

    pub fn way_among(&self, wish: Vec3) -> Vec3 {
        if self.ground.y <= 0.0 || wish.y >= 0.0 {
            return self.slid(wish);
        }
        let drop = -self.ground.xz().dot(wish.xz()) / self.ground.y;
        self.slid(wish.with_y(drop.clamp(wish.y, 0.0)))
    }

    pub fn slid(&self, wish: Vec3) -> Vec3 {
        let normal = |k: usize| self.normals[k % 4];
        let along_crease = |crease: Vec3| match crease.length_squared() {
            size if size > 1e-8 => crease * (wish.dot(crease) / size),
            _ => Vec3::ZERO,
        };
        let ways = (1..=4).rev().flat_map(|k| {
            let [first, second] =
                [1, 2].map(|next| along_crease(normal(k).cross(normal(k + next))));
            [wish.reject_from_normalized(normal(k)), first, second]
        });
        let is_clear =
            |way: &Vec3| self.normals.iter().all(|own| way.dot(*own) >= -1e-5 * wish.length());
        first_best([wish].into_iter().chain(ways).filter(is_clear), |way| way.length_squared())
            .unwrap_or_default()
    }
}
