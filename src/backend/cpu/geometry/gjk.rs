//! The signed distance between two convex shapes, by a variant of GJK that also finds the
//! penetration depth. `shaders/geometry/gjk.wgsl` has the method.

use glam::Vec3;

use super::convex_shape::{ConvexShape, Core};
use super::refine::{Separation, refine_separation};
use crate::backend::cpu::simd::{FloatW, Vec3W, vec2w};
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::geometry::{CAST_TOLERANCE, MAX_GJK_ITERATIONS};
use crate::pipeline::math::{largest_axis, sign_nonzero, signs_nonzero};

/// A triangle in A − B. Repeated vertices make it a segment or a point.
#[derive(Clone, Copy, Default)]
struct Simplex {
    vertices: [Vec3; 3],
    /// The support point of A from which each vertex comes.
    on_a: [Vec3; 3],
    /// From the simplex's closest point to the goal of the search.
    to_goal: Vec3,
    /// The point of A that corresponds to that closest point.
    witness: Vec3,
}

/// The separation of two shapes' surfaces, searched from the axis `guess`.
///
/// The search stops early once the distance is known to be at least `max_distance`. In an overlap
/// it can converge on a face that is not the shallowest, so a penetration deeper than
/// `trusted_depth` is checked against all face normals, and searched again from a better one.
pub fn gjk_separation(
    a: &ConvexShape,
    b: &ConvexShape,
    guess: Vec3,
    max_distance: f32,
    trusted_depth: f32,
) -> Separation {
    let radii = a.radius + b.radius;
    let mut closest = search_cores(a, b, guess, max_distance + radii);
    if closest.distance < -trusted_depth {
        let (normal, gap) = shallowest_face(a, b);
        if gap > closest.distance + CAST_TOLERANCE {
            closest = search_cores(a, b, normal, max_distance + radii);
        }
    }
    if (a.is_cylinder() || b.is_cylinder()) && closest.distance < max_distance + radii {
        closest = refine_separation(a, b, &closest).unwrap_or(closest);
    }
    Separation { distance: closest.distance - radii, ..closest }
}

/// A first axis for GJK: a triangle's normal, or else the direction from A's centre to the closest
/// point of B's box. On a wide floor that is already the answer.
pub fn initial_axis(a: &ConvexShape, b: &ConvexShape) -> Vec3 {
    if let Core::Triangle = b.core {
        let normal = b.triangle_normal();
        return normal * sign_nonzero(normal.dot(b.axes.x_axis - a.center));
    }
    let local = b.axes.transpose_mul_vec3(a.center - b.center);
    match local - local.clamp(-b.half, b.half) {
        outside if outside.length() > CAST_TOLERANCE => -(b.axes * outside.normalize()),
        _ => -(b.axes * (largest_axis(local.abs() - b.half) * signs_nonzero(local))),
    }
}

/// Runs GJK on the two cores, without their radii.
fn search_cores(a: &ConvexShape, b: &ConvexShape, guess: Vec3, max_distance: f32) -> Separation {
    let mut best = Separation { normal: guess, distance: -FAR, point: a.center };
    let (mut hint_a, mut hint_b) = (a.initial_hint(), b.initial_hint());
    let (mut simplex, mut direction, mut rounding_error) = (Simplex::default(), guess, 0.0_f32);
    for iteration in 0..MAX_GJK_ITERATIONS {
        let on_a = a.support(direction, &mut hint_a);
        let vertex = on_a - b.support(-direction, &mut hint_b);
        let gap = -vertex.dot(direction);
        let is_stalled = gap <= best.distance && simplex.vertices.contains(&vertex);
        if gap > best.distance {
            (best.normal, best.distance) = (direction, gap);
        } else if is_stalled && simplex.to_goal.length() - best.distance.max(0.0) < CAST_TOLERANCE {
            break;
        }
        if gap >= max_distance {
            break;
        } else if iteration == 0 || is_stalled {
            (simplex.vertices, simplex.on_a) = ([vertex; 3], [on_a; 3]);
        }
        simplex.add_vertex(vertex, on_a, best.normal * (-best.distance).max(0.0));
        best.point = simplex.witness;
        // Converged once the bounds on the distance agree to within the vertices' rounding error.
        rounding_error =
            rounding_error.max(4e-7 * (on_a.abs().max_element() + vertex.abs().max_element()));
        let goal_distance = simplex.to_goal.length();
        direction = simplex.to_goal / goal_distance.max(1e-20);
        if goal_distance - best.distance.max(0.0) <= rounding_error {
            return if goal_distance > 100.0 * rounding_error {
                Separation { normal: direction, ..best }
            } else {
                best
            };
        }
    }
    best
}

