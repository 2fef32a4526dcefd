//! Times a bare copy from the device, against which a benchmark sets the reads of arrays.

use std::time::Duration;

use web_time::Instant;
use wgpu::BufferUsages;

use crate::backend::device::Download;
use crate::{Result, World};

/// The time of each of `count` copies of this many words into a new list. It has none on the CPU.
pub fn time_device_copies(world: &World, words: u64, count: usize) -> Result<Vec<Duration>> {
    let Some(context) = world.context() else { return Ok(Vec::new()) };
    let (source, staging) = context.guarded(|| {
        let source = context.buffer("timed copy", 4 * words, BufferUsages::COPY_SRC);
        Ok((source, context.staging_buffer(4 * words)))
    })?;
    let copy = |_| {
        let start = Instant::now();
        let mut encoder = context.encoder();
        encoder.copy_buffer_to_buffer(&source, 0, &staging, 0, None);
        Download::wait_for(&context, encoder, staging.clone()).map(|_| start.elapsed())
    };
    (0..count).map(copy).collect()
}
