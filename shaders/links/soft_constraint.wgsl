// One row of a link:  rate + bias + impulse / damping = 0.

#import common/math

// The bias and the damping of a spring (stiffness, damper) that is off by `error` and aims at `speed`.
//
// Its force is −k (C + θ h v) − c (v − speed). With θ = 1 a spring is stable however stiff it is, and with θ = 0 it
// loses no energy. So θ grows with k h² K, for a row whose response is K.
fn spring_row(spring: vec2f, error: f32, speed: f32, response: f32) -> vec2f {
    let h = params.substep;
    let viscosity = clamp(spring.x * h * h * response, 0.02, 1.0) * h * spring.x + spring.y;
    return vec2f((spring.x * error - spring.y * speed) / max(viscosity, 1e-20), h * viscosity);
}

// The same for a hard stop that is `gap` away. It may close that within the substep.
fn stop_row(gap: f32, response: f32) -> vec2f {
    let bias = select(max(JOINT_RATE * gap, -MAX_JOINT_SPEED), gap / params.substep, gap > 0.0);
    return vec2f(bias, 1.0 / (joint_softness() * response));
}

fn joint_softness() -> f32 {
    return params.softness * (JOINT_RATE / PUSH_OUT_RATE);
}

// The impulse that meets a row, where each change δ of `impulse` moves the rate by `response` · δ.
fn meet_row(row: vec2f, impulse: f32, rate: f32, response: f32) -> f32 {
    return row.y * (impulse * response - rate - row.x) / (1.0 + row.y * response);
}

// Chebyshev's μ and α. A link on its own does better without.
fn acceleration_of(hitch: LinkConstraint) -> vec2f {
    return select(vec2f(dispatch.momentum, dispatch.gain), vec2f(0.0, 1.0), hitch.is_isolated != 0u);
}

// The inverse inertia of a split body.
fn split_inertia(body: SolverBody, split: f32) -> mat3x3f {
    return symmetric(body.inverse_inertia_diagonal * split, body.inverse_inertia_off_diagonal * split);
}

// The columns are `arm` × each of the axes.
fn levers_of(arm: vec3f, axes: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(arm, axes[0]), cross(arm, axes[1]), cross(arm, axes[2]));
}
