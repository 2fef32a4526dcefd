// The first half of a Jacobi iteration: every contact constraint reads the same velocities and
// updates its own impulses. `gather_impulses` then applies them to the bodies.
//
// Each contact point i is a soft constraint on its normal impulse λᵢ over the substep:
//
//     Cᵢ = sᵢ + Jᵢ (Δx, Δθ)           the separation: sᵢ at the step's start, plus the motion since
//     rᵢ = Jᵢ v + bias(Cᵢ) + γᵢ λᵢ    the residual, for the velocities v and the compliance γᵢ
//     rᵢ ≥ 0,  λᵢ ≥ 0,  rᵢ λᵢ = 0
//
// Chebyshev acceleration gives iteration k a momentum μ and a gain α. With the effective mass m:
//
//     λₖ₊₁ = project(λₖ + μ (λₖ − λₖ₋₁) − α m r)
//
// A constraint's two `ContactImpulse` records hold λₖ and λₖ₋₁. λₖ₊₁ overwrites the older one,
// which is at `dispatch.slot`.
//
// Most contacts of a pile have one point, and those have their own range of indices. Each kernel is
// inlined once for that range, with constants for the absent points and the twist. The compiler
// then drops their loads and their arithmetic, and a subgroup runs only one of the two copies.

#import solver/effort
#import solver/moving_supports
#import solver/unfused_items

// A substep's first iteration, which sets the biases. It is warm started from the result of the
// substep before.
@compute @workgroup_size(WORKGROUP)
fn begin_substep(@builtin(global_invocation_id) id: vec3u) {
    let i = unfused_contact(active_index(id));
    if is_idle(i, status.contact_count) || has(contact_constraints[i].flags, CONTACT_IN_SMALL_ISLAND) {
        return;
    }
    if i < status.one_point_count {
        world_impulses[i] = first_iteration(i, true);
    } else {
        world_impulses[i] = first_iteration(i, false);
    }
}

fn first_iteration(i: u32, has_one_point: bool) -> WorldImpulse {
    let contact = load_contact(i, has_one_point);
    let latest = load_iterate(2u * i + 1u - dispatch.slot, has_one_point);
    let a = velocities[contact.body_a];
    let b = velocities[contact.body_b];
    let bias = next_bias(contact, contact_biases[i], latest, a, b, dispatch.substep);
    contact_biases[i] = bias;
    let impulse = iterate(contact, bias, latest, a, b, dispatch.gain);
    store_iterate(i, impulse, has_one_point);
    return contact_world_impulse(contact, impulse);
}

// Every later iteration.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = iteration_item(unfused_contact(active_index(id)), status.contact_count, 0u, status.hard_contact_count);
    if i == NONE || dispatch.iteration >= contact_constraints[i].iterations
        || has(contact_constraints[i].flags, CONTACT_IN_SMALL_ISLAND) {
        return;
    }
    if i < status.one_point_count {
        world_impulses[i] = later_iteration(i, true);
    } else {
        world_impulses[i] = later_iteration(i, false);
    }
}

fn later_iteration(i: u32, has_one_point: bool) -> WorldImpulse {
    let contact = load_contact(i, has_one_point);
    let latest = load_iterate(2u * i + 1u - dispatch.slot, has_one_point);
    let older = load_iterate(2u * i + dispatch.slot, has_one_point);
    let start = extrapolate(contact, latest, older, dispatch.momentum);
    let a = velocities[contact.body_a];
    let b = velocities[contact.body_b];
    let impulse = iterate(contact, contact_biases[i], start, a, b, dispatch.gain);
    store_iterate(i, impulse, has_one_point);
    return contact_world_impulse(contact, impulse);
}

// A lone point is the friction centre, so it has no lever arm for a couple.
fn load_contact(i: u32, has_one_point: bool) -> ContactConstraint {
    var contact = contact_constraints[i];
    if has_one_point {
        contact.u = vec4f();
        contact.v = vec4f();
        contact.separation = vec4f(contact.separation.x, vec3f(FAR));
        contact.normal_mass = vec4f(contact.normal_mass.x, vec3f());
        contact.k_normal_diagonal = vec3f(contact.k_normal_diagonal.x, vec2f());
        contact.k_tangent_normal = vec3f(contact.k_tangent_normal.x, vec2f());
        contact.k_bitangent_normal = vec3f(contact.k_bitangent_normal.x, vec2f());
        contact.k_normal_off_diagonal = vec3f();
        contact.k_twist_normal = vec3f();
        contact.k_tangent_twist = 0.0;
        contact.k_bitangent_twist = 0.0;
        contact.twist_mass = 0.0;
    }
    return contact;
}

