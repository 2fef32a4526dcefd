//! Finds the values in which the GPU's output and the CPU's differ, and describes them.

use std::fmt;

use super::report::Statistics;
use super::tolerance::{Scope, Subject, error_between};
use crate::pipeline::buffers::{Buffer, Extent, Memory};
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::ManifoldFlags;
use crate::pipeline::layout::{Field, Quantity};
use crate::pipeline::records::{Pair, Params, WorldStatus};

/// The place of a value that is compared.
#[derive(Debug, Clone, Copy)]
pub enum Site {
    /// One word of the record at `index`, counted from the start of the record.
    Word { buffer: Buffer, index: usize, field: &'static Field, word: usize },
    /// A buffer's number of live records.
    Length(Buffer),
    /// Whether this pair has contact points.
    Contact(Pair),
}

/// A value that is out of tolerance.
#[derive(Debug, Clone, Copy)]
pub struct Mismatch {
    pub site: Site,
    pub gpu: f64,
    pub cpu: f64,
    /// `None` for a value that must be equal on both backends.
    pub tolerance: Option<f64>,
}

impl Site {
    /// The value at this site. It is NaN if the record does not exist.
    pub fn value(&self, memory: &Memory) -> f64 {
        match *self {
            Self::Word { buffer, index, field, word } => {
                let bits =
                    memory.column(buffer).words().get(index * buffer.layout().size / 4 + word);
                bits.map_or(f64::NAN, |&bits| {
                    if matches!(field.wgsl, "u32" | "vec4u") {
                        bits.into()
                    } else {
                        f32::from_bits(bits).into()
                    }
                })
            }
            Self::Length(buffer) => {
                (size_of_val(memory.column(buffer).words()) / buffer.layout().size) as f64
            }
            Self::Contact(pair) => {
                let found = memory.pairs.binary_search_by_key(&pair.key(), Pair::key);
                found
                    .is_ok_and(|index| {
                        memory.manifolds[index].flags.contains(ManifoldFlags::HAS_POINTS)
                    })
                    .into()
            }
        }
    }

    /// Identifies the record, so that a tie counts once however many words it changes.
    pub fn record(&self) -> (usize, usize) {
        match *self {
            Self::Word { buffer, index, .. } => (buffer as usize, index),
            Self::Length(buffer) => (buffer as usize, usize::MAX),
            Self::Contact(pair) => (usize::MAX - pair.a as usize, pair.b as usize),
        }
    }

