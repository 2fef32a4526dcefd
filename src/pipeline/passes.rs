//! The one list of passes. Recording, profiling and `compare` all walk it.

use super::buffers::Buffer;
use super::constants::*;
use super::records::{Call, Params};

const BOUNCE_SWEEPS: u32 = 4;

macro_rules! passes {
    ($($variant:ident $name:literal: [$($read:ident),*] -> [$($write:ident),*],)*) => {
        /// A stage of a step. It has a shader and a CPU twin of the same name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Pass { $($variant,)* }

        impl Pass {
            #[cfg(feature = "internals")]
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// What it reads, besides the status and what it writes.
            pub fn reads(self) -> &'static [Buffer] {
                match self { $(Self::$variant => &[$(Buffer::$read),*],)* }
            }

            pub fn writes(self) -> &'static [Buffer] {
                match self { $(Self::$variant => &[$(Buffer::$write),*],)* }
            }
        }
    };
}

passes! {
    Edit "edit": [Edits, NewBodies, NewColliders] -> [Status, Bodies, States, Forces, Colliders],
    Install "install": [Parcels] -> [Joints, Wheels, Characters],
    Feel "feel": [Wheels, Tree, Colliders, Cells, Bodies, States] -> [Treads],
    Stride "stride": [Characters, Tree, Colliders, Cells, Bodies] -> [Strides, States],
    Muster "muster": [Joints, Strains, Wheels, Treads, Characters, Strides] -> [Status, Links],
    Carry "carry": [Bodies] -> [States, Forces, Tethers],
    Bounds "bounds": [Colliders, Cells, Bodies, States, Forces] -> [Bounds],
    Pad "pad": [Bounds, Colliders] -> [Status, Padded],
    Strips "strips": [Padded] -> [Status, Unsorted],
    Sort "sort": [Unsorted] -> [Sorted],
    Sweep "sweep": [Sorted, Padded, Colliders] -> [Status, NewPairs],
    Append "append": [Links] -> [Status, NewPairs],
    Incidence "incidence": [NewPairs, Bodies] -> [Status, Sides, SideStarts],
    Exempt "exempt": [Sides, SideStarts] -> [NewPairs],
    Part "part": [Pairs, NewPairs, Manifolds, Bodies] -> [Status, Events],
    Commit "commit": [NewPairs] -> [Status, Pairs, Manifolds],
    Narrowphase "narrowphase": [Pairs, Bounds, Colliders, Cells, Bodies, States] -> [Manifolds],
    Seams "seams": [Pairs, Sides, SideStarts, Colliders, Cells, Bodies, States] -> [Manifolds],
    Rouse "rouse": [Pairs, Manifolds, Bodies, States] -> [Alarms],
    Wake "wake": [Alarms, Attractors] -> [States],
    Adjacency "adjacency":
        [Pairs, Manifolds, Sides, SideStarts, Bodies, States] -> [Status, Solved, Adjacent, Neighbourhoods],
    Water "water": [Bodies, Colliders, Cells, Floaters] -> [States, Immersions],
    Mobility "mobility":
        [Bodies, States, Neighbourhoods, Immersions] -> [Mobilities, Unhindered, Velocities, Progress],
    Prepare "prepare": [Solved, Pairs, Manifolds, Colliders, Mobilities, Velocities, Progress] -> [Constraints],
    WarmStart "warm_start": [Solved, Manifolds] -> [Goals, Impulses, Pushes],
    Hitch "hitch": [Links, Solved, Mobilities] -> [Hitches],
    Mount "mount": [Wheels, Hitches, Mobilities, Progress] -> [Treads, Pushes],
    Shove "shove": [Characters, Strides, Hitches, States, Mobilities] -> [Velocities, Pushes],
    Accelerate "accelerate":
        [Mobilities, Progress, Forces, Attractors, Immersions] -> [Unhindered, Velocities],
    Contacts "contacts": [Constraints, Velocities, Progress] -> [Goals, Impulses, Pushes],
    Rig "rig": [Joints, Hitches, Mobilities, Progress, Velocities] -> [Strains, Rigs, Pushes],
    Joints "joints": [Joints, Hitches, Velocities] -> [Strains, Rigs, Pushes],
    Wheels "wheels": [Wheels, Hitches, Mobilities, Progress, Velocities] -> [Treads, Pushes],
    Gather "gather": [Neighbourhoods, Adjacent, Pushes, Mobilities, Unhindered] -> [Velocities],
    Integrate "integrate": [Bodies, States, Mobilities] -> [Unhindered, Velocities, Progress],
    Aim "aim": [Constraints, States, Mobilities, Progress, Velocities] -> [Goals, Impulses, Unhindered],
    Bounce "bounce": [Constraints, Goals, Velocities] -> [Impulses, Pushes],
    Remember "remember": [Solved, Goals, Impulses] -> [Manifolds],
    Settle "settle": [Hitches, Bodies, Joints, Characters, Strides] -> [Strains, Manifolds, Mobilities, Progress, Velocities],
    Impact "impact": [Pairs, Colliders, Cells, Bodies, States, Progress] -> [Impacts],
    Arrest "arrest": [Bodies, States, Pairs, Sides, SideStarts, Impacts] -> [Progress, Manifolds],
    Orient "orient": [Bodies, States, Colliders, Cells, Attractors] -> [Mobilities, Progress, Velocities],
    Follow "follow": [Bodies, States] -> [Mobilities, Progress, Velocities, Forces, Tethers],
    Islands "islands": [Bodies, Constraints, Mobilities, Velocities, Neighbourhoods, Attractors] -> [States, Alarms],
    Report "report": [Pairs, Bodies, States, Progress] -> [Status, Manifolds, Events],
    Finish "finish": [Mobilities, Velocities, Progress] -> [Status, Bodies, States, Forces],
    Pose "pose": [Bodies, States, Progress] -> [Poses],
    Enclose "enclose": [Colliders, Bodies, States] -> [Boxes],
    Index "index": [Boxes] -> [Order, Tree],
    Rays "rays": [Queries, Tree, Colliders, Cells, Bodies, States] -> [Hits],
    Casts "casts": [Queries, Tree, Colliders, Cells, Bodies, States] -> [Hits],
    Overlaps "overlaps": [Queries, Tree, Colliders, Cells, Bodies, States] -> [Matches],
}

