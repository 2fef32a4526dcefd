// One Jacobi sweep over the wheels: a spring and a bump stop along the ground's normal, and grip across it.
//
// Up to its extremum a slip curve is a damper, of grip × load / (slip × speed). At a standstill that is rigid, so a
// braked car does not creep. Past the extremum the curve only limits the impulse.

#import links/soft_constraint
#import links/vehicle/contact_patch

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.wheel_count) || wheels[i].serial == 0u {
        return;
    }
    let wheel = wheels[i];
    let hitch = link_constraints[params.joint_count + i];
    var t = wheel_contacts[i];
    if hitch.constraint != NONE {
        t = relax_wheel(wheel, t, hitch);
    }
    if dispatch.iteration + 1u == params.iterations {
        let is_awake = has(solver_bodies[wheel.body].flags, BODY_DYNAMIC);
        t.spin = select(0.0, braked(wheel, momentum_of(wheel, t) - wheel.radius * t.impulse.z) / wheel.inertia, is_awake);
        t.roll += t.spin * params.substep / (2.0 * PI);
        t.roll -= round(t.roll);
    }
    wheel_contacts[i] = t;
}

// What its angular momentum would be after this substep with no grip and no brake.
fn momentum_of(wheel: Wheel, t: WheelContact) -> f32 {
    return wheel.inertia * t.spin + params.substep * wheel.motor_torque;
}

fn braked(wheel: Wheel, momentum: f32) -> f32 {
    let most = params.substep * wheel.brake_torque;
    return momentum - clamp(momentum, -most, most);
}

fn relax_wheel(wheel: Wheel, tread: WheelContact, hitch: LinkConstraint) -> WheelContact {
    var t = tread;
    let p = patch_of(wheel, t);
    let a = velocities[t.ground];
    let b = velocities[wheel.body];
    var rates = ((b.linear + cross(b.angular, p.arms[1])) - (a.linear + cross(a.angular, p.arms[0]))) * p.axes;
    let speed = abs(rates.y);
    if dispatch.iteration == 0u {
        t.slip = vec2f(wheel.radius * t.spin - rates.y, rates.z) / max(speed, MIN_SLIP_SPEED);
    }
    let acceleration = acceleration_of(hitch);
    let k = symmetric(t.diagonal, t.off_diagonal) * (1.0 / acceleration.y);
    let start = t.impulse + acceleration.x * (t.impulse - t.before);

    let ground = body_deltas[t.ground];
    let own = body_deltas[wheel.body];
    let risen = dot(t.normal, (own.translation + cross(own.angular_displacement, p.arms[1])) - (ground.translation + cross(ground.angular_displacement, p.arms[0])));
    let extension = t.distance - wheel.radius + risen;
    let spring = spring_row(vec2f(wheel.stiffness, wheel.damper), extension - wheel.travel, 0.0, t.diagonal.x);
    var l = start;
    l.x = max(meet_row(spring, l.x, rates.x, k[0].x), 0.0);
    rates += k[0] * (l.x - start.x);
    let stop = stop_row(extension, t.diagonal.x);
    l.y = max(meet_row(vec2f(max(stop.x, -MAX_PUSH_OUT_SPEED), stop.y), l.y, rates.x, k[0].x), 0.0);
    rates += k[0] * (l.y - start.y);

    // First as if the brake held. What it cannot hold turns the wheel.
    let along = grip_of(wheel.forward_curve, t.slip.x, speed, l.x + l.y);
    let held = (l.z * k[1].y - rates.y) / (k[1].y + along.x);
    let slipping = wheel.radius * braked(wheel, momentum_of(wheel, t) - wheel.radius * held);
    l.z = clamp(held + slipping / (wheel.inertia * (k[1].y + along.x) + wheel.radius * wheel.radius), -along.y, along.y);
    rates += k[1] * (l.z - start.z);
    let across = grip_of(wheel.sideways_curve, t.slip.y, speed, l.x + l.y);
    l.w = clamp((l.w * k[2].z - rates.z) / (k[2].z + across.x), -across.y, across.y);

    t.before = t.impulse;
    t.impulse = l;
    world_impulses[hitch.constraint] = push_on(p, l);
    return t;
}

// The speed of slip for each unit of impulse, and the most impulse.
fn grip_of(curve: vec4f, slip: f32, speed: f32, load: f32) -> vec2f {
    let grip = mix(curve.y, curve.w, smoothstep(curve.x, curve.z, abs(slip)));
    return vec2f(curve.x * speed / max(curve.y * load, 1e-9), grip * load);
}
