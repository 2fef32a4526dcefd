//! How many records each buffer has room for, and how those capacities grow.

use super::forecast::{Forecast, Provision};
use crate::backend::device::Context;
use crate::pipeline::buffers::{Buffer, Extent, MAX_NEW_RECORDS, with_headroom};
use crate::pipeline::constants::broadphase::{BYTES_PER_PAIR, LEVELS, MAX_SWEEP_LENGTH, RADIX};
use crate::pipeline::constants::islands::{ISLAND_CLASSES, ISLAND_LANES, MAX_BLOCKS};
use crate::pipeline::constants::metrics::METRIC_GROUP_SIZE;
use crate::pipeline::flags::Features;
use crate::pipeline::records::{Capacities, ContactConstraint, KeyValue, Params, Status};
use crate::{Error, Result};

/// Extra iterations get threads in multiples of this. Fewer would be no cheaper, and would make
/// steps pause more often.
const HARD_THREAD_BLOCK: u32 = 64;

/// Without a memory budget, pairs may take this many bytes, and `DEFAULT_BUDGET_PER_COLLIDER` more
/// for each collider. A pile needs a third of that.
const DEFAULT_BUDGET: u64 = 2_000_000_000;
const DEFAULT_BUDGET_PER_COLLIDER: u64 = 16_000;

/// The buffers that only the GPU has, and whose contents no pass leaves to another.
pub const SCRATCH: [&str; 7] = [
    "island_classes",
    "scan_counts",
    "histograms",
    "levels",
    "scratch",
    "pair_keys",
    "spare_pair_keys",
];

/// The buffer that starts with the arguments of the indirect dispatch.
pub const ACTIVE_BLOCKS: &str = "active_blocks";

/// The capacities from which every buffer's size follows. They only ever grow, except for
/// the threads of extra iterations and of small islands.
///
/// The host knows the counts from `bodies` to `characters` before it submits a job. Only the device
/// knows those from `entries` on, so a step may overflow them and be redone or resumed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Capacity {
    pub bodies: u32,
    pub worlds: u32,
    pub array_bodies: u32,
    pub colliders: u32,
    pub attractors: u32,
    pub floaters: u32,
    pub pieces: u32,
    pub given_coefficients: u32,
    pub prescribed_bodies: u32,
    pub motion_curves: u32,
    pub motion_pieces: u32,
    pub baselines: u32,
    pub metric_groups: u32,
    pub geometry: u32,
    pub queries: u32,
    pub matches: u32,
    pub edits: u32,
    pub link_edits: u32,
    pub joints: u32,
    pub wheels: u32,
    pub characters: u32,
    /// The broadphase's entries: one for each strip that a collider touches.
    pub entries: u32,
    pub pairs: u32,
    /// Bodies with so many constraints that a whole workgroup gathers their impulses.
    pub hubs: u32,
    pub events: u32,
    /// The most iterations that a step's plan has stages for.
    pub hard_iterations: u32,
    /// This and the next two are the items that an extra iteration has threads for.
    pub hard_contacts: u32,
    pub hard_links: u32,
    pub hard_bodies: u32,
    /// The workgroups of `solve_islands`.
    pub island_groups: u32,
    /// The most pairs that the last job allows.
    pub max_pairs: u32,
    /// Whether the sweep's pairs are sorted, because a collider has had too many to rank.
    pub sorts_pairs: bool,
    /// Every feature that has been used.
    pub features: Features,
}

