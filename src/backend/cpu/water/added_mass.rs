//! Estimates a body's added mass and inertia from the moments of its submerged part, per unit of
//! the water's density.
//!
//! The CPU twin of `shaders/water/added_mass.wgsl`, which has the equations.

use glam::{Mat3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, vec2, vec3};

use crate::backend::cpu::common::symmetric_matrices::{
    eigen, inverse_of_one_plus, tensor, trace, unpack,
};
use crate::pipeline::constants::water::MIN_VARIANCE;
use crate::pipeline::math::{outer, saturate};
use crate::pipeline::records::HydroSums;

pub struct WetShape {
    pub volume: f32,
    /// From the centre of mass.
    pub centroid: Vec3,
    /// Where its pressure acts, which for a round shape is on the core.
    pub pressure_center: Vec3,
    pub covariance: Mat3,
    /// The equivalent box.
    pub axes: Mat3,
    pub lengths: Vec3,
    /// Its length along the vertical, which for an upright box is the draft.
    pub thickness: f32,
    /// The centroid's depth.
    pub depth: f32,
    /// From 1 for a part that reaches the surface to 0 for one that is far below it.
    pub nearness: f32,
    pub roundness: f32,
    /// The shares of the volume that belong to spheres, and to those or to lying logs.
    pub ball_share: f32,
    pub rolling_share: f32,
    /// The waterplane's area, its centroid, and ∫ (x², x z, z²) dA about that.
    pub area: f32,
    pub area_center: Vec3,
    pub area_inertia: Vec3,
    /// The shorter and the longer side of the rectangle that has the waterplane's covariance.
    pub sides: Vec2,
}

#[derive(Clone, Copy)]
pub struct AddedMass {
    pub linear: Mat3,
    pub angular: Mat3,
}

impl AddedMass {
    pub const ZERO: Self = Self { linear: Mat3::ZERO, angular: Mat3::ZERO };
}

impl WetShape {
    /// `radius` is the body's, which bounds what rounding can make of a sliver.
    pub fn of(sums: &HydroSums, radius: f32) -> Self {
        let (volume, max_variance) = (sums.volume, radius * radius);
        let centroid = (sums.moment / volume).clamp(Vec3::splat(-radius), Vec3::splat(radius));
        let about_origin =
            unpack(sums.second_moment_diagonal, sums.second_moment_off_diagonal) * (1.0 / volume);
        let (axes, values) = eigen(about_origin - outer(centroid, centroid));
        let min_variance =
            MIN_VARIANCE * trace(about_origin).clamp(1e-4 * max_variance, max_variance);
        let variances = values.clamp(Vec3::splat(min_variance), Vec3::splat(max_variance));
        let (covariance, lengths) = (tensor(axes, variances), (12.0 * variances).map(f32::sqrt));
        let (up, depth) = (axes.row(1), sums.depth / volume);
        let width = 2.0 / (1.0 - up * up).dot(lengths.recip());
        let cover = (depth - (3.0 * covariance.y_axis.y).sqrt()).max(0.0) / (0.2 * width);

        let area = sums.waterplane.x.max(0.0);
        let per_area = 1.0 / area.max(MIN_VARIANCE * min_variance);
        let center =
            (sums.waterplane.yz() * per_area).clamp(Vec2::splat(-radius), Vec2::splat(radius));
        let inertia = sums.waterplane_inertia - area * center.xxy() * center.xyy();
        let spread = vec2(0.5 * (inertia.x - inertia.z), inertia.y).length();
        let moments = 0.5 * (inertia.x + inertia.z) + vec2(-spread, spread);
        Self {
            volume,
            centroid,
            covariance,
            axes,
            lengths,
            thickness: 1.0 / (up * up).dot(lengths.recip()),
            depth,
            nearness: 1.0 / (1.0 + cover * cover),
            roundness: sums.roundness / volume,
            pressure_center: centroid + sums.core_offset / volume,
            ball_share: sums.ball_volume / volume,
            rolling_share: sums.rolling_volume / volume,
            area,
            area_center: vec3(center.x, 0.0, center.y),
            area_inertia: inertia,
            sides: (12.0 * (moments * per_area).max(Vec2::splat(min_variance))).map(f32::sqrt),
        }
    }

