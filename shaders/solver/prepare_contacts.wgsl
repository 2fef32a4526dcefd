// Turns each manifold into a contact constraint, with its effective masses, friction,
// restitution and demand for effort.
//
// The inverse effective mass of the six rows (see `contact_rows.wgsl`) is the 6 × 6 matrix
//
//     K = Σ c J M⁻¹ Jᵀ
//
// summed over the two bodies, where c ≥ 1 is the body's mass splitting factor.

#import broadphase/manifold_slots
#import solver/contact_demand
#import solver/mass_splitting
#import solver/moving_supports

// One body's term of K, in 3 × 3 blocks.
struct KBlocks {
    // Normal rows against normal rows.
    normal: mat3x3f,
    // Normal rows against friction rows, with a column for each friction row.
    coupling: mat3x3f,
    // Friction rows against friction rows. The entry [1].x lacks its linear term, and is not read.
    friction: mat3x3f,
    // Roughly the size that K's linear (x) and angular (y) entries would have with no axis frozen.
    scale: vec2f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    let pair = pairs[constraint_pairs[i]];
    let manifold = manifolds[manifold_slot(constraint_pairs[i])];
    var contact = ContactConstraint();
    contact.body_a = pair.body_a;
    contact.body_b = pair.body_b;
    contact.iterations = params.iterations;
    // A link has its own solver. Its record here only serves to find islands and their effort.
    if is_link(pair) {
        contact_constraints[i] = contact;
        return;
    }
    contact.normal = manifold.normal;
    contact.tangent = manifold.tangent;
    contact.arm_a = lever_arm(pair.body_a, manifold.arm_a, manifold.rotation_a);
    contact.arm_b = lever_arm(pair.body_b, manifold.arm_b, manifold.rotation_b);
    contact.u = manifold.u;
    contact.v = manifold.v;
    contact.separation = manifold.separation;
    // Push out more slowly if both bodies already move along the normal. Otherwise the speeds would
    // add up along a row of overlapping bodies.
    let slower_speed = min(
        abs(dot(velocities[pair.body_a].linear, manifold.normal)),
        abs(dot(velocities[pair.body_b].linear, manifold.normal)),
    );
    contact.max_push_out_speed = max(MAX_PUSH_OUT_SPEED - slower_speed, REDUCED_PUSH_OUT_SPEED);
    let a = solver_bodies[pair.body_a];
    let b = solver_bodies[pair.body_b];
    let parts = part_count(pair);
    let shares = vec2u(mass_share(a.mass, b.mass, parts), mass_share(b.mass, a.mass, parts));
    set_effective_masses(&contact, a, b, shares);
    if (body_deltas[pair.body_a].is_driven | body_deltas[pair.body_b].is_driven) != 0u {
        let was_held = sum4(manifold.normal_impulse) > 0.0 && !has(manifold.flags, MANIFOLD_SLIDING);
        contact.flags |= CONTACT_DRIVEN | select(0u, CONTACT_STUCK, was_held);
    }

    let velocity_a = velocities[pair.body_a];
    let velocity_b = velocities[pair.body_b];
    var velocity =
        relative_motion(contact, velocity_a.linear, velocity_a.angular, velocity_b.linear, velocity_b.angular);
    // The slip of a stuck contact is only its support's jump in velocity.
    velocity.friction = select(
        vec3f(starting_slip(contact, velocity_a, velocity_b), velocity.friction.z),
        vec3f(),
        has(contact.flags, CONTACT_STUCK),
    );
    set_material(&contact, manifold, colliders[pair.a], colliders[pair.b], velocity.friction);
    let thickness = min(dynamic_thickness(a, pair.a), dynamic_thickness(b, pair.b));
    let depth = -min4(contact.separation);
    if depth > MAX_OVERLAP_FRACTION * thickness
        && velocity.normal.x < 0.5 * min(PUSH_OUT_RATE * depth, REDUCED_PUSH_OUT_SPEED) {
        contact.flags |= CONTACT_SUNK;
    }
    if has(params.features, FEATURE_ADAPTIVE_EFFORT) {
        contact.demand = contact_demand(contact, manifold, velocity, thickness, shares);
    }
    contact_constraints[i] = contact;
}

