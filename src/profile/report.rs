//! What a profile has measured.

use std::time::Duration;

use crate::backend::engine::Counters;
use crate::{BackendInfo, PassGroup};

/// The outcome of [`run`](super::run).
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The backend that was measured. A software adapter's times say nothing about a GPU's.
    pub backend: BackendInfo,
    /// How many steps were measured.
    pub steps: u64,
    /// The wall time of a step, from a run in which the passes are not timed.
    pub time_per_step: Duration,
    /// What the device did in the measured steps of that run.
    pub counters: Counters,
    /// The buffers at the end of that run, largest first.
    pub buffers: Vec<BufferSize>,
    /// Each pass that ran, by group, and within a group in the order of a step.
    pub passes: Vec<PassTime>,
    /// Every call of every pass, in order.
    pub calls: Vec<PassCall>,
    /// The number of dynamic and kinematic bodies, as a mean of a few evenly spaced steps.
    pub bodies: f64,
    /// How many of those were asleep, as a mean of the same steps.
    pub sleeping_bodies: f64,
    /// The measured steps that ran no passes, because nothing moved.
    pub idle_steps: u64,
    /// The bytes per second that a plain copy on the device reads and writes. It is `None` on the CPU,
    /// on a software adapter, and on a device with no memory left for the copy.
    pub copy_bytes_per_second: Option<f64>,
}

/// The time that one pass takes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct PassTime {
    /// The name of the pass, which is also that of its shader. Passes may change between releases.
    pub name: &'static str,
    /// The part of the engine that the pass belongs to.
    pub group: PassGroup,
    /// The mean number of calls in a step.
    pub calls_per_step: f64,
    /// The mean time of all its calls in a step.
    pub time_per_step: Duration,
    /// How that time varies from step to step. It is zero in a step that does not call the pass.
    pub spread: Spread,
    /// The mean bytes that its calls read and write in a step. They are counted from the sizes and
    /// the numbers of records, and not measured.
    pub bytes_per_step: f64,
}

/// The spread of a time over the measured steps.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct Spread {
    /// The shortest.
    pub min: Duration,
    /// The median.
    pub median: Duration,
    /// The longest.
    pub max: Duration,
}

/// One timed call of a pass.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct PassCall {
    /// The name of the pass.
    pub name: &'static str,
    /// When the call began, from the start of the measured steps.
    pub start: Duration,
    /// How long it took, by the device's timestamps or the CPU's clock.
    pub duration: Duration,
}

/// The memory that one buffer takes.
#[derive(Debug, Clone, Copy)]
#[non_exhaustive]
pub struct BufferSize {
    /// The name under which shaders bind it. Buffers may change between releases.
    pub name: &'static str,
    /// Its allocated size, with the spare capacity.
    pub bytes: u64,
}
