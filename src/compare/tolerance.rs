//! How closely the two backends must agree.
//!
//! The rounding error of a sum is proportional to its largest term, not to its result. So each
//! tolerance is a multiple of `f32::EPSILON` times a scale. The scale is the largest value of the
//! same quantity in the record, or more where larger terms are known to have cancelled.
//! `docs/compare.md` has the table.

use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::{ColliderFlags, ManifoldFlags};
use crate::pipeline::layout::{Field, Quantity};
use crate::pipeline::records::Params;

const EPSILON: f32 = f32::EPSILON;

/// How much work lies between the common input and the outputs that are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Pass,
    /// Errors accumulate over the iterations, and the solver turns a rounded separation into a
    /// velocity.
    Step,
}

/// The record of the CPU's output for which tolerances are wanted.
pub struct Subject<'a> {
    pub buffer: Buffer,
    pub index: usize,
    pub words: &'a [u32],
    pub memory: &'a Memory,
    pub params: &'a Params,
}

impl Subject<'_> {
    /// The largest difference allowed in each word of a field.
    pub fn tolerance(&self, field: &Field, scope: Scope) -> f32 {
        if field.name == "normal" && self.is_separated_hull_pair() {
            return FAR;
        }
        let scale = self.largest(field.quantity);
        let per_pass = match field.quantity {
            Quantity::Exact | Quantity::Private => return 0.0,
            Quantity::Position => 8.0 * EPSILON * scale.max(1.0),
            Quantity::Length => 32.0 * EPSILON * scale.max(1.0),
            Quantity::Unit => 64.0 * EPSILON * scale.max(self.largest(Quantity::Length)).max(1.0),
            Quantity::Speed => 128.0 * EPSILON * scale.max(1.0),
            Quantity::Bias => 32.0 * EPSILON * scale.max(0.1 / self.params.substep),
            Quantity::Impulse => 256.0 * EPSILON * scale.max(self.impulse_scale()),
            Quantity::Force => {
                256.0 * EPSILON * scale.max(self.impulse_scale() / self.params.substep)
            }
            Quantity::InverseMass | Quantity::Inertia => 128.0 * EPSILON * scale,
            Quantity::Integral => 256.0 * EPSILON * scale.max(self.integral_scale()),
            Quantity::WaterForce => {
                256.0 * EPSILON * scale.max(self.params.water_density * self.integral_scale())
            }
        };
        if scope == Scope::Pass {
            return per_pass;
        }
        let separation_error = 32.0 * EPSILON * self.largest(Quantity::Position).max(4.0);
        per_pass
            + if field.quantity == Quantity::Speed {
                separation_error / self.params.substep
            } else {
                4.0 * separation_error
            }
    }

    /// Whether this is the manifold of a pair with a hull and no contact. Its normal caches the
    /// first separating axis that GJK found, as a guess for the next step, and any such axis is
    /// right.
    fn is_separated_hull_pair(&self) -> bool {
        let Memory { manifolds, pairs, colliders, .. } = self.memory;
        let is_hull = |slot: u32| {
            colliders
                .get(slot as usize)
                .is_some_and(|collider| collider.flags.contains(ColliderFlags::HULL))
        };
        self.buffer == Buffer::Manifolds
            && manifolds[self.index].flags == ManifoldFlags::BUILT
            && pairs.get(self.index).is_some_and(|pair| is_hull(pair.a) || is_hull(pair.b))
    }

    /// The largest magnitude among the record's fields of this quantity.
    fn largest(&self, quantity: Quantity) -> f32 {
        let fields = self.buffer.layout().fields.iter().filter(|field| field.quantity == quantity);
        fields.map(|field| magnitude(&self.words[field.words()])).fold(0.0, f32::max)
    }

    /// An impulse comes from the difference of the two bodies' velocities, so its error scales with
    /// the lighter body's mass times the faster body's speed.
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

    /// A thin submerged part is the difference of integrals over whole faces, which grow with
    /// powers of the body's radius.
    fn integral_scale(&self) -> f32 {
        let radius = self.memory.bodies[self.index].radius;
        radius.powi(2).max(radius.powi(4))
    }
}

/// The largest magnitude among these floats, ignoring those that stand for infinity.
pub fn magnitude(words: &[u32]) -> f32 {
    words
        .iter()
        .map(|&word| f32::from_bits(word).abs())
        .filter(|&x| x < 0.01 * FAR)
        .fold(0.0, f32::max)
}
