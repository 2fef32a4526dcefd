// Casts each continuous pair along the motion that the solver has given it, and finds where it would
// pass into or through. `arrest` stops it there, and the next step's contact answers the blow.

#import hierarchy/ancestors
#import geometry/shape_cast

var<storage, read> pairs: array<Pair>;
var<storage, read> colliders: array<Collider>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read> progress: array<Progress>;
var<storage, read_write> impacts: array<Impact>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, status.pair_count) {
        return;
    }
    impacts[i] = Impact(vec3f(), FAR);
    let pair = pairs[i];
    let a = bodies[pair.body_a];
    let b = bodies[pair.body_b];
    if part_number(pair) != 0u || is_link(pair) || has(pair.part, EXEMPT) || !has(a.flags | b.flags, CONTINUOUS) || are_fixed_together(pair) {
        return;
    }
    // The one that is cast is continuous, and never a mesh.
    let is_a = has(a.flags, CONTINUOUS);
    let ids = select(vec2u(pair.b, pair.a), vec2u(pair.a, pair.b), is_a);
    let own = colliders[ids.x];
    let other = colliders[ids.y];
    let thickness = min(select(b.thickness, a.thickness, is_a), 2.0 * own.bounding_radius);
    let share = share_until_impact(own, other, thickness);
    if share < FAR {
        let is_mutual = has(a.flags & b.flags, CONTINUOUS);
        let ride = ride_from(share, progress[own.body], progress[other.body], is_mutual);
        // Nothing checks a last ride, so only what cannot be stopped may give one.
        impacts[i] = Impact(select(ride, vec3f(), call.round == IMPACT_ROUNDS && has(a.flags & b.flags, DYNAMIC)), share);
    }
}

// In the other's frame the path is taken to be straight.
fn share_until_impact(own: Collider, other: Collider, thickness: f32) -> f32 {
    let moved = progress[own.body];
    let carried = progress[other.body];
    let rotation = states[own.body].rotation;
    let arm = rotate(rotation, own.center - bodies[own.body].center);
    let back = conjugate(multiply(states[other.body].rotation, other.rotation));
    let apart = moved.start - carried.start;
    let end = rotate(rotation_by(-carried.turn), apart + (moved.translation - carried.translation));
    let motion = Motion(rotate(back, end - apart), rotate(back, moved.turn - carried.turn), rotate(back, arm));

    let sink = SINK_SHARE * thickness;
    if length(motion.travel) + length(motion.turn) * (length(arm) + length(own.half)) < sink {
        return FAR;
    }
    // A body with contacts may have sunk a little, and must not trip on what is level with them.
    let graze = min(GRAZE, 0.05 * thickness);
    var goals = Goals(-0.5 * graze, select(-graze, -sink, moved.is_held != 0u), FROM_WITHIN);
    if has(own.flags | other.flags, TRIGGER) {
        goals = Goals(0.0, 0.0, MEETS_BACKS);
    }
    let origin = rotate(back, apart + arm) - rotate(conjugate(other.rotation), other.center - bodies[other.body].center);
    let solid = Solid(vec3f(), axes_of(multiply(back, multiply(rotation, own.rotation))), own.half, own.radius, own.geometry);
    let stop = cast_solid(solid, other, origin, motion, goals, 1.0);
    if stop.sunk < FAR && has(own.flags | other.flags, TRIGGER) {
        return -1.0 - stop.sunk;
    }
    return select(stop.sunk, stop.touched, stop.sunk < FAR && stop.touched > 0.0);
}

// What is stopped goes along with what it has hit, or it would never catch up with it. Two that stop each
// other take the shortest motion between their own.
fn ride_from(share: f32, own: Progress, other: Progress, is_mutual: bool) -> vec3f {
    if is_mutual {
        let between = other.translation - own.translation;
        let blend = saturate(-dot(own.translation, between) / max(dot(between, between), 1e-20));
        return (own.translation + between * blend) * (1.0 - share);
    }
    let arm = (own.start - other.start) + (own.translation - other.translation) * share;
    return other.translation * (1.0 - share) + (rotate(rotation_by(other.turn * (1.0 - share)), arm) - arm);
}
