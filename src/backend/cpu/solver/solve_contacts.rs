use glam::{Mat3A, Vec2, Vec3A, Vec3Swizzles, Vec4, vec2};
use rayon::slice::ParallelSliceMut;

use super::contact_rows::{Rates, Rows, at_points, press_of};
use crate::backend::cpu::common::par_for_each;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::solver::PUSH_OUT_RATE;
use crate::pipeline::math::{masked, symmetric};
use crate::pipeline::records::{
    ContactBias, ContactConstraint, ContactImpulse, DispatchParams, Params,
};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        contact_constraints,
        velocities,
        body_deltas,
        contact_biases,
        contact_impulses,
        world_impulses,
        ..
    } = memory;
    let slot = dispatch.slot as usize;
    let accelerated = Relaxation::new(dispatch.momentum, dispatch.gain, params.softness);
    let plain = Relaxation::new(0.0, 1.0, params.softness);
    par_for_each(
        (
            &contact_constraints[..memory.status[0].contact_count as usize],
            contact_biases,
            contact_impulses.par_chunks_exact_mut(2),
            world_impulses,
        ),
        |_, (c, goal, iterates, push)| {
            let rows = Rows::of(c);
            let relaxation = if c.is_isolated != 0 { &plain } else { &accelerated };
            let (last, before) = (&iterates[1 - slot], &iterates[slot]);
            let (mut normal, mut grip) = (last.normal, Vec3A::from(last.friction));
            if dispatch.iteration == 0 {
                let gap = c.separation + at_points(c.u, c.v, rows.rates(c, body_deltas).press);
                let carried =
                    if dispatch.substep == 0 { Vec4::ZERO } else { goal.carried + normal };
                *goal = ContactBias { bias: bias_of(gap, c.push_out, params.substep), carried };
            } else {
                normal += relaxation.momentum * (normal - before.normal);
                grip += relaxation.momentum * (grip - Vec3A::from(before.friction));
            }
            let (normal, grip) =
                relaxation.relax(c, goal.bias, normal, grip, rows.rates(c, velocities));
            iterates[slot] = ContactImpulse { normal, friction: grip.into(), _pad: 0 };
            *push = rows.push(press_of(c.u, c.v, normal), grip);
        },
    );
}

fn bias_of(gap: Vec4, fastest: f32, substep: f32) -> Vec4 {
    let push_out = (PUSH_OUT_RATE * gap).max(Vec4::splat(-fastest));
    Vec4::select(gap.cmpgt(Vec4::ZERO), gap / substep, push_out)
}

/// The coefficients of one sweep.
struct Relaxation {
    momentum: f32,
    gain: f32,
    damping: f32,
    softness: f32,
    normal_gain: f32,
}

impl Relaxation {
    fn new(momentum: f32, gain: f32, softness: f32) -> Self {
        Self {
            momentum,
            gain,
            damping: 1.0 / gain,
            softness,
            normal_gain: 1.0 / (1.0 / gain + softness),
        }
    }

    #[inline]
    fn relax(
        &self,
        c: &ContactConstraint,
        bias: Vec4,
        old_normal: Vec4,
        old_grip: Vec3A,
        rates: Rates,
    ) -> (Vec4, Vec3A) {
        let Rates { mut press, mut grip } = rates;
        let mixed = Mat3A::from_cols(
            c.tangent_press.into(),
            c.bitangent_press.into(),
            c.twist_press.into(),
        );

        let normal = self.relax_normals(c, bias, old_normal, press);
        let pressed = press_of(c.u, c.v, normal - old_normal) * self.damping;
        press += symmetric(c.press_diagonal, c.press_off_diagonal) * pressed;
        grip += mixed.transpose() * pressed;

        let friction = vec2(c.tangent_friction, c.bitangent_friction);
        let most_twist = 0.5 * friction.element_sum() * normal.dot((c.u * c.u + c.v * c.v).sqrt());
        let twist =
            (old_grip.z - self.gain * c.twist_mass * grip.z).max(-most_twist).min(most_twist);
        let twisted = (twist - old_grip.z) * self.damping;
        let slip = grip.xy() + vec2(c.tangent_twist, c.bitangent_twist) * twisted;

        let wanted = old_grip.xy() - self.gain * c.slide_mass * slip;
        let new_grip = Vec3A::from((limit_friction(wanted, friction, normal.element_sum()), twist));
        press += mixed * ((new_grip - old_grip) * self.damping);

        (self.relax_normals(c, bias, normal, press), new_grip)
    }

    #[inline]
    fn relax_normals(&self, c: &ContactConstraint, bias: Vec4, l: Vec4, press: Vec3A) -> Vec4 {
        let rate = (at_points(c.u, c.v, press) + bias).min(Vec4::splat(1e9));
        let relaxed = l - (rate * c.point_mass + self.softness * l) * self.normal_gain;
        masked(c.point_mass.cmpgt(Vec4::ZERO), relaxed.max(Vec4::ZERO))
    }
}

#[inline]
fn limit_friction(impulse: Vec2, friction: Vec2, load: f32) -> Vec2 {
    let size = impulse.length();
    if friction.x == friction.y {
        return impulse * (friction.x * load / size.max(1e-18)).min(1.0);
    }
    let r = friction.max(Vec2::splat(1e-4));
    let x = impulse / load.max(1e-4 * size).max(1e-18);
    let mut tau = (r * (x.abs() - r)).max_element().max(0.0);
    for _ in 0..4 {
        let y = r * x / (r * r + tau);
        tau += (y.length() - 1.0).max(0.0) * y.dot(y) / y.dot(y / (r * r + tau)).max(1e-18);
    }
    let y = r * x / (r * r + tau);
    load * r * y / y.length().max(1.0)
}
