// Looks for results that a user should not trust, and leaves them in `warnings` for the host. Each
// world of a batch is judged alone.
//
// An overlap or an open joint counts once it has lasted `params.lasting_steps` on one body. One body
// is watched for each of the two, for as long as it offends, and then the next is taken.
//
// Contacts and joints only pass energy on. So a body that ends a step with several times the energy
// that any body began it with, or that any force or motor could give, has it from nowhere.
//
// The kernels, in order:
//
//   inspect         Reports overlaps, and the greatest energy of a body that was suddenly flung.
//   inspect_joints  Reports open joints. If a body was flung, bounds the work of springs and motors.
//   find_sources    If a body was flung, finds it, and bounds what any body could have given it.
//   conclude        Turns the reports into the warnings that the host reads.

#import common/math
#import links/joints/gap

var<storage, read_write> atomic_world_statuses: array<AtomicWorldStatus>;

// Reports are combined by their maximum, so this one wins: the watched body still offends.
const STILL_OFFENDS = NONE;

fn report_of(body: u32, watched: u32) -> u32 {
    return select(body + 1u, STILL_OFFENDS, body + 1u == watched);
}

// The kinetic energy of a dry, constrained body whose speed has more than doubled in this step, by
// more than gravity explains. Zero for any other body.
fn flung_energy(i: u32) -> f32 {
    let speed = length(velocities[i].linear);
    if speed < SUSPECT_SPEED || solver_bodies[i].share_sum == 0u || has(solver_bodies[i].flags, BODY_WET) {
        return 0.0;
    }
    let fall_speed = length(world_of(i).gravity) * abs(solver_bodies[i].gravity_scale) * params.timestep;
    let is_flung = speed > 2.0 * (length(states[i].velocity) + fall_speed);
    return select(0.0, 0.5 * solver_bodies[i].mass * speed * speed, is_flung);
}

// Invocation i handles both constraint i and body i. Positive floats are ordered as their bits are.
@compute @workgroup_size(WORKGROUP)
fn inspect(@builtin(global_invocation_id) id: vec3u) {
    let i = active_index(id);
    if status.halted != 0u {
        return;
    }
    if i < status.contact_count && has(contact_constraints[i].flags, CONTACT_SUNK) {
        let a = contact_constraints[i].body_a;
        let body = select(contact_constraints[i].body_b, a, has(solver_bodies[a].flags, BODY_DYNAMIC));
        let seen = &atomic_world_statuses[world_index_of(body)];
        atomicMax(&(*seen).sunk_report, report_of(body, atomicLoad(&(*seen).sunk_body)));
    }
    if i < params.body_count {
        let energy = flung_energy(i);
        if energy > 0.0 {
            atomicMax(&atomic_world_statuses[world_index_of(i)].flung_energy, bitcast<u32>(energy));
        }
    }
}

@compute @workgroup_size(WORKGROUP)
fn inspect_joints(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.joint_count) || link_constraints[i].constraint == NONE {
        return;
    }
    let b = joints[i].body_b;
    let seen = &atomic_world_statuses[world_index_of(b)];
    if joint_gap(i) > MAX_JOINT_GAP_FRACTION * shorter_length(joints[i].body_a, b) {
        let body = select(joints[i].body_a, b, has(bodies[b].flags, BODY_DYNAMIC));
        atomicMax(&(*seen).torn_report, report_of(body, atomicLoad(&(*seen).torn_body)));
    }
    if atomicLoad(&(*seen).flung_energy) != 0u {
        var is_powered = false;
        for (var n = 0u; n < 6u; n++) {
            // A soft limit is a spring too.
            let axis = joints[i].axes[n];
            is_powered = is_powered || axis.spring.x > 0.0 || axis.limit_spring.x < FAR
                || axis.motor_range.y > axis.motor_range.x || axis.spring_target.y != 0.0;
        }
        let load = length(joint_sims[i].force) + length(joint_sims[i].torque);
        let impulse = select(0.0, load * params.timestep, is_powered);
        atomicMax(&(*seen).source_energy, bitcast<u32>(impulse * MAX_DRIVE_SPEED));
    }
}

@compute @workgroup_size(WORKGROUP)
fn find_sources(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.body_count) {
        return;
    }
    let seen = &atomic_world_statuses[world_index_of(i)];
    if atomicLoad(&(*seen).flung_energy) == 0u {
        return;
    }
    let body = bodies[i];
    // No point of the body was faster than this when the step began.
    let speed = length(states[i].velocity) + length(states[i].angular_velocity) * body.radius;
    if !has(body.flags, BODY_DYNAMIC) {
        atomicMax(&(*seen).source_speed, bitcast<u32>(speed));
        return;
    }
    var energy = 0.5 * body.mass * speed * speed;
    if has_forces(i) {
        let applied = forces[i];
        let force = length(applied.force + applied.step_force) + length(applied.relative_force);
        let torque = length(applied.torque + applied.step_torque) + length(applied.relative_torque);
        energy += (force * length(velocities[i].linear) + torque * length(velocities[i].angular)) * params.timestep;
    }
    atomicMax(&(*seen).source_energy, bitcast<u32>(energy));
    if flung_energy(i) >= 0.999 * bitcast<f32>(atomicLoad(&(*seen).flung_energy)) {
        atomicMax(&(*seen).flung_report, i + 1u);
    }
}

// The watched body (x) and the steps for which it has offended (y), after this step's `report`.
fn watch(body: u32, steps: u32, report: u32) -> vec2u {
    if report == STILL_OFFENDS {
        return vec2u(body, min(steps, params.lasting_steps) + 1u);
    }
    return vec2u(report, u32(report != 0u));
}

@compute @workgroup_size(WORKGROUP)
fn conclude(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.world_count) {
        return;
    }
    let seen = world_statuses[i];
    let sunk = watch(seen.sunk_body, seen.sunk_steps, seen.sunk_report);
    let torn = watch(seen.torn_body, seen.torn_steps, seen.torn_report);
    world_statuses[i] = WorldStatus(0u, seen.any_attractor_moves, sunk.x, sunk.y, torn.x, torn.y, 0u, 0u, 0u, 0u, 0u, 0u);

    // A kinematic body has any amount of energy to give, but only about twice its own speed.
    let is_unexplained = seen.flung_report != 0u
        && bitcast<f32>(seen.flung_energy) > ENERGY_GAIN * bitcast<f32>(seen.source_energy)
        && length(velocities[seen.flung_report - 1u].linear) > ENERGY_GAIN * bitcast<f32>(seen.source_speed);
    warnings[i] = StepWarnings(
        select(0u, sunk.x, sunk.y == params.lasting_steps),
        select(0u, torn.x, torn.y == params.lasting_steps),
        select(0u, seen.flung_report, is_unexplained),
        0u, // lost_body, which `finalize_bodies` sets
    );
}
