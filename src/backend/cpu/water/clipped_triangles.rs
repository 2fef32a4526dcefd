//! Integrates over the submerged parts of a closed surface's triangles, by the divergence theorem.
//!
//! The CPU twin of `shaders/water/clipped_triangles.wgsl`, which has the equations.

use glam::{Mat3, Vec2Swizzles, Vec3, Vec3A, Vec3Swizzles, Vec4, vec3};

use crate::backend::cpu::common::symmetric_matrices::unpack;
use crate::backend::cpu::simd::{FloatW, LANES, Vec3W, Vec4W, vec3w, vec4w};
use crate::pipeline::math::outer;

/// Integrals over the submerged part of a shape, about the shape's centre.
pub struct Displacement {
    pub volume: f32,
    /// ∫ r dV, which is the volume times the centre of buoyancy.
    pub moment: Vec3,
    /// ∫ (1, x, z) dA over the waterplane, which is the shape's cross-section at the water level.
    pub waterplane: Vec3,
    /// ∫ (x², x z, z²) dA over the waterplane.
    pub waterplane_inertia: Vec3,
    /// ∫ r rᵀ dV
    pub second_moment: Mat3,
}

impl Default for Displacement {
    fn default() -> Self {
        let zero = Vec3::ZERO;
        Self {
            volume: 0.0,
            moment: zero,
            waterplane: zero,
            waterplane_inertia: zero,
            second_moment: Mat3::ZERO,
        }
    }
}

impl Displacement {
    /// The same integrals about a point from which this shape's centre lies at `center`.
    pub fn shifted(&self, center: Vec3) -> Self {
        let (shift, first_moment) = (center.xz(), self.waterplane.yz());
        Self {
            volume: self.volume,
            moment: self.moment + self.volume * center,
            waterplane: self.waterplane + self.waterplane.x * vec3(0.0, shift.x, shift.y),
            waterplane_inertia: self.waterplane_inertia
                + shift.xxy() * first_moment.xyy()
                + first_moment.xxy() * shift.xyy()
                + self.waterplane.x * shift.xxy() * shift.xyy(),
            second_moment: self.second_moment
                + both_outers(self.moment + 0.5 * self.volume * center, center),
        }
    }
}

/// a bᵀ + b aᵀ
pub fn both_outers(a: Vec3, b: Vec3) -> Mat3 {
    outer(a, b) + outer(b, a)
}

/// The fraction of a triangle's area that is below the level, from which its corners' y are measured.
pub fn wet_fraction(corners: [Vec3A; 3]) -> f32 {
    let mut heights = corners.map(|corner| corner.y);
    heights.sort_unstable_by(f32::total_cmp);
    match heights {
        [low, ..] if low >= 0.0 => 0.0,
        [.., high] if high < 0.0 => 1.0,
        [low, middle, high] if middle >= 0.0 => low / (low - middle) * (low / (low - high)),
        [low, middle, high] => 1.0 - high / (high - low) * (high / (high - middle)),
    }
}

/// Collects triangles, one for each lane, and sums their integrals in the order in which they came.
#[derive(Default)]
pub struct ClippedTriangles {
    /// The three corners of the triangles that have not been integrated yet.
    corners: [[Vec4; LANES]; 3],
    count: usize,
    sums: [Vec4; 5],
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

    /// The integrals of a closed surface, about the point that is `level` below the water.
    pub fn about_center(mut self, level: f32) -> Displacement {
        if self.count > 0 {
            self.integrate();
        }
        let [moment, waterplane, waterplane_inertia, squares, products] =
            self.sums.map(Vec4::truncate);
        let (volume, second_moment) = (self.sums[0].w, unpack(squares, products));
        Displacement { volume, moment, waterplane, waterplane_inertia, second_moment }
            .shifted(level * Vec3::Y)
    }

    /// Where the level cuts a triangle, one corner, the tip, is alone on its side. A submerged tip
    /// is added. A dry tip is subtracted from the whole triangle.
    fn integrate(&mut self) {
        let a = Vec4W::from_lanes(self.corners[0]).truncate();
        let b = Vec4W::from_lanes(self.corners[1]).truncate();
        let c = Vec4W::from_lanes(self.corners[2]).truncate();
        let (a_under, b_under, c_under) = (a.y.lt(0.0), b.y.lt(0.0), c.y.lt(0.0));
        let is_mostly_under = a_under & b_under | c_under & (a_under | b_under);
        let area = 0.5 * (b - a).cross(c - a);
        let whole = integrals([a, b, c], is_mostly_under.select(area, Vec3W::ZERO));

        let (a_is_tip, b_is_tip) = (a_under ^ is_mostly_under, b_under ^ is_mostly_under);
        let tip = a_is_tip.select(a, b_is_tip.select(b, c));
        let (p, q) = (a_is_tip.select(b, a) - tip, (a_is_tip | b_is_tip).select(c, b) - tip);
        let is_uncut = a_under & b_under & c_under;
        let s = is_uncut.select(FloatW::ZERO, -tip.y / p.y);
        let t = is_uncut.select(FloatW::ZERO, -tip.y / q.y);
        let tip_area = is_mostly_under.select(-s, s) * t * area;
        let tip = integrals([tip, tip + p * s, tip + q * t], tip_area);

        let count = std::mem::take(&mut self.count);
        for k in 0..5 {
            let terms = (whole[k] + tip[k]).to_lanes();
            self.sums[k] = terms[..count].iter().fold(self.sums[k], |sum, term| sum + term);
        }
    }
}

/// The terms of a submerged triangle. `area` is its outward normal times its area.
#[inline(always)]
fn integrals([a, b, c]: [Vec3W; 3], area: Vec3W) -> [Vec4W; 5] {
    let (s, projected_area) = (a + b + c, area.y);
    let mixed = |p: Vec3W| vec3w(p.y * p.z, p.z * p.x, p.x * p.y);
    let square_sums = a * a + b * b + c * c + s * s;
    let product_sums = mixed(a) + mixed(b) + mixed(c) + mixed(s);
    let (squares, products) =
        (square_sums * (projected_area / 12.0), product_sums * (projected_area / 12.0));
    let tetrahedron_weight = a.dot(area) / 60.0;
    let first_moments = s * (projected_area / 3.0);
    [
        vec4w(products.z, 0.5 * squares.y, products.x, first_moments.y),
        -vec4w(projected_area, first_moments.x, first_moments.z, FloatW::ZERO),
        -vec4w(squares.x, products.y, squares.z, FloatW::ZERO),
        (square_sums * tetrahedron_weight).extend(FloatW::ZERO),
        (product_sums * tetrahedron_weight).extend(FloatW::ZERO),
    ]
}