    /// The slot of a body that the record belongs to, for the report.
    pub fn body(&self, memory: &Memory) -> Option<u32> {
        let (buffer, index) = match *self {
            Self::Word { buffer, index, .. } => (buffer, index),
            Self::Length(_) => return None,
            Self::Contact(pair) => return Some(pair.body_a),
        };
        let of_collider = |collider: usize| Some(memory.colliders.get(collider)?.body);
        let of_constraint = |constraint: usize| {
            Some(memory.pairs.get(*memory.constraint_pairs.get(constraint)? as usize)?.body_a)
        };
        let body = match buffer.extent() {
            // Of the bodies that a warning may name, each is its index plus one.
            _ if buffer == Buffer::Warnings => {
                memory.warnings[index].events().next().map(|warning| warning.body_a)
            }
            _ if buffer == Buffer::WorldStatuses => {
                let WorldStatus { sunk_body, torn_body, .. } = memory.world_statuses[index];
                [sunk_body, torn_body].iter().find_map(|body| body.checked_sub(1))
            }
            Extent::One
            | Extent::PerWorld(_)
            | Extent::BatchedBodies
            | Extent::ArrayBodies
            | Extent::ArrayFloats
            | Extent::Edits
            | Extent::NewRecords
            | Extent::Attractors
            | Extent::Floaters
            | Extent::Waves
            | Extent::Pools
            | Extent::SlotRunEnds
            | Extent::GivenCoefficients
            | Extent::PrescribedBodies
            | Extent::MotionCurves
            | Extent::MotionPieces
            | Extent::Baselines
            | Extent::MetricSums
            | Extent::BodyBits
            | Extent::Geometry => None,
            Extent::LinkEdits | Extent::HardItems => None,
            Extent::AttractorLeaves(_) => {
                let leaf =
                    memory.attractor_bvh.get(index).filter(|_| buffer == Buffer::AttractorBvh);
                let attractor = leaf.map_or(index, |leaf| leaf.body as usize);
                Some(memory.attractors.get(attractor)?.body)
            }
            Extent::ListedContacts => of_collider(memory.contact_forces.get(index)?.a as usize),
            Extent::Pieces => Some(memory.shape_pieces.get(index)?.body),
            Extent::Joints => Some(memory.joints.get(index)?.body_b),
            Extent::Wheels => Some(memory.wheels.get(index)?.body),
            Extent::Characters => Some(memory.characters.get(index)?.body),
            Extent::Links => Some(memory.links.get(index)?.body_b),
            Extent::Matches => of_collider(*memory.matches.get(index)? as usize),
            Extent::Queries => of_collider(memory.hits.get(index)?.collider as usize),
            Extent::BvhLeaves(_) if buffer == Buffer::QueryAabbs => of_collider(index),
            Extent::BvhLeaves(_) => of_collider(memory.bvh_order.get(index)?.value as usize),
            Extent::Bodies | Extent::BodyEnds | Extent::BodiesWith(_) => Some(index as u32),
            Extent::Colliders => of_collider(index),
            Extent::Entries => {
                let entries = if buffer == Buffer::SortedEntries {
                    &memory.sorted_entries
                } else {
                    &memory.unsorted_entries
                };
                of_collider(entries.get(index)?.value as usize)
            }
            Extent::NewPairs => Some(memory.new_pairs.get(index)?.body_a),
            Extent::NewPairSides => Some(memory.body_pairs.get(index)?.key),
            Extent::Events => Some(memory.events.get(index)?.body_a),
            Extent::Pairs | Extent::PairsWith(_) => Some(memory.pairs.get(index)?.body_a),
            Extent::Constraints => of_constraint(index),
            Extent::Iterates => of_constraint(index / 2),
            Extent::Adjacent => of_constraint(*memory.adjacency.get(index)? as usize / 2),
        };
        body.filter(|&body| body != NONE)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.site {
            Site::Word { buffer, index, field, word } => {
                write!(f, "{}[{index}].{}", buffer.name(), field.name)?;
                if field.size > 4 {
                    write!(f, "[{}]", word - field.offset / 4)?;
                }
            }
            Site::Length(buffer) => write!(f, "the length of {}", buffer.name())?,
            Site::Contact(pair) => write!(f, "the contact of colliders {} and {}", pair.a, pair.b)?,
        }
        match self.tolerance {
            Some(tolerance) => write!(
                f,
                " is {} on the GPU and {} on the CPU, with a tolerance of {tolerance:.1e}",
                self.gpu as f32, self.cpu as f32
            ),
            None => write!(f, " is {} on the GPU and {} on the CPU", self.gpu, self.cpu),
        }
    }
}

/// Compares a buffer word by word. Returns the mismatches, and adds to `statistics`.
pub fn compare_buffer(
    buffer: Buffer,
    gpu: &Memory,
    cpu: &Memory,
    params: &Params,
    scope: Scope,
    statistics: &mut Statistics,
) -> Vec<Mismatch> {
    let mismatch_at = |site: Site, tolerance| Mismatch {
        site,
        gpu: site.value(gpu),
        cpu: site.value(cpu),
        tolerance,
    };
    let layout = buffer.layout();
    let [on_gpu, on_cpu] =
        [gpu, cpu].map(|memory| memory.column(buffer).words().chunks_exact(layout.size / 4));
    let mut mismatches = Vec::new();
    if on_gpu.len() != on_cpu.len() {
        mismatches.push(mismatch_at(Site::Length(buffer), None));
    }
    statistics.records += on_cpu.len() as u64;
    for (index, (gpu_words, words)) in on_gpu.zip(on_cpu).enumerate() {
        let subject = Subject { buffer, index, words, memory: cpu, params };
        // A tolerance is costly, so it is kept for as long as the fields have the same quantity.
        let mut cached = None;
        for field in layout.fields.iter().filter(|field| field.quantity != Quantity::Private) {
            for word in field.words().filter(|&word| gpu_words[word] != words[word]) {
                let site = Site::Word { buffer, index, field, word };
                if field.quantity == Quantity::Exact {
                    if !subject.accepts_alternative(field, gpu_words, scope) {
                        mismatches.push(mismatch_at(site, None));
                    }
                    continue;
                }
                cached = cached.filter(|&(quantity, _)| quantity == field.quantity);
                let (_, tolerance) = *cached.get_or_insert_with(|| {
                    (field.quantity, subject.tolerance(field.quantity, scope))
                });
                match error_between(gpu_words[word], words[word]) {
                    error if error <= tolerance => {
                        let max = &mut statistics.max_error_over_tolerance;
                        *max = max.max(error / tolerance)
                    }
                    _ if subject.accepts_alternative(field, gpu_words, scope) => {}
                    _ => mismatches.push(mismatch_at(site, Some(tolerance.into()))),
                }
            }
        }
    }
    mismatches
}

/// The largest difference between the backends in any length or position in a buffer.
pub fn largest_length_error(buffer: Buffer, gpu: &Memory, cpu: &Memory) -> f32 {
    let layout = buffer.layout();
    let is_length =
        |field: &&Field| matches!(field.quantity, Quantity::Length | Quantity::Position);
    let words = Vec::from_iter(layout.fields.iter().filter(is_length).flat_map(Field::words));
    let [on_gpu, on_cpu] =
        [gpu, cpu].map(|memory| memory.column(buffer).words().chunks_exact(layout.size / 4));
    let errors = on_gpu
        .zip(on_cpu)
        .flat_map(|(a, b)| words.iter().map(|&word| error_between(a[word], b[word])));
    errors.fold(0.0, f32::max)
}

/// The pairs that have contact points on one backend and none on the other.
pub fn compare_contacts(gpu: &Memory, cpu: &Memory) -> Vec<Mismatch> {
    let touching =
        [gpu, cpu].into_iter().flat_map(|memory| memory.pairs.iter().zip(&memory.manifolds));
    let sites = touching
        .filter(|(_, manifold)| manifold.flags.contains(ManifoldFlags::HAS_POINTS))
        .map(|(&pair, _)| Site::Contact(pair));
    let both = sites.map(|site| Mismatch {
        site,
        gpu: site.value(gpu),
        cpu: site.value(cpu),
        tolerance: None,
    });
    both.filter(|mismatch| mismatch.gpu != mismatch.cpu).collect()
}