// The least width of a collider's box, or `FAR` if its body is not dynamic.
fn dynamic_thickness(body: SolverBody, collider: u32) -> f32 {
    let thickness = 2.0 * (min3(colliders[collider].half_extents) + colliders[collider].radius);
    return select(FAR, thickness, has(body.flags, BODY_DYNAMIC));
}

// The lever arm to use for `body`. A recycled manifold keeps the `arm` that it was built with, and
// with that stale arm a turntable would send its load off along the tangent. No impulse acts on a
// kinematic body, so its arm can safely be rotated to where the contact is at the middle of this
// step.
fn lever_arm(body: u32, arm: vec3f, built_rotation: vec4f) -> vec3f {
    if solver_bodies[body].flags == 0u || has(solver_bodies[body].flags, BODY_DYNAMIC) {
        return arm;
    }
    let current_arm = rotate(multiply(body_deltas[body].rotation, conjugate(built_rotation)), arm);
    return rotate(quat_from_small_angles(velocities[body].angular * (0.5 * params.timestep)), current_arm);
}

// c J M⁻¹ Jᵀ for one body, of whose mass the contact has this `share`.
fn k_blocks(contact: ContactConstraint, arm: vec3f, body: SolverBody, share: u32) -> KBlocks {
    let split = f32(body.share_sum) / f32(share);
    let inverse_mass = inverse_mass_of(body) * split;
    let inverse_inertia =
        symmetric(body.inverse_inertia_diagonal * split, body.inverse_inertia_off_diagonal * split);
    let n = contact.normal;
    let t = contact.tangent;
    let b = cross(n, t);
    // The angular parts of the Jacobian, with a column for each row of the constraint.
    let normal_jacobian = mat3x3f(cross(arm, n), t, b);
    let friction_jacobian = mat3x3f(cross(arm, t), cross(arm, b), n);
    let friction_response = inverse_inertia * friction_jacobian;

    var k = KBlocks(
        transpose(normal_jacobian) * (inverse_inertia * normal_jacobian),
        transpose(normal_jacobian) * friction_response,
        transpose(friction_jacobian) * friction_response,
        vec2f(max3(diagonal_of(inverse_mass)), split * max3(body.inverse_inertia_diagonal)),
    );
    // The linear parts. They couple n, t and b, as the inverse mass may differ with direction.
    k.normal[0].x += dot(inverse_mass * n, n);
    k.coupling[0].x += dot(inverse_mass * n, t);
    k.coupling[1].x += dot(inverse_mass * n, b);
    k.friction[0].x += dot(inverse_mass * t, t);
    k.friction[0].y += dot(inverse_mass * t, b);
    k.friction[1].y += dot(inverse_mass * b, b);
    k.scale.x += k.scale.y * dot(arm, arm);
    return k;
}

