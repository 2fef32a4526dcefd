// Starts a substep: v* = v + h a, and u = v* + the last substep's contact pushes.
// Forces that depend on position are found anew each time, or orbits and floating bodies drift.

#import common/world_bounds
#import common/math

struct Load {
    force: vec3f,
    torque: vec3f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) || !has(solver_bodies[i].flags, BODY_DYNAMIC) {
        return;
    }
    let m = solver_bodies[i];
    let pushed = velocities[i];
    let free = free_velocities[i];
    // Before the first substep the pushes are only a guess, and have not yet acted.
    var v = select(pushed.linear, free.linear, dispatch.substep == 0u);
    var w = select(pushed.angular, free.angular, dispatch.substep == 0u);

    var load = Load(m.mass * (m.gravity_scale * params.gravity + attraction(i)), vec3f());
    var carried = Velocity();
    if has(params.features, FEATURE_FORCES) {
        let own = forces[i];
        load.force += own.force + own.step_force + rotate(body_deltas[i].rotation, own.relative_force);
        load.torque += own.torque + own.step_torque + rotate(body_deltas[i].rotation, own.relative_torque);
        // Drag does not slow what a parent carries.
        carried.linear = own.inherited_velocity * (1.0 - m.linear_decay);
        carried.angular = own.inherited_angular_velocity * (1.0 - m.angular_decay);
    }
    if has(m.flags, BODY_WET) {
        let wet = buoyancy_states[i];
        carried.linear += wet.drift * (1.0 - m.linear_decay);
        if wet.volume > 0.0 {
            let lift = buoyancy(wet, body_deltas[i]);
            let arm = wet.moment / wet.volume;
            let resistance = symmetric(wet.resistance_diagonal, wet.resistance_off_diagonal) * (wet.flow - v - cross(w, arm));
            load.force += lift.force + wet.surge + resistance;
            load.torque += lift.torque + wet.surge_torque + cross(arm, resistance);
            load.torque -= symmetric(wet.turning_diagonal, wet.turning_off_diagonal) * w;
        }
    }
    v = (v + params.substep * m.inverse_mass * load.force) * m.linear_decay + carried.linear;
    w = (w + params.substep * (symmetric(m.inverse_inertia_diagonal, m.inverse_inertia_off_diagonal) * load.torque)) * m.angular_decay + carried.angular;
    if !is_bounded(v) || !is_bounded(w) {
        // Stopped before its contacts can pass that on.
        free_velocities[i] = Velocity(vec3f(), 1u, vec3f(), 0u);
        velocities[i] = Velocity();
        return;
    }

    free_velocities[i].linear = v;
    free_velocities[i].angular = w;
    velocities[i].linear = v + (pushed.linear - free.linear);
    velocities[i].angular = w + (pushed.angular - free.angular);
}

fn attraction(body: u32) -> vec3f {
    var pull = vec3f();
    for (var k = 0u; k < params.attractor_count; k++) {
        let attractor = attractors[k];
        let source = body_deltas[attractor.body];
        let toward = (source.start_center - body_deltas[body].start_center) + (source.translation - body_deltas[body].translation)
            + rotate(source.rotation, attractor.offset);
        let apart = length(toward);
        if attractor.body != body && apart <= attractor.range {
            let r = max(apart, ATTRACTOR_CORE);
            pull += toward / r * (attractor.constant + attractor.inverse_square / (r * r));
        }
    }
    return pull;
}

// The wet part of the step's start, carried along by the body's progress. The point (x, z) of the
// waterplane has sunk by δ = sink · (1, x, z).
fn buoyancy(wet: BuoyancyState, moved: BodyDelta) -> Load {
    let sink = vec3f(-moved.translation.y, -moved.angular_displacement.z, moved.angular_displacement.x);
    let plane = wet.waterplane;
    let inertia = wet.waterplane_inertia;
    let swollen = wet.swell * (f32(dispatch.substep) * params.substep);
    let volume = wet.volume + dot(plane, sink) + swollen.x;
    let gained = vec3f(dot(vec3f(plane.y, inertia.xy), sink), 0.0, dot(vec3f(plane.z, inertia.yz), sink)) + vec3f(swollen.y, 0.0, swollen.z);
    let moment = (wet.moment + cross(moved.angular_displacement, wet.moment) + gained) * saturate(4.0 * volume / wet.volume);
    return Load(wet.lift * clamp(volume, 0.0, wet.max_volume), cross(moment, wet.lift));
}
