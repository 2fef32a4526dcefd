// Starts a substep h: applies gravity, attractors, the user's forces, water, air and drag.
//
//     v* = (v + h M⁻¹ F) · decay    the free velocity, without this substep's constraint impulses
//     v  = v* + Δv                  warm started by Δv, the effect of the last substep's impulses
//
// Forces that depend on position are computed anew in each substep, or orbits and floating bodies
// would drift.

#import common/world_bounds
#import common/math
#import forces/attractors_near
#import solver/unfused_items

// A force, and a torque about the centre of mass.
struct Wrench {
    force: vec3f,
    torque: vec3f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if is_integrated_here(i) {
        integrate_velocity(i, dispatch.substep, attraction(i));
    }
}

// In place of `main` where islands are fused and no world has attractors, whose buffers make room for
// the list.
@compute @workgroup_size(WORKGROUP)
fn unfused(@builtin(global_invocation_id) id: vec3u) {
    let i = unfused_body(active_index(id));
    if is_integrated_here(i) {
        integrate_velocity(i, dispatch.substep, vec3f());
    }
}

fn is_integrated_here(i: u32) -> bool {
    return !is_idle(i, params.body_count)
        && (solver_bodies[i].flags & (BODY_DYNAMIC | BODY_IN_SMALL_ISLAND)) == BODY_DYNAMIC;
}

// `pull` is the acceleration that the attractors give body i.
fn integrate_velocity(i: u32, substep: u32, pull: vec3f) {
    let body = solver_bodies[i];
    let solved = velocities[i];
    let free = free_velocities[i];
    // Before the first substep, `solved` holds only the warm start's impulses, which have not acted
    // yet.
    var linear = select(solved.linear, free.linear, substep == 0u);
    var angular = select(solved.angular, free.angular, substep == 0u);

    var total = Wrench(body.mass * (body.gravity_scale * world_of(i).gravity + pull), vec3f());
    // Drag slows a body to a target velocity, not always to rest. This is target · (1 − decay).
    var drag_offset = Velocity();
    if has_forces(i) {
        let applied = forces[i];
        total.force +=
            applied.force + applied.step_force + rotate(body_deltas[i].rotation, applied.relative_force);
        total.torque +=
            applied.torque + applied.step_torque + rotate(body_deltas[i].rotation, applied.relative_torque);
        // Drag does not slow the velocity that a child inherits from its parent.
        drag_offset.linear = applied.inherited_velocity * (1.0 - body.linear_decay);
        drag_offset.angular = applied.inherited_angular_velocity * (1.0 - body.angular_decay);
    }
    if has(body.flags, BODY_WET | BODY_IN_FLOW) {
        let buoyancy = buoyancy_states[i];
        drag_offset.linear += buoyancy.drag_target * (1.0 - body.linear_decay);
        if buoyancy.volume > 0.0 || has(body.flags, BODY_IN_FLOW) {
            let lift = hydrostatic_lift(buoyancy, body_deltas[i], substep);
            // Simple water resists at the centre of buoyancy.
            let arm = select(buoyancy.moment / max(buoyancy.volume, 1e-30), vec3f(), has(body.flags, BODY_IN_FLOW));
            let resistance = symmetric(buoyancy.resistance_diagonal, buoyancy.resistance_off_diagonal)
                * (buoyancy.water_velocity - linear - cross(angular, arm));
            total.force += lift.force + buoyancy.flow_force + resistance;
            total.torque += lift.torque + buoyancy.flow_torque + cross(arm, resistance);
            total.torque -=
                symmetric(buoyancy.angular_resistance_diagonal, buoyancy.angular_resistance_off_diagonal)
                    * angular;
        }
    }
    linear = (linear + params.substep * inverse_mass_of(body) * total.force) * body.linear_decay
        + drag_offset.linear;
    angular = (angular + params.substep
        * (symmetric(body.inverse_inertia_diagonal, body.inverse_inertia_off_diagonal) * total.torque))
        * body.angular_decay + drag_offset.angular;
    if !is_bounded(linear) || !is_bounded(angular) {
        // Stop the body and mark it as overflowed, before its contacts can pass that speed to
        // others.
        free_velocities[i] = Velocity(vec3f(), 1u, vec3f(), 0u);
        velocities[i] = Velocity();
        return;
    }

    free_velocities[i].linear = linear;
    free_velocities[i].angular = angular;
    velocities[i].linear = linear + (solved.linear - free.linear);
    velocities[i].angular = angular + (solved.angular - free.angular);
}

// The acceleration that all attractors give the body, in m/s².
fn attraction(body: u32) -> vec3f {
    var acceleration = vec3f();
    if params.attractor_count == 0u {
        return acceleration;
    }
    enter_world_of(body);
    let center = body_deltas[body].start_center + body_deltas[body].translation;
    var cursor = 1u;
    loop {
        let k = next_attractor(&cursor, center);
        if k == NONE {
            break;
        }
        let attractor = attractors[k];
        let source = body_deltas[attractor.body];
        let to_attractor = (source.start_center - body_deltas[body].start_center)
            + (source.translation - body_deltas[body].translation)
            + rotate(source.rotation, attractor.offset);
        let dist = length(to_attractor);
        if attractor.body != body && dist <= attractor.range {
            let r = max(dist, ATTRACTOR_CORE_RADIUS);
            acceleration += to_attractor / r * (attractor.constant + attractor.inverse_square / (r * r));
        }
    }
    return acceleration;
}

// The buoyant force and torque in this substep. The displacement of the step's start is updated to
// first order, for the motion of the body and of the surface since then.
//
// The point (x, z) of the waterplane has sunk by δ = sink · (1, x, z). That adds ∫ δ dA to the
// volume, and ∫ (x, 0, z) δ dA to its moment.
fn hydrostatic_lift(buoyancy: BuoyancyState, delta: BodyDelta, substep: u32) -> Wrench {
    let sink = vec3f(-delta.translation.y, -delta.angular_displacement.z, delta.angular_displacement.x);
    let waterplane = buoyancy.waterplane;
    let inertia = buoyancy.waterplane_inertia;
    let from_waves = buoyancy.displacement_rate * (f32(substep) * params.substep);
    let volume = buoyancy.volume + dot(waterplane, sink) + from_waves.x;
    let moment_change =
        vec3f(dot(vec3f(waterplane.y, inertia.xy), sink), 0.0, dot(vec3f(waterplane.z, inertia.yz), sink))
        + vec3f(from_waves.y, 0.0, from_waves.z);
    // The moment rotates with the body, and fades out as the last quarter of the volume leaves the
    // water.
    let moment = (buoyancy.moment + cross(delta.angular_displacement, buoyancy.moment) + moment_change)
        * saturate(4.0 * volume / max(buoyancy.volume, 1e-30));
    return Wrench(
        buoyancy.force_per_volume * clamp(volume, 0.0, buoyancy.max_volume),
        cross(moment, buoyancy.force_per_volume),
    );
}
