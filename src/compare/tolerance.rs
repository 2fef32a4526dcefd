//! How closely the two backends must agree.
//!
//! A sum is only as exact as its largest term. So each tolerance is some roundings of a scale: the
//! largest number of that quantity in the record, or more where larger terms are known to cancel.

use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::{ColliderFlags, ManifoldFlags};
use crate::pipeline::layout::{Field, Quantity};
use crate::pipeline::records::Params;

const EPSILON: f32 = f32::EPSILON;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Pass,
    /// Errors add up over the sweeps, and a rounded gap becomes a speed.
    Step,
}

/// A record of the CPU's output.
pub struct Subject<'a> {
    pub buffer: Buffer,
    pub index: usize,
    pub words: &'a [u32],
    pub memory: &'a Memory,
    pub params: &'a Params,
}

impl Subject<'_> {
    pub fn tolerance(&self, field: &Field, scope: Scope) -> f32 {
        if field.name == "normal" && self.is_hull_out_of_reach() {
            return FAR;
        }
        let own = self.largest(field.quantity);
        let per_pass = match field.quantity {
            Quantity::Exact | Quantity::Private => return 0.0,
            Quantity::Position => 8.0 * EPSILON * own.max(1.0),
            Quantity::Length => 32.0 * EPSILON * own.max(1.0),
            Quantity::Unit => 64.0 * EPSILON * own.max(self.largest(Quantity::Length)).max(1.0),
            Quantity::Speed => 128.0 * EPSILON * own.max(1.0),
            Quantity::Bias => 32.0 * EPSILON * own.max(0.1 / self.params.substep),
            Quantity::Impulse => 256.0 * EPSILON * own.max(self.impulse_scale()),
            Quantity::Force => {
                256.0 * EPSILON * own.max(self.impulse_scale() / self.params.substep)
            }
            Quantity::InverseMass | Quantity::Inertia => 128.0 * EPSILON * own,
            Quantity::Integral => 256.0 * EPSILON * own.max(self.integral_scale()),
            Quantity::WaterForce => {
                256.0 * EPSILON * own.max(self.params.water_density * self.integral_scale())
            }
        };
        if scope == Scope::Pass {
            return per_pass;
        }
        let gap = 32.0 * EPSILON * self.largest(Quantity::Position).max(4.0);
        per_pass
            + if field.quantity == Quantity::Speed { gap / self.params.substep } else { 4.0 * gap }
    }

    /// Its search ends at the first axis that parts the two, which is kept only as the next guess.
    fn is_hull_out_of_reach(&self) -> bool {
        let Memory { manifolds, pairs, colliders, .. } = self.memory;
        let is_hull = |slot: u32| {
            colliders.get(slot as usize).is_some_and(|own| own.flags.contains(ColliderFlags::HULL))
        };
        self.buffer == Buffer::Manifolds
            && manifolds[self.index].flags == ManifoldFlags::BUILT
            && pairs.get(self.index).is_some_and(|pair| is_hull(pair.a) || is_hull(pair.b))
    }

    fn largest(&self, quantity: Quantity) -> f32 {
        let fields = self.buffer.layout().fields.iter().filter(|field| field.quantity == quantity);
        fields.map(|field| magnitude(&self.words[field.words()])).fold(0.0, f32::max)
    }

    /// An impulse is what is left when the two bodies' velocities have cancelled.
    fn impulse_scale(&self) -> f32 {
        let index = self.index;
        let of_link = |link: usize| {
            self.memory
                .contact_constraints
                .get(self.memory.link_constraints.get(link)?.constraint as usize)
        };
        let constraint = match self.buffer {
            Buffer::ContactImpulses => self.memory.contact_constraints.get(index / 2),
            Buffer::ContactBiases | Buffer::WorldImpulses => {
                self.memory.contact_constraints.get(index)
            }
            Buffer::JointSims | Buffer::JointConstraints => of_link(index),
            Buffer::WheelContacts => of_link(self.memory.joints.len() + index),
            _ => None,
        };
        let Some(constraint) = constraint else { return 0.0 };
        let [a, b] = [constraint.body_a, constraint.body_b].map(|body| body as usize);
        let speed = self.memory.velocities[a]
            .linear
            .length()
            .max(self.memory.velocities[b].linear.length());
        let arm = if self.buffer == Buffer::WorldImpulses {
            constraint.arm_a.length().max(constraint.arm_b.length())
        } else {
            1.0
        };
        self.memory.solver_bodies[a].mass.min(self.memory.solver_bodies[b].mass)
            * speed.max(0.1)
            * arm.max(1.0)
    }

    /// A sliver is the difference of integrals over whole faces.
    fn integral_scale(&self) -> f32 {
        let radius = self.memory.bodies[self.index].radius;
        radius.powi(2).max(radius.powi(4))
    }
}

/// The largest of these floats, leaving out those that stand for infinity.
pub fn magnitude(words: &[u32]) -> f32 {
    words
        .iter()
        .map(|&word| f32::from_bits(word).abs())
        .filter(|&x| x < 0.01 * FAR)
        .fold(0.0, f32::max)
}
