// Vector, matrix and quaternion helpers. A quaternion is a vec4f with the scalar part in w.

const PI: f32 = 3.14159265;
const UP = vec3f(0.0, 1.0, 0.0);

// Rotates `v` by the unit quaternion `q`.
fn rotate(q: vec4f, v: vec3f) -> vec3f {
    let t = 2.0 * cross(q.xyz, v);
    return v + q.w * t + cross(q.xyz, t);
}

// rotate(q, v) − v, written out so that nothing large cancels.
fn rotation_chord(q: vec4f, v: vec3f) -> vec3f {
    let t = 2.0 * cross(q.xyz, v);
    return q.w * t + cross(q.xyz, t);
}

fn conjugate(q: vec4f) -> vec4f {
    return vec4f(-q.xyz, q.w);
}

// The quaternion product: the rotation `b`, followed by `a`.
fn multiply(a: vec4f, b: vec4f) -> vec4f {
    return vec4f(a.w * b.xyz + b.w * a.xyz + cross(a.xyz, b.xyz), a.w * b.w - dot(a.xyz, b.xyz));
}

fn matrix_from_quat(q: vec4f) -> mat3x3f {
    let x = 2.0 * q.x * q;
    let y = 2.0 * q.y * q;
    let z = 2.0 * q.z * q;
    return mat3x3f(
        vec3f(1.0 - y.y - z.z, x.y + z.w, x.z - y.w),
        vec3f(x.y - z.w, 1.0 - x.x - z.z, y.z + x.w),
        vec3f(x.z + y.w, y.z - x.w, 1.0 - x.x - y.y),
    );
}

// The quaternion of a small rotation vector (axis times angle), such as one substep's. For the
// angle 2x it is (axis · tan x, 1), normalised. The tangent is a series, since a GPU's sin and cos
// may be off by 2⁻¹¹.
fn quat_from_small_angles(angles: vec3f) -> vec4f {
    let xx = min(0.25 * dot(angles, angles), 4.0);
    return normalize(vec4f(angles * (0.5 + xx * (1.0 / 6.0 + xx / 15.0)), 1.0));
}

// The sine and cosine of an angle in revolutions, from Taylor series for half the angle. A GPU's
// built-in functions may be off by 2⁻¹¹.
fn sin_cos(revolutions: f32) -> vec2f {
    let x = PI * (revolutions - floor(revolutions + 0.5));
    let xx = x * x;
    let s = x * (1.0 + xx * (-1.0 / 6.0 + xx * (1.0 / 120.0
        + xx * (-1.0 / 5040.0 + xx * (1.0 / 362880.0 - xx / 39916800.0)))));
    let c = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0
        + xx * (-1.0 / 720.0 + xx * (1.0 / 40320.0 - xx / 3628800.0))));
    return vec2f(2.0 * s * c, 1.0 - 2.0 * s * s);
}

// The quaternion of a rotation vector. Slower than `quat_from_small_angles`, but accurate for any
// angle.
fn quat_from_angles(angles: vec3f) -> vec4f {
    let angle = max(length(angles), 1e-12);
    let half = sin_cos(angle / (4.0 * PI));
    return vec4f(angles * (half.x / angle), half.y);
}

// The rotation vector of a quaternion, the short way round: the inverse of `quat_from_angles`. The
// vector t starts as axis · tan(θ / 4), and the angle is halved twice more, so that a short series
// for the arctangent is accurate.
fn angles_from_quat(q: vec4f) -> vec3f {
    var t = q.xyz * sign_nonzero(q.w) / (1.0 + abs(q.w));
    t /= 1.0 + sqrt(1.0 + dot(t, t));
    t /= 1.0 + sqrt(1.0 + dot(t, t));
    let tt = dot(t, t);
    return 16.0 * t * (1.0 - tt * (1.0 / 3.0 - tt * (0.2 - tt / 7.0)));
}

// A unit vector perpendicular to `normal`. The two seed directions are oblique, so that
// axis-aligned scenes do not sit where the choice between them flips.
fn any_perpendicular(normal: vec3f) -> vec3f {
    let first_seed = vec3f(0.8, 0.36, 0.48);
    let seed = select(first_seed, vec3f(-0.6, 0.48, 0.64), abs(dot(first_seed, normal)) > 0.9);
    return normalize(seed - normal * dot(seed, normal));
}

