use std::f32::consts::TAU;

use glam::{FloatExt, Mat3, Vec3, Vec4, vec2, vec3};

use crate::backend::cpu::links::soft_constraint::*;
use crate::backend::cpu::has;
use crate::pipeline::math::vectors::{off_diagonal_of, saturate, symmetric};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::{DYNAMIC, LEAST_SLIP_SPEED, MAX_PUSH_OUT_SPEED, NONE};
use crate::pipeline::records::{Call, Hitch, Params, Progress, Push, Tread, Velocity, Wheel};

struct Patch {
    axes: Mat3,
    arms: [Vec3; 2],
    /// The ground and the wheel's body.
    bodies: [usize; 2],
}

impl Patch {
    fn of(wheel: &Wheel, t: &Tread, progress: &[Progress]) -> Self {
        let bodies = [t.ground as usize, wheel.body as usize];
        let axes = Mat3::from_cols(t.normal, t.forward, t.normal.cross(t.forward));
        Self { axes, arms: bodies.map(|body| t.point - progress[body].start), bodies }
    }

    fn push(&self, impulse: Vec4) -> Push {
        let linear = self.axes * vec3(impulse.x + impulse.y, impulse.z, impulse.w);
        Push { linear: linear.into(), angular: self.arms.map(|arm| arm.cross(linear).into()) }
    }

    fn rates(&self, motion_of: impl Fn(usize) -> (Vec3, Vec3)) -> Vec3 {
        let at_patch = |k: usize| {
            motion_of(self.bodies[k]).0 + motion_of(self.bodies[k]).1.cross(self.arms[k])
        };
        self.axes.transpose_mul_vec3(at_patch(1) - at_patch(0))
    }
}

pub fn mount(memory: &mut Memory) {
    let Memory { joints, wheels, hitches, mobilities, progress, treads, pushes, .. } = memory;
    each_link((&*wheels, treads), &hitches[joints.len()..], pushes, |hitch, (wheel, t)| {
        if hitch.constraint == NONE {
            t.impulse *= f32::from(t.collider != NONE);
            return None;
        }
        let p = Patch::of(wheel, t, progress);
        let response = |k: usize| {
            let (body, levers) = (&mobilities[p.bodies[k]], levers_of(p.arms[k], &p.axes));
            p.axes.transpose().mul_diagonal_scale(body.inverse_mass * hitch.splits[k]) * p.axes
                + levers.transpose() * (split_inertia(body, hitch.splits[k]) * levers)
        };
        let k = response(0) + response(1);
        t.diagonal = k.diagonal().max(Vec3::splat(1e-4 * k.diagonal().max_element() + 1e-20));
        t.off_diagonal = off_diagonal_of(&k.into());
        Some(p.push(t.impulse))
    });
}

pub fn run(memory: &mut Memory, params: &Params, call: &Call) {
    let Memory {
        joints, wheels, hitches, mobilities, progress, velocities, treads, pushes, ..
    } = memory;
    let sweep = Sweep { progress, velocities, params, call };
    each_link((&*wheels, treads), &hitches[joints.len()..], pushes, |hitch, (wheel, t)| {
        let push = (hitch.constraint != NONE).then(|| sweep.relax(wheel, t, hitch));
        if wheel.serial != 0 && call.round + 1 == params.sweeps {
            let is_awake = has(mobilities[wheel.body as usize].flags, DYNAMIC);
            t.spin = if is_awake {
                sweep.momentum_after(wheel, t, t.impulse.z) / wheel.inertia
            } else {
                0.0
            };
            t.roll += t.spin * params.substep / TAU;
            t.roll -= t.roll.round_ties_even();
        }
        push
    });
}

struct Sweep<'a> {
    progress: &'a [Progress],
    velocities: &'a [Velocity],
    params: &'a Params,
    call: &'a Call,
}

impl Sweep<'_> {
    fn momentum_after(&self, wheel: &Wheel, t: &Tread, grip: f32) -> f32 {
        let h = self.params.substep;
        let momentum = (wheel.inertia * t.spin + h * wheel.motor_torque) - wheel.radius * grip;
        momentum - momentum.clamp(-h * wheel.brake_torque, h * wheel.brake_torque)
    }

    fn relax(&self, wheel: &Wheel, t: &mut Tread, hitch: &Hitch) -> Push {
        let p = Patch::of(wheel, t, self.progress);
        let mut rates =
            p.rates(|body| (self.velocities[body].linear, self.velocities[body].angular));
        let speed = rates.y.abs();
        if self.call.round == 0 {
            t.slip = vec2(wheel.radius * t.spin - rates.y, rates.z) / speed.max(LEAST_SLIP_SPEED);
        }
        let (momentum, gain) = acceleration_of(hitch, self.call);
        let k = Mat3::from(symmetric(t.diagonal, t.off_diagonal)) * (1.0 / gain);
        let start = t.impulse + momentum * (t.impulse - t.before);

        let risen = p.rates(|body| (self.progress[body].translation, self.progress[body].turn)).x;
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
