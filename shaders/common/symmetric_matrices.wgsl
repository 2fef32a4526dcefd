// Eigenvectors and inverses of symmetric 3 × 3 matrices.

#import common/math

// The matrix is `tensor(axes, values)`.
struct Eigen {
    axes: mat3x3f,
    values: vec3f,
}

// Up to four sweeps of Jacobi's method. Each rotation is about the first axis and zeroes the entry yz.
// The axes then change places, so that the next entry is in that position.
fn eigen(m: mat3x3f) -> Eigen {
    var diagonal = diagonal_of(m);
    var off = off_diagonal_of(m);
    var axes = diagonal_matrix(vec3f(1.0));
    for (var n = 0u; n < 12u && max3(abs(off)) > 1e-7 * min3(abs(diagonal)); n++) {
        let gap = diagonal.z - diagonal.y;
        let scale = max(abs(gap) + length(vec2f(gap, 2.0 * off.x)), 1e-30);
        let tangent = clamp(2.0 * off.x * sign_nonzero(gap) / scale, -1.0, 1.0);
        let c = 1.0 / sqrt(1.0 + tangent * tangent);
        let s = tangent * c;
        diagonal = vec3f(diagonal.y - tangent * off.x, diagonal.z + tangent * off.x, diagonal.x);
        off = vec3f(s * off.z + c * off.y, c * off.z - s * off.y, 0.0);
        axes = mat3x3f(c * axes[1] - s * axes[2], s * axes[1] + c * axes[2], axes[0]);
    }
    return Eigen(axes, diagonal);
}

// (1 + m)⁻¹, for an m with no negative eigenvalue. It is computed from the factors L D Lᵀ, because
// cofactors would cancel where one eigenvalue is thousands of times the others.
fn inverse_of_one_plus(m: mat3x3f) -> mat3x3f {
    let pivot_x = 1.0 + m[0].x;
    let below_x = m[0].yz / pivot_x;
    let pivot_y = 1.0 + max(m[1].y - below_x.x * m[0].y, 0.0);
    let below_y = (m[1].z - below_x.y * m[0].y) / pivot_y;
    let pivot_z = 1.0 + max(m[2].z - below_x.y * m[0].z - below_y * below_y * pivot_y, 0.0);
    // The columns are the rows of L⁻¹.
    let rows = mat3x3f(
        vec3f(1.0, 0.0, 0.0),
        vec3f(-below_x.x, 1.0, 0.0),
        vec3f(below_x.x * below_y - below_x.y, -below_y, 1.0),
    );
    return tensor(rows, 1.0 / vec3f(pivot_x, pivot_y, pivot_z));
}