// The outer product a bᵀ.
fn outer(a: vec3f, b: vec3f) -> mat3x3f {
    return mat3x3f(a * b.x, a * b.y, a * b.z);
}

fn abs_matrix(m: mat3x3f) -> mat3x3f {
    return mat3x3f(abs(m[0]), abs(m[1]), abs(m[2]));
}

// m · diag(scale)
fn scale_columns(m: mat3x3f, scale: vec3f) -> mat3x3f {
    return mat3x3f(m[0] * scale.x, m[1] * scale.y, m[2] * scale.z);
}

// A symmetric matrix from its diagonal and its off-diagonal entries (yz, zx, xy).
fn symmetric(diagonal: vec3f, off: vec3f) -> mat3x3f {
    return mat3x3f(diagonal.x, off.z, off.y, off.z, diagonal.y, off.x, off.y, off.x, diagonal.z);
}

fn inverse_mass_of(body: SolverBody) -> mat3x3f {
    return symmetric(body.inverse_mass_diagonal, body.inverse_mass_off_diagonal);
}

// axes · diag(values) · axesᵀ: the tensor with these principal axes and values.
fn tensor(axes: mat3x3f, values: vec3f) -> mat3x3f {
    return scale_columns(axes, values) * transpose(axes);
}

fn diagonal_matrix(diagonal: vec3f) -> mat3x3f {
    return symmetric(diagonal, vec3f());
}

fn trace(m: mat3x3f) -> f32 {
    return m[0].x + m[1].y + m[2].z;
}

fn diagonal_of(m: mat3x3f) -> vec3f {
    return vec3f(m[0].x, m[1].y, m[2].z);
}

// The entries (yz, zx, xy) of a symmetric matrix.
fn off_diagonal_of(m: mat3x3f) -> vec3f {
    return vec3f(m[1].z, m[2].x, m[0].y);
}

fn max3(v: vec3f) -> f32 {
    return max(max(v.x, v.y), v.z);
}

fn min3(v: vec3f) -> f32 {
    return min(min(v.x, v.y), v.z);
}

fn min4(v: vec4f) -> f32 {
    return min(min(v.x, v.y), min(v.z, v.w));
}

// Whether these separations are those of a first contact point alone.
fn is_one_point(separation: vec4f) -> bool {
    return separation.x < FAR && all(separation.yzw >= vec3f(FAR));
}

fn sum4(v: vec4f) -> f32 {
    return (v.x + v.y) + (v.z + v.w);
}

// The unit axis of the largest component. In a tie, the first wins.
fn largest_axis(v: vec3f) -> vec3f {
    if v.x >= v.y && v.x >= v.z {
        return vec3f(1.0, 0.0, 0.0);
    }
    return select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), v.y >= v.z);
}

// −1 for a negative number, and 1 otherwise, including for either zero.
fn sign_nonzero(x: f32) -> f32 {
    return select(1.0, -1.0, x < 0.0);
}

fn signs_nonzero(v: vec3f) -> vec3f {
    return select(vec3f(1.0), vec3f(-1.0), v < vec3f(0.0));
}

// 0 for each frozen axis and 1 for each free one, from the three bits of `flags` at `shift`.
fn free_axes(flags: u32, shift: u32) -> vec3f {
    return select(vec3f(0.0), vec3f(1.0), (vec3u(flags >> shift) & vec3u(1u, 2u, 4u)) == vec3u(0u));
}

// Three floats without the 16-byte alignment of a vec3f, for storage.
fn pack_vec3(v: vec3f) -> array<f32, 3> {
    return array(v.x, v.y, v.z);
}

fn unpack_vec3(v: array<f32, 3>) -> vec3f {
    return vec3f(v[0], v[1], v[2]);
}

// A capsule along Y is the union of the spheres centred on its core. Returns the height of the one
// that a ray hits first, which is where the ray enters the infinite cylinder, clamped to the core.
fn capsule_entry_height(origin: vec3f, d: vec3f, half_length: f32, radius: f32) -> f32 {
    let radial_squared = max(dot(d.xz, d.xz), 1e-12);
    let t_closest = -dot(origin.xz, d.xz) / radial_squared;
    let closest = origin.xz + d.xz * t_closest;
    let t_entry = t_closest - sqrt(max(radius * radius - dot(closest, closest), 0.0) / radial_squared);
    return clamp(origin.y + d.y * t_entry, -half_length, half_length);
}
