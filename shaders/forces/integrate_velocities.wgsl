// Starts a substep: v* = v + h a, and u = v* + the last substep's contact pushes.
// Forces that depend on position are found anew each time, or orbits and floating bodies drift.

#import common/world_bounds
#import common/math

var<storage, read> mobilities: array<Mobility>;
var<storage, read> progress: array<Progress>;
var<storage, read> forces: array<Forces>;
var<storage, read> attractors: array<Attractor>;
var<storage, read> immersions: array<Immersion>;
var<storage, read_write> unhindered: array<Velocity>;
var<storage, read_write> velocities: array<Velocity>;

struct Load {
    force: vec3f,
    torque: vec3f,
}

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) || !has(mobilities[i].flags, DYNAMIC) {
        return;
    }
    let m = mobilities[i];
    let pushed = velocities[i];
    let free = unhindered[i];
    // Before the first substep the pushes are only a guess, and have not yet acted.
    var v = select(pushed.linear, free.linear, call.substep == 0u);
    var w = select(pushed.angular, free.angular, call.substep == 0u);

    var load = Load(m.mass * (m.gravity_scale * params.gravity + attraction(i)), vec3f());
    var carried = Velocity();
    if has(params.features, HAS_FORCES) {
        let own = forces[i];
        load.force += own.force + own.step_force + rotate(progress[i].rotation, own.relative_force);
        load.torque += own.torque + own.step_torque + rotate(progress[i].rotation, own.relative_torque);
        // Drag does not slow what a parent carries.
        carried.linear = own.carry_velocity * (1.0 - m.linear_decay);
        carried.angular = own.carry_spin * (1.0 - m.angular_decay);
    }
    if has(m.flags, WET) {
        let wet = immersions[i];
        carried.linear += wet.drift * (1.0 - m.linear_decay);
        if wet.volume > 0.0 {
            let lift = buoyancy(wet, progress[i]);
            let arm = wet.moment / wet.volume;
            let resistance = symmetric(wet.resistance_diagonal, wet.resistance_off_diagonal) * (wet.flow - v - cross(w, arm));
            load.force += lift.force + wet.surge + resistance;
            load.torque += lift.torque + wet.surge_torque + cross(arm, resistance);
            load.torque -= symmetric(wet.turning_diagonal, wet.turning_off_diagonal) * w;
        }
    }
    v = (v + params.substep * m.inverse_mass * load.force) * m.linear_decay + carried.linear;
    w = (w + params.substep * (symmetric(m.diagonal, m.off_diagonal) * load.torque)) * m.angular_decay + carried.angular;
    if !is_tame(v) || !is_tame(w) {
        // Stopped before its contacts can pass that on.
        unhindered[i] = Velocity(vec3f(), 1u, vec3f(), 0u);
        velocities[i] = Velocity();
        return;
    }

    unhindered[i].linear = v;
    unhindered[i].angular = w;
    velocities[i].linear = v + (pushed.linear - free.linear);
    velocities[i].angular = w + (pushed.angular - free.angular);
}

fn attraction(body: u32) -> vec3f {
    var pull = vec3f();
    for (var k = 0u; k < params.attractor_count; k++) {
        let attractor = attractors[k];
        let source = progress[attractor.body];
        let toward = (source.start - progress[body].start) + (source.translation - progress[body].translation)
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
fn buoyancy(wet: Immersion, moved: Progress) -> Load {
    let sink = vec3f(-moved.translation.y, -moved.turn.z, moved.turn.x);
    let plane = wet.waterplane;
    let inertia = wet.waterplane_inertia;
    let swollen = wet.swell * (f32(call.substep) * params.substep);
    let volume = wet.volume + dot(plane, sink) + swollen.x;
    let gained = vec3f(dot(vec3f(plane.y, inertia.xy), sink), 0.0, dot(vec3f(plane.z, inertia.yz), sink)) + vec3f(swollen.y, 0.0, swollen.z);
    let moment = (wet.moment + cross(moved.turn, wet.moment) + gained) * saturate(4.0 * volume / wet.volume);
    return Load(wet.lift * clamp(volume, 0.0, wet.most_volume), cross(moment, wet.lift));
}
