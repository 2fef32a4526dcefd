//! An asynchronous copy from the device to the host.

use super::context::Context;
use crate::platform::block_on;
use crate::{Error, Result};

type Mapped = flume::Receiver<Result<(), wgpu::BufferAsyncError>>;

/// Staging buffers that a submission fills, and that are mapped for reading once it has run.
pub struct Download {
    submission: wgpu::SubmissionIndex,
    staging: Vec<(wgpu::Buffer, Mapped)>,
}

impl Download {
    /// Submits the commands that fill the staging buffers. It does not wait.
    pub fn start(
        context: &Context,
        encoder: wgpu::CommandEncoder,
        staging: impl IntoIterator<Item = wgpu::Buffer>,
    ) -> Self {
        let submission = context.queue.submit([encoder.finish()]);
        let map = |buffer: wgpu::Buffer| {
            let (sender, mapped) = flume::bounded(1);
            buffer.map_async(wgpu::MapMode::Read, .., move |result| _ = sender.try_send(result));
            (buffer, mapped)
        };
        Self { submission, staging: staging.into_iter().map(map).collect() }
    }

    /// Whether `finish` would return at once, as of the last time that the device was polled.
    pub fn has_arrived(&self) -> bool {
        self.staging.iter().all(|(_, mapped)| !mapped.is_empty())
    }

    /// Waits for the submission. Returns the words of each staging buffer, and the buffer for
    /// reuse.
    pub fn finish(self, context: &Context) -> Result<Vec<(Vec<u32>, wgpu::Buffer)>> {
        let until_done =
            wgpu::PollType::Wait { submission_index: Some(self.submission), timeout: None };
        context.poll(until_done)?;
        let read = |(buffer, mapped): (wgpu::Buffer, Mapped)| {
            block_on(mapped.into_recv_async()).map_err(Error::device)?.map_err(Error::device)?;
            let words =
                bytemuck::cast_slice(&buffer.get_mapped_range(..).map_err(Error::device)?).to_vec();
            buffer.unmap();
            Ok((words, buffer))
        };
        self.staging.into_iter().map(read).collect()
    }

    /// Submits the commands that fill one staging buffer, and waits for its words.
    pub fn wait_for(
        context: &Context,
        encoder: wgpu::CommandEncoder,
        staging: wgpu::Buffer,
    ) -> Result<Vec<u32>> {
        Ok(Self::start(context, encoder, [staging]).finish(context)?.remove(0).0)
    }
}
