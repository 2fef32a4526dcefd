// Gathers what each body's contacts do to it, for its colour. `stress` starts as zeros.

#import broadphase/manifold_slots

var<storage, read_write> stress: array<atomic<u32>>;

fn touches(i: u32) -> bool {
    return i < status.pair_count && has(manifolds[slot_of(i)].flags, MANIFOLD_TOUCHING);
}

// The sum of its contact forces over its weight on Earth, in fixed point.
@compute @workgroup_size(WORKGROUP)
fn load(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if touches(i) {
        let carried_mass = manifolds[slot_of(i)].total_impulse / (params.timestep * STANDARD_GRAVITY);
        add_load(pairs[i].body_a, carried_mass);
        add_load(pairs[i].body_b, carried_mass);
    }
}

fn add_load(body: u32, carried_mass: f32) {
    if has(bodies[body].flags, BODY_DYNAMIC) {
        atomicAdd(&stress[body], u32(LOAD_UNITS * min(carried_mass / bodies[body].mass, 1000.0)));
    }
}

// The bits of its deepest overlap, which sort as positive floats do.
@compute @workgroup_size(WORKGROUP)
fn penetration(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if touches(i) {
        let gaps = manifolds[slot_of(i)].separation;
        let depth = bitcast<u32>(abs(min(min(min(gaps.x, gaps.y), min(gaps.z, gaps.w)), 0.0)));
        atomicMax(&stress[pairs[i].body_a], depth);
        atomicMax(&stress[pairs[i].body_b], depth);
    }
}
