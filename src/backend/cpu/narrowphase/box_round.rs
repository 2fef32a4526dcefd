use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles, vec2};

use super::contact::Contact;
use crate::backend::cpu::geometry::solid::Solid;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::narrowphase::{LINE_CONTACT, SIN_ALIGNED};
use crate::pipeline::math::{largest_axis, saturate, sign_nonzero, signs_nonzero};

/// The points `middle` + t · `reach`, for t from −1 to 1.
struct Segment {
    middle: Vec3,
    reach: Vec3,
}

struct Axis {
    normal: Vec3,
    gap: f32,
}

/// The contact from the round solid to the box.
pub fn collide(cuboid: &Solid, ball: &Solid) -> Contact {
    let (half, to_box) = (cuboid.half, cuboid.axes.transpose());
    let reach = ball.axes.y_axis * ball.half.y;
    let core = Segment { middle: to_box * (ball.center - cuboid.center), reach: to_box * reach };
    let t = core.nearest_to_box(half);
    let outside = core.excess(t, half);
    let axis = match outside.length() {
        gap if gap < 1e-3 * ball.radius => core.shallowest_axis(half),
        gap => Axis { normal: outside / gap, gap },
    };

    let over = axis.normal.abs().cmplt(Vec3::splat(SIN_ALIGNED));
    let inside = core.clip(Vec3::select(over, half, Vec3::splat(FAR)));
    let ends = vec2(inside.x.min(t), inside.y.max(t));
    let stretch = core.reach * (ends.y - ends.x);
    let flat_normal = Vec3::select(over, Vec3::ZERO, axis.normal).normalize();
    let least_length = LINE_CONTACT * ball.radius;
    let lies_flat = match over.bitmask().count_ones() {
        2 => true,
        1 => flat_normal.cross(over.into()).dot(stretch).abs() < least_length,
        _ => false,
    };
    if inside.y > inside.x && stretch.length() > least_length && lies_flat {
        let normal = -(cuboid.axes * flat_normal);
        let surface = ball.center + normal * ball.radius;
        let gap = flat_normal.dot(core.middle) - flat_normal.abs().dot(half) - ball.radius;
        let gaps = gap + ends * flat_normal.dot(core.reach);
        return Contact::two_points(
            normal,
            surface + reach * ends.x,
            surface + reach * ends.y,
            gaps,
        );
    }
    let normal = -(cuboid.axes * axis.normal);
    Contact::one_point(
        normal,
        ball.center + normal * ball.radius + reach * t,
        axis.gap - ball.radius,
    )
}

impl Segment {
    fn excess(&self, t: f32, half: Vec3) -> Vec3 {
        let p = self.middle + self.reach * t;
        p - p.clamp(-half, half)
    }

    fn crossings(&self, sides: Vec3) -> Vec3 {
        (sides - self.middle)
            / (signs_nonzero(self.reach) * self.reach.abs().max(Vec3::splat(1e-12)))
    }

    fn clip(&self, half: Vec3) -> Vec2 {
        let (low, high) = (self.crossings(-half), self.crossings(half));
        vec2(low.min(high).max_element().max(-1.0), low.max(high).min_element().min(1.0))
    }

    fn nearest_to_box(&self, half: Vec3) -> f32 {
        let slope = |t: f32| self.reach.dot(self.excess(t, half));
        let (mut before, mut after) = (-1.0_f32, 1.0_f32);
        for t in [-half, half].map(|sides| self.crossings(sides).to_array()).as_flattened() {
            let t = t.clamp(-1.0, 1.0);
            if slope(t) < 0.0 {
                before = before.max(t);
            } else {
                after = after.min(t);
            }
        }
        let (falling, rising) = (slope(before), slope(after));
        before.lerp(after, saturate(-falling / (rising - falling).max(1e-30)))
    }

    fn shallowest_axis(&self, half: Vec3) -> Axis {
        let reach = self.reach.abs();
        let face_gaps = self.middle.abs() - half - reach;
        let lengths = (reach.yzx() * reach.yzx() + reach.zxy() * reach.zxy()).map(f32::sqrt);
        let widths = self.reach.cross(self.middle).abs()
            - half.yzx() * reach.zxy()
            - half.zxy() * reach.yzx();
        let crossed = lengths.cmpgt(Vec3::splat(SIN_ALIGNED * reach.length()));
        let edge_gaps = Vec3::select(crossed, widths / lengths, Vec3::splat(-FAR));

        let (normal, gap) = match (face_gaps.max_element(), edge_gaps.max_element()) {
            (face, edge) if edge > face + 1e-3 * half.min_element() => {
                (largest_axis(edge_gaps).cross(self.reach).normalize(), edge)
            }
            (face, _) => (largest_axis(face_gaps), face),
        };
        Axis { normal: normal * sign_nonzero(normal.dot(self.middle)), gap }
    }
}
