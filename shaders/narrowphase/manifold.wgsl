// What every narrowphase kernel does before and after it collides two shapes: `load_pair` places
// the shapes and sets the speculative margin, and `store_manifold` turns the contact points into a
// manifold, with the old manifold's impulses for warm starting.

#import common/math
#import broadphase/manifold_slots
#import hierarchy/ancestors
#import narrowphase/contact

// The pair indices that `recycle.wgsl` has queued, in one list per kernel.
var<storage, read_write> worklists: array<u32>;

// A pair's two shapes, in world axes and relative to A's centre of mass.
struct PairContext {
    a: ConvexShape,
    b: ConvexShape,
    // From A's centre of mass to B's.
    offset: vec3f,
    // The speculative margin: points with a larger separation are dropped. Zero for a trigger.
    margin: f32,
    // The pair gets contact points only if the deepest has a smaller separation than this.
    max_separation: f32,
}

// Places a pair's shapes. The margin grows with the distance that they can close in this step, up
// to a limit that the smaller collider sets.
fn load_pair(i: u32) -> PairContext {
    let pair = pairs[i];
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let collider_a = colliders[pair.a];
    let collider_b = colliders[pair.b];
    let center_a = bodies[pair.body_a].center_of_mass;
    let center_b = bodies[pair.body_b].center_of_mass;
    let offset = (b.position - a.position) + (rotate(b.rotation, center_b) - rotate(a.rotation, center_a));

    let speed = distance(a.velocity, b.velocity) + max_rotation_speed(collider_a, a, center_a)
        + max_rotation_speed(collider_b, b, center_b);
    let is_trigger = has(collider_a.flags | collider_b.flags, COLLIDER_TRIGGER);
    let size = min(
        collider_a.bounding_radius,
        select(collider_b.bounding_radius, FAR, has(collider_b.flags, COLLIDER_MESH)),
    );
    let at_rest = min(resting_margin(bodies[pair.body_a]), resting_margin(bodies[pair.body_b]));
    let travel = max(
        min(speed * params.timestep, size),
        min(distance(a.velocity, b.velocity) * params.timestep, max_travel(size)),
    );
    let margin = select(at_rest + travel, 0.0, is_trigger);
    // A fast pair that CCD will cast needs no speculative contact, which would stop a near miss.
    let min_fast_travel = max(
        min(bodies[pair.body_a].thickness, bodies[pair.body_b].thickness),
        CCD_MIN_TRAVEL,
    );
    let is_cast = has(bodies[pair.body_a].flags | bodies[pair.body_b].flags, BODY_CCD)
        && speed * params.timestep > min_fast_travel;
    let max_separation = min(margin, select(FAR, 0.2 * GRAZING_OVERLAP, is_cast));
    return PairContext(
        place_shape(collider_a, a, center_a, vec3f()),
        place_shape(collider_b, b, center_b, offset),
        offset,
        margin,
        max_separation,
    );
}

// A body's speculative margin at rest. In a stack of thin bodies the full margin would reach past
// each one's neighbours, and those idle contacts would take most of its mass.
fn resting_margin(body: Body) -> f32 {
    let fall = MARGIN_ACCELERATION * params.timestep * params.timestep;
    let thickness = select(FAR, body.thickness, has(body.flags, BODY_DYNAMIC));
    return min(max(0.5 * thickness, fall), CONTACT_MARGIN);
}

// Replaces the pair's manifold. Its event flags are kept, and the bodies' poses are saved for
// recycling.
fn store_manifold(i: u32, context: PairContext, unfiltered: Contact) {
    let pair = pairs[i];
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let collider_a = colliders[pair.a];
    let collider_b = colliders[pair.b];
    let offset = context.offset;
    var contact = unfiltered;
    contact.separation = select(vec4f(FAR), contact.separation, contact.separation < vec4f(context.margin));

    var m = Manifold();
    // A convex pair with a hull caches its axis even without points, as GJK's next start.
    let caches_axis = has(collider_a.flags | collider_b.flags, COLLIDER_HULL)
        && !has(collider_b.flags, COLLIDER_MESH);
    m.normal = select(vec3f(), contact.normal, caches_axis);
    let is_near = min4(contact.separation) < context.max_separation && !are_fixed_together(pair);
    if is_near && context.margin == 0.0 {
        m.flags = MANIFOLD_TRIGGER_OVERLAP;
    } else if is_near {
        let friction_axis = select(
            friction_axis_of(collider_b, b),
            friction_axis_of(collider_a, a),
            has(collider_a.flags, COLLIDER_ANISOTROPIC),
        );
        m = build_manifold(contact, friction_axis, offset);
        if !has(a.flags | b.flags, STATE_MASS_CHANGED) {
            transfer_impulses(&m, manifolds[manifold_slot(i)]);
        }
    }
    m.flags |= MANIFOLD_BUILT | (manifolds[manifold_slot(i)].flags & MANIFOLD_EVENT_STATE);
    m.offset = offset;
    m.rotation_a = a.rotation;
    m.rotation_b = b.rotation;
    manifolds[manifold_slot(i)] = m;
}

