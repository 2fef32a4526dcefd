//! Times each stage with the device's own timestamps.

use std::time::Duration;

use wgpu::BufferUsages as Usage;

use super::plan::Plan;
use super::storage::Storage;
use crate::backend::device::{Context, Download};
use crate::backend::engine::Span;
use crate::pipeline::buffers::Buffer;
use crate::pipeline::layout::records_in;
use crate::pipeline::records::{Params, Status};
use crate::{Error, Result};

/// How many stages are timed in one submission.
const STAGES: usize = 256;
/// Each stage has a timestamp at its start and one at its end.
const BYTES: u64 = 2 * STAGES as u64 * wgpu::QUERY_SIZE as u64;
const STATUS_BYTES: u64 = size_of::<Status>() as u64;

pub struct Timer {
    queries: wgpu::QuerySet,
    resolved: wgpu::Buffer,
    /// The first timestamp, from which the spans are measured.
    first_tick: Option<u64>,
    pub spans: Vec<Span>,
}

impl Timer {
    pub fn new(context: &Context) -> Result<Self> {
        if !context.device.features().contains(wgpu::Features::TIMESTAMP_QUERY) {
            return Err(Error::Device(format!("{} has no timestamp queries", context.info().name)));
        }
        let descriptor = wgpu::QuerySetDescriptor {
            label: None,
            ty: wgpu::QueryType::Timestamp,
            count: 2 * STAGES as u32,
        };
        Ok(Self {
            queries: context.device.create_query_set(&descriptor),
            resolved: context.buffer("timestamps", BYTES, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            first_tick: None,
            spans: Vec::new(),
        })
    }

    /// Runs stages of a plan and waits for them, with each in a compute pass of its own, because
    /// timestamps are written only at the ends of those. Returns the number of dispatches.
    pub fn run(
        &mut self,
        plan: &Plan,
        stages: &[usize],
        params: &Params,
        storage: &Storage,
    ) -> Result<u64> {
        let (context, status) = (storage.context(), storage.get(Buffer::Status.name()));
        // Metal writes no timestamps for an empty pass.
        let stages = Vec::from_iter(stages.iter().copied().filter(|&stage| plan.has_work(stage)));
        let mut dispatches = 0;
        for stages in stages.chunks(STAGES) {
            let mut encoder = context.encoder();
            let statuses = context.staging_buffer(stages.len() as u64 * STATUS_BYTES);
            for (k, &stage) in stages.iter().enumerate() {
                let timestamp_writes = Some(wgpu::ComputePassTimestampWrites {
                    query_set: &self.queries,
                    beginning_of_pass_write_index: Some(2 * k as u32),
                    end_of_pass_write_index: Some(2 * k as u32 + 1),
                });
                let descriptor = wgpu::ComputePassDescriptor { label: None, timestamp_writes };
                dispatches +=
                    plan.record(&[stage], storage, &mut encoder.begin_compute_pass(&descriptor));
                let offset = k as u64 * STATUS_BYTES;
                encoder.copy_buffer_to_buffer(status, 0, &statuses, offset, STATUS_BYTES);
            }
            // Apple's GPUs may resolve a timestamp before the same submission has written it
            // (wgpu issue 9414), so they are resolved only once that has finished.
            let statuses = Download::wait_for(context, encoder, statuses)?;
            let ticks = self.read_ticks(stages.len(), context)?;
            for ((&stage, [start, end]), status) in
                stages.iter().zip(ticks).zip(records_in(&statuses))
            {
                let origin = *self.first_tick.get_or_insert(start);
                self.spans.push(Span {
                    pass: plan.stages[stage].pass,
                    dispatch: plan.stages[stage].dispatch,
                    params: *params,
                    status,
                    start: time_between(origin, start, context)?,
                    duration: time_between(start, end, context)?,
                });
            }
        }
        Ok(dispatches)
    }

    /// The start and the end of the first `count` stages that were timed.
    fn read_ticks(&self, count: usize, context: &Context) -> Result<Vec<[u64; 2]>> {
        let (mut encoder, staging) = (context.encoder(), context.staging_buffer(BYTES));
        encoder.resolve_query_set(&self.queries, 0..2 * count as u32, &self.resolved, 0);
        encoder.copy_buffer_to_buffer(&self.resolved, 0, &staging, 0, BYTES);
        let words = Download::wait_for(context, encoder, staging)?;
        let ticks = |words| bytemuck::pod_read_unaligned(bytemuck::cast_slice::<u32, u8>(words));
        Ok(words.chunks_exact(4).map(ticks).collect())
    }
}

fn time_between(from: u64, to: u64, context: &Context) -> Result<Duration> {
    let ticks = to.checked_sub(from).ok_or_else(|| {
        Error::device("its timestamps run backward, so the passes cannot be timed")
    })?;
    let nanos_per_tick = f64::from(context.queue.get_timestamp_period());
    Ok(Duration::from_nanos((ticks as f64 * nanos_per_tick) as u64))
}
