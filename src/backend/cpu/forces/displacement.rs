use std::f32::consts::PI;

use glam::{Mat3, Vec2, Vec2Swizzles, Vec3, Vec3Swizzles, Vec4, vec2, vec3, vec4};

use crate::backend::cpu::geometry::storage::Hull;
use crate::pipeline::math::sign_nonzero;
use crate::pipeline::records::{Collider, GeometryWord};

const GAUSS_POINTS: Vec4 = vec4(0.069_431_84, 0.330_009_5, 0.669_990_5, 0.930_568_16);
const GAUSS_WEIGHTS: Vec4 = vec4(0.173_927_42, 0.326_072_58, 0.326_072_58, 0.173_927_42);

/// Integrals over the wet part, about the shape's centre.
#[derive(Default)]
pub struct Wet {
    pub volume: f32,
    pub moment: Vec3,
    pub plane: Vec3,
    pub inertia: Vec3,
}

pub fn displace(
    collider: &Collider,
    geometry: &[GeometryWord],
    axes: &Mat3,
    half: Vec3,
    along: f32,
    level: f32,
) -> Wet {
    if let Some(hull) = Hull::of(collider, geometry) {
        wet_hull(hull, axes, level.min(collider.bounding_radius))
    } else if collider.radius == 0.0 {
        wet_box(&axes.mul_diagonal_scale(half), half, level)
    } else if collider.half.y == 0.0 {
        wet_sphere(collider.radius, level)
    } else {
        let window = along * sign_nonzero(axes.y_axis.y) + vec2(-half.y, half.y);
        wet_capsule(axes.y_axis, collider.half.y, collider.radius, level, window)
    }
}

fn wet_sphere(r: f32, level: f32) -> Wet {
    let draft = (level + r).clamp(0.0, 2.0 * r);
    let cut = PI * draft * (2.0 * r - draft);
    let second = cut * cut / (4.0 * PI);
    Wet {
        volume: PI * draft * draft * (r - draft / 3.0),
        moment: -second * Vec3::Y,
        plane: cut * Vec3::X,
        inertia: vec3(second, 0.0, second),
    }
}

fn wet_box(arms: &Mat3, half: Vec3, level: f32) -> Wet {
    let height = arms.row(1).abs().element_sum();
    let mut wet = Wet::default();
    if level >= height {
        wet.volume = 8.0 * half.element_product();
    } else if level > -height {
        for k in 0..3 {
            for (flip, side) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
                let middle = arms.col(k) * side - level * Vec3::Y;
                let (u, v) = (arms.col((k + 1) % 3) * flip, arms.col((k + 2) % 3) * (flip * side));
                wet.add_wet_part([middle + u + v, middle - u + v, middle - u - v]);
            }
        }
        wet.moment.y += level * wet.volume;
    }
    wet
}

fn wet_hull(hull: Hull, axes: &Mat3, level: f32) -> Wet {
    let mut wet = Wet::default();
    for corners in hull.faces().iter().map(|face| hull.linked(face)) {
        for edge in corners[1..].windows(2) {
            wet.add_wet_part(
                [corners[0], edge[0], edge[1]].map(|own| axes * own.point - level * Vec3::Y),
            );
        }
    }
    wet.moment.y += level * wet.volume;
    wet
}

/// A capsule is a stack of discs along its axis.
struct Discs {
    axis: Vec3,
    uphill: Vec3,
    slope: f32,
    half_length: f32,
    radius: f32,
    level: f32,
}

fn wet_capsule(direction: Vec3, half_length: f32, r: f32, level: f32, window: Vec2) -> Wet {
    let axis = direction * sign_nonzero(direction.y);
    let slope = axis.xz().length().max(0.01);
    let discs = Discs {
        axis,
        uphill: (Vec3::Y - axis * axis.y) / slope,
        slope,
        half_length,
        radius: r,
        level,
    };
    let cap = |end: f32| {
        let center = end * half_length;
        let height = (level - center * axis.y).clamp(-r, r);
        let cut = center
            + height * axis.y
            + vec2(-slope, slope) * (r * r - height * height).max(0.0).sqrt();
        (center + r * vec2(end.min(0.0), end.max(0.0)), cut)
    };
    let tube = (vec2(-half_length, half_length), (level + vec2(-r, r) * slope) / axis.y.max(1e-6));

    let mut wet = Wet::default();
    for (span, cut) in [cap(-1.0), tube, cap(1.0)] {
        let span: Vec2 = span.clamp(window.xx(), window.yy());
        let cut: Vec2 = cut.clamp(span.xx(), span.yy());
        for (start, end) in [(span.x, cut.x), (cut.x, cut.y), (cut.y, span.y)] {
            if end > start {
                wet.add_discs(&discs, start, end);
            }
        }
    }
    wet
}

