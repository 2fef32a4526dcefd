//! The one table of buffers. The GPU has a storage buffer for each row, and the CPU a `Vec`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::constants::metrics::METRIC_GROUP_SIZE;
use super::layout::{Layout, Record};
use super::records::*;
use crate::model::limits::LAYERS;
use crate::pipeline::flags::Features;

/// The most bodies, and the most colliders, that one batch of edits brings. Without a limit, loading
/// a world would leave it with two buffers as large as its own.
pub const MAX_NEW_RECORDS: u32 = 1024;

/// The count from which a buffer's length follows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    One,
    /// This many for each world.
    PerWorld(u32),
    /// One for each body, in a batch of several worlds.
    BatchedBodies,
    /// One for each body of an array, or each of its floats.
    ArrayBodies,
    ArrayFloats,
    Bodies,
    /// One for each body and one more, as a table of offsets needs.
    BodyEnds,
    /// One for each body, in a world with this feature.
    BodiesWith(Features),
    Colliders,
    /// This many for each collider, in a world that has a BVH.
    BvhLeaves(u32),
    Attractors,
    /// This many for each attractor, in a world that has a BVH of them.
    AttractorLeaves(u32),
    Floaters,
    Waves,
    Pools,
    SlotRunEnds,
    Pieces,
    GivenCoefficients,
    PrescribedBodies,
    MotionCurves,
    MotionPieces,
    /// One for each body, while the metrics are reduced.
    Baselines,
    /// One for each group of threads that reduces the metrics, and then one for each thread.
    MetricSums,
    /// A bit for each body, in a world with `Features::CONTACT_FORCES`.
    BodyBits,
    ListedContacts,
    Geometry,
    Queries,
    Matches,
    LinkEdits,
    Joints,
    Wheels,
    Characters,
    Links,
    Edits,
    /// At most one for each edit of a batch, and no more than `MAX_NEW_RECORDS`.
    NewRecords,
    /// One for each strip of the broadphase's grid that each collider touches.
    Entries,
    NewPairs,
    /// Two for each new pair.
    NewPairSides,
    Pairs,
    /// One for each pair, in a world with this feature.
    PairsWith(Features),
    Constraints,
    /// Two for each constraint: the last two iterates.
    Iterates,
    /// One for each dynamic body of each constraint.
    Adjacent,
    /// One for each constraint and each body of the islands that run extra iterations.
    HardItems,
    Events,
}

impl Extent {
    /// How many records are in use.
    pub fn live(self, params: &Params, status: &Status) -> usize {
        (match self {
            Self::One => 1,
            Self::PerWorld(each) => each * params.world_count,
            Self::BatchedBodies => params.body_count * u32::from(params.is_batch()),
            Self::ArrayBodies => params.array_length,
            Self::ArrayFloats => params.array_length * params.array_width,
            Self::Bodies => params.body_count,
            Self::BodyEnds => params.body_count + 1,
            Self::BodiesWith(feature) => params.body_count * u32::from(params.has(feature)),
            Self::Colliders => params.collider_count,
            Self::Attractors => params.attractor_count,
            Self::AttractorLeaves(each) => {
                each * params.attractor_count * u32::from(params.has(Features::ATTRACTOR_BVH))
            }
            Self::Floaters => params.floater_count,
            Self::Waves => params.total_wave_count,
            Self::Pools => params.total_pool_count,
            Self::SlotRunEnds => 2 * params.slot_run_count,
            Self::Pieces => params.piece_count,
            Self::GivenCoefficients => params.given_coefficient_count,
            Self::PrescribedBodies => params.prescribed_count,
            Self::MotionCurves => params.motion_curve_count,
            Self::MotionPieces => params.motion_piece_count,
            Self::Baselines => params.body_count * u32::from(params.metric_group_count > 0),
            Self::MetricSums => params.metric_group_count * (1 + METRIC_GROUP_SIZE),
            Self::BodyBits => {
                (params.body_count / 32 + 1) * u32::from(params.has(Features::CONTACT_FORCES))
            }
            Self::ListedContacts => {
                status.listed_contact_count * u32::from(params.has(Features::CONTACT_FORCES))
            }
            Self::BvhLeaves(each) => {
                each * params.collider_count * u32::from(params.has(Features::BVH))
            }
            Self::LinkEdits => params.link_edit_count,
            Self::Joints => params.joint_count,
            Self::Wheels => params.wheel_count,
            Self::Characters => params.character_count,
            Self::Links => params.link_count(),
            Self::Geometry => params.geometry_word_count,
            Self::Queries => params.query_count,
            Self::Matches => params.match_count,
            Self::PairsWith(feature) => status.pair_count * u32::from(params.has(feature)),
            Self::Edits => params.edit_count,
            Self::NewRecords => params.edit_count.min(MAX_NEW_RECORDS),
            Self::Entries => status.entry_count,
            Self::NewPairs => status.new_pair_count,
            Self::NewPairSides => 2 * status.new_pair_count,
            Self::Pairs => status.pair_count,
            Self::Constraints => status.constraint_count,
            Self::Iterates => 2 * status.constraint_count,
            Self::Adjacent => status.adjacent_count,
            Self::HardItems => {
                status.hard_contact_count + status.hard_link_count + status.hard_body_count
            }
            Self::Events => status.event_count,
        }) as usize
    }
}

