use glam::{Mat3, Vec2, Vec3, Vec3Swizzles, Vec4, vec2, vec4};

use super::contact::Contact;
use super::reduce::{Points, keep_four};
use crate::backend::cpu::geometry::gjk::Gap;
use crate::backend::cpu::geometry::solid::Solid;
use crate::backend::cpu::geometry::support::Face;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::narrowphase::{COS_COPLANAR, GRAZING_OVERLAP};
use crate::pipeline::math::{FAR4, any_perpendicular, project};

pub const EDGE_ON: f32 = 0.1;
/// The first of each set's four directions, and its weight of depth.
const LOOKOUTS: [(Vec2, f32); 3] =
    [(vec2(1.0, 0.0), 0.1), (vec2(0.866, 0.5), 10.0), (vec2(0.5, 0.866), 1000.0)];

pub struct Footprint {
    pub frame: Mat3,
    pub level: f32,
    found: [Points; 3],
    margin: f32,
    slack: f32,
}

pub fn frame_about(normal: Vec3) -> Mat3 {
    let tangent = any_perpendicular(normal);
    Mat3::from_cols(tangent, normal.cross(tangent), normal)
}

impl Footprint {
    pub fn of(a: &Solid, b: &Solid, gap: &Gap, margin: f32) -> Self {
        let (of_a, of_b) = (a.face_toward(gap.normal), b.face_toward(-gap.normal));
        let flush =
            [-of_b.normal, of_a.normal].into_iter().find(|own| own.dot(gap.normal) > COS_COPLANAR);
        let frame = frame_about(flush.unwrap_or(gap.normal));
        let radii = a.radius + b.radius;
        let mut print = Self {
            frame,
            level: gap.point.dot(frame.z_axis),
            found: [Points { u: Vec4::ZERO, v: Vec4::ZERO, height: FAR4 }; 3],
            margin,
            slack: (0.1 * GRAZING_OVERLAP).min(2e-4 * a.half.max_element()) + 0.01 * radii,
        };
        let (of_a, of_b) = (of_a.in_frame(&frame), of_b.in_frame(&frame));
        for (edges, window, sense) in [(&of_a, &of_b, -1.0), (&of_b, &of_a, 1.0)] {
            if window.normal.z * sense <= EDGE_ON {
                continue;
            }
            let slope = window.normal / window.normal.z.abs();
            let level = slope.dot(window.corner(0)) + radii;
            let mut start = edges.corner(edges.count() - 1);
            for end in
                (0..if edges.count() == 2 { 1 } else { edges.count() }).map(|k| edges.corner(k))
            {
                for share in
                    print.part_within(window, start.xy(), end.xy(), sense).into_iter().flatten()
                {
                    let point = start + (end - start) * share;
                    print.offer(point.with_z((slope.dot(point) - level).max(gap.width)));
                }
                start = end;
            }
        }
        print
    }

    fn part_within(&self, window: &Face, start: Vec2, end: Vec2, sense: f32) -> Option<[f32; 2]> {
        let (mut span, mut before) = ([0.0_f32, 1.0], window.corner(window.count() - 1).xy());
        for corner in (0..window.count()).map(|k| window.corner(k).xy()) {
            let inward = sense * (corner - before).perp();
            let [p, q] =
                [start, end].map(|own| inward.dot(own - corner) + self.slack * inward.length());
            match (p < 0.0, q < 0.0) {
                (true, true) => return None,
                (true, false) => span[0] = span[0].max(p / (p - q)),
                (false, true) => span[1] = span[1].min(p / (p - q)),
                (false, false) => {}
            }
            before = corner;
        }
        (span[0] <= span[1]).then_some(span)
    }

    pub fn offer(&mut self, p: Vec3) {
        if p.z >= self.margin {
            return;
        }
        for (kept, (d, depth_weight)) in self.found.iter_mut().zip(LOOKOUTS) {
            let gain = vec4(d.x, -d.y, -d.x, d.y) * (p.x - kept.u)
                + vec4(d.y, d.x, -d.y, -d.x) * (p.y - kept.v);
            let wins = gain.cmpgt(depth_weight * (p.z - kept.height) + 1e-5);
            let choose = |new: f32, old: Vec4| Vec4::select(wins, Vec4::splat(new), old);
            *kept = Points {
                u: choose(p.x, kept.u),
                v: choose(p.y, kept.v),
                height: choose(p.z, kept.height),
            };
        }
    }

    pub fn depth(&self) -> f32 {
        self.found[2].height.min_element().min(FAR)
    }

    pub fn add_witness(&mut self, gap: &Gap) {
        if self.depth() > gap.width + 0.1 * GRAZING_OVERLAP {
            self.offer(self.frame.transpose_mul_vec3(gap.point).with_z(gap.width));
        }
    }

    pub fn contact(&self) -> Contact {
        let kept = keep_four(&self.found, self.margin, 2.5 * self.slack);
        let local = [kept.u, kept.v, Vec4::splat(self.level)];
        let points = [0, 1, 2].map(|k| project(local, self.frame.row(k)));
        Contact { normal: self.frame.z_axis, points, separation: kept.height }
    }
}
