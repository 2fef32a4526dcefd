// One Jacobi sweep: every constraint reads the same velocities and improves its own impulses.
//
//     Cᵢ = sᵢ + Jᵢ (Δx, Δθ)          the gap at point i
//     rᵢ = Jᵢ u + biasᵢ + γᵢ λᵢ ≥ 0   with λᵢ ≥ 0, and one of the two zero

#import solver/contact_rows

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.contact_count) {
        return;
    }
    let c = contact_constraints[i];
    // Acceleration leaves a ninth of any error. A contact on its own does better without, and an
    // impact then does not rebound.
    let gain = select(dispatch.gain, 1.0, c.is_isolated != 0u);
    let momentum = select(dispatch.momentum, 0.0, c.is_isolated != 0u);
    let last = contact_impulses[2u * i + 1u - dispatch.slot];
    var l = last;
    var bias: vec4f;
    if dispatch.iteration == 0u {
        bias = bias_of(c);
        contact_biases[i] = ContactBias(bias, select(contact_biases[i].carried + last.normal, vec4f(), dispatch.substep == 0u));
    } else {
        bias = contact_biases[i].bias;
        let before = contact_impulses[2u * i + dispatch.slot];
        l.normal += momentum * (last.normal - before.normal);
        l.friction += momentum * (last.friction - before.friction);
    }

    let a = velocities[c.body_a];
    let b = velocities[c.body_b];
    l = relax(c, bias, l, rates_of(c, a.linear, a.angular, b.linear, b.angular), gain);
    contact_impulses[2u * i + dispatch.slot].normal = l.normal;
    contact_impulses[2u * i + dispatch.slot].friction = l.friction;
    world_impulses[i] = push_of(c.normal, c.tangent, c.arm_a, c.arm_b, Rates(press_of(c.u, c.v, l.normal), l.friction));
}

// A gap may close within the substep. An overlap is pushed out gently.
fn bias_of(c: ContactConstraint) -> vec4f {
    let a = body_deltas[c.body_a];
    let b = body_deltas[c.body_b];
    let gap = c.separation + at_points(c.u, c.v, rates_of(c, a.translation, a.angular_displacement, b.translation, b.angular_displacement).press);
    return select(max(PUSH_OUT_RATE * gap, vec4f(-c.push_out)), gap / params.substep, gap > vec4f());
}

// Normals, twist, slide, and normals again. Each change δ moves the rates by K δ / α.
fn relax(c: ContactConstraint, bias: vec4f, start: ContactImpulse, rates: Rates, gain: f32) -> ContactImpulse {
    let damping = 1.0 / gain;
    var press = rates.press;
    var grip = rates.grip;

    let normal = relax_normals(c, bias, start.normal, press, damping);
    let pressed = press_of(c.u, c.v, normal - start.normal) * damping;
    press += symmetric(c.press_diagonal, c.press_off_diagonal) * pressed;
    grip += pressed * mat3x3f(c.tangent_press, c.bitangent_press, c.twist_press);

    let friction = vec2f(c.tangent_friction, c.bitangent_friction);
    let most_twist = 0.5 * (friction.x + friction.y) * dot(normal, sqrt(c.u * c.u + c.v * c.v));
    let twist = clamp(start.friction.z - gain * c.twist_mass * grip.z, -most_twist, most_twist);
    let twisted = (twist - start.friction.z) * damping;
    let slip = grip.xy + vec2f(c.tangent_twist, c.bitangent_twist) * twisted;

    let slide = limit_friction(start.friction.xy - gain * c.slide_mass * slip, friction, sum4(normal));
    let slid = (slide - start.friction.xy) * damping;
    press += c.twist_press * twisted + c.tangent_press * slid.x + c.bitangent_press * slid.y;

    return ContactImpulse(relax_normals(c, bias, normal, press, damping), vec3f(slide, twist), 0u);
}

// All four at once. One after another, they make towers lean.
fn relax_normals(c: ContactConstraint, bias: vec4f, l: vec4f, press: vec3f, damping: f32) -> vec4f {
    let rate = min(at_points(c.u, c.v, press) + bias, vec4f(1e9));
    let relaxed = l - (rate * c.point_mass + params.softness * l) * (1.0 / (damping + params.softness));
    return select(vec4f(), max(relaxed, vec4f()), c.point_mass > vec4f());
}

// The nearest impulse within the disc, or the ellipse, whose radii are friction × load.
fn limit_friction(impulse: vec2f, friction: vec2f, load: f32) -> vec2f {
    let size = length(impulse);
    if friction.x == friction.y {
        return impulse * min(friction.x * load / max(size, 1e-18), 1.0);
    }
    // The nearest point is r² x / (r² + τ), at the τ ≥ 0 for which y = r x / (r² + τ) is a unit
    // vector. Newton's method on 1 / |y| finds it in a few rounds.
    let r = max(friction, vec2f(1e-4));
    let x = impulse / max(max(load, 1e-4 * size), 1e-18);
    let floors = r * (abs(x) - r);
    var tau = max(max(floors.x, floors.y), 0.0);
    for (var k = 0u; k < 4u; k++) {
        let y = r * x / (r * r + tau);
        tau += max(length(y) - 1.0, 0.0) * dot(y, y) / max(dot(y, y / (r * r + tau)), 1e-18);
    }
    let y = r * x / (r * r + tau);
    return load * r * y / max(length(y), 1.0);
}
