// Sets the speeds that the bounce sweeps aim at, and the velocities that they start from.

#import solver/contact_rows

var<storage, read> constraints: array<Constraint>;
var<storage, read> states: array<State>;
var<storage, read> mobilities: array<Mobility>;
var<storage, read> progress: array<Progress>;
var<storage, read> velocities: array<Velocity>;
var<storage, read_write> goals: array<Goal>;
var<storage, read_write> impulses: array<Impulse>;
var<storage, read_write> unhindered: array<Velocity>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if !idle(i, params.body_count) {
        unhindered[i] = velocities[i];
    }
    if !idle(i, status.constraint_count) {
        let loaded = goals[i].carried + impulses[2u * i].normal > vec4f();
        goals[i].bias = select(vec4f(FAR), -rebound(constraints[i]), loaded);
        impulses[2u * i + 1u] = Impulse();
    }
}

// e √((v + c)² − 2 g Δs) + c: the speed at the moment of impact, where c = g h / 2 is how far the
// integrator's velocity runs ahead of its position. Aiming at e v would lose height on each bounce.
fn rebound(c: Constraint) -> vec4f {
    let a = states[c.body_a];
    let b = states[c.body_b];
    let approach = -at_points(c.u, c.v, rates_of(c, a.velocity, a.angular_velocity, b.velocity, b.angular_velocity).press);
    let moved_a = progress[c.body_a];
    let moved_b = progress[c.body_b];
    let opened = at_points(c.u, c.v, rates_of(c, moved_a.translation, moved_a.turn, moved_b.translation, moved_b.turn).press);

    let g = dot(params.gravity, c.normal) * (mobilities[c.body_a].gravity_scale - mobilities[c.body_b].gravity_scale);
    let lead = 0.5 * g * params.substep;
    let impact = sqrt(max((approach + lead) * (approach + lead) - 2.0 * g * opened, vec4f()));
    return select(vec4f(), c.bounciness * impact + lead, (approach > vec4f(params.bounce_threshold)) & vec4(c.bounciness > 0.0));
}
