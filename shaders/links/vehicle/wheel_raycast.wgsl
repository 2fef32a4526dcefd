// Casts each wheel's ray, from the top of its suspension to the bottom of its tyre.

#import query/search

var<storage, read> wheels: array<Wheel>;
var<storage, read_write> treads: array<Tread>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.wheel_count) {
        return;
    }
    let wheel = wheels[i];
    if treads[i].serial != wheel.serial {
        treads[i] = Tread();
        treads[i].serial = wheel.serial;
    }
    var hit = no_hit();
    if wheel.serial != 0u {
        let state = states[wheel.body];
        var query = query_from(wheel.body, bodies[wheel.body].flags);
        query.origin = state.position + rotate(state.rotation, wheel.center);
        query.direction = rotate(state.rotation, -UP);
        query.distance = wheel.travel + wheel.radius;
        hit = first_on_ray(query);
        let axle = rotate(state.rotation, cross(UP, wheel.heading));
        let forward = cross(axle, hit.normal);
        treads[i].forward = forward / max(length(forward), 1e-6);
    }
    treads[i].point = hit.point;
    treads[i].collider = hit.collider;
    treads[i].normal = hit.normal;
    treads[i].distance = hit.distance;
    treads[i].ground = NONE;
    if hit.collider != NONE {
        treads[i].ground = colliders[hit.collider].body;
    }
}