impl Simplex {
    /// Adds a vertex: of the three triangles that it forms with the old simplex's edges, keeps the
    /// one that is closest to `goal`. Lane k works on the edge from vertex k to the next.
    #[inline(always)]
    fn add_vertex(&mut self, vertex: Vec3, on_a: Vec3, goal: Vec3) {
        let old = self.vertices;
        let p = Vec3W::from_fn(|lane| old[lane % 4 % 3]);
        let q = Vec3W::from_fn(|lane| old[(lane % 4 + 1) % 3]);
        let (r, e, f) = (Vec3W::from(goal - vertex), p - vertex, q - vertex);
        let ee = e.length_squared().max(1e-30);
        let t = (r.dot(e) / ee).clamp(0.0, 1.0);
        let from_edge = r - e * t;
        let from_edge =
            (t.gt(0.0) & t.lt(1.0)).select(from_edge - e * (from_edge.dot(e) / ee), from_edge);

        let g = q - p;
        let side = g.length_squared().lt(f.length_squared()).select(g, f);
        let n = e.cross(side);
        let nn = n.length_squared();
        let interior = vec2w(r.cross(f).dot(n), e.cross(r).dot(n)) / nn.max(1e-36);
        let has_area = nn.gt((1e-10 * ee * side.length_squared()).max(1e-36));
        let is_inside =
            has_area & !(interior.min_element().lt(0.0) | interior.element_sum().gt(1.0));
        let weights = is_inside.select(interior, vec2w(t, FloatW::ZERO));
        let to_goal = is_inside.select(n * (r.dot(n) / nn), from_edge);

        let squared = to_goal.length_squared();
        let mut p = usize::from(squared.lane(1) < squared.lane(0));
        if squared.lane(2) < squared.lane(p) {
            p = 2;
        }
        let q = [1, 2, 0][p];
        *self = Self {
            vertices: [vertex, old[p], old[q]],
            on_a: [on_a, self.on_a[p], self.on_a[q]],
            to_goal: to_goal.lane(p),
            witness: on_a
                + (self.on_a[p] - on_a) * weights.x.lane(p)
                + (self.on_a[q] - on_a) * weights.y.lane(p),
        };
    }
}

/// SAT over the face normals of both shapes. Returns the best axis, from A to B, and the cores'
/// separation along it.
fn shallowest_face(a: &ConvexShape, b: &ConvexShape) -> (Vec3, f32) {
    let (mut hint_a, mut hint_b) = (a.initial_hint(), b.initial_hint());
    let normals = b.face_normals(a).map(|normal| -normal).chain(a.face_normals(b));
    normals.fold((Vec3::Y, -FAR), |best, normal| {
        let gap = (b.support(-normal, &mut hint_b) - a.support(normal, &mut hint_a)).dot(normal);
        if gap > best.1 + CAST_TOLERANCE { (normal, gap) } else { best }
    })
}

#[cfg(test)]
mod tests {
    use glam::{Mat3, Quat, Vec3};
    use parry3d::query::PointQuery;
    use parry3d::shape::Triangle;

    use super::{ConvexShape, Core, FAR, gjk_separation, initial_axis};
    use crate::model::Random;

    /// A distance is the true one if the witness point on the box is no further than that from the
    /// triangle. Faults show in one search of many thousands, mostly between nearly flush faces.
    #[test]
    fn no_search_stalls_short_of_the_gap() {
        let mut random = Random(0);
        for _ in 0..500_000 {
            let axes =
                Mat3::from_quat(Quat::from_scaled_axis(random.within(Vec3::new(0.02, 3.0, 0.02))));
            let (center, half) = (Vec3::ZERO, Vec3::splat(0.4));
            let cube = ConvexShape { center, axes, half, radius: 0.0, core: Core::Box };
            let start = random.within(Vec3::new(1.0, 0.0, 1.0)) - 0.47 * Vec3::Y;
            let [p, q, r] = [Vec3::ZERO, 0.9 * Vec3::X, 0.9 * Vec3::Z]
                .map(|point| start + point + random.within(0.04 * Vec3::Y));
            let axes = Mat3::from_cols(p, q, r);
            let triangle = ConvexShape { axes, half: Vec3::ZERO, core: Core::Triangle, ..cube };
            let closest =
                gjk_separation(&cube, &triangle, initial_axis(&cube, &triangle), FAR, 0.0);
            let [p, q, r, point] = [p, q, r, closest.point].map(|point| point.to_array().into());
            let distance = Triangle::new(p, q, r).distance_to_local_point(point, true);
            assert!(
                (distance - closest.distance).abs() < 1e-4,
                "{} for {distance}: {axes}",
                closest.distance
            );
        }
    }
}