impl Pass {
    /// Whether a choice in it can hang on a rounded float. In the others there are no ties.
    pub fn rounds(self) -> bool {
        use Pass::*;
        let of_lists = [Pad, Strips, Sort, Sweep, Incidence, Part, Commit, Rouse, Adjacency, Index];
        !of_lists.contains(&self) && ![Install, Muster, Append, Exempt].contains(&self)
    }
}

/// One call of a pass.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Stage {
    pub pass: Pass,
    pub call: Call,
}

impl From<Pass> for Stage {
    fn from(pass: Pass) -> Self {
        Self { pass, call: Call::default() }
    }
}

/// The order of a step. Only passes before `Commit` can run out of room, and they write nothing
/// that a second try would not write again.
pub fn schedule(params: &Params) -> Vec<Stage> {
    use Pass::*;
    let plain = |passes: &'static [Pass]| passes.iter().copied().map(Stage::from);
    let with = |feature: u32, passes| plain(passes).filter(move |_| params.has(feature));
    let in_round = |pass, round| Stage { pass, call: Call { round, ..Call::default() } };
    let by_generation = |pass| (1..=params.depth).map(move |round| in_round(pass, round));
    let mut stages: Vec<Stage> = by_generation(Carry).collect();
    if params.has(HAS_WHEELS) || params.has(HAS_CHARACTERS) {
        stages.extend(plain(&[Enclose, Index]));
    }
    stages.extend(with(HAS_WHEELS, &[Feel]));
    if params.has(HAS_CHARACTERS) {
        // Its platform may be a child, and it may have children.
        stages.push(Stride.into());
        stages.extend(by_generation(Carry));
    }
    stages.extend(with(HAS_LINKS, &[Muster]));
    stages.extend(plain(&[Bounds, Pad, Strips, Sort, Sweep]));
    stages.extend(with(HAS_LINKS, &[Append]));
    stages.push(Incidence.into());
    stages.extend(with(HAS_JOINTS, &[Exempt]));
    stages.extend(with(HAS_EVENTS, &[Part]));
    // Once for the supports that have just gone, and again for new hits.
    stages.extend(with(HAS_SLEEP, &[Rouse]));
    stages.extend(plain(&[Commit, Narrowphase]));
    stages.extend(with(HAS_SEAMS, &[Seams]));
    stages.extend(with(HAS_SLEEP, &[Rouse, Wake]));
    stages.push(Adjacency.into());
    stages.extend(with(HAS_WATER, &[Water]));
    stages.extend(plain(&[Mobility, Prepare, WarmStart]));
    stages.extend(with(HAS_LINKS, &[Hitch]));
    stages.extend(with(HAS_WHEELS, &[Mount]));
    stages.extend(with(HAS_CHARACTERS, &[Shove]));
    stages.push(Gather.into());
    for substep in 0..params.substeps {
        stages.push(Stage { pass: Accelerate, call: Call { substep, ..Call::default() } });
        stages.extend(
            with(HAS_JOINTS, &[Rig])
                .map(|stage| Stage { call: Call { substep, ..stage.call }, ..stage }),
        );
        stages.extend(with(HAS_JOINTS, &[Gather]));
        for call in (0..params.sweeps).map(|round| sweep(params, substep, round)) {
            let sweeps = plain(&[Contacts])
                .chain(with(HAS_JOINTS, &[Joints]))
                .chain(with(HAS_WHEELS, &[Wheels]));
            stages.extend(sweeps.map(|stage| Stage { call, ..stage }).chain([Gather.into()]));
        }
        stages.push(Integrate.into());
    }
    if params.has(HAS_BOUNCE) {
        stages.push(Aim.into());
        stages.extend((0..BOUNCE_SWEEPS).flat_map(|_| plain(&[Bounce, Gather])));
    }
    stages.push(Remember.into());
    stages.extend(with(HAS_LINKS, &[Settle]));
    if params.has(HAS_CONTINUOUS) {
        stages.push(Arrest.into());
        stages.extend(
            (1..=IMPACT_ROUNDS)
                .flat_map(|round| [Impact, Arrest].map(|pass| in_round(pass, round))),
        );
    }
    stages.extend(with(HAS_ORIENTING, &[Orient]));
    stages.extend(by_generation(Follow));
    stages.extend(with(HAS_SLEEP, &[Islands]));
    stages.extend(with(HAS_EVENTS, &[Report]));
    stages.push(Finish.into());
    stages
}

/// Sweep k is accelerated by Chebyshev polynomials of the fourth kind, afresh in each substep.
fn sweep(params: &Params, substep: u32, round: u32) -> Call {
    let k = round as f32;
    let sweeps_left = (params.substeps - substep) * params.sweeps - round - 1;
    Call {
        substep,
        round,
        slot: sweeps_left % 2,
        momentum: ((2.0 * k - 1.0) / (2.0 * k + 3.0)).max(0.0),
        gain: (8.0 * k + 4.0) / (2.0 * k + 3.0),
        ..Call::default()
    }
}