impl Capacity {
    /// Enough for the counts that a job states. When the colliders grow, entries and pairs get
    /// `initial_contacts` if the user has given that, and otherwise a guess.
    pub fn for_job(
        self,
        params: &Params,
        initial_contacts: Option<u32>,
        largest_buffer: u64,
    ) -> Self {
        let colliders = params.collider_count;
        let mut next = Self {
            bodies: grown(self.bodies, params.body_count),
            worlds: if params.is_batch() {
                grown(self.worlds, params.world_count)
            } else {
                self.worlds.max(1)
            },
            array_bodies: grown(self.array_bodies, params.array_length),
            colliders: grown(self.colliders, colliders),
            attractors: grown(self.attractors, params.attractor_count),
            floaters: grown(self.floaters, params.floater_count),
            pieces: grown(self.pieces, params.piece_count),
            given_coefficients: grown(self.given_coefficients, params.given_coefficient_count),
            prescribed_bodies: grown(self.prescribed_bodies, params.prescribed_count),
            motion_curves: grown(self.motion_curves, params.motion_curve_count),
            motion_pieces: grown(self.motion_pieces, params.motion_piece_count),
            baselines: grown(
                self.baselines,
                Extent::Baselines.live(params, &Status::default()) as u32,
            ),
            metric_groups: self.metric_groups.max(params.metric_group_count),
            geometry: grown(self.geometry, params.geometry_word_count),
            queries: grown(self.queries, params.query_count),
            matches: grown(self.matches, params.match_count),
            edits: grown(self.edits, params.edit_count),
            link_edits: grown(self.link_edits, params.link_edit_count),
            joints: grown(self.joints, params.joint_count),
            wheels: grown(self.wheels, params.wheel_count),
            characters: grown(self.characters, params.character_count),
            features: self.features | params.features,
            ..self
        };
        next.max_pairs = next.budgeted_pairs(params).min(max_pairs(largest_buffer));
        if next.island_groups == 0 && params.has(Features::FUSED_ISLANDS) {
            next.island_groups = grown_groups(0, params.body_count.div_ceil(ISLAND_LANES).max(1));
        }
        if next.colliders != self.colliders {
            let guess = |need: u32| {
                initial_contacts
                    .unwrap_or(grown(0, need))
                    .min((largest_buffer / 16).min(1 << 30) as u32)
            };
            next.entries = self.entries.max(guess(3 * colliders));
            next.pairs = self.pairs.max(guess(colliders).min(next.max_pairs));
        }
        next
    }

    fn budgeted_pairs(&self, params: &Params) -> u32 {
        if params.budgeted_pairs > 0 {
            return params.budgeted_pairs;
        }
        let bytes = DEFAULT_BUDGET + DEFAULT_BUDGET_PER_COLLIDER * u64::from(self.colliders);
        (bytes / u64::from(BYTES_PER_PAIR)).min(u32::MAX.into()) as u32
    }

    /// Enough for the counts that a halted step has reported, or an error if they are past a limit.
    pub fn after_overflow(
        self,
        halted: &Status,
        params: &Params,
        largest_buffer: u64,
    ) -> Result<Self> {
        let (budgeted, bindable) = (self.budgeted_pairs(params), max_pairs(largest_buffer));
        if halted.new_pair_count > bindable && bindable <= budgeted {
            return Err(Error::too_many_pairs(bindable));
        } else if halted.new_pair_count > budgeted {
            return Err(Error::over_memory_budget(budgeted));
        } else if halted.sweep_gave_up != 0 {
            return Err(Error::too_crowded(MAX_SWEEP_LENGTH));
        }
        let next = self.with_room_for(halted);
        Ok(Self { pairs: next.pairs.min(budgeted).min(bindable).max(self.pairs), ..next })
    }

    /// Enough for these counts, whatever the limits of a device.
    pub fn with_room_for(self, need: &Status) -> Self {
        Self {
            entries: grown(self.entries, need.entry_count),
            pairs: grown(self.pairs, need.new_pair_count),
            hubs: grown(self.hubs, need.hub_count),
            events: grown(self.events, need.max_events),
            sorts_pairs: self.sorts_pairs || need.has_large_group != 0,
            hard_iterations: self.hard_iterations.max(need.hard_iterations),
            hard_contacts: grown_threads(self.hard_contacts, need.hard_contact_count),
            hard_links: grown_threads(self.hard_links, need.hard_link_count),
            hard_bodies: grown_threads(self.hard_bodies, need.hard_body_count),
            island_groups: grown_groups(self.island_groups, need.island_group_count),
            ..self
        }
    }

    /// With fewer threads, where recent steps have left most of them idle.
    pub(super) fn trimmed(self, forecast: &Forecast) -> Self {
        let groups = grown_groups(0, forecast.most(|status| status.island_group_count).max(1));
        let trim = |threads: u32, count: fn(&Status) -> u32| {
            let enough = grown_threads(0, forecast.most(count).max(1));
            if threads > 2 * enough { enough } else { threads }
        };
        Self {
            hard_contacts: trim(self.hard_contacts, |status| status.hard_contact_count),
            hard_links: trim(self.hard_links, |status| status.hard_link_count),
            hard_bodies: trim(self.hard_bodies, |status| status.hard_body_count),
            island_groups: if self.island_groups > 2 * groups {
                groups
            } else {
                self.island_groups
            },
            ..self
        }
    }

