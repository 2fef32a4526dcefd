const PI: f32 = 3.14159265;
const UP = vec3f(0.0, 1.0, 0.0);

fn rotate(q: vec4f, v: vec3f) -> vec3f {
    let t = 2.0 * cross(q.xyz, v);
    return v + q.w * t + cross(q.xyz, t);
}

fn conjugate(q: vec4f) -> vec4f {
    return vec4f(-q.xyz, q.w);
}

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

// The rotation by a vector of angle 2x is (axis · tan x, 1), normalised. The tangent is a series,
// as GPUs may be off by 2⁻¹¹ in sin and cos.
fn quat_from_small_angles(angles: vec3f) -> vec4f {
    let xx = min(0.25 * dot(angles, angles), 4.0);
    return normalize(vec4f(angles * (0.5 + xx * (1.0 / 6.0 + xx / 15.0)), 1.0));
}

// The sine and the cosine, from series for half the angle. A GPU's own may be off by 2⁻¹¹.
fn sin_cos(turns: f32) -> vec2f {
    let x = PI * (turns - floor(turns + 0.5));
    let xx = x * x;
    let s = x * (1.0 + xx * (-1.0 / 6.0 + xx * (1.0 / 120.0 + xx * (-1.0 / 5040.0 + xx * (1.0 / 362880.0 - xx / 39916800.0)))));
    let c = 1.0 + xx * (-0.5 + xx * (1.0 / 24.0 + xx * (-1.0 / 720.0 + xx * (1.0 / 40320.0 - xx / 3628800.0))));
    return vec2f(2.0 * s * c, 1.0 - 2.0 * s * s);
}

// Like `turn_by`, but dearer, and exact for any angle.
fn quat_from_angles(angles: vec3f) -> vec4f {
    let angle = max(length(angles), 1e-12);
    let half = sin_cos(angle / (4.0 * PI));
    return vec4f(angles * (half.x / angle), half.y);
}

// The inverse of `turn_by`. The angle is halved until a series for the arctangent is exact.
fn angles_from_quat(q: vec4f) -> vec3f {
    var t = q.xyz * sign_nonzero(q.w) / (1.0 + abs(q.w));
    t /= 1.0 + sqrt(1.0 + dot(t, t));
    t /= 1.0 + sqrt(1.0 + dot(t, t));
    let tt = dot(t, t);
    return 16.0 * t * (1.0 - tt * (1.0 / 3.0 - tt * (0.2 - tt / 7.0)));
}

// A unit vector across `normal`. It leans toward no axis, so that scenes built along the axes do
// not sit where the choice flips.
fn any_perpendicular(normal: vec3f) -> vec3f {
    let lean = vec3f(0.8, 0.36, 0.48);
    let toward = select(lean, vec3f(-0.6, 0.48, 0.64), abs(dot(lean, normal)) > 0.9);
    return normalize(toward - normal * dot(toward, normal));
}

// a bᵀ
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

// The off-diagonal entries are yz, zx and xy.
fn symmetric(diagonal: vec3f, off: vec3f) -> mat3x3f {
    return mat3x3f(diagonal.x, off.z, off.y, off.z, diagonal.y, off.x, off.y, off.x, diagonal.z);
}

fn diagonal_of(m: mat3x3f) -> vec3f {
    return vec3f(m[0].x, m[1].y, m[2].z);
}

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

fn sum4(v: vec4f) -> f32 {
    return (v.x + v.y) + (v.z + v.w);
}

// The unit axis of the largest part; of equal parts, the first.
fn largest_axis(v: vec3f) -> vec3f {
    if v.x >= v.y && v.x >= v.z {
        return vec3f(1.0, 0.0, 0.0);
    }
    return select(vec3f(0.0, 0.0, 1.0), vec3f(0.0, 1.0, 0.0), v.y >= v.z);
}

// Like `sign`, but never zero.
fn sign_nonzero(x: f32) -> f32 {
    return select(1.0, -1.0, x < 0.0);
}

fn signs_nonzero(v: vec3f) -> vec3f {
    return select(vec3f(1.0), vec3f(-1.0), v < vec3f(0.0));
}

// 1 for each axis that is not among the three bits at `shift`.
fn free_axes(flags: u32, shift: u32) -> vec3f {
    return select(vec3f(0.0), vec3f(1.0), (vec3u(flags >> shift) & vec3u(1u, 2u, 4u)) == vec3u(0u));
}

// A vector without the padding of a vec3f, and back.
fn pack_vec3(v: vec3f) -> array<f32, 3> {
    return array(v.x, v.y, v.z);
}

fn unpack_vec3(v: array<f32, 3>) -> vec3f {
    return vec3f(v[0], v[1], v[2]);
}

// A capsule along Y is the spheres on its core. This is the height of the one that a line meets
// first, which is where it enters the endless cylinder.
fn capsule_entry_height(start: vec3f, d: vec3f, half_length: f32, radius: f32) -> f32 {
    let slant = max(dot(d.xz, d.xz), 1e-12);
    let nearest = -dot(start.xz, d.xz) / slant;
    let aside = start.xz + d.xz * nearest;
    let entry = nearest - sqrt(max(radius * radius - dot(aside, aside), 0.0) / slant);
    return clamp(start.y + d.y * entry, -half_length, half_length);
}
