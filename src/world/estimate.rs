//! How much memory a world will need, before any is taken.

use std::collections::HashSet;

use super::World;
use super::store::feature_counts::FeatureCounts;
use super::upload::geometry_words;
use crate::backend::gpu::Capacity;
use crate::pipeline::flags::{Features, flags_where};
use crate::pipeline::records::{self, Params, Status};
use crate::{Body, BodyKind, Collider, Result, Settings};

/// As in a settled stack. A pile has up to twice as many.
const PAIRS_PER_COLLIDER: u64 = 2;

pub struct Estimate {
    capacity: Capacity,
    /// For the descriptions, and for the edits that set the world up.
    pub host_bytes: u64,
}

impl Estimate {
    /// Each body comes with how many there are of it.
    pub fn new<'a>(
        settings: &Settings,
        bodies: impl Iterator<Item = (&'a Body, u64)> + Clone,
        joints: u64,
    ) -> Self {
        let total = |each: fn(&Body) -> usize| {
            bodies.clone().map(|(body, count)| each(body) as u64 * count).sum::<u64>()
        };
        let (body_count, colliders) = (total(|_| 1), total(|body| body.colliders.len()));
        let pairs = PAIRS_PER_COLLIDER
            * total(|body| body.colliders.len() * usize::from(body.kind == BodyKind::Dynamic));
        let (mut feature_counts, mut seen) = (FeatureCounts::default(), HashSet::new());
        bodies.clone().for_each(|(body, _)| feature_counts.count(body, 1));
        let meshes =
            bodies.clone().flat_map(|(body, _)| body.shapes().filter_map(|solid| solid.mesh()));
        let geometry_word_count = meshes
            .filter(|&mesh| seen.insert(std::ptr::from_ref(mesh)))
            .map(geometry_words::count_for)
            .sum();
        // Past this every limit is passed anyway, and the counts would overflow.
        let narrow = |count: u64| count.min(1 << 28) as u32;
        let params = Params {
            body_count: narrow(body_count),
            collider_count: narrow(colliders),
            geometry_word_count: narrow(geometry_word_count),
            joint_count: narrow(joints),
            wheel_count: narrow(total(|body| body.wheels.len())),
            character_count: narrow(total(|body| body.character.iter().len())),
            features: feature_counts.features()
                | Features::SLEEP
                | flags_where([(settings.water.is_some(), Features::WATER)]),
            ..Params::default()
        };
        let need = Status {
            new_pair_count: narrow(pairs + u64::from(params.link_count())),
            ..Status::default()
        };
        let per_body =
            size_of::<Body>() + size_of::<records::Body>() + 4 * size_of::<records::Edit>() + 128;
        let per_collider =
            size_of::<Collider>() + size_of::<records::Collider>() + size_of::<records::Edit>();
        Self {
            capacity: Capacity::default().fitting(&params, None, u64::MAX).with_room_for(&need),
            host_bytes: body_count * per_body as u64
                + colliders * per_collider as u64
                + joints * 3 * size_of::<records::Joint>() as u64,
        }
    }

    pub fn buffer_bytes(&self) -> u64 {
        self.capacity.sizes().map(|(_, size)| size).sum()
    }

    pub fn largest_buffer(&self) -> (&'static str, u64) {
        self.capacity.sizes().max_by_key(|&(_, size)| size).unwrap_or_default()
    }
}

impl World {
    /// What would go wrong if there were as many contacts as is likely.
    pub(crate) fn likely_shortage(&self, estimate: &Estimate) -> Option<crate::Error> {
        estimate.capacity.check(&self.context()?).err()
    }

    /// Contacts are left out, as they are only a guess.
    pub(crate) fn require_room(&self, estimate: &Estimate) -> Result<()> {
        let certain = Capacity { pairs: 0, entries: 0, ..estimate.capacity };
        self.context().map_or(Ok(()), |context| certain.check(&context))
    }
}
