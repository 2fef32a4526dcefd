// The kinetic energy of a dynamic body.

#import common/math

// E = (m v² + ω · I ω) / 2, with ω in the principal axes, where I is diagonal.
fn kinetic_energy(body: Body, state: State) -> f32 {
    let omega = rotate(conjugate(multiply(state.rotation, body.principal_axes)), state.angular_velocity);
    return 0.5 * (body.mass * dot(state.velocity, state.velocity) + dot(omega, omega / body.inverse_moments));
}
