// Turns each manifold into a constraint: K = Σ c J M⁻¹ Jᵀ over the two split bodies, and the
// friction and bounce of the two materials.

#import broadphase/manifold_slots
#import solver/contact_rows
#import solver/mass_splitting

// K's three blocks.
struct Response {
    press: mat3x3f,
    // A column for each grip.
    mixed: mat3x3f,
    grip: mat3x3f,
    // What K's entries for a slide and for a turn would be with no axis frozen, roughly.
    scale: vec2f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    let pair = pairs[constraint_pairs[i]];
    let m = manifolds[slot_of(constraint_pairs[i])];
    var c = ContactConstraint();
    c.body_a = pair.body_a;
    c.body_b = pair.body_b;
    if is_link(pair) {
        contact_constraints[i] = c;
        return;
    }
    c.normal = m.normal;
    c.tangent = m.tangent;
    c.arm_a = arm_of(pair.body_a, m.arm_a, m.rotation_a);
    c.arm_b = arm_of(pair.body_b, m.arm_b, m.rotation_b);
    c.u = m.u;
    c.v = m.v;
    c.separation = m.separation;
    // Along a row of bodies that overlap, the speeds would add up.
    let drift = min(abs(dot(velocities[pair.body_a].linear, m.normal)), abs(dot(velocities[pair.body_b].linear, m.normal)));
    c.push_out = max(MAX_PUSH_OUT_SPEED - drift, GENTLE_PUSH_OUT_SPEED);
    set_masses(&c, solver_bodies[pair.body_a], solver_bodies[pair.body_b], part_count(pair));
    set_surface(&c, m, colliders[pair.a], colliders[pair.b]);
    contact_constraints[i] = c;
}

// With a frozen arm, a turntable would send its load off along the tangent. Nothing pushes a
// kinematic body back, so its arm is free to be where the contact is in the middle of this step.
fn arm_of(body: u32, arm: vec3f, built_rotation: vec4f) -> vec3f {
    if solver_bodies[body].flags == 0u || has(solver_bodies[body].flags, BODY_DYNAMIC) {
        return arm;
    }
    let now = rotate(multiply(body_deltas[body].rotation, conjugate(built_rotation)), arm);
    return rotate(quat_from_small_angles(velocities[body].angular * (0.5 * params.timestep)), now);
}

fn response(c: ContactConstraint, arm: vec3f, body: SolverBody, share: u32) -> Response {
    let split = f32(body.share_sum) / f32(share);
    let linear = body.inverse_mass * split;
    let angular = symmetric(body.inverse_inertia_diagonal * split, body.inverse_inertia_off_diagonal * split);
    let n = c.normal;
    let t = c.tangent;
    let b = cross(n, t);
    let press_turn = mat3x3f(cross(arm, n), t, b);
    let grip_turn = mat3x3f(cross(arm, t), cross(arm, b), n);
    let turned = angular * grip_turn;

    var k = Response(
        transpose(press_turn) * (angular * press_turn),
        transpose(press_turn) * turned,
        transpose(grip_turn) * turned,
        vec2f(max3(linear), split * max3(body.inverse_inertia_diagonal)),
    );
    k.press[0].x += dot(n * linear, n);
    k.mixed[0].x += dot(n * linear, t);
    k.mixed[1].x += dot(n * linear, b);
    k.grip[0].x += dot(t * linear, t);
    k.grip[0].y += dot(t * linear, b);
    k.grip[1].y += dot(b * linear, b);
    k.scale.x += k.scale.y * dot(arm, arm);
    return k;
}

