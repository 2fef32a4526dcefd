//! Tells ties from real differences.
//!
//! A tie is a result that depends on the last bits of the input, such as the choice between two
//! equally good separating axes. To detect one, the CPU twin runs again with its input perturbed by
//! a few roundings. If that alone brings it to the GPU's result, both results are right.

use std::collections::HashSet;

use glam::Vec3;

use super::mismatch::Mismatch;
use super::report::Statistics;
use super::tolerance::{LOCAL_SCALE, Scope, error_between, magnitude, stands_for_infinity};
use crate::backend::cpu;
use crate::model::Random;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::layout::Quantity;
use crate::pipeline::records::{Pair, Params};
use crate::pipeline::schedule::Stage;

const MAX_TRIES: u64 = 384;
/// The size of the perturbation in successive tries, in multiples of `f32::EPSILON`.
const PERTURBATIONS: [f32; 3] = [1.0, 2.0, 4.0];

/// A mismatch that may be a tie, and the range of the values that the CPU has given for it so far.
struct Candidate {
    mismatch: Mismatch,
    min: f64,
    max: f64,
}

impl Candidate {
    fn new(mismatch: Mismatch) -> Self {
        let mut candidate = Self { mismatch, min: f64::INFINITY, max: f64::NEG_INFINITY };
        candidate.is_explained_by(mismatch.cpu);
        candidate
    }

    /// Adds another of the CPU's values, and returns whether the GPU's value is now explained: an
    /// integer must be hit exactly, and a float must lie within the tolerance of the range.
    fn is_explained_by(&mut self, value: f64) -> bool {
        let Mismatch { gpu, tolerance, .. } = self.mismatch;
        // A range that reached to infinity would explain any value.
        if stands_for_infinity(gpu as f32) || stands_for_infinity(value as f32) {
            return error_between((gpu as f32).to_bits(), (value as f32).to_bits()) == 0.0;
        }
        (self.min, self.max) = (self.min.min(value), self.max.max(value));
        tolerance.map_or(value == gpu, |tolerance| {
            (self.min - tolerance..=self.max + tolerance).contains(&gpu)
        })
    }
}

/// Returns the mismatches that are not ties. If all are ties, it counts their records in
/// `statistics`.
pub fn without_ties(
    mismatches: Vec<Mismatch>,
    input: &Memory,
    stages: &[Stage],
    params: &Params,
    scope: Scope,
    statistics: &mut Statistics,
) -> Vec<Mismatch> {
    if mismatches.is_empty() {
        return mismatches;
    }
    let records: HashSet<_> = mismatches.iter().map(|mismatch| mismatch.site.record()).collect();
    let mut candidates: Vec<_> = mismatches.into_iter().map(Candidate::new).collect();
    let used: HashSet<Buffer> = stages
        .iter()
        .flat_map(|stage| [stage.pass.info().reads, stage.pass.info().writes].concat())
        .collect();
    let furthest_vertices = match scope {
        Scope::Pass if used.contains(&Buffer::Geometry) => furthest_vertices(input, params),
        _ => Vec::new(),
    };
    // A whole step gets no more room far from the origin than near it.
    let max_position = if scope == Scope::Step { LOCAL_SCALE } else { FAR };
    for (seed, size) in (0..MAX_TRIES).zip(PERTURBATIONS.into_iter().cycle()) {
        if candidates.is_empty() {
            break;
        }
        let (mut memory, mut random) = (input.clone(), Random(seed));
        for &buffer in Buffer::ALL.iter().filter(|buffer| used.contains(buffer)) {
            perturb(&mut memory, buffer, size * f32::EPSILON, max_position, &mut random);
        }
        // Rounding a distant vertex has the effect of moving the body against it.
        for (state, &vertex) in memory.states.iter_mut().zip(&furthest_vertices) {
            state.position += random.within(Vec3::splat(0.25 * size * f32::EPSILON * vertex));
        }
        stages.iter().for_each(|stage| cpu::run(stage, &mut memory, params));
        candidates.retain_mut(|candidate| {
            !candidate.is_explained_by(candidate.mismatch.site.value(&memory))
        });
    }
    if candidates.is_empty() {
        statistics.ties += records.len() as u64;
    }
    candidates.into_iter().map(|candidate| candidate.mismatch).collect()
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

/// Changes each computed float by up to `fraction` of the largest component of its field, or of
/// `max_position`. `FAR` is left alone, and so is a zero outside the states, where it means that
/// something is absent.
fn perturb(
    memory: &mut Memory,
    buffer: Buffer,
    fraction: f32,
    max_position: f32,
    random: &mut Random,
) {
    let layout = buffer.layout();
    let fields = layout.fields.iter().filter(|field| field.quantity.is_rounded());
    for record in memory.column_mut(buffer).words_mut().chunks_exact_mut(layout.size / 4) {
        for field in fields.clone() {
            let words = &mut record[field.words()];
            let limit = if field.quantity == Quantity::Position { max_position } else { FAR };
            let max_change = fraction * magnitude(words).min(limit);
            for word in words {
                let value = f32::from_bits(*word);
                if !stands_for_infinity(value) && (value != 0.0 || buffer == Buffer::States) {
                    *word = (value + max_change * random.signed()).to_bits();
                }
            }
        }
    }
}
