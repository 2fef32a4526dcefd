//! The units of work that a world hands to a backend.

use std::sync::Arc;

use super::readback::Readback;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::EditKind;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{
    Attractor, Baseline, Body, Collider, Edit, Event, Floater, GeometryWord, GivenCoefficients,
    KeyValue, MotionCurve, MotionPiece, Params, Pool, PrescribedBody, Query, ShapePiece, Wave,
    WorldParams,
};
use crate::pipeline::schedule::{Stage, step_schedule};

/// Everything that a backend needs to do a piece of work, or to do it again after a buffer
/// overflowed.
pub struct Job {
    pub params: Params,
    pub work: Work,
}

pub enum Work {
    /// Changes bodies and colliders.
    Edit(EditBatch),
    /// Makes an edit of the kind `Params::array_edit` for each of these bodies, none of which is
    /// listed twice.
    WriteArray {
        bodies: Arc<[u32]>,
        values: Vec<u32>,
    },
    /// Packs a field of these bodies into `array_values`.
    ReadArray(Arc<[u32]>),
    /// Keeps the states of these bodies for `Reset`.
    MarkStart(Arc<[u32]>),
    /// Resets each world for which this has a 1.
    Reset(Vec<u32>),
    /// Brings the tables up to date for the jobs that follow. A step brings its own.
    Tables(Tables),
    /// Changes single words of joints, wheels and characters.
    LinkEdits(Arc<[KeyValue]>),
    /// Writes a hull or a mesh into the geometry buffer, from the word `start` on.
    Geometry {
        start: u32,
        geometry: Arc<[GeometryWord]>,
    },
    /// Advances the simulation. The first step's number is 1.
    Step {
        number: u64,
        lists: HostLists,
        motion: MotionLists,
    },
    /// Computes the poses to draw.
    Poses,
    BuildBvh,
    /// Runs queries of one kind against the BVH.
    Query {
        pass: Pass,
        queries: Arc<[Query]>,
    },
    /// Reduces the metrics of the bodies against these baselines.
    Metrics(Arc<[Baseline]>),
    /// Lists the contacts of the bodies whose bits are set.
    ListContacts(Vec<u32>),
    Read(Arc<Readback>),
    /// Jobs that depend on the answers to earlier reads. Once those have all been answered, the
    /// backend calls this and runs the jobs in its place. Later jobs wait their turn, but the host
    /// does not.
    Deferred(Box<dyn FnOnce() -> Vec<Job> + Send + Sync>),
    /// Replaces the persistent buffers of a world that has not stepped yet.
    Restore(Arc<Memory>),
}

/// Edits, and the new records that their payloads point to.
#[derive(Debug, Clone, Default)]
pub struct EditBatch {
    pub edits: Vec<Edit>,
    pub bodies: Vec<Body>,
    pub colliders: Vec<Collider>,
}

/// The worlds, and records that few bodies have. The host keeps each list, and the GPU uploads it whole
/// when it has changed.
#[derive(Debug, Clone, Default)]
pub struct HostLists {
    pub attractors: Arc<[Attractor]>,
    pub floaters: Arc<[Floater]>,
    pub pieces: Arc<[ShapePiece]>,
    pub given_coefficients: Arc<[GivenCoefficients]>,
    pub tables: Tables,
}

/// The contents of `Buffer::TABLES`. Each `Arc` stays the same for as long as its records do.
#[derive(Debug, Clone, Default)]
pub struct Tables {
    pub worlds: Arc<[WorldParams]>,
    pub body_worlds: Arc<[u32]>,
    pub ignored_layers: Arc<[u32]>,
    pub waves: Arc<[Wave]>,
    pub pools: Arc<[Pool]>,
    pub slot_runs: Arc<[u32]>,
}

impl Tables {
    /// Each table with its words.
    pub fn words(&self) -> [(Buffer, &[u32]); 6] {
        [
            (Buffer::Worlds, bytemuck::cast_slice(&self.worlds)),
            (Buffer::BodyWorlds, &self.body_worlds),
            (Buffer::IgnoredLayers, &self.ignored_layers),
            (Buffer::Waves, bytemuck::cast_slice(&self.waves)),
            (Buffer::Pools, bytemuck::cast_slice(&self.pools)),
            (Buffer::SlotRuns, &self.slot_runs),
        ]
    }

    fn load_into(&self, memory: &mut Memory) {
        self.words().into_iter().for_each(|(table, words)| memory.set(table, words));
    }
}

/// The prescribed motions of one step.
#[derive(Debug, Clone, Default)]
pub struct MotionLists {
    /// This is uploaded only when it has changed.
    pub bodies: Arc<[PrescribedBody]>,
    pub curves: Vec<MotionCurve>,
    pub pieces: Vec<MotionPiece>,
}