/// The indices, in rising order, of the bodies that a step must visit, and of their colliders and
/// pairs.
#[derive(Debug, Clone)]
pub struct ActiveItems {
    pub bodies: Vec<u32>,
    pub colliders: Vec<u32>,
    pub pairs: Vec<u32>,
}

impl ActiveItems {
    /// The length of the longest list.
    pub fn most(&self) -> u32 {
        self.bodies.len().max(self.colliders.len()).max(self.pairs.len()) as u32
    }
}

/// Defines `Buffer` and `Memory` from rows of the form `Variant name: [Record; Extent]`.
macro_rules! buffers {
    ($($(#[$doc:meta])* $variant:ident $name:ident: [$record:ty; $extent:expr],)*) => {
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
        pub enum Buffer { $($(#[$doc])* $variant,)* }

        impl Buffer {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The name that shaders bind it under.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => stringify!($name),)* }
            }

            pub fn layout(self) -> Layout {
                match self { $(Self::$variant => <$record>::LAYOUT,)* }
            }

            pub fn extent(self) -> Extent {
                use Extent::*;
                match self { $(Self::$variant => $extent,)* }
            }
        }

        /// Every buffer, in host memory.
        #[derive(Debug, Clone, Default)]
        pub struct Memory {
            $($(#[$doc])* pub $name: Vec<$record>,)*
            /// Not a buffer. Only the CPU backend sets it, while most bodies sleep.
            pub active: Option<ActiveItems>,
        }

        impl Memory {
            pub fn column(&self, buffer: Buffer) -> &dyn Column {
                match buffer { $(Buffer::$variant => &self.$name,)* }
            }

            pub fn column_mut(&mut self, buffer: Buffer) -> &mut dyn Column {
                match buffer { $(Buffer::$variant => &mut self.$name,)* }
            }
        }
    };
}

buffers! {
    Status status: [Status; One],
    Worlds worlds: [WorldParams; PerWorld(1)],
    /// The index of each body's world.
    BodyWorlds body_worlds: [u32; BatchedBodies],
    /// For each layer of each world, a mask of the layers that it does not collide with.
    IgnoredLayers ignored_layers: [u32; PerWorld(LAYERS)],
    WorldStatuses world_statuses: [WorldStatus; PerWorld(1)],
    Warnings warnings: [StepWarnings; PerWorld(1)],
    /// 1 for each world that is to be reset.
    ResetMask reset_mask: [u32; PerWorld(1)],
    /// The bodies that an array is about, and the bits of its floats.
    ArrayBodies array_bodies: [u32; ArrayBodies],
    ArrayValues array_values: [u32; ArrayFloats],
    Edits edits: [Edit; Edits],
    NewBodies new_bodies: [Body; NewRecords],
    NewColliders new_colliders: [Collider; NewRecords],
    Attractors attractors: [Attractor; Attractors],
    Floaters floaters: [Floater; Floaters],
    Waves waves: [Wave; Waves],
    Pools pools: [Pool; Pools],
    /// The start and the end of each run of slots that belong to one world.
    SlotRuns slot_runs: [u32; SlotRunEnds],
    /// The pieces of the bodies that are too much work for one thread, or have no collider record.
    ShapePieces shape_pieces: [ShapePiece; Pieces],
    GivenCoefficients given_coefficients: [GivenCoefficients; GivenCoefficients],
    PrescribedBodies prescribed_bodies: [PrescribedBody; PrescribedBodies],
    MotionCurves motion_curves: [MotionCurve; MotionCurves],
    MotionPieces motion_pieces: [MotionPiece; MotionPieces],
    Geometry geometry: [GeometryWord; Geometry],

    Bodies bodies: [Body; Bodies],
    States states: [State; Bodies],
    /// The states to which a reset returns.
    StartStates start_states: [State; BodiesWith(Features::RESET)],
    Forces forces: [Forces; BodiesWith(Features::FORCES)],
    LocalPoses local_poses: [LocalPose; BodiesWith(Features::HIERARCHY)],
    /// The pose from which a body's prescribed motion counts.
    MotionOrigins motion_origins: [Pose; BodiesWith(Features::MOTION)],
    Colliders colliders: [Collider; Colliders],

    /// Each collider's AABB, swept over this step.
    Aabbs aabbs: [Aabb; Colliders],
    /// The enlarged AABBs from which the pair list was built.
    FatAabbs fat_aabbs: [Aabb; Colliders],
    /// For each strip that a collider touches: the strip and the x within it, and the collider.
    UnsortedEntries unsorted_entries: [KeyValue; Entries],
    SortedEntries sorted_entries: [KeyValue; Entries],
    /// The pair list that is being built. It becomes `pairs` when nothing has overflowed.
    NewPairs new_pairs: [Pair; NewPairs],
    /// For both bodies of each pair: the body, and 2 × pair + side. Sorted by body.
    BodyPairs body_pairs: [KeyValue; NewPairSides],
    /// Where each body's entries start in `body_pairs`.
    BodyPairOffsets body_pair_offsets: [u32; BodyEnds],
    Pairs pairs: [Pair; Pairs],
    /// One for each pair, with or without points.
    Manifolds manifolds: [Manifold; Pairs],

    /// The index of the pair of each constraint.
    ConstraintPairs constraint_pairs: [u32; Constraints],
    /// The constraints of each dynamic body in turn, each as 2 × constraint + side.
    Adjacency adjacency: [u32; Adjacent],
    AdjacencyRanges adjacency_ranges: [AdjacencyRange; Bodies],
    /// The sums of each of `shape_pieces` alone.
    PieceSums piece_sums: [HydroSums; Pieces],
    BuoyancyStates buoyancy_states: [BuoyancyState; BodiesWith(Features::WATER)],
    SolverBodies solver_bodies: [SolverBody; Bodies],
    /// The velocity that each body would have without its constraints.
    FreeVelocities free_velocities: [Velocity; Bodies],
    Velocities velocities: [Velocity; Bodies],
    BodyDeltas body_deltas: [BodyDelta; Bodies],
    ContactConstraints contact_constraints: [ContactConstraint; Constraints],
    ContactBiases contact_biases: [ContactBias; Constraints],
    /// The last two iterates of each constraint, side by side.
    ContactImpulses contact_impulses: [ContactImpulse; Iterates],
    WorldImpulses world_impulses: [WorldImpulse; Constraints],
    /// The indices of the hard islands' contact constraints, then links, then bodies, each sorted.
    HardItems hard_items: [u32; HardItems],

    /// For each word that the host has changed: its `LinkKind` and index, and its new value.
    LinkEdits link_edits: [KeyValue; LinkEdits],
    Joints joints: [Joint; Joints],
    JointSims joint_sims: [JointSim; Joints],
    JointConstraints joint_constraints: [JointConstraint; Joints],
    Wheels wheels: [Wheel; Wheels],
    WheelContacts wheel_contacts: [WheelContact; Wheels],
    Characters characters: [Character; Characters],
    CharacterMoves character_moves: [CharacterMove; Characters],
    /// A pair of bodies for each joint, each wheel, and each of a character's four hits.
    Links links: [Pair; Links],
    LinkConstraints link_constraints: [LinkConstraint; Links],

    /// The attractors sorted along a Hilbert curve, and the implicit BVH of their ranges.
    AttractorOrder attractor_order: [KeyValue; AttractorLeaves(1)],
    AttractorBvh attractor_bvh: [Aabb; AttractorLeaves(2)],

    TimesOfImpact times_of_impact: [TimeOfImpact; PairsWith(Features::CCD)],

    /// Each collider's tight AABB at its current pose.
    QueryAabbs query_aabbs: [Aabb; BvhLeaves(1)],
    /// The colliders, sorted along a Hilbert curve.
    BvhOrder bvh_order: [KeyValue; BvhLeaves(1)],
    /// The nodes of the implicit BVH. A leaf's `body` field holds the index of its collider.
    Bvh bvh: [Aabb; BvhLeaves(2)],
    Queries queries: [Query; Queries],
    Hits hits: [Hit; Queries],
    /// The results of overlap queries: for each, a count and then the colliders.
    Matches matches: [u32; Matches],

    /// By the root body of a sleeping island: not zero if the island must wake.
    WakeFlags wake_flags: [u32; BodiesWith(Features::SLEEP)],
    Events events: [Event; Events],
    Poses poses: [Pose; BodiesWith(Features::POSES)],

    Baselines baselines: [Baseline; Baselines],
    MetricSums metric_sums: [MetricSums; MetricSums],
    /// The bodies whose contacts are to be listed in `contact_forces`.
    SelectedBodies selected_bodies: [u32; BodyBits],
    ContactForces contact_forces: [ContactForce; ListedContacts],
}

impl Buffer {
    /// The *tables*: lists that only the host writes, and that a GPU keeps in textures. Those take
    /// none of a kernel's eight storage bindings, and unlike uniforms can be of any length. Shaders
    /// read them through `NAME_at(index)`.
    pub const TABLES: &[Self] = &[
        Self::Worlds,
        Self::BodyWorlds,
        Self::IgnoredLayers,
        Self::Waves,
        Self::Pools,
        Self::SlotRuns,
    ];

    /// The buffers whose contents carry over from step to step, and that a snapshot restores. The
    /// rest are either rebuilt in each step or uploaded from the host's descriptions.
    pub const PERSISTENT: &[Self] = {
        use Buffer::*;
        &[
            Status,
            Bodies,
            States,
            StartStates,
            Forces,
            LocalPoses,
            MotionOrigins,
            BuoyancyStates,
            SolverBodies,
            BodyDeltas,
            Pairs,
            Manifolds,
            Colliders,
            JointSims,
            WheelContacts,
            CharacterMoves,
        ]
    };
}

impl Memory {
    pub fn worlds(&self) -> Worlds<'_> {
        Worlds { params: &self.worlds, by_body: &self.body_worlds }
    }

    /// Resizes every buffer to its live count.
    pub fn fit(&mut self, params: &Params) {
        self.status.resize(1, Status::default());
        let status = self.status[0];
        // A table keeps its length until a job replaces it.
        for &buffer in Buffer::ALL.iter().filter(|buffer| !Buffer::TABLES.contains(buffer)) {
            self.column_mut(buffer).set_count(buffer.extent().live(params, &status));
        }
    }

    /// Replaces a buffer's contents.
    pub fn set(&mut self, buffer: Buffer, words: &[u32]) {
        let column = self.column_mut(buffer);
        column.set_count(size_of_val(words) / buffer.layout().size);
        column.words_mut().copy_from_slice(words);
    }

    /// Visits the bits of each float in these buffers that a pass computes, as opposed to copies.
    pub fn floats_in(&mut self, buffers: &[Buffer], mut visit: impl FnMut(&mut u32)) {
        for &buffer in buffers {
            let layout = buffer.layout();
            let fields = layout.fields.iter().filter(|field| field.quantity.is_rounded());
            for record in self.column_mut(buffer).words_mut().chunks_exact_mut(layout.size / 4) {
                fields
                    .clone()
                    .for_each(|field| record[field.words()].iter_mut().for_each(&mut visit));
            }
        }
    }

    /// The words of these ranges of records, one after the other.
    pub fn read(&self, buffer: Buffer, ranges: &[Range<usize>]) -> Vec<u32> {
        let (words, stride) = (self.column(buffer).words(), buffer.layout().size / 4);
        let parts = ranges.iter().map(|range| &words[range.start * stride..range.end * stride]);
        Vec::from_iter(parts).concat()
    }
}

/// A buffer in host memory, whatever its record.
pub trait Column {
    fn words(&self) -> &[u32];
    fn words_mut(&mut self) -> &mut [u32];
    /// Sets the number of records. New ones are zero.
    fn set_count(&mut self, len: usize);
    fn allocated_bytes(&self) -> usize;
}

impl<T: Pod> Column for Vec<T> {
    fn words(&self) -> &[u32] {
        bytemuck::cast_slice(self)
    }

    fn words_mut(&mut self) -> &mut [u32] {
        bytemuck::cast_slice_mut(self)
    }

    fn set_count(&mut self, len: usize) {
        if len > self.capacity() {
            self.reserve_exact(with_headroom(len) - self.len());
        }
        self.resize(len, Zeroable::zeroed());
    }

    fn allocated_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

/// The capacity to allocate for `need` records. An eighth more makes growing rare, and wastes
/// little.
pub fn with_headroom(need: usize) -> usize {
    need + need / 8 + 64
}
