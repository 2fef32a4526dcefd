// Reduces each body's contacts to one number, for colouring by load or by penetration.
// Both kernels have a thread for each pair.

#import broadphase/manifold_slots

// One word for each body, which the host clears to zero first.
var<storage, read_write> contact_metrics: array<atomic<u32>>;

fn pair_is_touching(i: u32) -> bool {
    return i < status.pair_count && has(manifolds[manifold_slot(i)].flags, MANIFOLD_TOUCHING);
}

// Sums each body's normal forces, as a multiple of its weight on Earth. The sum is in fixed point,
// as WGSL has no float atomics.
@compute @workgroup_size(WORKGROUP)
fn load(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if pair_is_touching(i) {
        let carried_mass = manifolds[manifold_slot(i)].total_impulse / (params.timestep * STANDARD_GRAVITY);
        add_load(pairs[i].body_a, carried_mass);
        add_load(pairs[i].body_b, carried_mass);
    }
}

fn add_load(body: u32, carried_mass: f32) {
    if has(bodies[body].flags, BODY_DYNAMIC) {
        atomicAdd(
            &contact_metrics[body],
            u32(LOAD_FIXED_POINT_SCALE * min(carried_mass / bodies[body].mass, 1000.0)),
        );
    }
}

// Finds each body's deepest penetration, stored as the bits of a float. Non-negative floats order
// as their bits do, and `abs` also clears the sign of −0.
@compute @workgroup_size(WORKGROUP)
fn penetration(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if pair_is_touching(i) {
        let separations = manifolds[manifold_slot(i)].separation;
        let min_separation = min(min(separations.x, separations.y), min(separations.z, separations.w));
        let depth_bits = bitcast<u32>(abs(min(min_separation, 0.0)));
        atomicMax(&contact_metrics[pairs[i].body_a], depth_bits);
        atomicMax(&contact_metrics[pairs[i].body_b], depth_bits);
    }
}