impl Job {
    /// The calls of passes that make up this job, with room in a step for `hard_iterations`.
    pub fn stages(&self, hard_iterations: u32) -> Vec<Stage> {
        match self.work {
            Work::Step { .. } => step_schedule(&self.params, hard_iterations),
            Work::BuildBvh => vec![Pass::QueryAabbs.into(), Pass::BuildBvh.into()],
            Work::WriteArray { .. } => vec![Pass::ExpandArray.into(), Pass::ApplyEdits.into()],
            _ => self.main_pass().into_iter().map(Stage::from).collect(),
        }
    }

    /// A pass that only this kind of job runs, or runs first. `None` if the job runs no pass.
    pub fn main_pass(&self) -> Option<Pass> {
        match self.work {
            Work::Edit(_) => Some(Pass::ApplyEdits),
            Work::Step { .. } => Some(Pass::FinalizeBodies),
            Work::LinkEdits(_) => Some(Pass::ApplyLinkEdits),
            Work::WriteArray { .. } => Some(Pass::ExpandArray),
            Work::ReadArray(_) => Some(Pass::ReadArray),
            Work::MarkStart(_) => Some(Pass::MarkStart),
            Work::Reset(_) => Some(Pass::ResetWorlds),
            Work::Poses => Some(Pass::InterpolatePoses),
            Work::BuildBvh => Some(Pass::BuildBvh),
            Work::Query { pass, .. } => Some(pass),
            Work::Metrics(_) => Some(Pass::ReduceMetrics),
            Work::ListContacts(_) => Some(Pass::ListContacts),
            Work::Geometry { .. }
            | Work::Tables(_)
            | Work::Read(_)
            | Work::Deferred(_)
            | Work::Restore(_) => None,
        }
    }

    /// Whether the job changes bodies or links between steps.
    pub fn is_edit(&self) -> bool {
        matches!(
            self.work,
            Work::Edit(_) | Work::LinkEdits(_) | Work::WriteArray { .. } | Work::Reset(_)
        )
    }

    /// Whether the host can tell that the next step may well rebuild the pair list.
    pub fn may_change_pairs(&self) -> bool {
        match &self.work {
            Work::Edit(batch) => batch
                .edits
                .iter()
                .any(|edit| ![EditKind::WAKE, EditKind::ADD_FORCE].contains(&edit.kind)),
            Work::WriteArray { .. } => self.params.array_edit != EditKind::ADD_FORCE,
            Work::LinkEdits(_) | Work::Restore(_) | Work::Reset(_) => true,
            Work::Step { .. } => self.params.settings_changed != 0,
            _ => false,
        }
    }

    /// Resizes the buffers in `memory` for this job, and copies its input into them.
    pub fn load_into(&self, memory: &mut Memory) {
        memory.fit(&self.params);
        match &self.work {
            Work::Edit(batch) => {
                memory.edits.clone_from(&batch.edits);
                memory.new_bodies.clone_from(&batch.bodies);
                memory.new_colliders.clone_from(&batch.colliders);
            }
            Work::Step { lists, motion, .. } => {
                memory.prescribed_bodies.copy_from_slice(&motion.bodies);
                memory.motion_curves.copy_from_slice(&motion.curves);
                memory.motion_pieces.copy_from_slice(&motion.pieces);
                memory.attractors.copy_from_slice(&lists.attractors);
                memory.floaters.copy_from_slice(&lists.floaters);
                lists.tables.load_into(memory);
                memory.shape_pieces.copy_from_slice(&lists.pieces);
                memory.given_coefficients.copy_from_slice(&lists.given_coefficients);
            }
            Work::WriteArray { bodies, values } => {
                memory.array_bodies.copy_from_slice(bodies);
                memory.array_values.copy_from_slice(values);
            }
            Work::ReadArray(bodies) | Work::MarkStart(bodies) => {
                memory.array_bodies.copy_from_slice(bodies)
            }
            Work::Reset(mask) => memory.reset_mask.copy_from_slice(mask),
            Work::Tables(tables) => tables.load_into(memory),
            Work::Geometry { start, geometry } => {
                memory.geometry[*start as usize..][..geometry.len()].copy_from_slice(geometry)
            }
            Work::LinkEdits(link_edits) => memory.link_edits.copy_from_slice(link_edits),
            Work::Query { queries, .. } => memory.queries.copy_from_slice(queries),
            Work::Metrics(baselines) => memory.baselines.copy_from_slice(baselines),
            Work::ListContacts(selected) => memory.selected_bodies.copy_from_slice(selected),
            Work::Restore(saved) => {
                for &buffer in Buffer::PERSISTENT {
                    memory.set(buffer, saved.column(buffer).words());
                }
                memory.fit(&self.params);
            }
            Work::Poses | Work::BuildBvh | Work::Read(_) | Work::Deferred(_) => {}
        }
    }

    /// If this job is a step that has just run on `memory`: its events and warnings, each with
    /// the step's number.
    pub fn events_in(&self, memory: &Memory) -> Vec<(u64, Event)> {
        match self.work {
            Work::Step { number, .. } => {
                let warnings = memory.warnings.iter().flat_map(|warnings| warnings.events());
                memory.events.iter().copied().chain(warnings).map(|event| (number, event)).collect()
            }
            _ => Vec::new(),
        }
    }
}