    /// The inverse of `with_room_for`: a status with the largest counts that fit.
    pub fn as_counts(&self) -> Status {
        Status {
            entry_count: self.entries,
            new_pair_count: self.pairs,
            pair_count: self.pairs,
            constraint_count: self.pairs,
            adjacent_count: 2 * self.pairs,
            event_count: self.events,
            listed_contact_count: self.pairs,
            hard_body_count: self.records(Extent::HardItems) as u32,
            ..Status::default()
        }
    }

    /// Fails if a buffer would be larger than the device allows.
    pub fn check(&self, context: &Context) -> Result<()> {
        let largest = context.largest_buffer();
        let Some((name, size)) =
            self.sizes().filter(|&(_, size)| size > largest).max_by_key(|&(_, size)| size)
        else {
            return Ok(());
        };
        let (need, have, adapter) = (size.div_ceil(1 << 20), largest >> 20, context.info().name);
        Err(Error::Limit(format!(
            "this world needs {need} MiB for its {name}, but the limit for a buffer on {adapter} is {have} MiB"
        )))
    }

    /// A link for each joint and wheel, and four for each character's hits.
    pub fn links(&self) -> u32 {
        self.joints + self.wheels + 4 * self.characters
    }

    /// The uniform from which kernels learn that they have overflowed a buffer, or need more
    /// than the host provides.
    pub(super) fn record(&self, provision: &Provision) -> Capacities {
        let &Provision { workload: dispatched, events_read, skips_sleepers } = provision;
        Capacities {
            entries: self.entries,
            pairs: self.pairs,
            hubs: self.hubs,
            max_pairs: self.max_pairs,
            sorts_pairs: self.sorts_pairs.into(),
            events: self.events,
            events_read,
            skips_sleepers: skips_sleepers.into(),
            rebuilds: dispatched.rebuilds.into(),
            substep_passes: dispatched.substep_passes.into(),
            island_groups: self.island_groups,
            iterations: dispatched.hard_iterations,
            hard_contacts: self.hard_contacts,
            hard_links: self.hard_links,
            hard_bodies: self.hard_bodies,
        }
    }

    /// The bytes of every storage buffer: those of the table, and then those that only the GPU has.
    pub fn sizes(&self) -> impl Iterator<Item = (&'static str, u64)> {
        let [colliders, entries, pairs, hubs] =
            [self.colliders, self.entries, self.pairs, self.hubs].map(u64::from);
        let shared =
            Buffer::ALL.iter().filter(|buffer| !Buffer::TABLES.contains(buffer)).map(|&buffer| {
                (buffer.name(), self.records(buffer.extent()).max(1) * buffer.layout().size as u64)
            });
        // `scratch` serves the sorts, the sweep's unsorted pairs, the islands, which have seven
        // words for each body, and the narrowphase's work lists, which have a word for each pair
        // and class of shapes.
        let worklists =
            if !self.features.intersects(Features::HULLS | Features::MESHES) { 3 } else { 6 };
        let scratch = entries
            .max(2 * pairs)
            .max((worklists * pairs).div_ceil(2))
            .max((7 * u64::from(self.bodies)).div_ceil(2))
            .max(self.records(Extent::BvhLeaves(1)))
            .max(self.attractors.into());
        // `scan_counts` also lists the body in each lane of `solve_islands`.
        let scanned = (2 * colliders)
            .max(6 * pairs)
            .max(pairs + u64::from(self.bodies))
            .max(u64::from(self.island_groups) * u64::from(ISLAND_LANES));
        let body_lanes = self.records(Extent::BodiesWith(Features::FUSED_ISLANDS));
        let pair_keys = size_of::<KeyValue>() as u64 * (pairs * u64::from(self.sorts_pairs)).max(1);
        shared.chain([
            ("scan_counts", 4 * (scanned + 1)),
            ("pair_keys", pair_keys),
            ("spare_pair_keys", pair_keys),
            ("histograms", 4 * u64::from(RADIX * (RADIX + 1))),
            ("levels", 4 * u64::from(LEVELS + 1)),
            ("body_lanes", 4 * body_lanes.max(1)),
            ("unfused_items", 4 * if body_lanes > 0 { pairs + body_lanes } else { 1 }),
            ("island_classes", 8 * u64::from(ISLAND_CLASSES)),
            ("solved_pairs", 4 * pairs.max(1)),
            (ACTIVE_BLOCKS, 32 + 4 * u64::from(MAX_BLOCKS)),
            ("block_marks", 4 + 4 * u64::from(MAX_BLOCKS)),
            ("hubs", 4 * hubs.max(1)),
            ("scratch", size_of::<KeyValue>() as u64 * scratch.max(4)),
        ])
    }