    /// `areas` is the tensor of wet areas. The added inertia is about the centroid.
    pub fn added_mass(&self, areas: Mat3) -> AddedMass {
        // A smooth step in the share of its equivalent box that the part fills, from 0.6 to 0.8.
        let t = saturate((self.volume / self.lengths.element_product() - 0.6) / 0.2);
        let weight = t * t * (3.0 - 2.0 * t);
        let solid = if weight > 0.0 { self.as_solid() } else { AddedMass::ZERO };
        let open = if weight < 1.0 { self.as_open(areas) } else { AddedMass::ZERO };
        AddedMass {
            linear: solid.linear * weight + open.linear * (1.0 - weight),
            angular: solid.angular * weight + open.angular * (1.0 - weight),
        }
    }

    fn shape_weights(&self) -> Vec2 {
        vec2(0.85, 0.73).lerp(vec2(0.95, 0.075), self.roundness)
    }

    fn heave_factor(&self, elongation: f32) -> f32 {
        1.09 * (1.0 - 0.3 * elongation) * (1.0 - 0.12 * self.roundness)
    }

    /// 1 − beam / length, as seen from above.
    fn plan_elongation(&self) -> f32 {
        let Mat3 { x_axis: x, z_axis: z, .. } = self.covariance;
        let spread = vec2(x.x - z.z, 2.0 * x.z).length() / (x.x + z.z);
        1.0 - saturate((1.0 - spread) / (1.0 + spread)).sqrt()
    }

    fn as_solid(&self) -> AddedMass {
        let &Self { volume, lengths: a, thickness, roundness, sides, .. } = self;
        let (e, weights) = (a.recip(), self.shape_weights());
        let others = e.yzx() + e.zxy();
        let masses = volume * e * (weights.x / others + weights.y / (e + others));

        let (b, c) = (a.yzx().max(a.zxy()), a.yzx().min(a.zxy()));
        let lever = b - c * c / b;
        let moments = (a + b) / (2.0 * a + b) * masses.yzx().max(masses.zxy()) * lever * lever
            / 12.0
            + 0.04 * saturate(1.0 - 2.3 * roundness) * volume * b * c;

        let elongation = self.plan_elongation();
        let taper = saturate(1.0 - volume / (self.area * thickness).max(volume));
        let wedge = 1.0 + taper * taper * (0.75 * sides.x / thickness).min(4.0);
        let heave = 0.5 * self.heave_factor(elongation) * wedge;
        let sway = others / (others - 0.5 * others.min(Vec3::splat(1.0 / thickness)));
        AddedMass {
            linear: self.at_surface(masses, sway, heave),
            angular: self.at_surface(
                moments * saturate(1.0 - self.ball_share),
                Vec3::splat(0.45 * wedge),
                1.2,
            ),
        }
    }

    /// The tensor with these principal values, scaled by one factor in the horizontal and by
    /// another along the vertical.
    fn at_surface(&self, values: Vec3, horizontal: Vec3, vertical: f32) -> Mat3 {
        let faded = |factors: Vec3| values * Vec3::ONE.lerp(factors, self.nearness);
        let along_vertical = |values: Vec3| {
            let root = self.axes * (values.map(f32::sqrt) * self.axes.row(1));
            outer(root, root)
        };
        let across = faded(horizontal);
        tensor(self.axes, across) - along_vertical(across)
            + along_vertical(faded(Vec3::splat(vertical)))
    }

    /// For members that are far apart.
    fn as_open(&self, areas: Mat3) -> AddedMass {
        let (shares, one) = (areas * (1.0 / trace(areas).max(1e-30)), Mat3::IDENTITY);
        let ratios = inverse_of_one_plus((one - shares) * (1.0 / MIN_VARIANCE))
            * (1.0 + 1.0 / MIN_VARIANCE)
            - one;
        let weights = self.volume * self.shape_weights();
        let Mat3 { x_axis: x, z_axis: z, .. } = shares;
        let spread = vec2(x.x - z.z, 2.0 * x.z).length();
        let elongation = saturate(2.0 * spread / (x.x + z.z + spread).max(MIN_VARIANCE));
        let heave = 1.0 + (self.heave_factor(elongation) - 1.0) * self.nearness;
        let scale = Mat3::from_diagonal(vec3(1.0, heave.sqrt(), 1.0));
        let (mass, c) =
            (scale * (ratios * weights.x + shares * weights.y) * scale, self.covariance);
        let product = mass * c;
        let inertia =
            one * (trace(mass) * trace(c) - trace(product)) - c * trace(mass) - mass * trace(c)
                + product
                + product.transpose();
        let is_one_part = saturate(self.area / self.sides.element_product());
        AddedMass { linear: mass, angular: inertia * saturate(1.0 - self.ball_share * is_one_part) }
    }
}
