// Adds the step's progress to each body's state, and clears what held for this step alone.

#import common/world_bounds
#import solver/gyroscopic

var<storage, read> mobilities: array<Mobility>;
var<storage, read> velocities: array<Velocity>;
var<storage, read> progress: array<Progress>;
var<storage, read_write> bodies: array<Body>;
var<storage, read_write> states: array<State>;
var<storage, read_write> forces: array<Forces>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if atomic_halted() {
        return;
    }
    if i == 0u {
        atomicStore(&atomic_status.rebuild, 0u);
        atomicStore(&atomic_status.round_round_count, 0u);
        atomicStore(&atomic_status.box_round_count, 0u);
        atomicStore(&atomic_status.box_box_count, 0u);
        atomicStore(&atomic_status.convex_count, 0u);
        atomicStore(&atomic_status.sifted_count, 0u);
        atomicStore(&atomic_status.mesh_count, 0u);
    }
    if i >= params.body_count {
        return;
    }
    let flags = states[i].flags;
    let moved = mobilities[i].flags != 0u;
    if !moved && (flags & ~ASLEEP) == 0u {
        return;
    }
    if atomicLoad(&atomic_status.stirring) == 0u {
        atomicStore(&atomic_status.stirring, 1u);
    }
    states[i].flags = flags & ASLEEP;
    if has(flags, DISTURBED) && has(params.features, HAS_FORCES) {
        forces[i].step_force = vec3f();
        forces[i].step_torque = vec3f();
    }
    if moved && (is_leaving(progress[i]) || !is_tame(velocities[i].linear) || !is_tame(velocities[i].angular)) {
        take_out(i);
    } else if moved {
        let center = bodies[i].center;
        let rotation = progress[i].rotation;
        let stops = has(flags, ASLEEP | ARRIVING);
        var spin = velocities[i].angular;
        if has(mobilities[i].flags, TUMBLES) {
            spin = rotate(swing_of(bodies[i], states[i].rotation, rotation), spin);
        }
        states[i].position += progress[i].translation + (rotate(states[i].rotation, center) - rotate(rotation, center));
        states[i].rotation = rotation;
        states[i].velocity = select(velocities[i].linear, vec3f(), stops);
        states[i].angular_velocity = select(spin, vec3f(), stops);
    }
}

// It keeps the pose that it began the step with.
fn take_out(i: u32) {
    bodies[i].flags = lost_flags(bodies[i].flags);
    states[i].flags = JUST_LOST | DISTURBED;
    states[i].velocity = vec3f();
    states[i].angular_velocity = vec3f();
}
