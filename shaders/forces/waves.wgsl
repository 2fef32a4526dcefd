// The water's surface and motion: a uniform current plus a sum of linear deep-water (Airy) waves.
// The simulation and the renderer both use this file, so they agree on where the surface is.

#import common/math

struct WaterSample {
    // The surface's height above the mean level.
    height: f32,
    // The height's gradient along x and z.
    slope: vec2f,
    // The height's rate of change, in m/s.
    height_rate: f32,
    velocity: vec3f,
    acceleration: vec3f,
}

// Samples the surface at the horizontal `position`, and the water's motion at `depth` below the
// mean level. A wave of amplitude a and wave vector k has
//
//     height   = a sin θ,    θ = k · p − ω t,    ω² = g |k|
//     velocity = a ω exp(−|k| depth) (k̂ sin θ − ŷ cos θ)
//
// The result is averaged over a patch with the covariance S = `footprint` (xx, xz, zz), which
// scales each wave by exp(−kᵀ S k / 2). A zero footprint samples a point.
fn sample_water(position: vec2f, depth: f32, footprint: vec3f) -> WaterSample {
    var water = WaterSample(0.0, vec2f(), 0.0, params.current, vec3f());
    let g = length(params.gravity);
    for (var n = 0u; n < params.wave_count; n++) {
        let wave = params.waves[n];
        let k = 2.0 * PI * wave.turns_per_metre;
        let wavenumber = length(k);
        let omega = sqrt(g * wavenumber);
        let attenuation = dot(footprint, k.xxy * k.xyy * vec3f(0.5, 1.0, 0.5));
        // a (sin θ, cos θ), and the same for the orbital speed at this depth.
        let phasor = wave.amplitude * exp(-min(attenuation, 40.0))
            * sin_cos(dot(wave.turns_per_metre, position) + wave.phase);
        let orbital = phasor * (omega * exp(-clamp(wavenumber * depth, 0.0, 40.0)));
        let direction = vec3f(k.x, 0.0, k.y) / wavenumber;
        water.height += phasor.x;
        water.slope += k * phasor.y;
        water.height_rate -= omega * phasor.y;
        water.velocity += direction * orbital.x - UP * orbital.y;
        water.acceleration -= omega * (direction * orbital.y + UP * orbital.x);
    }
    return water;
}
