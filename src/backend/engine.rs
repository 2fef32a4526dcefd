//! What a world asks of a backend.

use std::any::Any;
use std::ops::Range;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::passes::{Pass, Stage, schedule};
use crate::pipeline::records::{
    Attractor, Body, Cell, Collider, Edit, Entry, Event, Floater, Params, Query, Status,
};
use crate::Result;

/// The most edits in one job. Longer lists are cut up, so their buffers never grow.
pub const BATCH_SIZE: usize = 1024;
/// Once a step has been submitted, the one this many before it is done.
pub const STEPS_IN_FLIGHT: usize = 4;

#[derive(Debug, Clone, Default)]
pub struct Batch {
    pub edits: Vec<Edit>,
    pub bodies: Vec<Body>,
    pub colliders: Vec<Collider>,
}

/// What few bodies have. The host keeps these, and uploads one anew when it has changed.
#[derive(Debug, Clone, Default)]
pub struct Lists {
    pub attractors: Arc<[Attractor]>,
    pub floaters: Arc<[Floater]>,
}

#[derive(Debug, Clone)]
pub enum Work {
    Edit(Batch),
    Install(Arc<[Entry]>),
    Step {
        number: u64,
        lists: Lists,
    },
    Upload {
        start: u32,
        cells: Arc<[Cell]>,
    },
    Pose,
    Index,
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
            Work::Step { .. } => schedule(&self.params),
            Work::Index => vec![Pass::Enclose.into(), Pass::Index.into()],
            _ => self.last_pass().into_iter().map(Stage::from).collect(),
        }
    }

    /// Jobs that end alike have the same stages.
    pub fn last_pass(&self) -> Option<Pass> {
        match self.work {
            Work::Edit(_) => Some(Pass::Edit),
            Work::Step { .. } => Some(Pass::Finish),
            Work::Install(_) => Some(Pass::Install),
            Work::Pose => Some(Pass::Pose),
            Work::Index => Some(Pass::Index),
            Work::Query { pass, .. } => Some(pass),
            Work::Upload { .. } | Work::Read(_) | Work::Restore(_) => None,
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

/// A step in which nothing stirred and nothing was reported leaves all as it found it. So does each
/// step after it, until something is changed, and those need not be run.
#[derive(Debug, Default)]
pub struct Stillness {
    params: Params,
    /// The first step after the last change.
    unchanged_since: Option<u64>,
    settled: bool,
}

impl Stillness {
    /// Must see every job once, in order.
    pub fn can_skip(&mut self, job: &Job) -> bool {
        match job.work {
            Work::Edit(_) | Work::Install(_) => *self = Self::default(),
            Work::Step { number, .. } if self.params != job.params || job.params.unsettled != 0 => {
                *self = Self { params: job.params, unchanged_since: Some(number), settled: false };
            }
            Work::Step { .. } => return self.settled,
            _ => {}
        }
        false
    }

    pub fn observe(&mut self, step: u64, status: &Status) {
        let is_current = self.unchanged_since.is_some_and(|first| step >= first);
        self.settled |= is_current && status.stirring == 0 && status.event_count == 0;
    }
}

/// What a backend has done so far.
#[derive(Debug, Clone, Copy, Default)]
pub struct Counters {
    pub dispatches: u64,
    pub bytes_uploaded: u64,
    pub bytes_read_back: u64,
    pub redone_steps: u64,
    /// Times that the host stood still until the device had nothing left to do.
    pub waits: u64,
    pub buffers_made: u64,
    pub bind_groups_made: u64,
    pub compile_time: Duration,
}

/// One timed call of a pass.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub pass: Pass,
    /// From the first timed call.
    pub start: Duration,
    pub duration: Duration,
}

/// Which backend runs a world.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct BackendInfo {
    /// The adapter's name, or the CPU path's number of threads.
    pub name: String,
    /// Whether the WGSL passes run, rather than the CPU reference.
    pub gpu: bool,
    /// Whether the adapter is a CPU that stands in for a GPU.
    pub software: bool,
}

pub trait Engine: Any + Send {
    fn info(&self) -> BackendInfo;

    /// An empty one on the same device.
    fn sibling(&self) -> Result<Box<dyn Engine>>;

    /// Queues a job behind the earlier ones.
    fn submit(&mut self, job: Job) -> Result<()>;

    /// Does ahead of time what the first such job would: makes room, compiles shaders.
    fn prepare(&mut self, job: &Job) -> Result<()>;

    /// Returns when every job is done.
    fn wait(&mut self) -> Result<()>;

    /// Takes in the work that is done, without waiting for more.
    fn poll(&mut self) -> Result<()>;

    /// The events that have come in since this was last asked, each with its step.
    fn take_events(&mut self) -> Vec<(u64, Event)>;

    /// Waits, then returns these ranges of records, joined, as words.
    fn read(&mut self, buffer: Buffer, ranges: &[Range<usize>]) -> Result<Vec<u32>>;

    /// Copies the status, and the live part of these buffers, into `memory`.
    fn download(&mut self, params: &Params, buffers: &[Buffer], memory: &mut Memory) -> Result<()> {
        memory.status.resize(1, Default::default());
        for &buffer in
            std::iter::once(&Buffer::Status).chain(buffers.iter().filter(|&&b| b != Buffer::Status))
        {
            let live = 0..buffer.extent().live(params, &memory.status[0]);
            memory.set(buffer, &self.read(buffer, &[live])?);
        }
        Ok(())
    }

    /// Bytes held, by buffer.
    fn memory(&self) -> Vec<(&'static str, u64)>;

    fn counters(&self) -> Counters;

    /// Times every pass from now on.
    fn start_timing(&mut self) -> Result<()>;

    /// Returns the calls that were timed.
    fn stop_timing(&mut self) -> Vec<Span>;
}
