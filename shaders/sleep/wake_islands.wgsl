// Wakes every body of an island whose alarm has sounded. Its manifolds are as it left them.

#import sleep/moving_attractors

var<storage, read> alarms: array<u32>;
var<storage, read> attractors: array<Attractor>;
var<storage, read_write> states: array<State>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) || !has(states[i].flags, ASLEEP) {
        return;
    }
    if alarms[states[i].island] != 0u || params.unsettled != 0u || an_attractor_moves() {
        states[i].flags = (states[i].flags & ~ASLEEP) | WOKE;
    }
}
