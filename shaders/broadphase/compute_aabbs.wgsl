// The box around everywhere that a collider can get to in this step, and half the margin more.

#import ccd/path_margin
#import geometry/support

var<storage, read> colliders: array<Collider>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> forces: array<Forces>;
var<storage, read_write> bounds: array<Bounds>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.collider_count) {
        return;
    }
    let collider = colliders[i];
    if collider.body == NONE || has(bodies[collider.body].flags, LOST) {
        bounds[i] = Bounds(vec3f(), NONE, vec3f(), 0u);
        return;
    }
    let body = bodies[collider.body];
    let state = states[collider.body];
    let center = state.position + rotate(state.rotation, collider.center);
    let axes = axes_of(multiply(state.rotation, collider.rotation));

    // Travel past a collider's own size is not swept, or near misses would hit. What a continuous body
    // may be cast against is swept all the way.
    let is_swept = has(params.features, HAS_CONTINUOUS) && (has(body.flags, CONTINUOUS) || !has(body.flags, DYNAMIC));
    let reach = distance(collider.center, body.center) + core_radius(collider);
    let size = collider.bounding_radius;
    let most = select(size, FAR, is_swept);
    let swing = min(length(state.angular_velocity) * reach * params.timestep, select(size, 2.0 * reach, is_swept));
    let travel = clamp(state.velocity * params.timestep, vec3f(-most), vec3f(most));
    var leeway = 0.0;
    if has(body.flags, CONTINUOUS) {
        // A hit can set it spinning, which swings the colliders that are off its centre.
        leeway = leeway_of(body) + 2.0 * distance(collider.center, body.center) + forced_travel(collider.body);
    }

    let extents = extents_of(collider, axes);
    let spare = 0.5 * MARGIN + swing + leeway;
    bounds[i] = Bounds(
        center + (min(travel, vec3f()) - (extents[0] + spare)),
        collider.body,
        center + (max(travel, vec3f()) + (extents[1] + spare)),
        meeting_flags(body.flags, collider.flags) | select(0u, SWEPT, max3(abs(travel)) > 4.0 * size),
    );
}

fn forced_travel(body: u32) -> f32 {
    if !has(params.features, HAS_FORCES) {
        return 0.0;
    }
    let force = length(forces[body].force + forces[body].step_force) + length(forces[body].relative_force);
    return force / bodies[body].mass * params.timestep * params.timestep;
}

// How far it reaches against the world's axes, and along them. The box around a hull's box would give
// twice the pairs.
fn extents_of(collider: Collider, axes: mat3x3f) -> mat2x3f {
    if !has(collider.flags, HULL) {
        let extent = abs_matrix(axes) * collider.half + collider.radius;
        return mat2x3f(extent, extent);
    }
    var summit = cells[collider.geometry];
    var extents = mat2x3f();
    for (var k = 0u; k < 6u; k++) {
        let axis = select(vec3f(), vec3f(1.0), vec3u(k % 3u) == vec3u(0u, 1u, 2u));
        let along = f32(k / 3u);
        let direction = axis * axes * (2.0 * along - 1.0);
        summit = climb(collider.geometry, direction, summit);
        let extent = axis * dot(summit.point, direction);
        extents += mat2x3f(extent * (1.0 - along), extent * along);
    }
    return extents;
}
