// The sea: a current, and a sum of linear deep-water waves. The simulation and the picture share it.

#import common/math

struct WaterSample {
    // Above the mean level.
    height: f32,
    slope: vec2f,
    // How fast the height changes.
    rise: f32,
    velocity: vec3f,
    acceleration: vec3f,
}

// The mean over a patch about `place`, with the water's motion at `depth` below the mean level.
// `spread` is the patch's covariance (xx, xz, zz), under which a wave k fades by exp(−kᵀ S k / 2).
// A wave η = a sin θ, θ = k·p − ω t, moves the water at a ω e^(−k depth) (k̂ sin θ − ŷ cos θ).
fn sample_water(place: vec2f, depth: f32, spread: vec3f) -> WaterSample {
    var sea = WaterSample(0.0, vec2f(), 0.0, params.current, vec3f());
    let g = length(params.gravity);
    for (var n = 0u; n < params.wave_count; n++) {
        let wave = params.waves[n];
        let k = 2.0 * PI * wave.turns_per_metre;
        let number = length(k);
        let frequency = sqrt(g * number);
        let blur = dot(spread, k.xxy * k.xyy * vec3f(0.5, 1.0, 0.5));
        let swing = wave.amplitude * exp(-min(blur, 40.0)) * sin_cos(dot(wave.turns_per_metre, place) + wave.phase);
        let orbit = swing * (frequency * exp(-clamp(number * depth, 0.0, 40.0)));
        let along = vec3f(k.x, 0.0, k.y) / number;
        sea.height += swing.x;
        sea.slope += k * swing.y;
        sea.rise -= frequency * swing.y;
        sea.velocity += along * orbit.x - UP * orbit.y;
        sea.acceleration -= frequency * (along * orbit.y + UP * orbit.x);
    }
    return sea;
}
