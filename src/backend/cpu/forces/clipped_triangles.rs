//! Integrates over the submerged parts of a closed surface's triangles, by the divergence theorem.
//!
//! Part of the CPU twin of `shaders/forces/displacement.wgsl`, which has the equations.

use glam::{Vec3A, Vec4};

use crate::backend::cpu::simd::{FloatW, LANES, Vec3W, Vec4W, vec3w, vec4w};

/// Collects triangles, one for each lane, and sums their integrals in the order in which they came.
#[derive(Default)]
pub struct ClippedTriangles {
    /// The three corners of the triangles that have not been integrated yet.
    corners: [[Vec4; LANES]; 3],
    count: usize,
    sums: [Vec4; 3],
}

impl ClippedTriangles {
    /// The corners' y are heights above the water level.
    #[inline(always)]
    pub fn add(&mut self, corners: [Vec3A; 3]) {
        if corners[0].min(corners[1]).min(corners[2]).y >= 0.0 {
            return;
        }
        for (lanes, corner) in self.corners.iter_mut().zip(corners) {
            lanes[self.count] = corner.extend(0.0);
        }
        self.count += 1;
        if self.count == LANES {
            self.integrate();
        }
    }

    /// The moment with the volume in w, the waterplane, and the waterplane's inertia.
    pub fn integrals(mut self) -> [Vec4; 3] {
        if self.count > 0 {
            self.integrate();
        }
        self.sums
    }

    /// Where the level cuts a triangle, one corner, the tip, is alone on its side. A submerged tip
    /// is added. A dry tip is subtracted from the whole triangle.
    fn integrate(&mut self) {
        let a = Vec4W::from_lanes(self.corners[0]).truncate();
        let b = Vec4W::from_lanes(self.corners[1]).truncate();
        let c = Vec4W::from_lanes(self.corners[2]).truncate();
        let (a_under, b_under, c_under) = (a.y.lt(0.0), b.y.lt(0.0), c.y.lt(0.0));
        let is_mostly_under = a_under & b_under | c_under & (a_under | b_under);
        let projected_area = 0.5 * (b - a).cross(c - a).y;
        let whole = integrals([a, b, c], is_mostly_under.select(projected_area, FloatW::ZERO));

        let (a_is_tip, b_is_tip) = (a_under ^ is_mostly_under, b_under ^ is_mostly_under);
        let tip = a_is_tip.select(a, b_is_tip.select(b, c));
        let (p, q) = (a_is_tip.select(b, a) - tip, (a_is_tip | b_is_tip).select(c, b) - tip);
        let is_uncut = a_under & b_under & c_under;
        let s = is_uncut.select(FloatW::ZERO, -tip.y / p.y);
        let t = is_uncut.select(FloatW::ZERO, -tip.y / q.y);
        let tip_area = is_mostly_under.select(-s, s) * t * projected_area;
        let tip = integrals([tip, tip + p * s, tip + q * t], tip_area);

        let count = std::mem::take(&mut self.count);
        for k in 0..3 {
            let terms = (whole[k] + tip[k]).to_lanes();
            self.sums[k] = terms[..count].iter().fold(self.sums[k], |sum, term| sum + term);
        }
    }
}

/// The terms of a submerged triangle. `projected_area` is its area seen from above, and is negative
/// if the triangle faces down.
#[inline(always)]
fn integrals([a, b, c]: [Vec3W; 3], projected_area: FloatW) -> [Vec4W; 3] {
    let s = a + b + c;
    let mixed = |p: Vec3W| vec3w(p.y * p.z, p.z * p.x, p.x * p.y);
    let squares = (a * a + b * b + c * c + s * s) * (projected_area / 12.0);
    let products = (mixed(a) + mixed(b) + mixed(c) + mixed(s)) * (projected_area / 12.0);
    let first_moments = s * (projected_area / 3.0);
    [
        vec4w(products.z, 0.5 * squares.y, products.x, first_moments.y),
        -vec4w(projected_area, first_moments.x, first_moments.z, FloatW::ZERO),
        -vec4w(squares.x, products.y, squares.z, FloatW::ZERO),
    ]
}
