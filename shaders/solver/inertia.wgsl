#import common/math

// In world axes, with no answer about those that are frozen.
fn inverse_inertia(body: Body, rotation: vec4f) -> mat3x3f {
    let axes = matrix_from_quat(multiply(rotation, body.principal_axes));
    var inverse = scale_columns(axes, body.inverse_moments) * transpose(axes);
    let free = free_axes(body.flags, FROZEN_ROTATION_SHIFT);
    if any(free == vec3f()) {
        inverse = hold(inverse, vec3f(1.0 - free.x, 0.0, 0.0));
        inverse = hold(inverse, vec3f(0.0, 1.0 - free.y, 0.0));
        inverse = hold(inverse, vec3f(0.0, 0.0, 1.0 - free.z));
    }
    return symmetric(diagonal_of(inverse) * free, off_diagonal_of(inverse) * free.yzx * free.zxy);
}

// What is left of an inverse inertia W when a bearing holds the axis e: W − W e eᵀ W / eᵀ W e.
// Only zeroing e's row and column would give a tilted body the wrong inertia about the other axes.
fn hold(inverse: mat3x3f, axis: vec3f) -> mat3x3f {
    let w = inverse * axis;
    return inverse - scale_columns(mat3x3f(w, w, w), w / max(dot(w, axis), 1e-36));
}
