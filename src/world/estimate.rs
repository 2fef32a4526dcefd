//! Estimates the memory that a world will need, before any of it is allocated.

use std::collections::HashSet;

use super::definition::World;
use super::store::feature_counts::FeatureCounts;
use super::upload::geometry_words;
use crate::backend::gpu::Capacity;
use crate::pipeline::flags::{Features, flags_where};
use crate::pipeline::records::{self, Params, Status};
use crate::{Body, BodyKind, Collider, Result, Settings};

/// Contact pairs per dynamic collider, as in a settled stack. A pile has up to twice as many.
const PAIRS_PER_COLLIDER: u64 = 2;

/// The expected sizes of a world's buffers and of its data on the host.
pub struct Estimate {
    capacity: Capacity,
    /// Host memory for the descriptions, and for the edits that first upload them.
    pub host_bytes: u64,
}

impl Estimate {
    /// `bodies` gives each description with its number of copies.
    pub fn new<'a>(
        settings: &Settings,
        bodies: impl Iterator<Item = (&'a Body, u64)> + Clone,
        joint_count: u64,
    ) -> Self {
        let total = |count_in: fn(&Body) -> usize| {
            bodies.clone().map(|(body, copies)| count_in(body) as u64 * copies).sum::<u64>()
        };
        let (body_count, collider_count) = (total(|_| 1), total(|body| body.colliders.len()));
        let pairs = PAIRS_PER_COLLIDER
            * total(|body| body.colliders.len() * usize::from(body.kind == BodyKind::Dynamic));
        let (mut feature_counts, mut seen_meshes) = (FeatureCounts::default(), HashSet::new());
        bodies.clone().for_each(|(body, _)| feature_counts.count(body, 1));
        let meshes =
            bodies.clone().flat_map(|(body, _)| body.shapes().filter_map(|solid| solid.mesh()));
        let geometry_word_count = meshes
            .filter(|&mesh| seen_meshes.insert(std::ptr::from_ref(mesh)))
            .map(geometry_words::estimate_for_mesh)
            .sum();
        // A count above 2²⁸ exceeds every limit anyway, and would overflow the size computations.
        let saturate = |count: u64| count.min(1 << 28) as u32;
        let params = Params {
            body_count: saturate(body_count),
            collider_count: saturate(collider_count),
            geometry_word_count: saturate(geometry_word_count),
            joint_count: saturate(joint_count),
            wheel_count: saturate(total(|body| body.wheels.len())),
            character_count: saturate(total(|body| body.character.iter().len())),
            features: feature_counts.summary().features
                | Features::SLEEP
                | flags_where([(settings.has_fluids(), Features::WATER)]),
            ..Params::default()
        };
        let expected_status = Status {
            new_pair_count: saturate(pairs + u64::from(params.link_count())),
            ..Status::default()
        };
        let bytes_per_body =
            size_of::<Body>() + size_of::<records::Body>() + 4 * size_of::<records::Edit>() + 128;
        let bytes_per_collider =
            size_of::<Collider>() + size_of::<records::Collider>() + size_of::<records::Edit>();
        Self {
            capacity: Capacity::default()
                .for_job(&params, None, u64::MAX)
                .with_room_for(&expected_status),
            host_bytes: body_count * bytes_per_body as u64
                + collider_count * bytes_per_collider as u64
                + joint_count * 3 * size_of::<records::Joint>() as u64,
        }
    }

    /// The total size of the backend's buffers.
    pub fn buffer_bytes(&self) -> u64 {
        self.capacity.sizes().map(|(_, size)| size).sum()
    }

    /// The name and the size in bytes of the largest buffer.
    pub fn largest_buffer(&self) -> (&'static str, u64) {
        self.capacity.sizes().max_by_key(|&(_, size)| size).unwrap_or_default()
    }
}

impl World {
    /// The error that the device would give with the estimated number of contacts, if any.
    pub(crate) fn likely_shortage(&self, estimate: &Estimate) -> Option<crate::Error> {
        estimate.capacity.check(&self.context()?).err()
    }

    /// Fails if the device cannot hold the estimated world, or a 32-bit program such as a web page
    /// cannot address it. The device's contacts are left out, as their number is only a guess.
    pub(crate) fn require_room(&self, estimate: &Estimate) -> Result<()> {
        let on_host = if self.context().is_some() { 0 } else { estimate.buffer_bytes() };
        // Half of the address space is left for lists that grow, and for snapshots.
        let (needed, limit) = (estimate.host_bytes + on_host, isize::MAX as u64);
        if needed > limit {
            return Err(crate::Error::Limit(format!(
                "this scene needs about {} MB of memory, but the limit for a 32-bit program is {} MB",
                needed / 1_000_000,
                limit / 1_000_000
            )));
        }
        let without_contacts = Capacity { pairs: 0, entries: 0, ..estimate.capacity };
        self.context().map_or(Ok(()), |context| without_contacts.check(&context))
    }
}