// Stores the effective masses, and the entries of K that couple the rows.
fn set_effective_masses(contact: ptr<function, ContactConstraint>, a: SolverBody, b: SolverBody, shares: vec2u) {
    let k_a = k_blocks(*contact, (*contact).arm_a, a, shares.x);
    let k_b = k_blocks(*contact, (*contact).arm_b, b, shares.y);
    let k_normal = k_a.normal + k_b.normal;
    let k_coupling = k_a.coupling + k_b.coupling;
    let k_friction = k_a.friction + k_b.friction;
    // A row that frozen axes leave almost no freedom would get a huge impulse, so it is disabled.
    let min_k = 1e-6 * (k_a.scale + k_b.scale);

    // The four points are solved at once, so point i gets the mass 1 / Σⱼ |Kᵢⱼ|, where K is taken
    // between the points. The usual 1 / Kᵢᵢ overshoots, and topples towers of planks.
    let u = (*contact).u;
    let v = (*contact).v;
    let point_mask = select(vec4f(), vec4f(1.0), (*contact).separation < vec4f(FAR));
    let row_sums = mat4x4f(
        abs(rows_to_points(u, v, k_normal * vec3f(1.0, v.x, -u.x))),
        abs(rows_to_points(u, v, k_normal * vec3f(1.0, v.y, -u.y))),
        abs(rows_to_points(u, v, k_normal * vec3f(1.0, v.z, -u.z))),
        abs(rows_to_points(u, v, k_normal * vec3f(1.0, v.w, -u.w))),
    ) * point_mask;
    (*contact).normal_mass =
        select(vec4f(), point_mask / max(row_sums, vec4f(1e-36)), row_sums > vec4f(min_k.x));

    // Both tangent rows use the larger eigenvalue of their 2 × 2 block, mean · (1 + |deviation|),
    // so that friction is the same in every direction.
    let mean = 0.5 * (k_friction[0].x + k_friction[1].y);
    let deviation = vec2f(0.5 * (k_friction[0].x - k_friction[1].y), k_friction[0].y) / max(mean, 1e-36);
    (*contact).tangent_mass = effective_mass(mean * (1.0 + length(deviation)), min_k.x);
    (*contact).twist_mass = effective_mass(k_friction[2].z, min_k.y);

    (*contact).flags = select(0u, CONTACT_ISOLATED, a.share_sum <= shares.x && b.share_sum <= shares.y);
    (*contact).k_normal_diagonal = diagonal_of(k_normal);
    (*contact).k_normal_off_diagonal = off_diagonal_of(k_normal);
    (*contact).k_tangent_normal = k_coupling[0];
    (*contact).k_bitangent_normal = k_coupling[1];
    (*contact).k_twist_normal = k_coupling[2];
    (*contact).k_tangent_twist = k_friction[2].x;
    (*contact).k_bitangent_twist = k_friction[2].y;
}

// 1 / k, or zero for a row that is disabled because k is too small.
fn effective_mass(k: f32, min_k: f32) -> f32 {
    return select(0.0, 1.0 / max(k, 1e-36), k > min_k);
}

// Combines the two colliders' materials. Friction blends from static to dynamic with the `slip`
// of the friction rows at the start of the step.
fn set_material(contact: ptr<function, ContactConstraint>, manifold: Manifold, a: Collider, b: Collider, slip: vec3f) {
    // Twist counts at the points' root mean square distance from the friction centre.
    let slip_speed = length(slip.xy)
        + abs(slip.z) * sqrt(0.25 * (dot(manifold.u, manifold.u) + dot(manifold.v, manifold.v)));
    let dynamic_weight = saturate((slip_speed - STICK_SPEED) / (SLIDE_SPEED - STICK_SPEED));

    let coefficients = combine(
        friction_coefficients(a, manifold.rotation_a, manifold),
        friction_coefficients(b, manifold.rotation_b, manifold),
        a.flags,
        b.flags,
        0u,
    );
    let friction = coefficients.xz + (coefficients.yw - coefficients.xz) * dynamic_weight;
    (*contact).tangent_friction = friction.x;
    (*contact).bitangent_friction = friction.y;
    (*contact).restitution =
        combine(vec4f(a.restitution), vec4f(b.restitution), a.flags, b.flags, RESTITUTION_COMBINE_SHIFT).x;
}

// A collider's static and dynamic friction along the tangent (xy) and along the bitangent (zw).
// Anisotropic friction is blended by the squared cosine between each and the friction direction.
fn friction_coefficients(collider: Collider, rotation: vec4f, manifold: Manifold) -> vec4f {
    if !has(collider.flags, COLLIDER_ANISOTROPIC) {
        return collider.friction;
    }
    let cosines = rotate(rotation, collider.friction_direction)
        * mat2x3f(manifold.tangent, cross(manifold.normal, manifold.tangent));
    return mix(collider.friction.zwzw, collider.friction.xyxy, (cosines * cosines).xxyy);
}

// Combines two colliders' coefficients. The five bits at `shift` in each collider's flags hold a
// priority above a two-bit mode, so the higher priority wins, and then the higher mode.
fn combine(a: vec4f, b: vec4f, flags_a: u32, flags_b: u32, shift: u32) -> vec4f {
    switch max((flags_a >> shift) & 31u, (flags_b >> shift) & 31u) & 3u {
        case COMBINE_MIN: { return min(a, b); }
        case COMBINE_MULTIPLY: { return a * b; }
        case COMBINE_MAX: { return max(a, b); }
        default: { return 0.5 * (a + b); }
    }
}