impl Wet {
    pub fn add_shifted(&mut self, part: &Self, center: Vec3) {
        let (c, first) = (center.xz(), part.plane.yz());
        self.volume += part.volume;
        self.moment += part.moment + part.volume * center;
        self.plane += part.plane + part.plane.x * vec3(0.0, c.x, c.y);
        self.inertia += part.inertia
            + c.xxy() * first.xyy()
            + first.xxy() * c.xyy()
            + part.plane.x * c.xxy() * c.xyy();
    }

    fn add_wet_part(&mut self, [a, b, c]: [Vec3; 3]) {
        let count = [a, b, c].iter().filter(|corner| corner.y < 0.0).count();
        let shadow = 0.5 * (b - a).cross(c - a).y;
        if count >= 2 {
            self.add_triangle([a, b, c], shadow);
        }
        if count == 1 || count == 2 {
            let alone = |corner: Vec3| (corner.y < 0.0) == (count == 1);
            let [tip, p, q] = if alone(a) {
                [a, b, c]
            } else if alone(b) {
                [b, a, c]
            } else {
                [c, a, b]
            };
            let (p, q) = (p - tip, q - tip);
            let t = -tip.y / vec2(p.y, q.y);
            let part = t.x * t.y * if count == 1 { 1.0 } else { -1.0 };
            self.add_triangle([tip, tip + p * t.x, tip + q * t.y], part * shadow);
        }
    }

    fn add_triangle(&mut self, [a, b, c]: [Vec3; 3], shadow: f32) {
        let s = a + b + c;
        let squares = (a * a + b * b + c * c + s * s) * (shadow / 12.0);
        let products =
            [a, b, c, s].map(|p| p.yzx() * p.zxy()).iter().sum::<Vec3>() * (shadow / 12.0);
        self.volume += shadow * s.y / 3.0;
        self.moment += vec3(products.z, 0.5 * squares.y, products.x);
        self.plane -= shadow * vec3(1.0, s.x / 3.0, s.z / 3.0);
        self.inertia -= vec3(squares.x, products.y, squares.z);
    }

    fn add_discs(&mut self, d: &Discs, start: f32, end: f32) {
        let s = start + (end - start) * GAUSS_POINTS;
        let ds = (end - start) * GAUSS_WEIGHTS;
        let into_cap = (s.abs() - d.half_length).max(Vec4::ZERO);
        let radius = (d.radius * d.radius - into_cap * into_cap).max(Vec4::splat(1e-12)).sqrt();
        let x = ((d.level - s * d.axis.y) / (d.slope * radius)).clamp(Vec4::NEG_ONE, Vec4::ONE);
        let q = x * radius;
        let half_chord = radius * ((1.0 - x) * (1.0 + x)).sqrt();
        let angle = arc_cosine(-x);
        let volume = (radius * radius * angle + q * half_chord) * ds;
        let lean = 2.0 / 3.0 * (half_chord * half_chord * half_chord).dot(ds);

        let strip = 2.0 * half_chord * ds / d.slope;
        let (along_x, along_z) = (s * d.axis.x + q * d.uphill.x, s * d.axis.z + q * d.uphill.z);
        let over_cut = |integrands: [Vec4; 3]| Vec3::from(integrands.map(|f| strip.dot(f)));
        let across = d.axis.cross(d.uphill).xz();
        self.volume += volume.element_sum();
        self.moment += d.axis * volume.dot(s) - d.uphill * lean;
        self.plane += over_cut([Vec4::ONE, along_x, along_z]);
        self.inertia += over_cut([along_x * along_x, along_x * along_z, along_z * along_z])
            + across.xxy() * across.xyy() * (lean / d.slope);
    }
}

fn arc_cosine(x: Vec4) -> Vec4 {
    let a = x.abs();
    let angle =
        (1.0 - a).sqrt() * (0.5 * PI + a * (-0.212_114_4 + a * (0.074_261 - 0.018_729_3 * a)));
    Vec4::select(x.cmplt(Vec4::ZERO), PI - angle, angle)
}
