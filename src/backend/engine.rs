//! The interface through which a world drives a backend: a queue of jobs that run in order.

use std::any::Any;
use std::time::Duration;

use super::device::Context;
use super::info::BackendInfo;
use super::job::Job;
use crate::Result;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{DispatchParams, Event, Params, Status};

/// The most steps that may be unfinished. Once step n has been submitted, step n − 4 and every job
/// before it are done.
pub const STEPS_IN_FLIGHT: usize = 4;

/// A backend. The CPU runs each job as it is submitted, and the GPU runs it some time later.
pub trait Engine: Any + Send + Sync {
    fn info(&self) -> BackendInfo;

    /// The device, unless this is the CPU backend.
    fn context(&self) -> Option<&Context>;

    /// Where the simulation's buffers are, for a renderer.
    fn location(&self) -> BufferLocation<'_>;

    /// A new engine on the same device, with empty buffers.
    fn sibling(&self) -> Result<Box<dyn Engine>>;

    /// Queues a job behind the earlier ones. It waits only if too much work is unfinished.
    fn submit(&mut self, job: Job) -> Result<()>;

    /// Allocates buffers and compiles shaders now, so that the first job of this kind is not slow.
    fn warm_up(&mut self, job: &Job) -> Result<()>;

    /// Returns when every job has been handed to the device, so that work which others submit to
    /// the same queue runs after it. That waits only for the reads that a deferred job depends on.
    fn start_all(&mut self) -> Result<()> {
        Ok(())
    }

    /// Returns when every job is done.
    fn wait(&mut self) -> Result<()>;

    /// Collects the results of the jobs that are done, without waiting for the others.
    fn poll(&mut self) -> Result<()>;

    /// The events that have been collected since the last call, each with the number of its step.
    fn take_events(&mut self) -> Vec<(u64, Event)>;

    /// The name and the allocated bytes of each buffer.
    fn buffer_sizes(&self) -> Vec<(&'static str, u64)>;

    fn counters(&self) -> Counters;

    /// Times every pass from now on.
    fn start_timing(&mut self) -> Result<()>;

    /// Ends the timing, and returns the calls that were timed.
    fn stop_timing(&mut self) -> Vec<Span>;
}

/// Where a backend keeps the simulation's buffers.
pub enum BufferLocation<'a> {
    Device(&'a dyn DeviceBuffers),
    Host(&'a Memory),
}

pub trait DeviceBuffers {
    /// The storage buffer as it is now. It is replaced by another when it has to grow.
    fn buffer(&self, buffer: Buffer) -> wgpu::Buffer;
}

/// Running totals of what a backend has done. They stay zero on the CPU.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Counters {
    /// Compute dispatches.
    pub dispatches: u64,
    /// Bytes written from the host to the device.
    pub bytes_uploaded: u64,
    /// Bytes copied from the device to the host.
    pub bytes_read_back: u64,
    /// Steps that overflowed a buffer, and ran again after it had grown.
    pub redone_steps: u64,
    /// Times that the host blocked until the device was idle, for a read or to redo a step.
    pub waits: u64,
    /// Device buffers created.
    pub buffers_made: u64,
    /// Bind groups created.
    pub bind_groups_made: u64,
    /// Time spent compiling shaders ahead of the first step.
    pub compile_time: Duration,
}

impl Counters {
    /// What has been added since the totals were `earlier`.
    pub(crate) fn since(&self, earlier: &Self) -> Self {
        Self {
            dispatches: self.dispatches - earlier.dispatches,
            bytes_uploaded: self.bytes_uploaded - earlier.bytes_uploaded,
            bytes_read_back: self.bytes_read_back - earlier.bytes_read_back,
            redone_steps: self.redone_steps - earlier.redone_steps,
            waits: self.waits - earlier.waits,
            buffers_made: self.buffers_made - earlier.buffers_made,
            bind_groups_made: self.bind_groups_made - earlier.bind_groups_made,
            compile_time: self.compile_time - earlier.compile_time,
        }
    }
}

/// One timed call of a pass.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    pub pass: Pass,
    pub dispatch: DispatchParams,
    pub params: Params,
    /// The status as the call left it.
    pub status: Status,
    /// Measured from the start of the timing.
    pub start: Duration,
    pub duration: Duration,
}
