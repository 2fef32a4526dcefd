//! Tells ties from real differences.
//!
//! A tie is a result that depends on the last bits of the input, such as the choice between two
//! equally good separating axes. To detect one, the pass runs again with its input perturbed by a
//! few roundings. If that alone makes the backends' results meet, both are right.
//!
//! Over many iterations, as when a tonne lands on pallets, friction can amplify a rounding a
//! thousandfold. The GPU's result is then one more sample of a wide distribution, and of hundreds of
//! such values some are bound to lie beyond all of the CPU's. So a check that spans more than one pass
//! allows for the width of the CPU's own spread.
//!
//! The CPU's tries find most ties. The GPU's are needed where the CPU computes two sides of a
//! comparison in the same way, and so finds them equal whatever the input, while a GPU's compiler
//! has fused one side and not the other. But a GPU fault that strikes rarely would vanish in those
//! tries too. So they may excuse only a choice among contact points of the same depth.

use std::collections::HashSet;

use super::mismatch::{Mismatch, Site};
use super::perturbation::{Perturbation, Zeros};
use super::tolerance::{Scope, stands_for_infinity};
use crate::Result;
use crate::backend::cpu;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::FAR;
use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::records::Params;
use crate::pipeline::schedule::Stage;

const MAX_TRIES: usize = 384;
/// A try costs more on the GPU, so it joins in only after this many.
const TRIES_ON_CPU_ALONE: usize = 24;

/// More mismatches than this that withstand the first tries are no ties.
const MAX_LASTING_CANDIDATES: usize = 10_000;

/// Two choices of contact points are equally deep to within this many metres.
const SAME_DEPTH: f32 = 1e-3;

/// Uploads these buffers of a memory, runs the stage on the GPU, and downloads its outputs into it.
pub type GpuRun<'a> = &'a mut dyn FnMut(&[Buffer], &mut Memory) -> Result<()>;

/// A mismatch that may be a tie, and the values that each backend has given for it so far.
struct Candidate {
    mismatch: Mismatch,
    on_gpu: Vec<f64>,
    on_cpu: Vec<f64>,
    /// Whether the GPU's tries may count.
    is_same_contact: bool,
}

impl Candidate {
    /// Whether the backends have met. They must have given the same integer, or floats whose ranges
    /// come within the tolerance. A NaN or an overflow is never right.
    fn is_tie(&self, scope: Scope) -> bool {
        let Mismatch { gpu, cpu, tolerance, .. } = self.mismatch;
        let Some(tolerance) = tolerance else {
            if scope == Scope::Substeps {
                // Its integers are masks, in which each bit is a choice of its own.
                let always_unlike = |bits, &value: &f64| bits & (value as u32 ^ gpu as u32);
                return self.on_cpu.iter().fold(u32::MAX, always_unlike) == 0;
            }
            return self.on_gpu.iter().any(|value| self.on_cpu.contains(value));
        };
        // A range that reached to infinity would contain any value, so infinities are matched apart.
        let is_infinite = |value: &f64| stands_for_infinity(*value as f32);
        let [(gpu_min, gpu_max), (cpu_min, cpu_max)] = [&self.on_gpu, &self.on_cpu].map(|values| {
            let finite = values.iter().filter(|value| !is_infinite(value));
            finite.fold((FAR.into(), -f64::from(FAR)), |(min, max), x| (x.min(min), x.max(max)))
        });
        let spread = if scope == Scope::Pass { 0.0 } else { (cpu_max - cpu_min).max(0.0) };
        let margin = tolerance + spread;
        let ranges_meet = gpu_min - margin <= cpu_max && cpu_min - margin <= gpu_max;
        let infinities_meet =
            self.on_gpu.iter().any(is_infinite) && self.on_cpu.iter().any(is_infinite);
        gpu.is_finite() && cpu.is_finite() && (ranges_meet || infinities_meet)
    }
}