    /// The capacity, in records, of a buffer with this extent.
    fn records(&self, extent: Extent) -> u64 {
        let (bodies, pairs) = (u64::from(self.bodies), u64::from(self.pairs));
        match extent {
            Extent::One => 1,
            Extent::PerWorld(each) => (each * self.worlds).into(),
            Extent::ArrayBodies => self.array_bodies.into(),
            Extent::ArrayFloats => 4 * u64::from(self.array_bodies),
            // Only tables have these, and they grow as they are written.
            Extent::BatchedBodies | Extent::Waves | Extent::Pools | Extent::SlotRunEnds => 0,
            Extent::Bodies => bodies,
            Extent::BodyEnds => bodies + 1,
            Extent::BodiesWith(feature) => bodies * u64::from(self.features.contains(feature)),
            Extent::Colliders => self.colliders.into(),
            Extent::Attractors => self.attractors.into(),
            Extent::AttractorLeaves(each) => {
                u64::from(each * self.attractors)
                    * u64::from(self.features.contains(Features::ATTRACTOR_BVH))
            }
            Extent::Floaters => self.floaters.into(),
            Extent::Pieces => self.pieces.into(),
            Extent::GivenCoefficients => self.given_coefficients.into(),
            Extent::PrescribedBodies => self.prescribed_bodies.into(),
            Extent::MotionCurves => self.motion_curves.into(),
            Extent::MotionPieces => self.motion_pieces.into(),
            Extent::Baselines => self.baselines.into(),
            Extent::MetricSums => (self.metric_groups * (1 + METRIC_GROUP_SIZE)).into(),
            Extent::BodyBits => self.records(Extent::BodiesWith(Features::CONTACT_FORCES)) / 32 + 1,
            Extent::ListedContacts => self.records(Extent::PairsWith(Features::CONTACT_FORCES)),
            Extent::BvhLeaves(each) => {
                u64::from(each * self.colliders) * u64::from(self.features.contains(Features::BVH))
            }
            Extent::LinkEdits => self.link_edits.into(),
            Extent::Joints => self.joints.into(),
            Extent::Wheels => self.wheels.into(),
            Extent::Characters => self.characters.into(),
            Extent::Links => self.links().into(),
            Extent::Geometry => self.geometry.into(),
            Extent::Queries => self.queries.into(),
            Extent::Matches => self.matches.into(),
            Extent::PairsWith(feature) => pairs * u64::from(self.features.contains(feature)),
            Extent::Edits => self.edits.into(),
            Extent::NewRecords => self.edits.min(MAX_NEW_RECORDS).into(),
            Extent::HardItems => {
                (pairs + bodies) * u64::from(self.features.contains(Features::ADAPTIVE_EFFORT))
            }
            Extent::Events => self.events.into(),
            Extent::Entries => self.entries.into(),
            Extent::NewPairs | Extent::Pairs | Extent::Constraints => pairs,
            Extent::NewPairSides | Extent::Iterates | Extent::Adjacent => 2 * pairs,
        }
    }
}

/// The contact constraint is the largest record that each pair may need.
fn max_pairs(largest_buffer: u64) -> u32 {
    (largest_buffer / size_of::<ContactConstraint>() as u64).min(1 << 30) as u32
}

/// A capacity that holds `need`. It grows by at least a quarter, so that a pile that forms slowly
/// does not overflow in step after step. The first is tight, as many worlds never grow.
fn grown(capacity: u32, need: u32) -> u32 {
    if need <= capacity {
        capacity
    } else if capacity == 0 {
        need + need / 128 + 64
    } else {
        (with_headroom(need as usize) as u32).max(capacity + capacity / 4)
    }
}

fn grown_threads(threads: u32, need: u32) -> u32 {
    grown(threads.max(need.min(1)), need).next_multiple_of(HARD_THREAD_BLOCK)
}

/// A spare workgroup is dear on a software adapter, so these get less headroom than threads do.
fn grown_groups(groups: u32, need: u32) -> u32 {
    if need <= groups { groups } else { need + need / 4 + 4 }
}
