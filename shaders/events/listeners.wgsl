// What the two passes that write events share: which bodies report events, and how an event names a
// pair.

// Whether the user asked for this body's events. A pair reports events if either of its bodies
// does.
fn reports_events(body: u32) -> bool {
    return has(params.features, FEATURE_ALL_BODIES_REPORT) || has(bodies[body].flags, BODY_REPORTS_EVENTS);
}

// An event with only its kind, colliders and bodies. The body that asked for events is named first,
// which the manifold's flags record.
fn new_event(kind: u32, pair: Pair, manifold_flags: u32) -> Event {
    var ids = vec4u(pair.a, pair.b, pair.body_a, pair.body_b);
    ids = select(ids, ids.yxwz, has(manifold_flags, MANIFOLD_EVENTS_SWAPPED));
    return Event(ids.x, ids.y, ids.z, ids.w, vec3f(), kind, vec3f(), 0.0, vec4f(), vec4f(), vec4f());
}

// The kind of exit event that matches the pair's last enter event, or NONE if no enter is
// outstanding.
fn exit_kind(manifold_flags: u32) -> u32 {
    let trigger_exit = select(NONE, EVENT_TRIGGER_EXIT, has(manifold_flags, MANIFOLD_IN_TRIGGER));
    return select(trigger_exit, EVENT_COLLISION_EXIT, has(manifold_flags, MANIFOLD_IN_COLLISION));
}
