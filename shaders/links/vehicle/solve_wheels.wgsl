// One Jacobi iteration over the wheels. A wheel has four rows, which it solves in turn: the
// suspension spring and the bump stop along the ground's normal, then forward and sideways
// friction.
//
// Friction follows a slip curve, as in Unity's WheelCollider. Up to its extremum the curve is
// linear, so it is a damper of coefficient friction × load / (slip × speed), with the extremum's
// friction and slip. At a standstill that damper is rigid, so a braked car does not creep. Past the
// extremum the curve only limits the impulse.

#import links/soft_constraint
#import links/vehicle/contact_patch

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = iteration_link(item_index(id), params.joint_count, params.wheel_count);
    if i == NONE || wheels[i].serial == 0u {
        return;
    }
    let wheel = wheels[i];
    let link = link_constraints[params.joint_count + i];
    var contact = wheel_contacts[i];
    if link.constraint != NONE {
        contact = solve_wheel(wheel, contact, link);
    }
    // The last iteration of a substep integrates the wheel's own rotation, in the air too.
    if dispatch.iteration + 1u == link.iterations {
        let is_awake = has(solver_bodies[wheel.body].flags, BODY_DYNAMIC);
        let momentum = apply_brake(wheel, free_momentum(wheel, contact) - wheel.radius * contact.impulse.z);
        contact.angular_velocity = select(0.0, momentum / wheel.inertia, is_awake);
        contact.revolutions += contact.angular_velocity * params.substep / (2.0 * PI);
        contact.revolutions -= round(contact.revolutions);
    }
    wheel_contacts[i] = contact;
}

// The wheel's angular momentum after this substep, if there were no friction and no brake.
fn free_momentum(wheel: Wheel, contact: WheelContact) -> f32 {
    return wheel.inertia * contact.angular_velocity + params.substep * wheel.motor_torque;
}

// The angular momentum that is left once the brake has removed all that it can in a substep.
fn apply_brake(wheel: Wheel, momentum: f32) -> f32 {
    let max_impulse = params.substep * wheel.brake_torque;
    return momentum - clamp(momentum, -max_impulse, max_impulse);
}

fn solve_wheel(wheel: Wheel, old_contact: WheelContact, link: LinkConstraint) -> WheelContact {
    var contact = old_contact;
    let tyre = contact_patch(wheel, contact);
    let a = velocities[contact.ground_body];
    let b = velocities[wheel.body];
    // Of the chassis relative to the ground: along the normal (x), forward (y) and sideways (z).
    var velocity = ((b.linear + cross(b.angular, tyre.arms[1])) - (a.linear + cross(a.angular, tyre.arms[0])))
        * tyre.axes;
    let speed = abs(velocity.y);
    if dispatch.iteration == 0u {
        let sliding_velocity = vec2f(wheel.radius * contact.angular_velocity - velocity.y, velocity.z);
        contact.slip = sliding_velocity / max(speed, MIN_SLIP_SPEED);
    }
    let chebyshev = chebyshev_coefficients(link);
    let k = symmetric(contact.k_diagonal, contact.k_off_diagonal) * (1.0 / chebyshev.y);
    let start = contact.impulse + chebyshev.x * (contact.impulse - contact.previous_impulse);

    // The ray is cast once in a step, so the suspension's length follows the bodies' motion since.
    let ground = body_deltas[contact.ground_body];
    let chassis = body_deltas[wheel.body];
    let rise = dot(
        contact.normal,
        (chassis.translation + cross(chassis.angular_displacement, tyre.arms[1]))
            - (ground.translation + cross(ground.angular_displacement, tyre.arms[0])),
    );
    let extension = contact.distance - wheel.radius + rise;
    let spring =
        spring_row(vec2f(wheel.stiffness, wheel.damper), extension - wheel.rest_length, 0.0, contact.k_diagonal.x);
    var impulse = start;
    impulse.x = max(solve_row(spring, impulse.x, velocity.x, k[0].x), 0.0);
    velocity += k[0] * (impulse.x - start.x);

    // The bump stop pushes out no faster than a contact does.
    let limit = hard_limit_row(extension, contact.k_diagonal.x, link);
    let bump_stop = SoftRow(max(limit.x, -MAX_PUSH_OUT_SPEED), limit.y);
    impulse.y = max(solve_row(bump_stop, impulse.y, velocity.x, k[0].x), 0.0);
    velocity += k[0] * (impulse.y - start.y);

    // Forward friction is first solved as if the brake locked the wheel. The angular momentum L
    // that the brake cannot hold then turns the wheel, which adds r L / (I (k + softness) + r²).
    let forward = friction_row(wheel.forward_curve, contact.slip.x, speed, impulse.x + impulse.y);
    let locked_impulse = (impulse.z * k[1].y - velocity.y) / (k[1].y + forward.x);
    let rim_momentum =
        wheel.radius * apply_brake(wheel, free_momentum(wheel, contact) - wheel.radius * locked_impulse);
    let rolling_impulse = rim_momentum / (wheel.inertia * (k[1].y + forward.x) + wheel.radius * wheel.radius);
    impulse.z = clamp(locked_impulse + rolling_impulse, -forward.y, forward.y);
    velocity += k[1] * (impulse.z - start.z);

    let sideways = friction_row(wheel.sideways_curve, contact.slip.y, speed, impulse.x + impulse.y);
    impulse.w = clamp((impulse.w * k[2].z - velocity.z) / (k[2].z + sideways.x), -sideways.y, sideways.y);

    contact.previous_impulse = contact.impulse;
    contact.impulse = impulse;
    world_impulses[link.constraint] = wheel_world_impulse(tyre, impulse);
    return contact;
}

// A friction row's softness (x), which is the sliding speed per unit of impulse, and its maximum
// impulse (y).
fn friction_row(curve: vec4f, slip: f32, speed: f32, normal_impulse: f32) -> vec2f {
    let friction = mix(curve.y, curve.w, smoothstep(curve.x, curve.z, abs(slip)));
    return vec2f(curve.x * speed / max(curve.y * normal_impulse, 1e-9), friction * normal_impulse);
}
