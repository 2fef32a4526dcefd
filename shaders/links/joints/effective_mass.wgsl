// A joint's inverse effective mass: the 6 × 6 matrix K = J M⁻¹ Jᵀ.
//
// The locked axes are eliminated from K in place, by the sweep operator (Goodnight 1979), a form of
// Gauss-Jordan elimination. With l for the locked axes and f for the others, the matrix then holds
//
//     −K_ll⁻¹                    the negated effective mass of the locks,
//     K_ll⁻¹ K_lf                how the locks react to an impulse along another axis, and
//     K_ff − K_fl K_ll⁻¹ K_lf    the other axes' K while the locks hold (the Schur complement).

#import links/joints/axes
#import links/soft_constraint

// A symmetric 6 × 6 matrix, in three blocks.
struct Symmetric6 {
    linear: mat3x3f,
    // Has a row for each linear axis, and a column for each angular axis.
    mixed: mat3x3f,
    angular: mat3x3f,
}

// One body's term of K.
fn body_k(j: Jacobian, arm: vec3f, gyro_rotation: vec4f, body: SolverBody, split_factor: f32) -> Symmetric6 {
    // The body's angular Jacobian, for the linear rows and for the angular rows.
    let inverse_gyro = matrix_from_quat(conjugate(gyro_rotation));
    let levers = inverse_gyro * angular_jacobian(arm, j.linear_axes);
    let angular_axes = inverse_gyro * j.angular_axes;
    let inverse_inertia = split_inverse_inertia(body, split_factor);
    let mass_term = transpose(j.linear_axes) * (inverse_mass_of(body) * split_factor) * j.linear_axes;
    return Symmetric6(
        mass_term + transpose(levers) * (inverse_inertia * levers),
        transpose(levers) * (inverse_inertia * angular_axes),
        transpose(angular_axes) * (inverse_inertia * angular_axes),
    );
}

// The column of `k` for the axis whose unit vector is `unit`.
fn column6(k: Symmetric6, unit: Vec6) -> Vec6 {
    return Vec6(
        k.linear * unit.linear + k.mixed * unit.angular,
        unit.linear * k.mixed + k.angular * unit.angular,
    );
}

// Applies the sweep operator to one axis. Let p be its diagonal entry, and c its column with −1 in
// place of p. The result is K with that row and column zeroed, minus c cᵀ / p.
fn eliminate_axis(k: Symmetric6, unit: Vec6) -> Symmetric6 {
    let column = column6(k, unit);
    let others = Vec6(1.0 - unit.linear, 1.0 - unit.angular);
    let c = add_scaled6(multiply6(column, others), unit, -1.0);
    let c_over_p = add_scaled6(Vec6(), c, 1.0 / dot6(column, unit));
    return Symmetric6(
        mask_block(k.linear, others.linear, others.linear) - outer(c.linear, c_over_p.linear),
        mask_block(k.mixed, others.linear, others.angular) - outer(c.linear, c_over_p.angular),
        mask_block(k.angular, others.angular, others.angular) - outer(c.angular, c_over_p.angular),
    );
}

// Zeroes the rows and columns of `m` whose mask is 0.
fn mask_block(m: mat3x3f, row_mask: vec3f, column_mask: vec3f) -> mat3x3f {
    return scale_columns(mat3x3f(m[0] * row_mask, m[1] * row_mask, m[2] * row_mask), column_mask);
}
