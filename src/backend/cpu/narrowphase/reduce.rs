//! Manifold reduction: picks the four of twelve candidate points that best support the contact. The
//! twin of `shaders/narrowphase/reduce.wgsl`.

use glam::{BVec4A, Vec3, Vec3Swizzles, Vec4, vec3, vec4};

use crate::pipeline::constants::FAR;
use crate::pipeline::constants::narrowphase::GRAZING_OVERLAP;
use crate::pipeline::math::{FAR4, masked, sign_nonzero};

/// Four candidates, one in each lane, with (u, v) across the contact normal.
#[derive(Clone, Copy)]
pub struct Points {
    pub u: Vec4,
    pub v: Vec4,
    /// The separation along the normal. `FAR` marks an absent point.
    pub height: Vec4,
}

/// Keeps the deepest point, the one furthest from it, and the two that add the most area. A point
/// that is within `slack` of what the earlier ones span is left out.
pub fn reduce_to_four(candidates: &[Points; 3], margin: f32, slack: f32) -> Points {
    let weights = candidates.each_ref().map(|points| points.weight(margin));
    let a = pick(candidates, &weights, -FAR, Points::depth_score);
    let b = pick(candidates, &weights, slack * slack, |p| p.squared_distance(a));
    let min_area = slack * a.xy().distance(b.xy());
    let c = pick(candidates, &weights, min_area, |p| p.signed_area(a, b).abs());
    let d = pick(candidates, &weights, min_area, |p| p.added_area(a, b, c));
    let [u, v, height] = [0, 1, 2].map(|k| vec4(a[k], b[k], c[k], d[k]));
    let present = BVec4A::new(true, true, b.z < FAR, b.z < FAR && c.z < FAR);
    Points { u, v, height: Vec4::select(present, height, FAR4) }
}

/// The candidate with the best weighted score, as (u, v, height). It is absent if no score exceeds
/// `min_score`.
fn pick(
    candidates: &[Points; 3],
    weights: &[Vec4; 3],
    min_score: f32,
    score: impl Fn(&Points) -> Vec4,
) -> Vec3 {
    let (mut best, mut best_score) = (vec3(0.0, 0.0, FAR), -FAR);
    for (points, &weight) in candidates.iter().zip(weights) {
        let scores = score(points);
        let weighted = Vec4::select(scores.cmpgt(Vec4::ZERO), scores * weight, scores);
        let eligible = weight.cmpgt(Vec4::ZERO) & scores.cmpgt(Vec4::splat(min_score));
        for (k, score) in Vec4::select(eligible, weighted, -FAR4).to_array().into_iter().enumerate()
        {
            // A later point must be clearly better, so that rounding does not choose between mirror
            // images.
            if score > best_score + 1e-3 * score.abs() {
                (best, best_score) = (vec3(points.u[k], points.v[k], points.height[k]), score);
            }
        }
    }
    best
}

impl Points {
    /// Touching points count for more than speculative ones, and those past the margin for nothing.
    fn weight(&self, margin: f32) -> Vec4 {
        let closeness = (2.0 - self.height / GRAZING_OVERLAP).clamp(Vec4::splat(0.01), Vec4::ONE);
        masked(self.height.cmplt(Vec4::splat(margin)), closeness)
    }

    /// The penetration, with a slight slope that breaks the tie between the points of a flat
    /// contact.
    fn depth_score(&self) -> Vec4 {
        0.0016 * self.u + 0.0012 * self.v - self.height
    }

    /// The squared distance from `a`, across the normal.
    fn squared_distance(&self, a: Vec3) -> Vec4 {
        (self.u - a.x) * (self.u - a.x) + (self.v - a.y) * (self.v - a.y)
    }

    /// Twice the signed area of the triangle that each point forms with `a` and `b`.
    fn signed_area(&self, a: Vec3, b: Vec3) -> Vec4 {
        (b.x - a.x) * (self.v - a.y) - (b.y - a.y) * (self.u - a.x)
    }

    /// Twice the area that each point would add to the triangle (a, b, c).
    fn added_area(&self, a: Vec3, b: Vec3, c: Vec3) -> Vec4 {
        let outward = -sign_nonzero((b - a).xy().perp_dot((c - a).xy()));
        (outward * self.signed_area(a, b))
            .max(outward * self.signed_area(b, c))
            .max(outward * self.signed_area(c, a))
    }
}