// A collider's shape, given that its body's centre of mass is at `origin`.
fn place_shape(collider: Collider, state: State, center_of_mass: vec3f, origin: vec3f) -> ConvexShape {
    let center = origin + rotate(state.rotation, collider.center - center_of_mass);
    return ConvexShape(
        center,
        matrix_from_quat(multiply(state.rotation, collider.rotation)),
        collider.half_extents,
        collider.radius,
        collider.geometry_offset,
    );
}

// An upper bound on the speed that rotation gives to any point of a collider's core.
fn max_rotation_speed(collider: Collider, state: State, center_of_mass: vec3f) -> f32 {
    return length(state.angular_velocity)
        * (distance(collider.center, center_of_mass) + core_radius(collider));
}

// The direction of anisotropic friction, in world axes.
fn friction_axis_of(collider: Collider, state: State) -> vec3f {
    return rotate(state.rotation, collider.friction_direction);
}

// Builds a manifold with zero impulses. The friction centre is a mean of the points, weighted
// toward those that touch, and the points are stored as (u, v) from it. The tangent follows
// `friction_axis` where that is not along the normal.
fn build_manifold(c: Contact, friction_axis: vec3f, offset: vec3f) -> Manifold {
    let present = c.separation < vec4f(FAR);
    let closeness = select(
        vec4f(),
        clamp(2.0 - c.separation / CONTACT_MARGIN, vec4f(1e-6), vec4f(1.0)),
        present,
    );
    let weight = closeness / sum4(closeness);
    let center = vec3f(dot(weight, c.x), dot(weight, c.y), dot(weight, c.z));
    let gap = dot(weight, select(vec4f(), c.separation, present));

    let projected_axis = friction_axis - c.normal * dot(friction_axis, c.normal);
    var tangent = any_perpendicular(c.normal);
    if length(projected_axis) > SIN_ALIGNED {
        tangent = normalize(projected_axis);
    }
    let arms = mat3x4f(c.x - center.x, c.y - center.y, c.z - center.z);

    var m = Manifold();
    m.flags = MANIFOLD_HAS_POINTS;
    m.normal = c.normal;
    m.tangent = tangent;
    m.arm_a = center;
    m.arm_b = center + c.normal * gap - offset;
    m.u = select(vec4f(), arms * tangent, present);
    m.v = select(vec4f(), arms * cross(c.normal, tangent), present);
    m.built_separation = c.separation;
    m.separation = c.separation;
    return m;
}

// Warm starting: gives each old normal impulse to the nearest new point, and rotates the friction
// impulse into the new tangent basis. Nothing is kept if the normal has turned too far.
fn transfer_impulses(m: ptr<function, Manifold>, old: Manifold) {
    if !has(old.flags, MANIFOLD_HAS_POINTS) || dot(old.normal, (*m).normal) < COS_WARM_START {
        return;
    }
    let plane = mat2x3f((*m).tangent, cross((*m).normal, (*m).tangent));
    let old_u = old.tangent * plane;
    let old_v = cross(old.normal, old.tangent) * plane;
    let shift = (old.arm_a - (*m).arm_a) * plane;
    let u = shift.x + old.u * old_u.x + old.v * old_v.x;
    let v = shift.y + old.u * old_u.y + old.v * old_v.y;
    let transfer = mat4x4f(
        nearest_point_weights(*m, u.x, v.x),
        nearest_point_weights(*m, u.y, v.y),
        nearest_point_weights(*m, u.z, v.z),
        nearest_point_weights(*m, u.w, v.w),
    );
    let friction = old_u * old.tangent_impulse + old_v * old.bitangent_impulse;
    (*m).normal_impulse = transfer * old.normal_impulse;
    (*m).tangent_impulse = friction.x;
    (*m).bitangent_impulse = friction.y;
    (*m).twist_impulse = select(old.twist_impulse, 0.0, is_one_point((*m).built_separation));
    (*m).flags |= old.flags & MANIFOLD_SLIDING;
}

// Weights that select the point nearest to (u, v). Points that are about equally near share the
// weight, so that rounding does not choose between them.
fn nearest_point_weights(m: Manifold, u: f32, v: f32) -> vec4f {
    let squared = select(
        vec4f(FAR),
        (m.u - u) * (m.u - u) + (m.v - v) * (m.v - v),
        m.separation < vec4f(FAR),
    );
    let min_squared = min4(squared);
    let weights = select(vec4f(), vec4f(1.0), squared <= vec4f(1.01 * min_squared));
    return weights / max(sum4(weights), 1.0);
}
