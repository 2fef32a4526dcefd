use glam::{Vec3, vec2};

use super::solid::{Core, Solid};
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::geometry::{CAST_TOLERANCE, MAX_GJK_ITERATIONS};
use crate::pipeline::math::{largest_axis, saturate, sign_nonzero, signs_nonzero};

#[derive(Clone, Copy, Default)]
pub struct Gap {
    /// From A to B.
    pub normal: Vec3,
    pub width: f32,
    /// On A's core.
    pub point: Vec3,
}

#[derive(Clone, Copy, Default)]
struct Simplex {
    corners: [Vec3; 3],
    on_a: [Vec3; 3],
    toward: Vec3,
    witness: Vec3,
}

pub fn gap_between(a: &Solid, b: &Solid, guess: Vec3, enough: f32, trusted: f32) -> Gap {
    let radii = a.radius + b.radius;
    let mut gap = search_from(a, b, guess, enough + radii);
    if gap.width < -trusted {
        let (normal, width) = shallowest_face(a, b);
        if width > gap.width + CAST_TOLERANCE {
            gap = search_from(a, b, normal, enough + radii);
        }
    }
    Gap { width: gap.width - radii, ..gap }
}

pub fn first_guess(a: &Solid, b: &Solid) -> Vec3 {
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

fn search_from(a: &Solid, b: &Solid, guess: Vec3, enough: f32) -> Gap {
    let mut best = Gap { normal: guess, width: -FAR, point: a.center };
    let (mut summit_a, mut summit_b) = (a.foot(), b.foot());
    let (mut simplex, mut direction, mut rounding) = (Simplex::default(), guess, 0.0_f32);
    for round in 0..MAX_GJK_ITERATIONS {
        let on_a = a.support(direction, &mut summit_a);
        let corner = on_a - b.support(-direction, &mut summit_b);
        let width = -corner.dot(direction);
        let is_stuck = width <= best.width && simplex.corners.contains(&corner);
        if width > best.width {
            (best.normal, best.width) = (direction, width);
        } else if is_stuck && simplex.toward.length() - best.width.max(0.0) < CAST_TOLERANCE {
            break;
        }
        if width >= enough {
            break;
        } else if round == 0 || is_stuck {
            (simplex.corners, simplex.on_a) = ([corner; 3], [on_a; 3]);
        }
        simplex = simplex.with_corner(corner, on_a, best.normal * (-best.width).max(0.0));
        best.point = simplex.witness;
        rounding = rounding.max(4e-7 * (on_a.abs().max_element() + corner.abs().max_element()));
        let apart = simplex.toward.length();
        direction = simplex.toward / apart.max(1e-20);
        if apart - best.width.max(0.0) <= rounding {
            return if apart > 100.0 * rounding { Gap { normal: direction, ..best } } else { best };
        }
    }
    best
}

impl Simplex {
    fn with_corner(self, corner: Vec3, on_a: Vec3, aim: Vec3) -> Self {
        let (r, mut best, mut least) = (aim - corner, self, FAR);
        for (p, q) in [(0, 1), (1, 2), (2, 0)] {
            let (e, f) = (self.corners[p] - corner, self.corners[q] - corner);
            let ee = e.length_squared().max(1e-30);
            let mut shares = vec2(saturate(r.dot(e) / ee), 0.0);
            let mut toward = r - e * shares.x;
            if shares.x > 0.0 && shares.x < 1.0 {
                toward -= e * (toward.dot(e) / ee);
            }

            let g = self.corners[q] - self.corners[p];
            let side = if g.length_squared() < f.length_squared() { g } else { f };
            let n = e.cross(side);
            let nn = n.length_squared();
            let inner = vec2(r.cross(f).dot(n), e.cross(r).dot(n)) / nn.max(1e-36);
            let is_sound = nn > (1e-10 * ee * side.length_squared()).max(1e-36);
            if is_sound && inner.min_element() >= 0.0 && inner.element_sum() <= 1.0 {
                (shares, toward) = (inner, n * (r.dot(n) / nn));
            }
            if toward.length_squared() < least {
                least = toward.length_squared();
                best = Self {
                    corners: [corner, self.corners[p], self.corners[q]],
                    on_a: [on_a, self.on_a[p], self.on_a[q]],
                    toward,
                    witness: on_a
                        + (self.on_a[p] - on_a) * shares.x
                        + (self.on_a[q] - on_a) * shares.y,
                };
            }
        }
        best
    }
}

fn shallowest_face(a: &Solid, b: &Solid) -> (Vec3, f32) {
    let (mut summit_a, mut summit_b) = (a.foot(), b.foot());
    let normals = b.face_normals().map(|normal| -normal).chain(a.face_normals());
    normals.fold((Vec3::Y, -FAR), |best, normal| {
        let width =
            (b.support(-normal, &mut summit_b) - a.support(normal, &mut summit_a)).dot(normal);
        if width > best.1 + CAST_TOLERANCE { (normal, width) } else { best }
    })
}

#[cfg(test)]
mod tests {
    use glam::{Mat3, Quat};
    use parry3d::query::PointQuery;
    use parry3d::shape::Triangle;

    use super::*;
    use crate::model::Random;

    /// A gap is the true one if its point on the box is no further than that from the triangle.
    /// Faults show in one search of many thousands, and mostly between faces that are nearly flush.
    #[test]
    fn no_search_stalls_short_of_the_gap() {
        let mut random = Random(0);
        for _ in 0..500_000 {
            let axes =
                Mat3::from_quat(Quat::from_scaled_axis(random.within(Vec3::new(0.02, 3.0, 0.02))));
            let (center, half) = (Vec3::ZERO, Vec3::splat(0.4));
            let cube = Solid { center, axes, half, radius: 0.0, core: Core::Box };
            let start = random.within(Vec3::new(1.0, 0.0, 1.0)) - 0.47 * Vec3::Y;
            let [p, q, r] = [Vec3::ZERO, 0.9 * Vec3::X, 0.9 * Vec3::Z]
                .map(|own| start + own + random.within(0.04 * Vec3::Y));
            let axes = Mat3::from_cols(p, q, r);
            let triangle = Solid { axes, half: Vec3::ZERO, core: Core::Triangle, ..cube };
            let gap = gap_between(&cube, &triangle, first_guess(&cube, &triangle), FAR, 0.0);
            let [p, q, r, point] = [p, q, r, gap.point].map(|own| own.to_array().into());
            let distance = Triangle::new(p, q, r).distance_to_local_point(point, true);
            assert!((distance - gap.width).abs() < 1e-4, "{} for {distance}: {axes}", gap.width);
        }
    }
}
