// The sea's surface and motion, as a sum of linear (Airy) waves. The simulation and the renderer
// both use this file, so they agree on where the surface is.
//
// In water of depth d, a wave of amplitude a and wave vector k has, at z below the surface,
//
//     height   = a sin θ,    θ = k · p − ω t,    ω² = g |k| tanh(|k| d)
//     velocity = a ω (k̂ cosh(|k| (d − z)) sin θ − ŷ sinh(|k| (d − z)) cos θ) / sinh(|k| d)
//
// A sample is averaged over a patch with the covariance S = `footprint` (xx, xz, zz), which scales
// each wave by exp(−kᵀ S k / 2). A zero footprint samples a point. `wave_count` is zero in a pool.

#import common/math

struct Surface {
    // Above the mean level.
    height: f32,
    // The height's gradient along x and z.
    slope: vec2f,
    // The height's rate of change, in m/s.
    height_rate: f32,
}

struct Flow {
    velocity: vec3f,
    acceleration: vec3f,
    // The derivatives of those two by y.
    velocity_shear: vec3f,
    acceleration_shear: vec3f,
    // The mean of |k|, weighted by each wave's kinetic energy here.
    wavenumber: f32,
}

// The wave's amplitude, averaged over the footprint.
fn filtered_amplitude(wave: Wave, footprint: vec3f) -> f32 {
    let k = 2.0 * PI * wave.turns_per_metre;
    let attenuation = dot(footprint, k.xxy * k.xyy * vec3f(0.5, 1.0, 0.5));
    return wave.amplitude * exp(-min(attenuation, 40.0));
}

fn sample_surface(position: vec2f, footprint: vec3f, wave_count: u32) -> Surface {
    var surface = Surface();
    for (var n = 0u; n < wave_count; n++) {
        let wave = waves_at(world.first_wave + n);
        let k = 2.0 * PI * wave.turns_per_metre;
        // a (sin θ, cos θ)
        let phasor = filtered_amplitude(wave, footprint) * sin_cos(dot(wave.turns_per_metre, position) + wave.phase);
        surface.height += phasor.x;
        surface.slope += k * phasor.y;
        surface.height_rate -= wave.frequency * phasor.y;
    }
    return surface;
}

// The motion of the water at `depth`, with the `current` added.
fn sample_flow(position: vec2f, depth: f32, footprint: vec3f, wave_count: u32, current: vec3f) -> Flow {
    var flow = Flow();
    flow.velocity = current;
    var energy = 1e-30;
    for (var n = 0u; n < wave_count; n++) {
        let wave = waves_at(world.first_wave + n);
        let k = 2.0 * PI * wave.turns_per_metre;
        let direction = vec3f(k.x, 0.0, k.y) / wave.wavenumber;
        let amplitude = filtered_amplitude(wave, footprint);
        let phasor = amplitude * sin_cos(dot(wave.turns_per_metre, position) + wave.phase);
        // The cosh (x) and the sinh (y) are a decay from the surface and its reflection in the seabed.
        let decay = exp(-clamp(wave.wavenumber * min(depth, world.water_depth), 0.0, 40.0));
        let rates = wave.orbital_rate * (decay + vec2f(1.0, -1.0) * (wave.seabed_reflection / decay));
        let horizontal = phasor * rates.x;
        let vertical = phasor * rates.y;
        flow.velocity += direction * horizontal.x - UP * vertical.y;
        flow.acceleration -= wave.frequency * (direction * horizontal.y + UP * vertical.x);
        flow.velocity_shear += wave.wavenumber * (direction * vertical.x - UP * horizontal.y);
        flow.acceleration_shear -= wave.wavenumber * wave.frequency * (direction * vertical.y + UP * horizontal.x);
        let speed = amplitude * rates.x;
        flow.wavenumber += speed * speed * wave.wavenumber;
        energy += speed * speed;
    }
    flow.wavenumber /= energy;
    return flow;
}
