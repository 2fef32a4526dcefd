//! The units of work that a world hands to a backend.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{
    Attractor, Body, Collider, Edit, Event, Floater, GeometryWord, KeyValue, Params, Query,
};
use crate::pipeline::schedule::{Stage, step_schedule};

/// The most edits in one job. Longer lists are cut up, so their buffers never grow.
pub const BATCH_SIZE: usize = 1024;

#[derive(Debug, Clone, Default)]
pub struct EditBatch {
    pub edits: Vec<Edit>,
    pub bodies: Vec<Body>,
    pub colliders: Vec<Collider>,
}

/// What few bodies have. The host keeps these, and uploads one anew when it has changed.
#[derive(Debug, Clone, Default)]
pub struct HostLists {
    pub attractors: Arc<[Attractor]>,
    pub floaters: Arc<[Floater]>,
}

#[derive(Debug, Clone)]
pub enum Work {
    Edit(EditBatch),
    LinkEdits(Arc<[KeyValue]>),
    Step {
        number: u64,
        lists: HostLists,
    },
    Geometry {
        start: u32,
        geometry: Arc<[GeometryWord]>,
    },
    Poses,
    BuildBvh,
    Query {
        pass: Pass,
        queries: Arc<[Query]>,
    },
    Read(Arc<Request>),
    /// Replaces the lasting buffers of a world that has yet to step.
    Restore(Arc<Memory>),
}

/// Ranges of states to read without waiting, and the place for their words.
#[derive(Debug)]
pub struct Request {
    pub ranges: Vec<Range<usize>>,
    pub answer: OnceLock<Vec<u32>>,
}

/// All that a backend needs to do a piece of work, or to do it again.
#[derive(Debug, Clone)]
pub struct Job {
    pub params: Params,
    pub work: Work,
}

impl Job {
    pub fn stages(&self) -> Vec<Stage> {
        match self.work {
            Work::Step { .. } => step_schedule(&self.params),
            Work::BuildBvh => vec![Pass::QueryAabbs.into(), Pass::BuildBvh.into()],
            _ => self.last_pass().into_iter().map(Stage::from).collect(),
        }
    }

    /// Jobs that end alike have the same stages.
    pub fn last_pass(&self) -> Option<Pass> {
        match self.work {
            Work::Edit(_) => Some(Pass::ApplyEdits),
            Work::Step { .. } => Some(Pass::FinalizeBodies),
            Work::LinkEdits(_) => Some(Pass::ApplyLinkEdits),
            Work::Poses => Some(Pass::InterpolatePoses),
            Work::BuildBvh => Some(Pass::BuildBvh),
            Work::Query { pass, .. } => Some(pass),
            Work::Geometry { .. } | Work::Read(_) | Work::Restore(_) => None,
        }
    }

    /// Makes room for a job's bodies and colliders, and takes in what comes with it.
    pub fn load_into(&self, memory: &mut Memory) {
        memory.fit(&self.params);
        match &self.work {
            Work::Edit(batch) => {
                memory.edits.clone_from(&batch.edits);
                memory.new_bodies.clone_from(&batch.bodies);
                memory.new_colliders.clone_from(&batch.colliders);
            }
            Work::Step { lists, .. } => {
                memory.attractors.copy_from_slice(&lists.attractors);
                memory.floaters.copy_from_slice(&lists.floaters);
            }
            Work::Geometry { start, geometry } => {
                memory.geometry[*start as usize..][..geometry.len()].copy_from_slice(geometry)
            }
            Work::LinkEdits(link_edits) => memory.link_edits.copy_from_slice(link_edits),
            Work::Query { queries, .. } => memory.queries.copy_from_slice(queries),
            Work::Restore(saved) => {
                Buffer::LASTING
                    .iter()
                    .for_each(|&buffer| memory.set(buffer, saved.column(buffer).words()));
                memory.fit(&self.params);
            }
            Work::Poses | Work::BuildBvh | Work::Read(_) => {}
        }
    }

    /// Once the job has run on `memory`: answers a read, or returns a step's events.
    pub fn deliver(&self, memory: &Memory) -> Vec<(u64, Event)> {
        match &self.work {
            Work::Step { number, .. } => {
                return memory.events.iter().map(|&event| (*number, event)).collect();
            }
            Work::Read(request) => {
                _ = request.answer.set(memory.read(Buffer::States, &request.ranges))
            }
            _ => {}
        }
        Vec::new()
    }
}
