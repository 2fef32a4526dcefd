//! Measures the bandwidth of a plain copy on the device, which a pass's can be held against.

use std::time::Duration;

use web_time::Instant;
use wgpu::BufferUsages as Usage;

use crate::Result;
use crate::backend::device::Context;

/// The size of each copy: several times a large GPU's cache.
pub const COPY_BYTES: u64 = 256 << 20;
/// The copies in one submission, so that the time to submit and wait is a small part of the whole.
const COPIES: u64 = 8;
/// The first submission also clears the buffers, and may find the device's clocks low.
const SUBMISSIONS: usize = 4;

/// The fastest of several timed runs of copies.
#[derive(Debug, Clone, Copy)]
pub struct TimedCopies {
    /// The bytes read plus the bytes written, as a pass's are counted.
    pub bytes_moved: u64,
    pub time: Duration,
}

impl TimedCopies {
    pub fn bytes_per_second(self) -> f64 {
        self.bytes_moved as f64 / self.time.as_secs_f64()
    }
}

/// Copies `bytes`, or as many as a buffer can hold, back and forth between two buffers.
pub fn time_copies(context: &Context, bytes: u64) -> Result<TimedCopies> {
    let bytes = bytes.min(context.largest_buffer());
    let bytes = bytes - bytes % wgpu::COPY_BUFFER_ALIGNMENT;
    let buffer = || context.buffer("copy", bytes, Usage::COPY_SRC | Usage::COPY_DST);
    let mut buffers = context.guarded(|| Ok([buffer(), buffer()]))?;
    let mut time = Duration::MAX;
    for _ in 0..SUBMISSIONS {
        time = time.min(context.guarded(|| {
            let mut encoder = context.encoder();
            for _ in 0..COPIES {
                encoder.copy_buffer_to_buffer(&buffers[0], 0, &buffers[1], 0, bytes);
                buffers.reverse();
            }
            let (commands, clock) = (encoder.finish(), Instant::now());
            context.queue.submit([commands]);
            context.wait_until_idle()?;
            Ok(clock.elapsed())
        })?);
    }
    Ok(TimedCopies { bytes_moved: 2 * COPIES * bytes, time })
}
