// A body's inverse mass and inertia in world axes, allowing for added mass and for frozen axes.

#import common/symmetric_matrices

// R I⁻¹ Rᵀ for the body at `rotation`. The rows and columns of frozen axes are zero.
fn inverse_inertia(body: Body, rotation: vec4f) -> mat3x3f {
    let axes = matrix_from_quat(multiply(rotation, body.principal_axes));
    return without_frozen_rotation(tensor(axes, body.inverse_moments), body.flags);
}

// The same with `added` inertia, which is in world axes.
fn inverse_inertia_with(body: Body, rotation: vec4f, added: mat3x3f) -> mat3x3f {
    let axes = matrix_from_quat(multiply(rotation, body.principal_axes));
    let root = scale_columns(axes, sqrt(body.inverse_moments));
    return without_frozen_rotation(inverse_with_added(root, added), body.flags);
}

fn inverse_mass_with(body: Body, added: mat3x3f) -> mat3x3f {
    let root = diagonal_matrix(free_axes(body.flags, FROZEN_POSITION_SHIFT) / sqrt(body.mass));
    return inverse_with_added(root, added);
}

// (M + A)⁻¹ = S (1 + Sᵀ A S)⁻¹ Sᵀ, where M⁻¹ = S Sᵀ. This form allows an infinite M.
fn inverse_with_added(root: mat3x3f, added: mat3x3f) -> mat3x3f {
    return root * inverse_of_one_plus(transpose(root) * added * root) * transpose(root);
}

fn without_frozen_rotation(unfrozen: mat3x3f, flags: u32) -> mat3x3f {
    var inverse = unfrozen;
    let free = free_axes(flags, FROZEN_ROTATION_SHIFT);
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
