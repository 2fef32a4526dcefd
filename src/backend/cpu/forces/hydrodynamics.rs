use glam::{Mat3, Quat, UVec3, Vec3, Vec3Swizzles, uvec3, vec3};

use super::displacement::{Wet, displace};
use crate::pipeline::constants::forces::ROUND_GRIP;
use crate::pipeline::flags::ColliderFlags;
use crate::pipeline::math::waves::sample_water;
use crate::pipeline::math::{off_diagonal_of, rotate};
use crate::pipeline::records::{Body, Collider, GeometryWord, Params, State};

#[derive(Default)]
pub struct Hull {
    pub wet: Wet,
    pub swell: Vec3,
    pub surge: Vec3,
    pub surge_moment: Vec3,
    pub flow: Vec3,
    pub area_diagonal: Vec3,
    pub area_off_diagonal: Vec3,
    pub sweep_diagonal: Vec3,
    pub sweep_off_diagonal: Vec3,
}

impl Hull {
    pub fn add_collider(
        &mut self,
        collider: &Collider,
        geometry: &[GeometryWord],
        body: &Body,
        state: &State,
        origin: Vec3,
        params: &Params,
    ) {
        let center = rotate(state.rotation, collider.center - body.center);
        let axes = Mat3::from_quat(state.rotation * collider.rotation);
        let size = 2.0 * (collider.half + collider.radius);
        let counts = piece_counts(collider, size, params);
        let half = 0.5 * size / counts.as_vec3();
        let is_round = collider.radius > 0.0;
        let spread = spread_of(&axes.mul_diagonal_scale(half)) * if is_round { 0.75 } else { 1.0 };
        let (extent, offset) =
            (collider.half + ROUND_GRIP * collider.radius, axes.transpose() * center);
        let arms_squared = extent * extent / 3.0 + offset * offset;
        for n in 0..counts.element_product() {
            let index = uvec3(n % counts.x, n / counts.x % counts.y, n / (counts.x * counts.y));
            let local = (2.0 * index.as_vec3() + 1.0 - counts.as_vec3()) * half;
            let middle = center + axes * local;
            let bottom = origin.y + middle.y - axes.row(1).abs().dot(half);
            let depth = -0.5 * (bottom + (2.0 * (origin.y + middle.y) - bottom).min(0.0));
            let sea = sample_water(origin.xz() + middle.xz(), depth, spread, params);

            let normal = vec3(-sea.slope.x, 1.0, -sea.slope.y).normalize();
            let tilt = Quat::from_vec4(normal.cross(Vec3::Y).extend(1.0 + normal.y).normalize());
            let tilt = Mat3::from_quat(tilt);
            let level = (sea.height - origin.y - middle.y) * normal.y;
            let whole_level = level + normal.dot(middle - center);
            let (level, about) = if is_round { (whole_level, center) } else { (level, middle) };
            let mut part = displace(collider, geometry, &(tilt * axes), half, local.y, level);
            if part.volume <= 0.0 {
                continue;
            }
            part.moment = tilt.transpose() * part.moment;
            let mut shifted = Wet::default();
            shifted.add_shifted(&part, about);
            self.wet.add_shifted(&shifted, Vec3::ZERO);
            self.swell += shifted.plane * (sea.rise + sea.slope.dot(state.velocity.xz()));
            self.surge += sea.acceleration * part.volume;
            self.surge_moment += shifted.moment.cross(sea.acceleration);
            self.flow += sea.velocity * part.volume;

            let steepness = (axes.transpose() * normal).abs();
            let draft = (whole_level + steepness.dot(collider.half) + collider.radius)
                .max(1e-3 * size.min_element());
            let shown = part.volume * size.recip().max(steepness / draft);
            let swept = shown.yzx() * arms_squared.zxy() + shown.zxy() * arms_squared.yzx();
            let [areas, sweeps] =
                [shown, swept].map(|own| axes.mul_diagonal_scale(own) * axes.transpose());
            self.sweep_diagonal += sweeps.diagonal();
            self.sweep_off_diagonal += off_diagonal_of(&sweeps.into());
            self.area_diagonal += areas.diagonal();
            self.area_off_diagonal += off_diagonal_of(&areas.into());
        }
    }
}

fn piece_counts(collider: &Collider, size: Vec3, params: &Params) -> UVec3 {
    if collider.flags.contains(ColliderFlags::HULL) {
        return UVec3::ONE;
    }
    let widest = (size * size.yzx()).max_element().sqrt();
    let piece = params.longest_piece.max(size.max_element() / 16.0).max(widest / 5.0);
    let counts = (size / piece - 0.01).ceil().max(Vec3::ONE).as_uvec3();
    UVec3::select(collider.half.cmpgt(Vec3::ZERO), counts, UVec3::ONE)
}

fn spread_of(arms: &Mat3) -> Vec3 {
    (0..3).map(|k| arms.col(k).xxz() * arms.col(k).xzz()).sum::<Vec3>() / 3.0
}
