//! Changes a pass's input by a few roundings, to see what that alone does to its output.

use glam::Vec3;

use super::tolerance::{LOCAL_SCALE, Scope, magnitude, stands_for_infinity};
use crate::backend::cpu;
use crate::model::Random;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::geometry::CAST_TOLERANCE;
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::layout::Quantity;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{Pair, Params};
use crate::pipeline::schedule::Stage;

/// The size of the change in successive tries, in multiples of `f32::EPSILON`.
const SIZES: [f32; 3] = [1.0, 2.0, 4.0];

/// A shape cast stops anywhere within `CAST_TOLERANCE` of its goal, which is far more than a rounding.
const CASTING_PASSES: [Pass; 4] =
    [Pass::CharacterMove, Pass::CastSpeculativeContacts, Pass::CcdTimeOfImpact, Pass::CastShapes];

/// What happens to the zeros in the bodies' states. Any other zero means that something is absent, and
/// is always kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Zeros {
    Changed,
    /// Bodies that are exactly aligned stay so, and a fault that needs that keeps showing.
    Kept,
}

pub struct Perturbation<'a> {
    input: &'a Memory,
    /// The buffers that the stages use, and that may differ from the input after a try.
    pub buffers: Vec<Buffer>,
    /// Larger positions change no more than this would.
    max_position: f32,
    furthest_vertices: Vec<f32>,
    /// The largest further move of a body, in a pass that casts shapes.
    cast_error: f32,
}

impl<'a> Perturbation<'a> {
    pub fn new(input: &'a Memory, stages: &[Stage], params: &Params, scope: Scope) -> Self {
        let is_used = |buffer: &Buffer| {
            let mut passes = stages.iter().map(|stage| stage.pass.info());
            passes.any(|pass| pass.reads.contains(buffer) || pass.writes.contains(buffer))
        };
        // Geometry is large, and never changed.
        let can_differ = |buffer: &Buffer| match buffer {
            Buffer::Status | Buffer::States | Buffer::BodyDeltas => true,
            Buffer::Geometry => false,
            _ => is_used(buffer) && !Buffer::TABLES.contains(buffer),
        };
        let has_shapes =
            scope == Scope::Pass && is_used(&Buffer::Geometry) && is_used(&Buffer::States);
        let casts = |stage: &Stage| scope == Scope::Pass && CASTING_PASSES.contains(&stage.pass);
        Self {
            input,
            cast_error: if stages.iter().any(casts) { 0.25 * CAST_TOLERANCE } else { 0.0 },
            buffers: Buffer::ALL.iter().copied().filter(can_differ).collect(),
            // A whole step gets no more room far from the origin than near it.
            max_position: if scope == Scope::Step { LOCAL_SCALE } else { FAR },
            furthest_vertices: if has_shapes {
                furthest_vertices(input, params)
            } else {
                Vec::new()
            },
        }
    }

    /// Makes `memory`, which was a copy of the input, the input of this try.
    pub fn apply(&self, attempt: usize, zeros: Zeros, memory: &mut Memory) {
        let (fraction, mut random) =
            (SIZES[attempt % SIZES.len()] * f32::EPSILON, Random(attempt as u64));
        for &buffer in &self.buffers {
            memory.set(buffer, self.input.column(buffer).words());
            let changes_zeros = zeros == Zeros::Changed && buffer == Buffer::States;
            self.perturb(memory, buffer, fraction, changes_zeros, &mut random);
        }
        // Rounding a distant vertex has the effect of moving the body against it.
        for (state, &vertex) in memory.states.iter_mut().zip(&self.furthest_vertices) {
            state.position += random.within(Vec3::splat(0.25 * fraction * vertex));
        }
        if self.cast_error > 0.0 {
            for (state, delta) in memory.states.iter_mut().zip(&mut memory.body_deltas) {
                let shift = random.within(Vec3::splat(self.cast_error));
                (state.position, delta.start_center) =
                    (state.position + shift, delta.start_center + shift);
                delta.translation += random.within(Vec3::splat(self.cast_error));
            }
        }
        // A tie may also be built into a mesh, as where two faces meet at just a threshold's angle.
        if self.buffers.contains(&Buffer::Colliders) {
            for collider in &mut memory.colliders {
                collider.scale *= 1.0 + random.within(Vec3::splat(fraction));
            }
        }
    }

    /// Changes each computed float by up to `fraction` of the largest component of its field. `FAR` is
    /// left alone.
    fn perturb(
        &self,
        memory: &mut Memory,
        buffer: Buffer,
        fraction: f32,
        changes_zeros: bool,
        random: &mut Random,
    ) {
        let layout = buffer.layout();
        let fields = layout.fields.iter().filter(|field| field.quantity.is_rounded());
        for record in memory.column_mut(buffer).words_mut().chunks_exact_mut(layout.size / 4) {
            for field in fields.clone() {
                let words = &mut record[field.words()];
                let limit =
                    if field.quantity == Quantity::Position { self.max_position } else { FAR };
                let max_change = fraction * magnitude(words).min(limit);
                for word in words {
                    let value = f32::from_bits(*word);
                    if !stands_for_infinity(value) && (value != 0.0 || changes_zeros) {
                        *word = (value + max_change * random.signed()).to_bits();
                    }
                }
            }
        }
    }
}

/// For each body, the largest `furthest_vertex` of the pairs in which it is A.
fn furthest_vertices(memory: &Memory, params: &Params) -> Vec<f32> {
    let mut furthest = vec![0_f32; memory.states.len()];
    let is_live = |pair: &&Pair| {
        !pair.is_link()
            && [pair.a, pair.b].iter().all(|&i| memory.colliders[i as usize].body != NONE)
    };
    for pair in memory.pairs.iter().filter(is_live).filter(|pair| pair.part_number() == 0) {
        let of_body = &mut furthest[pair.body_a as usize];
        *of_body = of_body.max(cpu::inspect::furthest_vertex(pair, memory, params));
    }
    furthest
}
