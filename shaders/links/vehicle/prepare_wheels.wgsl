#import links/soft_constraint
#import links/vehicle/contact_patch

// Once a step, before the first gather.
@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.wheel_count) {
        return;
    }
    let hitch = link_constraints[params.joint_count + i];
    if hitch.constraint == NONE {
        wheel_contacts[i].impulse = select(wheel_contacts[i].impulse, vec4f(), wheel_contacts[i].collider == NONE);
        return;
    }
    let p = patch_of(wheels[i], wheel_contacts[i]);
    let k = response_of(p.axes, p.arms[0], solver_bodies[wheel_contacts[i].ground], hitch.split_factors.x)
        + response_of(p.axes, p.arms[1], solver_bodies[wheels[i].body], hitch.split_factors.y);
    wheel_contacts[i].diagonal = max(diagonal_of(k), vec3f(1e-4 * max3(diagonal_of(k)) + 1e-20));
    wheel_contacts[i].off_diagonal = off_diagonal_of(k);
    world_impulses[hitch.constraint] = push_on(p, wheel_contacts[i].impulse);
}

fn response_of(axes: mat3x3f, arm: vec3f, body: SolverBody, split: f32) -> mat3x3f {
    let levers = levers_of(arm, axes);
    return scale_columns(transpose(axes), body.inverse_mass * split) * axes + transpose(levers) * (split_inertia(body, split) * levers);
}
