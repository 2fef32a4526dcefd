// The box around each collider as it is now. That of a free slot is inside out, so nothing meets it.

#import geometry/solid

var<storage, read> colliders: array<Collider>;
var<storage, read> bodies: array<Body>;
var<storage, read> states: array<State>;
var<storage, read_write> boxes: array<Bounds>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.collider_count) {
        return;
    }
    let collider = colliders[i];
    if collider.body == NONE || has(bodies[collider.body].flags, LOST) {
        boxes[i] = Bounds(vec3f(FAR), NONE, vec3f(-FAR), 0u);
        return;
    }
    let stance = stance_of(collider, states[collider.body], vec3f());
    let extent = min(abs_matrix(axes_of(stance.rotation)) * collider.half + collider.radius, vec3f(collider.bounding_radius));
    let flags = meeting_flags(bodies[collider.body].flags, collider.flags);
    boxes[i] = Bounds(stance.offset - extent, collider.body, stance.offset + extent, flags);
}
