use std::f32::consts::PI;

use glam::{Vec2, Vec2Swizzles, Vec3, vec3};

use super::vectors::sin_cos;
use crate::pipeline::records::Params;

#[derive(Default)]
pub struct WaterSample {
    pub height: f32,
    pub slope: Vec2,
    pub rise: f32,
    pub velocity: Vec3,
    pub acceleration: Vec3,
}

pub fn sample_water(place: Vec2, depth: f32, spread: Vec3, params: &Params) -> WaterSample {
    let mut sea = WaterSample { velocity: params.current, ..WaterSample::default() };
    let g = params.gravity.length();
    for wave in &params.waves[..params.wave_count as usize] {
        let k = 2.0 * PI * wave.turns_per_metre;
        let number = k.length();
        let frequency = (g * number).sqrt();
        let blur = spread.dot(k.xxy() * k.xyy() * vec3(0.5, 1.0, 0.5));
        let swing = wave.amplitude
            * (-blur.min(40.0)).exp()
            * sin_cos(wave.turns_per_metre.dot(place) + wave.phase);
        let orbit = swing * (frequency * (-(number * depth).clamp(0.0, 40.0)).exp());
        let along = vec3(k.x, 0.0, k.y) / number;
        sea.height += swing.x;
        sea.slope += k * swing.y;
        sea.rise -= frequency * swing.y;
        sea.velocity += along * orbit.x - Vec3::Y * orbit.y;
        sea.acceleration -= frequency * (along * orbit.y + Vec3::Y * orbit.x);
    }
    sea
}
