// Starts each constraint from the impulses that its manifold ended the last step with.

#import broadphase/manifold_slots
#import solver/contact_rows

var<storage, read> solved: array<u32>;
var<storage, read> pairs: array<Pair>;
var<storage, read> manifolds: array<Manifold>;
var<storage, read_write> goals: array<Goal>;
var<storage, read_write> impulses: array<Impulse>;
var<storage, read_write> pushes: array<Push>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, status.constraint_count) {
        return;
    }
    let m = manifolds[slot_of(solved[i])];
    let impulse = Impulse(m.normal_impulse, vec3f(m.tangent_impulse, m.bitangent_impulse, m.twist_impulse), 0u);
    goals[i] = Goal();
    impulses[2u * i] = impulse;
    impulses[2u * i + 1u] = impulse;
    pushes[i] = push_of(m.normal, m.tangent, m.arm_a, m.arm_b, Rates(press_of(m.u, m.v, impulse.normal), impulse.grip));
}
