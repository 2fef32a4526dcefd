//! Copies the status, events and records from the device to the host.

use std::ops::Range;

use super::storage::Storage;
use crate::Result;
use crate::backend::device::Download;
use crate::backend::readback::{Readback, Selection};
use crate::pipeline::buffers::Buffer;
use crate::pipeline::layout::records_in;
use crate::pipeline::records::{Manifold, Pair, Params, Status};

/// A download that begins with the status, which says whether the rest is valid.
pub struct Transfer(Download);

impl Transfer {
    /// Submits `encoder`, followed by a copy of the status, and of `extra` into the same staging
    /// buffer.
    pub fn of_status(
        storage: &mut Storage,
        mut encoder: wgpu::CommandEncoder,
        extra: &[(Buffer, Range<usize>)],
    ) -> Self {
        let ranges = [&[(Buffer::Status, 0..1)], extra].concat();
        let staging = storage.stage(&mut encoder, &ranges);
        Self(Download::start(storage.context(), encoder, [staging]))
    }

    /// Copies the status and each part of a read. Each part has a staging buffer of its own,
    /// because together they may be larger than the device allows one buffer to be.
    pub fn of_read(storage: &mut Storage, readback: &Readback, params: &Params) -> Self {
        let mut encoder = storage.context().encoder();
        let mut staging = vec![storage.stage(&mut encoder, &[(Buffer::Status, 0..1)])];
        // The host does not know the live counts yet, so it copies as much as could be live.
        let largest_counts = storage.capacity().as_counts();
        for (buffer, selection) in &readback.parts {
            let ranges = match selection {
                Selection::Ranges(ranges) => {
                    ranges.iter().map(|range| (*buffer, range.clone())).collect()
                }
                Selection::Live => {
                    vec![(*buffer, 0..buffer.extent().live(params, &largest_counts))]
                }
            };
            staging.push(storage.stage(&mut encoder, &ranges));
        }
        Self(Download::start(storage.context(), encoder, staging))
    }

    pub fn has_arrived(&self) -> bool {
        self.0.has_arrived()
    }

    /// Waits, and returns the status and the words of each staging buffer, without the status.
    pub fn finish(self, storage: &mut Storage) -> Result<(Status, Vec<Vec<u32>>)> {
        let mut words = storage.receive(self.0)?;
        let status = Vec::from_iter(words[0].drain(..size_of::<Status>() / 4));
        Ok((bytemuck::pod_read_unaligned(bytemuck::cast_slice(&status)), words))
    }
}

/// The words of a read's parts, cut down to what the status says is live. The parts are
/// in the order of the table of buffers, which has the pairs before their manifolds.
pub fn live_parts(
    readback: &Readback,
    mut parts: Vec<Vec<u32>>,
    params: &Params,
    status: &Status,
) -> Vec<Vec<u32>> {
    let mut slots = Vec::new();
    for ((buffer, selection), words) in readback.parts.iter().zip(&mut parts) {
        let count = match selection {
            Selection::Ranges(ranges) => ranges.iter().map(Range::len).sum(),
            Selection::Live => buffer.extent().live(params, status),
        };
        if *buffer == Buffer::Manifolds {
            *words = in_pair_order(words, &slots);
        }
        words.truncate(count * buffer.layout().size / 4);
        if *buffer == Buffer::Pairs {
            slots = slots_of(words);
        }
    }
    parts
}

/// The slot of each pair's manifold. On the GPU a manifold stays in one slot while its pair moves
/// through the list, whereas the CPU keeps manifolds in the order of their pairs.
fn slots_of(pairs: &[u32]) -> Vec<usize> {
    records_in::<Pair>(pairs).enumerate().map(|(index, pair)| pair.slot as usize ^ index).collect()
}

fn in_pair_order(manifolds: &[u32], slots: &[usize]) -> Vec<u32> {
    let stride = size_of::<Manifold>() / 4;
    slots.iter().flat_map(|slot| &manifolds[slot * stride..][..stride]).copied().collect()
}

/// The inverse of `in_pair_order`. Slots that no pair has are left empty.
pub fn in_slot_order(manifolds: &[Manifold], pairs: &[Pair]) -> Vec<Manifold> {
    let slots = slots_of(bytemuck::cast_slice(pairs));
    let mut ordered = vec![Manifold::default(); slots.iter().max().map_or(0, |last| last + 1)];
    slots.into_iter().zip(manifolds).for_each(|(slot, manifold)| ordered[slot] = *manifold);
    ordered
}
