use std::f32::consts::PI;

use glam::{Vec2, Vec2Swizzles, Vec3, vec2, vec3};

use crate::step::records::Params;

#[derive(Default)]
pub struct Sea {
    pub height: f32,
    pub slope: Vec2,
    pub rise: f32,
    pub velocity: Vec3,
    pub acceleration: Vec3,
}

fn sin_cos(turns: f32) -> Vec2 {
    let x = PI * (turns - (turns + 0.5).floor());
    let series = |terms: [f32; 6]| terms.iter().rfold(0.0, |sum, term| 1.0 / term + x * x * sum);
    let s = x * series([1.0, -6.0, 120.0, -5040.0, 362_880.0, -39_916_800.0]);
    let c = series([1.0, -2.0, 24.0, -720.0, 40_320.0, -3_628_800.0]);
    vec2(2.0 * s * c, 1.0 - 2.0 * s * s)
}

pub fn sea_at(place: Vec2, depth: f32, spread: Vec3, params: &Params) -> Sea {
    let mut sea = Sea { velocity: params.current, ..Sea::default() };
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
