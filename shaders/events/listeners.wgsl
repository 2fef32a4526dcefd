// For a shader that binds `bodies`.

fn listens(body: u32) -> bool {
    return has(params.features, FEATURE_ALL_BODIES_REPORT) || has(bodies[body].flags, BODY_REPORTS_EVENTS);
}

// An event that names a pair, with the one that asked for it first.
fn event_of(kind: u32, pair: Pair, flags: u32) -> Event {
    var ids = vec4u(pair.a, pair.b, pair.body_a, pair.body_b);
    ids = select(ids, ids.yxwz, has(flags, MANIFOLD_EVENTS_SWAPPED));
    return Event(ids.x, ids.y, ids.z, ids.w, vec3f(), kind, vec3f(), 0.0, vec4f(), vec4f(), vec4f());
}

// NONE if there is no enter to answer.
fn exit_of(flags: u32) -> u32 {
    return select(select(NONE, EVENT_TRIGGER_EXIT, has(flags, MANIFOLD_IN_TRIGGER)), EVENT_COLLISION_EXIT, has(flags, MANIFOLD_IN_COLLISION));
}
