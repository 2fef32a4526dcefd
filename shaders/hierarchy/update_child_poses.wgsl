// Ends the step of each child that is not dynamic exactly where its parent has taken it.

#import common/math

var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read_write> mobilities: array<Mobility>;
var<storage, read_write> progress: array<Progress>;
var<storage, read_write> velocities: array<Velocity>;
var<storage, read_write> forces: array<Forces>;
var<storage, read_write> tethers: array<Tether>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) || ancestor_count(bodies[i].lineage) != call.round || has(bodies[i].flags, DYNAMIC | LOST) {
        return;
    }
    let parent = parent_in(bodies[i].lineage);
    if (mobilities[i].flags | mobilities[parent].flags) == 0u {
        return;
    }
    mobilities[i].flags = bodies[i].flags;
    let led = progress[parent];
    let apart = progress[i].start - led.start;
    if has(states[i].flags, ARRIVING) {
        let back = conjugate(led.rotation);
        tethers[i] = Tether(rotate(back, apart + (progress[i].translation - led.translation)), 0u, multiply(back, progress[i].rotation));
        forces[i].carry_velocity = vec3f();
        forces[i].carry_spin = vec3f();
        return;
    }

    // Its own motion is in its parent's frame, and turns with it.
    let back = conjugate(states[parent].rotation);
    let velocity = rotate(back, states[i].velocity - forces[i].carry_velocity);
    let spin = rotate(back, states[i].angular_velocity - forces[i].carry_spin);
    var tether = tethers[i];
    tether.offset += velocity * params.timestep;
    tether.rotation = normalize(multiply(turn_by(spin * params.timestep), tether.rotation));
    tethers[i] = tether;
    progress[i].translation = led.translation + (rotate(led.rotation, tether.offset) - apart);
    progress[i].rotation = normalize(multiply(led.rotation, tether.rotation));
    velocities[i].linear = forces[i].carry_velocity + rotate(led.rotation, velocity);
    velocities[i].angular = forces[i].carry_spin + rotate(led.rotation, spin);
}