fn load_iterate(index: u32, has_one_point: bool) -> ContactImpulse {
    let impulse = contact_impulses[index];
    if has_one_point {
        return ContactImpulse(vec4f(impulse.normal.x, vec3f()), vec3f(impulse.friction.xy, 0.0), 0.0);
    }
    return impulse;
}

// A one-point contact's other impulses are zero from the warm start on.
fn store_iterate(i: u32, impulse: ContactImpulse, has_one_point: bool) {
    let stored = &contact_impulses[2u * i + dispatch.slot];
    if has_one_point {
        (*stored).normal.x = impulse.normal.x;
        (*stored).friction.x = impulse.friction.x;
        (*stored).friction.y = impulse.friction.y;
    } else {
        (*stored).normal = impulse.normal;
        (*stored).friction = impulse.friction;
    }
}

fn contact_world_impulse(contact: ContactConstraint, impulse: ContactImpulse) -> WorldImpulse {
    return to_world_impulse(
        contact.normal, contact.tangent, contact.arm_a, contact.arm_b,
        RowValues(points_to_rows(contact.u, contact.v, impulse.normal), impulse.friction),
    );
}

// The biases of the substep that begins, from the biases and the impulses of the one before.
fn next_bias(
    contact: ContactConstraint,
    last: ContactBias,
    latest: ContactImpulse,
    a: Velocity,
    b: Velocity,
    substep: u32,
) -> ContactBias {
    var bias = last;
    bias.bias = contact_bias(contact);
    bias.slip_bias = slip_bias(contact, a, b, substep);
    if substep > 0u {
        bias.prior_impulse += sum4(latest.normal);
        bias.prior_friction += latest.friction.xy;
        bias.pushed_points |= pushed_points(latest.normal);
    }
    return bias;
}

// λₖ + μ (λₖ − λₖ₋₁).
//
// An isolated contact shares its bodies with no other constraint, and goes without acceleration.
// Plain iterations remove its error at once. Four accelerated ones would leave a ninth of it, and an
// impact would rebound.
fn extrapolate(contact: ContactConstraint, latest: ContactImpulse, older: ContactImpulse, mu: f32) -> ContactImpulse {
    let momentum = select(mu, 0.0, has(contact.flags, CONTACT_ISOLATED));
    var start = latest;
    start.normal += momentum * (start.normal - older.normal);
    start.friction += momentum * (start.friction - older.friction);
    return start;
}

// The contact's impulses after one iteration from `start`, with the gain α.
fn iterate(
    contact: ContactConstraint,
    bias: ContactBias,
    start: ContactImpulse,
    a: Velocity,
    b: Velocity,
    alpha: f32,
) -> ContactImpulse {
    let gain = select(alpha, 1.0, has(contact.flags, CONTACT_ISOLATED));
    var velocity = relative_motion(contact, a.linear, a.angular, b.linear, b.angular);
    velocity.friction += vec3f(bias.slip_bias, 0.0);
    return solve_contact(contact, bias.bias, start, velocity, gain);
}

// The velocity bias of each point, in m/s. A speculative point, with C > 0, may close its gap
// within the substep h, so its bias is C / h. An overlap is pushed out at a limited speed.
fn contact_bias(contact: ContactConstraint) -> vec4f {
    let a = body_deltas[contact.body_a];
    let b = body_deltas[contact.body_b];
    let separation = contact.separation + rows_to_points(
        contact.u,
        contact.v,
        relative_motion(contact, a.translation, a.angular_displacement, b.translation, b.angular_displacement)
            .normal,
    );
    return select(
        max(PUSH_OUT_RATE * separation, vec4f(-contact.max_push_out_speed)),
        separation / params.substep,
        separation > vec4f(),
    );
}

