// One plain sweep on the normals alone, with no softness and no acceleration.

#import solver/contact_rows

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, status.constraint_count) {
        return;
    }
    let c = contact_constraints[i];
    let a = velocities[c.body_a];
    let b = velocities[c.body_b];
    let bias = contact_biases[i].bias;
    let mass = select(vec4f(), c.point_mass, bias < vec4f(FAR));
    var press = rates_of(c, a.linear, a.angular, b.linear, b.angular).press;
    var l = contact_impulses[2u * i + 1u].normal;
    for (var k = 0u; k < RESTITUTION_INNER_ITERATIONS; k++) {
        let next = max(l - (at_points(c.u, c.v, press) + bias) * mass, vec4f());
        press += symmetric(c.press_diagonal, c.press_off_diagonal) * press_of(c.u, c.v, next - l);
        l = next;
    }
    contact_impulses[2u * i + 1u].normal = l;
    world_impulses[i] = push_of(c.normal, c.tangent, c.arm_a, c.arm_b, Rates(press_of(c.u, c.v, l), vec3f()));
}
