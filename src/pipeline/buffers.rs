//! The one table of buffers. The GPU has a storage buffer for each row, and the CPU a `Vec`.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::layout::{Layout, Record};
use super::records::*;
use crate::pipeline::flags::Features;

/// What decides a buffer's length.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    One,
    Bodies,
    /// One for each body and one more, for where the last one ends.
    BodyEnds,
    /// One for each body, in a world with this feature.
    BodiesWith(Features),
    Colliders,
    /// So many for each collider, in a world that is indexed.
    BvhLeaves(u32),
    Attractors,
    Floaters,
    Geometry,
    Queries,
    Matches,
    LinkEdits,
    Joints,
    Wheels,
    Characters,
    Links,
    /// Part of a batch of edits.
    EditBatch,
    Entries,
    NewPairs,
    /// Two for each new pair.
    NewPairSides,
    Pairs,
    PairsWith(Features),
    Constraints,
    /// Two for each constraint.
    Iterates,
    Adjacent,
    Events,
}

impl Extent {
    /// How many records are in use.
    pub fn live(self, params: &Params, status: &Status) -> usize {
        (match self {
            Self::One => 1,
            Self::Bodies => params.body_count,
            Self::BodyEnds => params.body_count + 1,
            Self::BodiesWith(feature) => params.body_count * u32::from(params.has(feature)),
            Self::Colliders => params.collider_count,
            Self::Attractors => params.attractor_count,
            Self::Floaters => params.floater_count,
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
            Self::EditBatch => params.edit_count,
            Self::Entries => status.entry_count,
            Self::NewPairs => status.new_pair_count,
            Self::NewPairSides => 2 * status.new_pair_count,
            Self::Pairs => status.pair_count,
            Self::Constraints => status.constraint_count,
            Self::Iterates => 2 * status.constraint_count,
            Self::Adjacent => status.adjacent_count,
            Self::Events => status.event_count,
        }) as usize
    }
}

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
        pub struct Memory { $($(#[$doc])* pub $name: Vec<$record>,)* }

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
    Edits edits: [Edit; EditBatch],
    NewBodies new_bodies: [Body; EditBatch],
    NewColliders new_colliders: [Collider; EditBatch],
    Attractors attractors: [Attractor; Attractors],
    Floaters floaters: [Floater; Floaters],
    Geometry geometry: [GeometryWord; Geometry],

    Bodies bodies: [Body; Bodies],
    States states: [State; Bodies],
    Forces forces: [Forces; BodiesWith(Features::FORCES)],
    LocalPoses local_poses: [LocalPose; BodiesWith(Features::HIERARCHY)],
    Colliders colliders: [Collider; Colliders],

    /// Where each collider can get to in this step.
    Aabbs aabbs: [Aabb; Colliders],
    /// Looser bounds, which the pair list was made from.
    FatAabbs fat_aabbs: [Aabb; Colliders],
    /// A (strip and place in it, collider) for each strip that a collider lies in.
    UnsortedEntries unsorted_entries: [KeyValue; Entries],
    SortedEntries sorted_entries: [KeyValue; Entries],
    NewPairs new_pairs: [Pair; NewPairs],
    /// A (body, 2 × pair + side) for both sides of each pair, sorted by body.
    BodyPairs body_pairs: [KeyValue; NewPairSides],
    BodyPairOffsets body_pair_offsets: [u32; BodyEnds],
    Pairs pairs: [Pair; Pairs],
    /// One for each pair, with or without points.
    Manifolds manifolds: [Manifold; Pairs],

    /// The pair of each constraint.
    ConstraintPairs constraint_pairs: [u32; Constraints],
    /// 2 × constraint + side, body by body.
    Adjacency adjacency: [u32; Adjacent],
    AdjacencyRanges adjacency_ranges: [AdjacencyRange; Bodies],
    BuoyancyStates buoyancy_states: [BuoyancyState; BodiesWith(Features::WATER)],
    SolverBodies solver_bodies: [SolverBody; Bodies],
    /// What each body's velocity would be with no contacts.
    FreeVelocities free_velocities: [Velocity; Bodies],
    Velocities velocities: [Velocity; Bodies],
    BodyDeltas body_deltas: [BodyDelta; Bodies],
    ContactConstraints contact_constraints: [ContactConstraint; Constraints],
    ContactBiases contact_biases: [ContactBias; Constraints],
    /// The last two iterates of each constraint, side by side.
    ContactImpulses contact_impulses: [ContactImpulse; Iterates],
    WorldImpulses world_impulses: [WorldImpulse; Constraints],

    /// A (kind of link and word, value) for each word that the host has changed.
    LinkEdits link_edits: [KeyValue; LinkEdits],
    Joints joints: [Joint; Joints],
    JointSims joint_sims: [JointSim; Joints],
    JointConstraints joint_constraints: [JointConstraint; Joints],
    Wheels wheels: [Wheel; Wheels],
    WheelContacts wheel_contacts: [WheelContact; Wheels],
    Characters characters: [Character; Characters],
    CharacterMoves character_moves: [CharacterMove; Characters],
    /// The joints, the wheels, and four hits for each character.
    Links links: [Pair; Links],
    LinkConstraints link_constraints: [LinkConstraint; Links],

    TimesOfImpact times_of_impact: [TimeOfImpact; PairsWith(Features::CCD)],

    /// Where each collider is now.
    QueryAabbs query_aabbs: [Aabb; BvhLeaves(1)],
    /// The colliders along a space-filling curve.
    BvhOrder bvh_order: [KeyValue; BvhLeaves(1)],
    /// A leaf's `body` is its collider.
    Bvh bvh: [Aabb; BvhLeaves(2)],
    Queries queries: [Query; Queries],
    Hits hits: [Hit; Queries],
    Matches matches: [u32; Matches],

    /// Not zero for each sleeping island that is to wake.
    WakeFlags wake_flags: [u32; BodiesWith(Features::SLEEP)],
    Events events: [Event; Events],
    Poses poses: [Pose; BodiesWith(Features::POSES)],
}

impl Buffer {
    /// All that a step takes over from the one before, besides what the host describes.
    pub const PERSISTENT: &[Self] = {
        use Buffer::*;
        &[
            Status,
            Bodies,
            States,
            Forces,
            LocalPoses,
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
    /// Gives every buffer the length that the counts call for.
    pub fn fit(&mut self, params: &Params) {
        self.status.resize(1, Status::default());
        let status = self.status[0];
        for &buffer in Buffer::ALL {
            self.column_mut(buffer).set_count(buffer.extent().live(params, &status));
        }
    }

    pub fn set(&mut self, buffer: Buffer, words: &[u32]) {
        let column = self.column_mut(buffer);
        column.set_count(size_of_val(words) / buffer.layout().size);
        column.words_mut().copy_from_slice(words);
    }

    /// Visits the bits of each float that a step works out.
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

    /// These ranges of records, joined, as words.
    pub fn read(&self, buffer: Buffer, ranges: &[Range<usize>]) -> Vec<u32> {
        let (words, stride) = (self.column(buffer).words(), buffer.layout().size / 4);
        ranges
            .iter()
            .flat_map(|range| &words[range.start * stride..range.end * stride])
            .copied()
            .collect()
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

/// The room to make for `need` records: enough that growing is rare, and memory stays lean.
pub fn with_headroom(need: usize) -> usize {
    need + need / 8 + 64
}