// Updates one constraint's impulses in sequence: normal, twist, tangent, twist and normal. After
// each change δ, the rows that follow see their velocities moved by K δ / α: the gain α is divided
// out.
//
// The sequence must read the same both ways. Otherwise the iteration has complex eigenvalues, which
// many Chebyshev iterations amplify: a plank that is slammed on the floor would blow up.
fn solve_contact(
    contact: ContactConstraint,
    bias: vec4f,
    old: ContactImpulse,
    velocity: RowValues,
    gain: f32,
) -> ContactImpulse {
    let inverse_gain = 1.0 / gain;
    var normal_velocity = velocity.normal;
    var friction_velocity = velocity.friction;

    let normal_impulse = solve_normals(contact, bias, old.normal, normal_velocity, inverse_gain);
    let normal_change = points_to_rows(contact.u, contact.v, normal_impulse - old.normal) * inverse_gain;
    normal_velocity += symmetric(contact.k_normal_diagonal, contact.k_normal_off_diagonal) * normal_change;
    friction_velocity +=
        normal_change * mat3x3f(contact.k_tangent_normal, contact.k_bitangent_normal, contact.k_twist_normal);

    // Twist friction is limited to the mean coefficient times Σ λᵢ · (point i's distance from the
    // centre).
    let friction = vec2f(contact.tangent_friction, contact.bitangent_friction);
    let max_twist = 0.5 * (friction.x + friction.y)
        * dot(normal_impulse, sqrt(contact.u * contact.u + contact.v * contact.v));
    let k_slip_twist = vec2f(contact.k_tangent_twist, contact.k_bitangent_twist);
    let free_twist = old.friction.z - gain * contact.twist_mass * friction_velocity.z;
    let first_twist_change = (clamp(free_twist, -max_twist, max_twist) - old.friction.z) * inverse_gain;
    let slip = friction_velocity.xy + k_slip_twist * first_twist_change;

    let tangent_impulse =
        clamp_friction(old.friction.xy - gain * contact.tangent_mass * slip, friction, sum4(normal_impulse));
    let tangent_change = (tangent_impulse - old.friction.xy) * inverse_gain;
    let twist_impulse =
        clamp(free_twist - gain * contact.twist_mass * dot(k_slip_twist, tangent_change), -max_twist, max_twist);
    let twist_change = (twist_impulse - old.friction.z) * inverse_gain;
    normal_velocity += contact.k_twist_normal * twist_change
        + contact.k_tangent_normal * tangent_change.x
        + contact.k_bitangent_normal * tangent_change.y;

    return ContactImpulse(
        solve_normals(contact, bias, normal_impulse, normal_velocity, inverse_gain),
        vec3f(tangent_impulse, twist_impulse),
        0.0,
    );
}

// Updates the normal impulses of all four points at once. Solving them one after another makes
// towers lean. With the softness σ = γᵢ mᵢ, which is the same for all points:
//
//     λᵢ ← max(0, λᵢ − (mᵢ (Jᵢ v + biasᵢ) + σ λᵢ) / (1 / α + σ))
fn solve_normals(
    contact: ContactConstraint,
    bias: vec4f,
    impulse: vec4f,
    normal_velocity: vec3f,
    inverse_gain: f32,
) -> vec4f {
    // The limit caps the huge bias of a missing point, whose separation is `FAR`.
    let error = min(rows_to_points(contact.u, contact.v, normal_velocity) + bias, vec4f(1e9));
    let softness = softness_of(contact.iterations);
    let unclamped =
        impulse - (error * contact.normal_mass + softness * impulse) * (1.0 / (inverse_gain + softness));
    return select(vec4f(), max(unclamped, vec4f()), contact.normal_mass > vec4f());
}

// Projects a tangent impulse onto the friction cone: the nearest point of the disc, or for
// anisotropic friction the ellipse, whose radii are `friction` × `normal_impulse`.
fn clamp_friction(impulse: vec2f, friction: vec2f, normal_impulse: f32) -> vec2f {
    let magnitude = length(impulse);
    if friction.x == friction.y {
        return impulse * min(friction.x * normal_impulse / max(magnitude, 1e-18), 1.0);
    }
    // In units of the normal impulse, the point nearest to x in an ellipse of radii r is r y, where
    // y = r x / (r² + τ) and τ ≥ 0 is the smallest value for which |y| ≤ 1. Newton's method on
    // 1 / |y| finds τ in a few iterations.
    let r = max(friction, vec2f(1e-4));
    let x = impulse / max(max(normal_impulse, 1e-4 * magnitude), 1e-18);
    let lower_bounds = r * (abs(x) - r);
    var tau = max(max(lower_bounds.x, lower_bounds.y), 0.0);
    for (var k = 0u; k < 4u; k++) {
        let y = r * x / (r * r + tau);
        tau += max(length(y) - 1.0, 0.0) * dot(y, y) / max(dot(y, y / (r * r + tau)), 1e-18);
    }
    let y = r * x / (r * r + tau);
    return normal_impulse * r * y / max(length(y), 1.0);
}
