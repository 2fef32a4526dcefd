//! The helpers of `shaders/common/math.wgsl` that glam lacks or computes differently, and a few for
//! working on four points at once.

use std::f32::consts::PI;

use glam::{BVec4A, Mat3, Mat3A, Quat, Vec2, Vec3, Vec3A, Vec4, vec2, vec3, vec3a};

use crate::pipeline::constants::FAR;
use crate::pipeline::records::SolverBody;

/// `FAR` in every lane.
pub const FAR4: Vec4 = Vec4::splat(FAR);

/// The Taylor coefficients of sin(x) / x and of cos(x), in powers of x².
pub const SINE_SERIES: [f32; 6] =
    [1.0, -1.0 / 6.0, 1.0 / 120.0, -1.0 / 5040.0, 1.0 / 362_880.0, -1.0 / 39_916_800.0];
pub const COSINE_SERIES: [f32; 6] =
    [1.0, -1.0 / 2.0, 1.0 / 24.0, -1.0 / 720.0, 1.0 / 40_320.0, -1.0 / 3_628_800.0];

/// Rotates `v` by `q`. Unlike glam's product, this returns `v` exactly when `q` has a zero vector
/// part.
#[inline]
pub fn rotate(q: Quat, v: Vec3) -> Vec3 {
    rotate_simd(q, v.into()).into()
}

#[inline]
pub fn rotate_simd(q: Quat, v: Vec3A) -> Vec3A {
    let axis = Vec3A::from_vec4(q.into());
    let t = (axis + axis).cross(v);
    v + q.w * t + axis.cross(t)
}

/// The quaternion of a small rotation vector (axis times angle), such as one substep's.
#[inline]
pub fn quat_from_small_angles(angles: impl Into<Vec3A>) -> Quat {
    let angles = angles.into();
    let xx = (0.25 * angles.length_squared()).min(4.0);
    Quat::from_vec4((angles * (0.5 + xx * (1.0 / 6.0 + xx * (1.0 / 15.0)))).extend(1.0).normalize())
}

/// A symmetric matrix from its diagonal and its off-diagonal entries (yz, zx, xy).
#[inline]
pub fn symmetric(diagonal: Vec3, off: Vec3) -> Mat3A {
    Mat3A::from_cols(
        vec3a(diagonal.x, off.z, off.y),
        vec3a(off.z, diagonal.y, off.x),
        vec3a(off.y, off.x, diagonal.z),
    )
}

#[inline]
pub fn inverse_mass_of(body: &SolverBody) -> Mat3A {
    symmetric(body.inverse_mass_diagonal, body.inverse_mass_off_diagonal)
}

/// The entries (yz, zx, xy) of a symmetric matrix.
pub fn off_diagonal_of(m: &Mat3A) -> Vec3 {
    Vec3::new(m.y_axis.z, m.z_axis.x, m.x_axis.y)
}

/// The unit axis of the largest component. In a tie, the first wins.
pub fn largest_axis(v: Vec3) -> Vec3 {
    Vec3::AXES[v.max_position()]
}

/// −1 for a negative number, and 1 otherwise, including for either zero.
pub fn sign_nonzero(x: f32) -> f32 {
    if x < 0.0 { -1.0 } else { 1.0 }
}

pub fn signs_nonzero(v: Vec3) -> Vec3 {
    v.map(sign_nonzero)
}

pub fn saturate(x: f32) -> f32 {
    x.clamp(0.0, 1.0)
}

/// `v` in the lanes of `mask`, and zero in the others.
#[inline]
pub fn masked(mask: BVec4A, v: Vec4) -> Vec4 {
    Vec4::select(mask, v, Vec4::ZERO)
}

/// The dot products of `direction` with four points, given as their x, y and z lanes.
pub fn project([x, y, z]: [Vec4; 3], direction: impl Into<Vec3A>) -> Vec4 {
    let direction = direction.into();
    x * direction.x + y * direction.y + z * direction.z
}

/// The sines and cosines of four angles in revolutions, from Taylor series for half the angle. A
/// GPU's built-in functions may be off by 2⁻¹¹.
#[inline]
pub fn sin_cos4(revolutions: Vec4) -> [Vec4; 2] {
    let x = PI * (revolutions - (revolutions + 0.5).floor());
    let series = |terms: [f32; 6]| terms.iter().rfold(Vec4::ZERO, |sum, term| term + x * x * sum);
    let (s, c) = (x * series(SINE_SERIES), series(COSINE_SERIES));
    [2.0 * s * c, 1.0 - 2.0 * s * s]
}

/// `sin_cos4` for one angle.
pub fn sin_cos(revolutions: f32) -> Vec2 {
    let [sin, cos] = sin_cos4(Vec4::splat(revolutions));
    vec2(sin.x, cos.x)
}

/// The quaternion of a rotation vector. Slower than `quat_from_small_angles`, but accurate for any
/// angle.
pub fn quat_from_angles(angles: Vec3) -> Quat {
    let angle = angles.length().max(1e-12);
    let half = sin_cos(angle / (4.0 * PI));
    Quat::from_vec4((angles * (half.x / angle)).extend(half.y))
}

/// The item with the highest score. In a tie the first wins, as in the shaders' loops.
pub fn first_best<T>(items: impl IntoIterator<Item = T>, score: impl Fn(&T) -> f32) -> Option<T> {
    let scored = items.into_iter().map(|item| (score(&item), item));
    scored.reduce(|best, next| if next.0 > best.0 { next } else { best }).map(|(_, item)| item)
}

/// The rotation vector of a quaternion, the short way round: the inverse of `quat_from_angles`.
pub fn angles_from_quat(q: Quat) -> Vec3 {
    let halve = |t: Vec3| t / (1.0 + (1.0 + t.length_squared()).sqrt());
    let t = halve(halve(q.xyz() * sign_nonzero(q.w) / (1.0 + q.w.abs())));
    let tt = t.length_squared();
    16.0 * t * (1.0 - tt * (1.0 / 3.0 - tt * (0.2 - tt / 7.0)))
}

/// A unit vector perpendicular to `normal`. The two seed directions are oblique, so that
/// axis-aligned scenes do not sit where the choice between them flips.
pub fn any_perpendicular(normal: Vec3) -> Vec3 {
    let first_seed = vec3(0.8, 0.36, 0.48);
    let seed = if first_seed.dot(normal).abs() > 0.9 { vec3(-0.6, 0.48, 0.64) } else { first_seed };
    seed.reject_from_normalized(normal).normalize()
}

/// The outer product a bᵀ.
pub fn outer(a: Vec3, b: Vec3) -> Mat3 {
    Mat3::from_cols(a * b.x, a * b.y, a * b.z)
}

/// Whether the rotation tilts the Y axis by more than a milliradian: x² + z² = sin²(tilt / 2).
pub fn is_tilted(rotation: Quat) -> bool {
    rotation.x * rotation.x + rotation.z * rotation.z > 2.5e-7
}

/// The rotation's twist about Y. A body that is upside down has none that is well defined.
pub fn without_tilt(rotation: Quat) -> Quat {
    let twist = Quat::from_xyzw(0.0, rotation.y, 0.0, rotation.w);
    if twist.length_squared() > 1e-4 { twist.normalize() } else { Quat::IDENTITY }
}

/// rotate(q, v) − v, written out so that nothing large cancels.
pub fn rotation_chord(q: Quat, v: Vec3) -> Vec3 {
    let t = 2.0 * q.xyz().cross(v);
    q.w * t + q.xyz().cross(t)
}
