//! What a world asks of a backend.

use std::any::Any;
use std::ops::Range;
use std::time::Duration;

use super::job::Job;
use crate::Result;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{Event, Params};

/// Once a step has been submitted, the one this many before it is done.
pub const STEPS_IN_FLIGHT: usize = 4;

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

pub trait Engine: Any + Send + Sync {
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
