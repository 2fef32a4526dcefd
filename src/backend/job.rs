//! The units of work that a world hands to a backend.

use std::sync::Arc;

use super::readback::Readback;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::flags::EditKind;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{
    Attractor, Baseline, Body, Collider, Edit, Event, Floater, GeometryWord, GivenCoefficients,
    KeyValue, MotionCurve, MotionPiece, Params, Pool, PrescribedBody, Query, ShapePiece, Wave,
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

/// The water, and records that few bodies have. The host keeps each list, and the GPU uploads it whole when it has
/// changed.
#[derive(Debug, Clone, Default)]
pub struct HostLists {
    pub attractors: Arc<[Attractor]>,
    pub floaters: Arc<[Floater]>,
    pub waves: Arc<[Wave]>,
    pub pools: Arc<[Pool]>,
    pub pieces: Arc<[ShapePiece]>,
    pub given_coefficients: Arc<[GivenCoefficients]>,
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
            _ => self.last_pass().into_iter().map(Stage::from).collect(),
        }
    }

    /// The last pass that this job runs, if it runs any. It identifies the kind of job.
    pub fn last_pass(&self) -> Option<Pass> {
        match self.work {
            Work::Edit(_) => Some(Pass::ApplyEdits),
            Work::Step { .. } => Some(Pass::FinalizeBodies),
            Work::LinkEdits(_) => Some(Pass::ApplyLinkEdits),
            Work::Poses => Some(Pass::InterpolatePoses),
            Work::BuildBvh => Some(Pass::BuildBvh),
            Work::Query { pass, .. } => Some(pass),
            Work::Metrics(_) => Some(Pass::ReduceMetrics),
            Work::ListContacts(_) => Some(Pass::ListContacts),
            Work::Geometry { .. } | Work::Read(_) | Work::Deferred(_) | Work::Restore(_) => None,
        }
    }

    /// Whether the host can tell that the next step may well rebuild the pair list.
    pub fn may_change_pairs(&self) -> bool {
        match &self.work {
            Work::Edit(batch) => batch
                .edits
                .iter()
                .any(|edit| ![EditKind::WAKE, EditKind::ADD_FORCE].contains(&edit.kind)),
            Work::LinkEdits(_) | Work::Restore(_) => true,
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
                memory.waves.copy_from_slice(&lists.waves);
                memory.pools.copy_from_slice(&lists.pools);
                memory.shape_pieces.copy_from_slice(&lists.pieces);
                memory.given_coefficients.copy_from_slice(&lists.given_coefficients);
            }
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
                let warnings = memory.status[0].warnings(&self.params);
                memory.events.iter().copied().chain(warnings).map(|event| (number, event)).collect()
            }
            _ => Vec::new(),
        }
    }
}