fn set_masses(c: ptr<function, ContactConstraint>, a: SolverBody, b: SolverBody, parts: u32) {
    let shares = vec2u(mass_share(a.mass, b.mass, parts), mass_share(b.mass, a.mass, parts));
    let of_a = response(*c, (*c).arm_a, a, shares.x);
    let of_b = response(*c, (*c).arm_b, b, shares.y);
    let press = of_a.press + of_b.press;
    let mixed = of_a.mixed + of_b.mixed;
    let grip = of_a.grip + of_b.grip;
    // A row that frozen axes leave next to no freedom would answer with a huge impulse.
    let least = 1e-6 * (of_a.scale + of_b.scale);

    // dᵢ = Σⱼ |Kᵢⱼ|. The diagonal alone topples towers of planks.
    let u = (*c).u;
    let v = (*c).v;
    let present = select(vec4f(), vec4f(1.0), (*c).separation < vec4f(FAR));
    let sums = mat4x4f(
        abs(at_points(u, v, press * vec3f(1.0, v.x, -u.x))),
        abs(at_points(u, v, press * vec3f(1.0, v.y, -u.y))),
        abs(at_points(u, v, press * vec3f(1.0, v.z, -u.z))),
        abs(at_points(u, v, press * vec3f(1.0, v.w, -u.w))),
    ) * present;
    (*c).point_mass = select(vec4f(), present / max(sums, vec4f(1e-36)), sums > vec4f(least.x));

    // The larger eigenvalue of the tangent block, so that friction is alike in every direction.
    let mean = 0.5 * (grip[0].x + grip[1].y);
    let skew = vec2f(0.5 * (grip[0].x - grip[1].y), grip[0].y) / max(mean, 1e-36);
    (*c).slide_mass = inverse_above(mean * (1.0 + length(skew)), least.x);
    (*c).twist_mass = inverse_above(grip[2].z, least.y);

    (*c).is_isolated = u32(a.share_sum <= shares.x && b.share_sum <= shares.y);
    (*c).press_diagonal = diagonal_of(press);
    (*c).press_off_diagonal = off_diagonal_of(press);
    (*c).tangent_press = mixed[0];
    (*c).bitangent_press = mixed[1];
    (*c).twist_press = mixed[2];
    (*c).tangent_twist = grip[2].x;
    (*c).bitangent_twist = grip[2].y;
}

fn inverse_above(k: f32, least: f32) -> f32 {
    return select(0.0, 1.0 / max(k, 1e-36), k > least);
}

fn set_surface(c: ptr<function, ContactConstraint>, m: Manifold, a: Collider, b: Collider) {
    let va = velocities[(*c).body_a];
    let vb = velocities[(*c).body_b];
    let grip = rates_of(*c, va.linear, va.angular, vb.linear, vb.angular).grip;
    let slip = length(grip.xy) + abs(grip.z) * sqrt(0.25 * (dot(m.u, m.u) + dot(m.v, m.v)));
    let sliding = saturate((slip - STICK_SPEED) / (SLIDE_SPEED - STICK_SPEED));

    let both = combine(friction_of(a, m.rotation_a, m), friction_of(b, m.rotation_b, m), a.flags, b.flags, 0u);
    let friction = both.xz + (both.yw - both.xz) * sliding;
    (*c).tangent_friction = friction.x;
    (*c).bitangent_friction = friction.y;
    (*c).bounciness = combine(vec4f(a.bounciness), vec4f(b.bounciness), a.flags, b.flags, BOUNCE_COMBINE_SHIFT).x;
}

// Static and dynamic friction along the tangent, then along the bitangent.
fn friction_of(collider: Collider, rotation: vec4f, m: Manifold) -> vec4f {
    if !has(collider.flags, COLLIDER_ANISOTROPIC) {
        return collider.friction;
    }
    let grain = rotate(rotation, collider.friction_direction) * mat2x3f(m.tangent, cross(m.normal, m.tangent));
    return mix(collider.friction.zwzw, collider.friction.xyxy, (grain * grain).xxyy);
}

fn combine(a: vec4f, b: vec4f, flags_a: u32, flags_b: u32, shift: u32) -> vec4f {
    switch max((flags_a >> shift) & 31u, (flags_b >> shift) & 31u) & 3u {
        case COMBINE_MIN: { return min(a, b); }
        case COMBINE_MULTIPLY: { return a * b; }
        case COMBINE_MAX: { return max(a, b); }
        default: { return 0.5 * (a + b); }
    }
}
