// A body's inverse inertia tensor in world axes, allowing for frozen rotation axes.

#import common/math

// R I⁻¹ Rᵀ for the body at `rotation`. The rows and columns of frozen axes are zero.
fn inverse_inertia(body: Body, rotation: vec4f) -> mat3x3f {
    let axes = matrix_from_quat(multiply(rotation, body.principal_axes));
    var inverse = scale_columns(axes, body.inverse_moments) * transpose(axes);
    let free = free_axes(body.flags, FROZEN_ROTATION_SHIFT);
    if any(free == vec3f()) {
        // A free axis passes a zero vector, which changes nothing.
        inverse = freeze_inertia_axis(inverse, vec3f(1.0 - free.x, 0.0, 0.0));
        inverse = freeze_inertia_axis(inverse, vec3f(0.0, 1.0 - free.y, 0.0));
        inverse = freeze_inertia_axis(inverse, vec3f(0.0, 0.0, 1.0 - free.z));
    }
    return symmetric(diagonal_of(inverse) * free, off_diagonal_of(inverse) * free.yzx * free.zxy);
}

// The inverse inertia W that remains when a constraint stops all rotation about the axis e:
//
//     W − W e eᵀ W / (eᵀ W e)
//
// Only zeroing e's row and column would give a tilted body the wrong inertia about the other axes.
fn freeze_inertia_axis(inverse: mat3x3f, axis: vec3f) -> mat3x3f {
    let column = inverse * axis;
    return inverse - scale_columns(mat3x3f(column, column, column), column / max(dot(column, axis), 1e-36));
}
