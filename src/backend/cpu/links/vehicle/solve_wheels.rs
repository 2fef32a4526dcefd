use std::f32::consts::TAU;

use glam::{FloatExt, Mat3, Vec4, vec2};

use super::contact_patch::Patch;
use crate::backend::cpu::links::soft_constraint::*;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::links::MIN_SLIP_SPEED;
use crate::pipeline::constants::solver::MAX_PUSH_OUT_SPEED;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::{saturate, symmetric};
use crate::pipeline::records::{
    BodyDelta, DispatchParams, LinkConstraint, Params, Velocity, Wheel, WheelContact, WorldImpulse,
};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let Memory {
        joints,
        wheels,
        link_constraints,
        solver_bodies,
        body_deltas,
        velocities,
        wheel_contacts,
        world_impulses,
        ..
    } = memory;
    let sweep = Sweep { body_deltas, velocities, params, dispatch };
    each_link(
        (&*wheels, wheel_contacts),
        &link_constraints[joints.len()..],
        world_impulses,
        |hitch, (wheel, t)| {
            let push = (hitch.constraint != NONE).then(|| sweep.relax(wheel, t, hitch));
            if wheel.serial != 0 && dispatch.iteration + 1 == params.iterations {
                let is_awake =
                    solver_bodies[wheel.body as usize].flags.contains(BodyFlags::DYNAMIC);
                t.spin = if is_awake {
                    sweep.momentum_after(wheel, t, t.impulse.z) / wheel.inertia
                } else {
                    0.0
                };
                t.roll += t.spin * params.substep / TAU;
                t.roll -= t.roll.round_ties_even();
            }
            push
        },
    );
}

struct Sweep<'a> {
    body_deltas: &'a [BodyDelta],
    velocities: &'a [Velocity],
    params: &'a Params,
    dispatch: &'a DispatchParams,
}

impl Sweep<'_> {
    fn momentum_after(&self, wheel: &Wheel, t: &WheelContact, grip: f32) -> f32 {
        let h = self.params.substep;
        let momentum = (wheel.inertia * t.spin + h * wheel.motor_torque) - wheel.radius * grip;
        momentum - momentum.clamp(-h * wheel.brake_torque, h * wheel.brake_torque)
    }

    fn relax(&self, wheel: &Wheel, t: &mut WheelContact, hitch: &LinkConstraint) -> WorldImpulse {
        let p = Patch::of(wheel, t, self.body_deltas);
        let mut rates =
            p.rates(|body| (self.velocities[body].linear, self.velocities[body].angular));
        let speed = rates.y.abs();
        if self.dispatch.iteration == 0 {
            t.slip = vec2(wheel.radius * t.spin - rates.y, rates.z) / speed.max(MIN_SLIP_SPEED);
        }
        let (momentum, gain) = acceleration_of(hitch, self.dispatch);
        let k = Mat3::from(symmetric(t.diagonal, t.off_diagonal)) * (1.0 / gain);
        let start = t.impulse + momentum * (t.impulse - t.before);

        let risen = p
            .rates(|body| {
                (self.body_deltas[body].translation, self.body_deltas[body].angular_displacement)
            })
            .x;
        let extension = t.distance - wheel.radius + risen;
        let (spring, h) = (vec2(wheel.stiffness, wheel.damper), self.params.substep);
        let spring = spring_row(spring, extension - wheel.travel, 0.0, t.diagonal.x, h);
        let stop =
            stop_row(extension, t.diagonal.x, self.params).max(vec2(-MAX_PUSH_OUT_SPEED, 0.0));
        let mut l = start;
        for (n, row) in [spring, stop].into_iter().enumerate() {
            l[n] = meet_row(row, l[n], rates.x, k.x_axis.x).max(0.0);
            rates += k.x_axis * (l[n] - start[n]);
        }

        let (give, most) = grip_of(wheel.forward_curve, t.slip.x, speed, l.x + l.y);
        let held = (l.z * k.y_axis.y - rates.y) / (k.y_axis.y + give);
        let slipping = wheel.radius * self.momentum_after(wheel, t, held);
        let turning =
            slipping / (wheel.inertia * (k.y_axis.y + give) + wheel.radius * wheel.radius);
        l.z = (held + turning).max(-most).min(most);
        rates += k.y_axis * (l.z - start.z);
        let (give, most) = grip_of(wheel.sideways_curve, t.slip.y, speed, l.x + l.y);
        l.w = ((l.w * k.z_axis.z - rates.z) / (k.z_axis.z + give)).max(-most).min(most);

        (t.before, t.impulse) = (t.impulse, l);
        p.push(l)
    }
}

fn grip_of(curve: Vec4, slip: f32, speed: f32, load: f32) -> (f32, f32) {
    let past = saturate((slip.abs() - curve.x) / (curve.z - curve.x));
    let grip = curve.y.lerp(curve.w, past * past * (3.0 - 2.0 * past));
    (curve.x * speed / (curve.y * load).max(1e-9), grip * load)
}
