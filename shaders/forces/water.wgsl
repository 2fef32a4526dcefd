// Clips each floating body against the surface, once a step.

#import common/math
#import forces/displacement

var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> colliders: array<Collider>;
var<storage, read_write> immersions: array<Immersion>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.body_count) {
        return;
    }
    let body = bodies[i];
    let state = states[i];
    let level = (params.water_height - state.position.y) - rotate(state.rotation, body.center).y;
    var wet = Wet();
    if has(body.flags, DYNAMIC) && has(body.flags, FLOATS) && level > -body.radius {
        for (var c = body.first_collider; c != NONE; c = colliders[c].next) {
            let collider = colliders[c];
            if has(collider.flags, TRIGGER) {
                continue;
            }
            let center = rotate(state.rotation, collider.center - body.center);
            let axes = axes_of(multiply(state.rotation, collider.rotation));
            add_shifted(&wet, displace(collider, axes, level - center.y), center);
        }
    }
    immersions[i] = immersion_of(wet, body, state);
}

// A light body is too stiff for explicit steps. So in this step it gets the mass M + h C + h² K / 2,
// for the water's drag C and stiffness K, against forces and contacts alike.
fn immersion_of(wet: Wet, body: Body, state: State) -> Immersion {
    if wet.volume <= 0.0 {
        return Immersion(vec3f(), 0.0, vec3f(), 0.0, vec3f(), 1.0, vec3f(), 1.0);
    }
    let h = params.substep;
    // A convex body's mean cross-section is a quarter of its surface.
    let resistance = 0.25 * wet.area * params.water_density * (WAVE_MAKING_SPEED + 0.5 * length(state.velocity));
    let drag = params.water_drag * resistance / body.mass;
    let spring = 0.5 * h * h * params.water_density * length(params.gravity);
    let heave = spring * wet.plane.x / body.mass;
    let roll = spring * (wet.inertia.x + wet.inertia.z + length(wet.moment)) * max3(body.inverse_moments);
    let shares = 1.0 / (1.0 + h * drag + vec2f(heave, roll));
    return Immersion(wet.moment, wet.volume, wet.plane, drag, wet.inertia, shares.x, vec3f(), shares.y);
}