/// How many records the mismatches are in.
pub fn count_records(mismatches: &[Mismatch]) -> u64 {
    mismatches.iter().map(|mismatch| mismatch.site.record()).collect::<HashSet<_>>().len() as u64
}

/// The GPU's side of the search for the ties of one pass.
pub struct GpuSide<'a> {
    /// What the GPU and the CPU made of the unchanged input.
    pub outputs: [&'a Memory; 2],
    pub run: GpuRun<'a>,
}

/// Returns the mismatches that are not ties.
pub fn without_ties(
    mismatches: &[Mismatch],
    input: &Memory,
    stages: &[Stage],
    params: &Params,
    scope: Scope,
    mut gpu: Option<GpuSide>,
) -> Result<Vec<Mismatch>> {
    if mismatches.is_empty() {
        return Ok(Vec::new());
    }
    let (perturbation, mut memory) =
        (Perturbation::new(input, stages, params, scope), input.clone());
    let candidate = |&mismatch: &Mismatch| Candidate {
        mismatch,
        on_gpu: vec![mismatch.gpu],
        on_cpu: vec![mismatch.cpu],
        is_same_contact: gpu
            .as_ref()
            .is_some_and(|gpu| is_same_contact(mismatch.site, gpu.outputs)),
    };
    let mut candidates = Vec::from_iter(mismatches.iter().map(candidate));
    for attempt in 0..MAX_TRIES {
        perturbation.apply(attempt, Zeros::Changed, &mut memory);
        stages.iter().for_each(|stage| cpu::run(stage, &mut memory, params));
        candidates.iter_mut().for_each(|it| it.on_cpu.push(it.mismatch.site.value(&memory)));
        let needs_gpu =
            attempt >= TRIES_ON_CPU_ALONE && candidates.iter().any(|it| it.is_same_contact);
        if let Some(gpu) = gpu.as_mut().filter(|_| needs_gpu) {
            perturbation.apply(attempt, Zeros::Kept, &mut memory);
            (gpu.run)(&perturbation.buffers, &mut memory)?;
            let eligible = candidates.iter_mut().filter(|it| it.is_same_contact);
            eligible.for_each(|it| it.on_gpu.push(it.mismatch.site.value(&memory)));
        }
        candidates.retain(|candidate| !candidate.is_tie(scope));
        // A fault that touches most records shows at once, and would make the search slow.
        let is_hopeless =
            attempt >= 2 * TRIES_ON_CPU_ALONE && candidates.len() > MAX_LASTING_CANDIDATES;
        if candidates.is_empty() || is_hopeless {
            break;
        }
    }
    Ok(candidates.into_iter().map(|candidate| candidate.mismatch).collect())
}

/// Whether the backends agree on what matters most in the site's record: a hit's collider and distance,
/// or a pair's deepest separation.
fn is_same_contact(site: Site, [gpu, cpu]: [&Memory; 2]) -> bool {
    match site {
        Site::Word { buffer: Buffer::Hits, index, .. } => {
            let (a, b) = (gpu.hits[index], cpu.hits[index]);
            a.collider == b.collider && (a.distance - b.distance).abs() <= SAME_DEPTH
        }
        Site::Word { buffer: Buffer::Manifolds, index, .. } => {
            let [a, b] = [gpu, cpu].map(|memory| deepest_separation(index, memory));
            // A pair that has no points on one backend must not overlap on the other.
            (a - b).abs() <= SAME_DEPTH || a.max(b) == FAR && a.min(b) >= -SAME_DEPTH
        }
        _ => false,
    }
}

/// Over all parts of the pair that has this manifold. `FAR` if none has points.
fn deepest_separation(index: usize, memory: &Memory) -> f32 {
    let pair = memory.pairs[index];
    let parts = memory.manifolds[index - pair.part_number()..][..pair.part_count()].iter();
    let with_points = parts.filter(|part| part.flags.contains(ManifoldFlags::HAS_POINTS));
    with_points.map(|part| part.separation.min_element()).fold(FAR, f32::min)
}
