//! How closely the two backends must agree.
//!
//! The rounding error of a sum is proportional to its largest term, not to its result. So each
//! tolerance is a multiple of `f32::EPSILON` times a scale. The scale is the largest value of the
//! same quantity in the record, or more where larger terms are known to have cancelled.
//! `docs/compare.md` has the table.

use std::f32::consts::PI;
use std::mem::offset_of;

use glam::Vec3;

use crate::backend::cpu::inspect;
use crate::pipeline::buffers::{Buffer, Extent, Memory};
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::links::CHORD_PROBE;
use crate::pipeline::constants::water::MIN_VARIANCE;
use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::layout::{Field, Quantity};
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{BuoyancyState, ContactBias, ContactConstraint, Manifold, Params};

const EPSILON: f32 = f32::EPSILON;

/// The size in metres of what the solver computes with. It works on offsets between neighbours, so
/// this does not grow with the distance from the origin.
pub const LOCAL_SCALE: f32 = 4.0;
/// By how much the backends' separations may differ in the check of a whole step: 15 µm.
pub const SEPARATION_ERROR: f32 = 32.0 * EPSILON * LOCAL_SCALE;

/// How much work lies between the common input and the outputs that are compared.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Pass,
    /// All substeps, in one kernel. Each iteration adds the errors of a pass.
    Substeps,
    /// Errors accumulate over the iterations, and the solver turns a rounded separation into a
    /// velocity.
    Step,
}

impl Scope {
    pub fn of(pass: Pass) -> Self {
        if pass == Pass::SolveIslands { Self::Substeps } else { Self::Pass }
    }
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
    /// The largest difference allowed in each word of a field of this quantity.
    pub fn tolerance(&self, quantity: Quantity, scope: Scope) -> f32 {
        let scale = self.largest(quantity);
        let per_pass = match quantity {
            Quantity::Exact | Quantity::Private => return 0.0,
            // A hit is its origin plus a long way, wherever it ends.
            Quantity::Position if self.buffer == Buffer::Hits => {
                8.0 * EPSILON * scale + 32.0 * EPSILON * self.length_scale()
            }
            Quantity::Position => 8.0 * EPSILON * scale.max(1.0),
            Quantity::Length => 32.0 * EPSILON * self.length_scale(),
            Quantity::Unit => 64.0 * EPSILON * scale.max(self.length_scale()),
            Quantity::Speed | Quantity::AngularSpeed => 128.0 * EPSILON * self.speed_scale(),
            // A joint's error is the difference of its two arms, and is rounded as they are.
            Quantity::Bias if self.buffer == Buffer::JointConstraints => {
                let arm = self.largest(Quantity::Length).max(0.1);
                32.0 * EPSILON * scale.max(arm / self.params.substep)
            }
            Quantity::Bias => 32.0 * EPSILON * scale.max(0.1 / self.params.substep),
            Quantity::Impulse => 256.0 * EPSILON * scale.max(self.impulse_scale()),
            Quantity::Force => {
                256.0 * EPSILON * scale.max(self.impulse_scale() / self.params.substep)
            }
            Quantity::Energy => 256.0 * EPSILON * scale,
            Quantity::InverseMass | Quantity::Inertia => 128.0 * EPSILON * scale,
            Quantity::Tension => self.tension_error(),
            // It is the difference of two tensions, over a short distance.
            Quantity::Stiffness => {
                let chord = self.memory.joint_sims[self.index].offset.length();
                2.0 * self.tension_error() / (CHORD_PROBE * chord.max(1e-3))
            }
            Quantity::Integral => 256.0 * EPSILON * scale.max(self.integral_scale()),
            Quantity::WaterForce => self.water_force_error(),
            // Slamming is the difference of two added masses, over one step.
            Quantity::FlowForce => {
                let added_mass = self.memory.buoyancy_states[self.index].heave_added_mass;
                let momentum = added_mass * self.speed_scale();
                self.water_force_error() + self.added_mass_error() * momentum / self.params.timestep
            }
        };
        // The relative error of a product with a body's world inertia.
        let inertia_error = EPSILON * self.inertia_ratio();
        match (scope, quantity) {
            (Scope::Pass, Quantity::AngularSpeed) => per_pass + inertia_error * self.speed_scale(),
            (Scope::Pass, Quantity::Impulse | Quantity::InverseMass | Quantity::Inertia) => {
                per_pass * (1.0 + inertia_error / (128.0 * EPSILON))
            }
            (Scope::Pass, _) => per_pass,
            (Scope::Substeps, _) => {
                let iterations = self.params.substeps * self.island_iterations();
                // An error in a thin body's spin passes through its contacts into its path.
                let speed_error = inertia_error * self.speed_scale();
                let from_spin = match quantity {
                    Quantity::Speed | Quantity::Bias => speed_error,
                    Quantity::Length | Quantity::Unit => speed_error * self.params.timestep,
                    _ => 0.0,
                };
                iterations as f32 * (self.tolerance(quantity, Scope::Pass) + from_spin)
            }
            (Scope::Step, _) => {
                // That error reaches a body's path only through its constraints.
                let is_angular = matches!(quantity, Quantity::AngularSpeed | Quantity::Unit);
                let is_affected = is_angular || self.memory.adjacency_ranges[self.index].count > 0;
                let speed_error = f32::from(is_affected) * 4.0 * inertia_error * self.speed_scale();
                per_pass
                    + match quantity {
                        Quantity::Speed | Quantity::AngularSpeed => {
                            SEPARATION_ERROR / self.params.substep + speed_error
                        }
                        _ => 4.0 * SEPARATION_ERROR + speed_error * self.params.timestep,
                    }
            }
        }
    }

