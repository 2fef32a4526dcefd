// Ends the links' step: breaks joints, takes characters where they are going, and leaves word of both in
// their manifolds for `report`.

#import broadphase/manifold_slots
#import common/world_bounds

var<storage, read> pairs: array<Pair>;
var<storage, read> hitches: array<Hitch>;
var<storage, read> bodies: array<Body>;
var<storage, read> joints: array<Joint>;
var<storage, read> characters: array<Character>;
var<storage, read> strides: array<Stride>;
var<storage, read_write> strains: array<Strain>;
var<storage, read_write> manifolds: array<Manifold>;
var<storage, read_write> mobilities: array<Mobility>;
var<storage, read_write> progress: array<Progress>;
var<storage, read_write> velocities: array<Velocity>;

@compute @workgroup_size(WORKGROUP)
fn break_joints(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.joint_count) || hitches[i].constraint == NONE {
        return;
    }
    if has(joints[i].flags, RUNS) {
        let body = select(joints[i].body_a, joints[i].body_b, has(mobilities[joints[i].body_b].flags, DYNAMIC));
        mobilities[body].flags |= NEVER_SLEEPS;
    }
    let is_overloaded = any(vec2f(length(strains[i].force), length(strains[i].torque)) > joints[i].strength);
    if is_overloaded || is_gone(joints[i].body_a) || is_gone(joints[i].body_b) {
        strains[i].is_broken = 1u;
        manifolds[slot_of(status.pair_count - link_count() + i)].flags |= HAS_NEWS;
    }
}

fn is_gone(body: u32) -> bool {
    return is_leaving(progress[body]) || has(bodies[body].flags, LOST);
}

@compute @workgroup_size(WORKGROUP)
fn arrive(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.character_count) || characters[i].serial == 0u {
        return;
    }
    let travel = strides[i].travel;
    progress[characters[i].body].translation = travel;
    velocities[characters[i].body].linear = travel / params.timestep;
    for (var k = 0u; k < 4u && strides[i].colliders[k] != NONE; k++) {
        let m = &manifolds[slot_of(status.pair_count - 4u * (params.character_count - i) + k)];
        (*m).flags |= HAS_NEWS | TOUCHING;
        (*m).normal = -strides[i].normals[k].xyz;
        (*m).arm_a = strides[i].points[k].xyz - travel;
        (*m).separation.x = 0.0;
    }
}
