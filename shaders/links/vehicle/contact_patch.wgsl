#import common/math

// The directions of a wheel's rows, and its arms from the ground and from its body.
struct Patch {
    axes: mat3x3f,
    arms: mat2x3f,
}

fn patch_of(wheel: Wheel, t: WheelContact) -> Patch {
    let arms = mat2x3f(t.point - body_deltas[t.ground].start_center, t.point - body_deltas[wheel.body].start_center);
    return Patch(mat3x3f(t.normal, t.forward, cross(t.normal, t.forward)), arms);
}

fn push_on(p: Patch, impulse: vec4f) -> WorldImpulse {
    let linear = p.axes * vec3f(impulse.x + impulse.y, impulse.zw);
    return WorldImpulse(pack_vec3(linear), array(pack_vec3(cross(p.arms[0], linear)), pack_vec3(cross(p.arms[1], linear))));
}
