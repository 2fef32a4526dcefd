// What comes before and after the contact of a queued pair: its solids, and its manifold.

#import common/math
#import broadphase/manifold_slots
#import hierarchy/ancestors
#import narrowphase/contact

var<storage, read_write> worklists: array<u32>;

struct Meeting {
    a: Solid,
    b: Solid,
    // From A's centre of mass to B's.
    offset: vec3f,
    // Points count within `margin`, if the nearest is within `reach`. Both are zero for a trigger.
    margin: f32,
    reach: f32,
}

fn meet(i: u32) -> Meeting {
    let pair = pairs[i];
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let collider_a = colliders[pair.a];
    let collider_b = colliders[pair.b];
    let center_a = bodies[pair.body_a].center;
    let center_b = bodies[pair.body_b].center;
    let offset = (b.position - a.position) + (rotate(b.rotation, center_b) - rotate(a.rotation, center_a));

    let speed = distance(a.velocity, b.velocity) + swing(collider_a, a, center_a) + swing(collider_b, b, center_b);
    let trigger = has(collider_a.flags | collider_b.flags, COLLIDER_TRIGGER);
    let size = min(collider_a.bounding_radius, select(collider_b.bounding_radius, FAR, has(collider_b.flags, COLLIDER_MESH)));
    let margin = select(CONTACT_MARGIN + min(speed * params.timestep, size), 0.0, trigger);
    // A fast pair that is cast needs no contact ahead of time, which a near miss would hit.
    let fast = max(min(bodies[pair.body_a].thickness, bodies[pair.body_b].thickness), CCD_MIN_TRAVEL);
    let is_cast = has(bodies[pair.body_a].flags | bodies[pair.body_b].flags, BODY_CCD) && speed * params.timestep > fast;
    let reach = min(margin, select(FAR, 0.2 * GRAZING_OVERLAP, is_cast));
    return Meeting(place(collider_a, a, center_a, vec3f()), place(collider_b, b, center_b, offset), offset, margin, reach);
}

fn store(i: u32, meeting: Meeting, found: Contact) {
    let pair = pairs[i];
    let a = states[pair.body_a];
    let b = states[pair.body_b];
    let collider_a = colliders[pair.a];
    let collider_b = colliders[pair.b];
    let offset = meeting.offset;
    var contact = found;
    contact.separation = select(vec4f(FAR), contact.separation, contact.separation < vec4f(meeting.margin));

    var m = Manifold();
    m.normal = select(vec3f(), contact.normal, has(collider_a.flags | collider_b.flags, COLLIDER_HULL) && !has(collider_b.flags, COLLIDER_MESH));
    let near = min4(contact.separation) < meeting.reach && !are_fixed_together(pair);
    if near && meeting.margin == 0.0 {
        m.flags = MANIFOLD_TRIGGER_OVERLAP;
    } else if near {
        let grain = select(grain_of(collider_b, b), grain_of(collider_a, a), has(collider_a.flags, COLLIDER_ANISOTROPIC));
        m = lay_out(contact, grain, offset);
        if !has(a.flags | b.flags, STATE_MASS_CHANGED) {
            inherit(&m, manifolds[slot_of(i)]);
        }
    }
    m.flags |= MANIFOLD_BUILT | (manifolds[slot_of(i)].flags & MANIFOLD_EVENT_STATE);
    m.offset = offset;
    m.rotation_a = a.rotation;
    m.rotation_b = b.rotation;
    manifolds[slot_of(i)] = m;
}

fn place(collider: Collider, state: State, center_of_mass: vec3f, origin: vec3f) -> Solid {
    let center = origin + rotate(state.rotation, collider.center - center_of_mass);
    return Solid(center, matrix_from_quat(multiply(state.rotation, collider.rotation)), collider.half, collider.radius, collider.geometry_offset);
}

// The most speed that spin gives to a collider's core.
fn swing(collider: Collider, state: State, center_of_mass: vec3f) -> f32 {
    return length(state.angular_velocity) * (distance(collider.center, center_of_mass) + core_radius(collider));
}

fn grain_of(collider: Collider, state: State) -> vec3f {
    return rotate(state.rotation, collider.friction_direction);
}

// Puts the points on a plane through the friction centre, which leans to those that touch.
fn lay_out(c: Contact, grain: vec3f, offset: vec3f) -> Manifold {
    let present = c.separation < vec4f(FAR);
    let closeness = select(vec4f(), clamp(2.0 - c.separation / CONTACT_MARGIN, vec4f(1e-6), vec4f(1.0)), present);
    let weight = closeness / sum4(closeness);
    let center = vec3f(dot(weight, c.x), dot(weight, c.y), dot(weight, c.z));
    let gap = dot(weight, select(vec4f(), c.separation, present));

    let flat_grain = grain - c.normal * dot(grain, c.normal);
    var tangent = any_perpendicular(c.normal);
    if length(flat_grain) > SIN_ALIGNED {
        tangent = normalize(flat_grain);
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

// Hands each old normal impulse to the nearest new point, and turns the friction impulse.
fn inherit(m: ptr<function, Manifold>, old: Manifold) {
    if !has(old.flags, MANIFOLD_HAS_POINTS) || dot(old.normal, (*m).normal) < WARM_START_TURN {
        return;
    }
    let plane = mat2x3f((*m).tangent, cross((*m).normal, (*m).tangent));
    let old_u = old.tangent * plane;
    let old_v = cross(old.normal, old.tangent) * plane;
    let shift = (old.arm_a - (*m).arm_a) * plane;
    let u = shift.x + old.u * old_u.x + old.v * old_v.x;
    let v = shift.y + old.u * old_u.y + old.v * old_v.y;
    let heirs = mat4x4f(nearest(*m, u.x, v.x), nearest(*m, u.y, v.y), nearest(*m, u.z, v.z), nearest(*m, u.w, v.w));
    let friction = old_u * old.tangent_impulse + old_v * old.bitangent_impulse;
    (*m).normal_impulse = heirs * old.normal_impulse;
    (*m).tangent_impulse = friction.x;
    (*m).bitangent_impulse = friction.y;
    (*m).twist_impulse = old.twist_impulse;
}

// 1 in the lane of the point nearest to (u, v). Points as near as each other share it.
fn nearest(m: Manifold, u: f32, v: f32) -> vec4f {
    let apart = select(vec4f(FAR), (m.u - u) * (m.u - u) + (m.v - v) * (m.v - v), m.separation < vec4f(FAR));
    let least = min4(apart);
    let heirs = select(vec4f(), vec4f(1.0), apart <= vec4f(1.01 * least));
    return heirs / max(sum4(heirs), 1.0);
}
