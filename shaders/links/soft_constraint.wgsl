// Soft constraint rows, which joints and wheels share. A row is solved for
//
//     v + bias + λ / damping = 0
//
// where v is the relative velocity along the row and λ is the impulse over the substep h. The
// damping is the reciprocal of the usual softness (Box2D's γ, or CFM). A row of zero damping is
// off.
//
// `k` is the row's inverse effective mass J M⁻¹ Jᵀ: the change in v for a unit of impulse.

#import common/math
#import solver/effort

// A row's bias (x) and damping (y).
alias SoftRow = vec2f;

// The row of a spring with stiffness s = `spring.x` and damper c = `spring.y`. For a position error
// C, its force is
//
//     F = −s (C + θ h v) − c (v − target_speed)
//
// With θ = 1 the spring is stable however stiff it is, and with θ = 0 it loses no energy. So θ
// grows with s h² k, the stiffness relative to the mass and the substep.
fn spring_row(spring: vec2f, error: f32, target_speed: f32, k: f32) -> SoftRow {
    let h = params.substep;
    let theta = clamp(spring.x * h * h * k, 0.02, 1.0);
    let total_damper = theta * h * spring.x + spring.y;
    let bias = (spring.x * error - spring.y * target_speed) / max(total_damper, 1e-20);
    return SoftRow(bias, h * total_damper);
}

// The fraction of its position error that a link corrects per second. The softness scales with it,
// so it sets a link's damping and not its stiffness.
fn bias_rate(link: LinkConstraint) -> f32 {
    return select(JOINT_BIAS_RATE, TAKE_UP_RATE, link.iterations > params.iterations && link.is_nearly_closed != 0u);
}

// The row of a hard limit that is `gap` away. A positive gap is speculative: the bodies may close
// it within the substep. A negative gap is corrected at the bias rate.
fn hard_limit_row(gap: f32, k: f32, link: LinkConstraint) -> SoftRow {
    let bias = select(max(bias_rate(link) * gap, -MAX_JOINT_BIAS_SPEED), gap / params.substep, gap > 0.0);
    return SoftRow(bias, 1.0 / (joint_softness(link) * k));
}

// The softness of locks and hard limits, as a multiple of k. It is the contacts' softness, scaled
// for the joints' own bias rate.
fn joint_softness(link: LinkConstraint) -> f32 {
    return softness_of(link.iterations) * (bias_rate(link) / PUSH_OUT_RATE);
}

// The new accumulated impulse λ′ of a row, before clamping. It solves
//
//     v + k (λ′ − λ) + bias + λ′ / damping = 0
fn solve_row(row: SoftRow, impulse: f32, velocity: f32, k: f32) -> f32 {
    return row.y * (impulse * k - velocity - row.x) / (1.0 + row.y * k);
}

// This iteration's Chebyshev momentum μ (x) and gain α (y). A link that shares its bodies with no
// other constraint converges faster without acceleration.
fn chebyshev_coefficients(link: LinkConstraint) -> vec2f {
    return select(vec2f(dispatch.momentum, dispatch.gain), vec2f(0.0, 1.0), link.is_isolated != 0u);
}

// A body's world inverse inertia, as a link sees it under mass splitting.
fn split_inverse_inertia(body: SolverBody, split_factor: f32) -> mat3x3f {
    return symmetric(
        body.inverse_inertia_diagonal * split_factor,
        body.inverse_inertia_off_diagonal * split_factor,
    );
}

// The angular part of the Jacobian of three linear rows: its columns are `arm` × each axis.
fn angular_jacobian(arm: vec3f, axes: mat3x3f) -> mat3x3f {
    return mat3x3f(cross(arm, axes[0]), cross(arm, axes[1]), cross(arm, axes[2]));
}