    /// The iterations that the record's island runs in each substep.
    fn island_iterations(&self) -> u32 {
        let of_body = || self.memory.adjacency_ranges[self.index].hard_iterations;
        match self.constraint() {
            Some(constraint) => constraint.iterations,
            None if self.buffer.extent() == Extent::Bodies => of_body().max(self.params.iterations),
            None => self.params.iterations,
        }
    }

    fn speed_scale(&self) -> f32 {
        self.largest(Quantity::Speed).max(self.largest(Quantity::AngularSpeed)).max(1.0)
    }

    /// Whether the GPU's record may have other values in this field, because they are as good.
    pub fn accepts_alternative(&self, field: &Field, gpu_words: &[u32], scope: Scope) -> bool {
        match self.buffer {
            Buffer::Manifolds if field.offset == offset_of!(Manifold, normal) => {
                let axis = bytemuck::cast_slice(&gpu_words[field.words()]);
                self.separates_as_well(bytemuck::pod_read_unaligned(axis))
            }
            // Where all points' impulses are within rounding of zero, so is the choice of those
            // that had one. A single pass makes that choice from its input, and must agree.
            Buffer::ContactBiases if field.offset == offset_of!(ContactBias, pushed_points) => {
                let impulse = self.memory.contact_biases[self.index].prior_impulse;
                scope == Scope::Substeps && impulse <= self.tolerance(Quantity::Impulse, scope)
            }
            _ => false,
        }
    }

    /// A pair with a hull and no contact keeps the first separating axis that GJK has found, as its
    /// guess for the next step. Any unit vector will do that shows as wide a gap.
    fn separates_as_well(&self, axis: Vec3) -> bool {
        let (manifold, pair) = (&self.memory.manifolds[self.index], &self.memory.pairs[self.index]);
        let gap = |axis| inspect::gap_along(axis, pair, self.memory, self.params);
        !manifold.flags.contains(ManifoldFlags::HAS_POINTS)
            && manifold.normal != Vec3::ZERO
            && (axis.length() - 1.0).abs() <= 64.0 * EPSILON
            && gap(axis) >= gap(manifold.normal) - self.tolerance(Quantity::Length, Scope::Pass)
    }

    /// The largest length that went into the record. Vertices are rounded only a few times before
    /// they cancel, so they count a quarter.
    fn length_scale(&self) -> f32 {
        let pair = self.memory.pairs.get(self.index).filter(|_| self.buffer == Buffer::Manifolds);
        let vertex =
            pair.map_or(0.0, |pair| inspect::furthest_vertex(pair, self.memory, self.params));
        self.largest(Quantity::Length).max(0.25 * vertex).max(1.0)
    }

    /// The largest magnitude among the record's fields of this quantity.
    fn largest(&self, quantity: Quantity) -> f32 {
        let fields = self.buffer.layout().fields.iter().filter(|field| field.quantity == quantity);
        fields.map(|field| magnitude(&self.words[field.words()])).fold(0.0, f32::max)
    }

