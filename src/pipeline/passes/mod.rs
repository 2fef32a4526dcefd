//! The passes. Scheduling, shader bindings, profiling and `compare` are all derived from their
//! table.

mod table;

pub(crate) use table::pass_table;

use super::buffers::Buffer;
use super::flags::Features;

/// The part of the engine that a pass belongs to, by which reports group the passes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum PassGroup {
    /// Finding the pairs of colliders whose AABBs overlap.
    Broadphase,
    /// Finding the contact points of those pairs.
    Narrowphase,
    /// Gravity, attractors, buoyancy, drag and the user's forces.
    Forces,
    /// Solving contacts, joints and wheels, and integrating positions.
    Solver,
    /// Ray casts, shape casts and overlaps, and the BVH that they traverse.
    Queries,
    /// Edits, prescribed motion, the hierarchy, character moves, wheel rays, CCD, sleep, events, drawn
    /// poses and measurements.
    Other,
}

impl PassGroup {
    /// The name that reports show.
    pub fn name(self) -> &'static str {
        match self {
            Self::Broadphase => "broadphase",
            Self::Narrowphase => "narrowphase",
            Self::Forces => "forces",
            Self::Solver => "solver",
            Self::Queries => "queries",
            Self::Other => "other",
        }
    }
}

/// What the entry point `main` of a pass's shader has one thread for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Threads {
    Bodies,
    Colliders,
    Pairs,
    /// Whichever of the two is more, for a kernel in which thread i handles pair i and body i.
    PairsOrBodies,
    Links,
    Joints,
    Wheels,
    Characters,
    PrescribedBodies,
    ArrayBodies,
    Edits,
    LinkEdits,
    Queries,
    /// The pass has several kernels, which `backend/gpu/dispatches.rs` lists.
    Custom,
}

/// The columns of the table of passes.
#[derive(Debug, Clone, Copy)]
pub struct PassInfo {
    pub group: PassGroup,
    pub threads: Threads,
    /// A step runs the pass only in a world that has one of these features. Empty means always.
    pub needs: Features,
    /// The pass does nothing in a step that keeps its pair list.
    pub only_on_rebuild: bool,
    /// No choice in the pass depends on a rounded float, so `compare` accepts no ties in it.
    pub exact: bool,
    /// The buffers that the pass only reads. Every pass may also read the status.
    pub reads: &'static [Buffer],
    /// The buffers that the pass writes, and may read. `compare` checks these.
    pub writes: &'static [Buffer],
}

/// The values of the columns that a row leaves out.
const DEFAULTS: PassInfo = PassInfo {
    group: PassGroup::Other,
    threads: Threads::Custom,
    needs: Features::empty(),
    only_on_rebuild: false,
    exact: false,
    reads: &[],
    writes: &[],
};

macro_rules! define_passes {
    ($($(#[$doc:meta])* $variant:ident = $first:ident $(:: $rest:ident)* { $($columns:tt)* })*) => {
        /// One stage of the pipeline, with a WGSL shader and a CPU twin of the same name.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub enum Pass { $($(#[$doc])* $variant,)* }

        impl Pass {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// The shader's path under `shaders/`, without its ending. It is a folder if the pass
            /// has several files.
            pub fn path(self) -> &'static str {
                match self {
                    $(Self::$variant => concat!(stringify!($first) $(, "/", stringify!($rest))*),)*
                }
            }

            #[allow(clippy::needless_update, reason = "a row may give every column")]
            pub fn info(self) -> &'static PassInfo {
                use Buffer::*;
                match self { $(Self::$variant => &const { PassInfo { $($columns)* ..DEFAULTS } },)* }
            }
        }
    };
}

pass_table!(define_passes);

impl Pass {
    pub fn name(self) -> &'static str {
        self.path().rsplit_once('/').map_or(self.path(), |(_, name)| name)
    }

    /// The pass that a shader file belongs to: the one with that path, or else with its folder's.
    pub fn of_shader(file: &str) -> Option<Self> {
        let with_path = |path: &str| Self::ALL.iter().copied().find(|pass| pass.path() == path);
        with_path(file).or_else(|| with_path(file.rsplit_once('/')?.0))
    }
}
