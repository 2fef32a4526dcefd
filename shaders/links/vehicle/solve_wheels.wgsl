// One Jacobi sweep over the wheels: a spring and a bump stop along the ground's normal, and grip across it.
//
// Up to its extremum a slip curve is a damper, of grip × load / (slip × speed). At a standstill that is rigid, so a
// braked car does not creep. Past the extremum the curve only limits the impulse.

#import links/soft_constraint

var<storage, read> wheels: array<Wheel>;
var<storage, read> hitches: array<Hitch>;
var<storage, read> mobilities: array<Mobility>;
var<storage, read> progress: array<Progress>;
var<storage, read> velocities: array<Velocity>;
var<storage, read_write> treads: array<Tread>;
var<storage, read_write> pushes: array<Push>;

// The directions of a wheel's rows, and its arms from the ground and from its body.
struct Patch {
    axes: mat3x3f,
    arms: mat2x3f,
}

fn patch_of(wheel: Wheel, t: Tread) -> Patch {
    let arms = mat2x3f(t.point - progress[t.ground].start, t.point - progress[wheel.body].start);
    return Patch(mat3x3f(t.normal, t.forward, cross(t.normal, t.forward)), arms);
}

fn push_on(p: Patch, impulse: vec4f) -> Push {
    let linear = p.axes * vec3f(impulse.x + impulse.y, impulse.zw);
    return Push(tight(linear), array(tight(cross(p.arms[0], linear)), tight(cross(p.arms[1], linear))));
}

// Once a step, before the first gather.
@compute @workgroup_size(WORKGROUP)
fn mount(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.wheel_count) {
        return;
    }
    let hitch = hitches[params.joint_count + i];
    if hitch.constraint == NONE {
        treads[i].impulse = select(treads[i].impulse, vec4f(), treads[i].collider == NONE);
        return;
    }
    let p = patch_of(wheels[i], treads[i]);
    let k = response_of(p.axes, p.arms[0], mobilities[treads[i].ground], hitch.splits.x)
        + response_of(p.axes, p.arms[1], mobilities[wheels[i].body], hitch.splits.y);
    treads[i].diagonal = max(diagonal_of(k), vec3f(1e-4 * max3(diagonal_of(k)) + 1e-20));
    treads[i].off_diagonal = off_diagonal_of(k);
    pushes[hitch.constraint] = push_on(p, treads[i].impulse);
}

fn response_of(axes: mat3x3f, arm: vec3f, body: Mobility, split: f32) -> mat3x3f {
    let levers = levers_of(arm, axes);
    return scale_columns(transpose(axes), body.inverse_mass * split) * axes + transpose(levers) * (split_inertia(body, split) * levers);
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.wheel_count) || wheels[i].serial == 0u {
        return;
    }
    let wheel = wheels[i];
    let hitch = hitches[params.joint_count + i];
    var t = treads[i];
    if hitch.constraint != NONE {
        t = relax_wheel(wheel, t, hitch);
    }
    if call.round + 1u == params.sweeps {
        let is_awake = has(mobilities[wheel.body].flags, DYNAMIC);
        t.spin = select(0.0, braked(wheel, momentum_of(wheel, t) - wheel.radius * t.impulse.z) / wheel.inertia, is_awake);
        t.roll += t.spin * params.substep / (2.0 * PI);
        t.roll -= round(t.roll);
    }
    treads[i] = t;
}

// What its angular momentum would be after this substep with no grip and no brake.
fn momentum_of(wheel: Wheel, t: Tread) -> f32 {
    return wheel.inertia * t.spin + params.substep * wheel.motor_torque;
}

fn braked(wheel: Wheel, momentum: f32) -> f32 {
    let most = params.substep * wheel.brake_torque;
    return momentum - clamp(momentum, -most, most);
}

fn relax_wheel(wheel: Wheel, tread: Tread, hitch: Hitch) -> Tread {
    var t = tread;
    let p = patch_of(wheel, t);
    let a = velocities[t.ground];
    let b = velocities[wheel.body];
    var rates = ((b.linear + cross(b.angular, p.arms[1])) - (a.linear + cross(a.angular, p.arms[0]))) * p.axes;
    let speed = abs(rates.y);
    if call.round == 0u {
        t.slip = vec2f(wheel.radius * t.spin - rates.y, rates.z) / max(speed, LEAST_SLIP_SPEED);
    }
    let acceleration = acceleration_of(hitch);
    let k = symmetric(t.diagonal, t.off_diagonal) * (1.0 / acceleration.y);
    let start = t.impulse + acceleration.x * (t.impulse - t.before);

    let ground = progress[t.ground];
    let own = progress[wheel.body];
    let risen = dot(t.normal, (own.translation + cross(own.turn, p.arms[1])) - (ground.translation + cross(ground.turn, p.arms[0])));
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
    pushes[hitch.constraint] = push_on(p, l);
    return t;
}

// The speed of slip for each unit of impulse, and the most impulse.
fn grip_of(curve: vec4f, slip: f32, speed: f32, load: f32) -> vec2f {
    let grip = mix(curve.y, curve.w, smoothstep(curve.x, curve.z, abs(slip)));
    return vec2f(curve.x * speed / max(curve.y * load, 1e-9), grip * load);
}