    /// The largest moment of inertia over the least, for the record's bodies. A thin rod's world
    /// inertia is the sum of terms that differ by that factor, and loses as much precision.
    fn inertia_ratio(&self) -> f32 {
        let of_body = |body: usize| {
            let moments = self.memory.bodies[body].inverse_moments;
            if moments.min_element() > 0.0 {
                moments.max_element() / moments.min_element()
            } else {
                0.0
            }
        };
        match self.constraint() {
            Some(constraint) => {
                of_body(constraint.body_a as usize).max(of_body(constraint.body_b as usize))
            }
            None if self.buffer.extent() == Extent::Bodies => of_body(self.index),
            None => 0.0,
        }
    }

    /// The constraint that the record belongs to.
    fn constraint(&self) -> Option<&ContactConstraint> {
        let index = self.index;
        let of_link = |link: usize| {
            self.memory
                .contact_constraints
                .get(self.memory.link_constraints.get(link)?.constraint as usize)
        };
        match self.buffer {
            Buffer::ContactImpulses => self.memory.contact_constraints.get(index / 2),
            Buffer::ContactConstraints | Buffer::ContactBiases | Buffer::WorldImpulses => {
                self.memory.contact_constraints.get(index)
            }
            Buffer::JointSims | Buffer::JointConstraints => of_link(index),
            Buffer::WheelContacts => of_link(self.memory.joints.len() + index),
            _ => None,
        }
    }

    /// An impulse comes from the difference of the two bodies' velocities, so its error scales with
    /// the lighter body's mass times the faster body's speed.
    fn impulse_scale(&self) -> f32 {
        let Some(constraint) = self.constraint() else { return 0.0 };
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
        let is_piece = self.buffer == Buffer::PieceSums;
        let body =
            if is_piece { self.memory.shape_pieces[self.index].body as usize } else { self.index };
        let radius = self.memory.bodies[body].radius;
        radius.powi(2).max(radius.powi(4))
    }

    fn water_force_error(&self) -> f32 {
        let scale = self.largest(Quantity::WaterForce).max(self.largest(Quantity::FlowForce));
        let densities = self.memory.pools.iter().map(|pool| pool.density);
        let density = densities
            .chain(self.memory.worlds.iter().map(|world| world.water_density))
            .fold(0.0, f32::max);
        256.0 * EPSILON * scale.max(density * self.integral_scale())
            + self.added_mass_error() * scale
    }

    /// The relative error of what marine water derives from the submerged part's thickness t. Its
    /// variance t² / 12 is the difference of terms as large as the body's radius².
    fn added_mass_error(&self) -> f32 {
        let buoyancy = self.memory.buoyancy_states.get(self.index);
        let is_marine = |buoyancy: &&BuoyancyState| {
            self.buffer == Buffer::BuoyancyStates && buoyancy.heave_added_mass > 0.0
        };
        buoyancy.filter(is_marine).map_or(0.0, |buoyancy| {
            let radius = self.memory.bodies[self.index].radius;
            let least_thickness = buoyancy.volume / (PI * radius * radius);
            2.0 * EPSILON / ((least_thickness / radius).powi(2) / 12.0).max(MIN_VARIANCE)
        })
    }

    /// A taut line turns the rounding of its length into a force, by its stiffness.
    fn tension_error(&self) -> f32 {
        let (joint, constraint) =
            (&self.memory.joints[self.index], &self.memory.joint_constraints[self.index]);
        let length = joint.line_length + joint.anchor_a.length() + joint.anchor_b.length();
        256.0 * EPSILON * self.largest(Quantity::Tension).max(joint.line_weight)
            + 32.0 * EPSILON * length * constraint.line_stiffness.x
    }
}

/// Whether a float is `FAR`, or what has become of it in a product, such as an absent point's bias.
pub fn stands_for_infinity(x: f32) -> bool {
    x.abs() >= 0.01 * FAR && x.is_finite()
}

/// The distance between two floats. Two that stand for the same infinity are equal.
pub fn error_between(a: u32, b: u32) -> f32 {
    let [a, b] = [a, b].map(f32::from_bits);
    let are_infinite = stands_for_infinity(a) && stands_for_infinity(b);
    if are_infinite && a.signum() == b.signum() { 0.0 } else { (a - b).abs() }
}

/// The largest magnitude among these floats, ignoring those that stand for infinity.
pub fn magnitude(words: &[u32]) -> f32 {
    let magnitudes = words.iter().map(|&word| f32::from_bits(word).abs());
    magnitudes.filter(|&x| x.is_finite() && !stands_for_infinity(x)).fold(0.0, f32::max)
}
