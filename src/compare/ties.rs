//! Shows that a difference hangs on rounding.
//!
//! The CPU twin is run again on its input with the last bits shaken. If that alone takes it to the
//! GPU's answer, both answers are right for inputs that an `f32` cannot tell apart.

use std::collections::HashSet;

use super::checker::Tally;
use super::sites::Mismatch;
use super::tolerance::magnitude;
use crate::backend::cpu;
use crate::model::Random;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::FAR;
use crate::pipeline::records::Params;
use crate::pipeline::schedule::Stage;

const TRIES: u64 = 384;
/// How hard successive tries shake, in units of the last place.
const STRENGTHS: [f32; 3] = [1.0, 2.0, 4.0];

/// A mismatch, and the least and the most that the CPU has answered.
struct Doubt {
    mismatch: Mismatch,
    least: f64,
    most: f64,
}

impl Doubt {
    /// Takes in another of the CPU's answers, and says whether they now cover the GPU's.
    fn is_settled_by(&mut self, answer: f64) -> bool {
        (self.least, self.most) = (self.least.min(answer), self.most.max(answer));
        let Mismatch { gpu, tolerance, .. } = self.mismatch;
        tolerance
            .map_or(answer == gpu, |slack| (self.least - slack..=self.most + slack).contains(&gpu))
    }
}

/// Counts the mismatches that are ties, and returns the others.
pub fn unexplained(
    mismatches: Vec<Mismatch>,
    input: &Memory,
    stages: &[Stage],
    params: &Params,
    tally: &mut Tally,
) -> Vec<Mismatch> {
    let records: HashSet<_> = mismatches.iter().map(|mismatch| mismatch.site.record()).collect();
    let mut doubts: Vec<_> = mismatches
        .into_iter()
        .map(|mismatch| Doubt { mismatch, least: mismatch.cpu, most: mismatch.cpu })
        .collect();
    let touched: HashSet<Buffer> = stages
        .iter()
        .flat_map(|stage| [stage.pass.info().reads, stage.pass.info().writes].concat())
        .collect();
    for (seed, strength) in (0..TRIES).zip(STRENGTHS.into_iter().cycle()) {
        if doubts.is_empty() {
            break;
        }
        let (mut memory, mut random) = (input.clone(), Random(seed));
        for &buffer in Buffer::ALL.iter().filter(|buffer| touched.contains(buffer)) {
            shake(&mut memory, buffer, strength * f32::EPSILON, &mut random);
        }
        stages.iter().for_each(|stage| cpu::run(stage, &mut memory, params));
        doubts.retain_mut(|doubt| !doubt.is_settled_by(doubt.mismatch.site.value(&memory)));
    }
    if doubts.is_empty() {
        tally.ties += records.len() as u64;
    }
    doubts.into_iter().map(|doubt| doubt.mismatch).collect()
}

/// Moves each float by up to `share` of the vector that it is in. Outside of poses a zero says that
/// something is absent, so it stays.
fn shake(memory: &mut Memory, buffer: Buffer, share: f32, random: &mut Random) {
    let layout = buffer.layout();
    let fields = layout.fields.iter().filter(|field| field.quantity.is_rounded());
    for record in memory.column_mut(buffer).words_mut().chunks_exact_mut(layout.size / 4) {
        for field in fields.clone() {
            let words = &mut record[field.words()];
            let reach = share * magnitude(words);
            for word in words {
                let value = f32::from_bits(*word);
                if value.abs() < 0.01 * FAR && (value != 0.0 || buffer == Buffer::States) {
                    *word = (value + reach * random.signed()).to_bits();
                }
            }
        }
    }
}
