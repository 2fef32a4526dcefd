use std::ops::Range;
use std::time::Instant;

use super::broadphase::sweep_pairs::MAX_PAIRS;
use crate::backend::engine::{BackendInfo, Counters, Engine, Span};
use crate::backend::idle::IdleTracker;
use crate::backend::job::{Job, Work};
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::records::Event;
use crate::{Error, Result};

/// Runs each job at once, on rayon's threads.
pub struct Cpu {
    memory: Memory,
    idle_tracker: IdleTracker,
    events: Vec<(u64, Event)>,
    timing_since: Option<Instant>,
    spans: Vec<Span>,
}

impl Default for Cpu {
    fn default() -> Self {
        let memory = Memory { status: vec![Default::default()], ..Memory::default() };
        Self {
            memory,
            idle_tracker: IdleTracker::default(),
            events: Vec::new(),
            timing_since: None,
            spans: Vec::new(),
        }
    }
}

impl Cpu {
    pub fn buffers(&self) -> &Memory {
        &self.memory
    }
}

impl Engine for Cpu {
    fn info(&self) -> BackendInfo {
        let name = format!("CPU reference, {} threads", rayon::current_num_threads());
        BackendInfo { name, gpu: false, software: false }
    }

    fn sibling(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::default()))
    }

    fn submit(&mut self, job: Job) -> Result<()> {
        self.wait()?;
        if self.idle_tracker.can_skip(&job) {
            return Ok(());
        }
        job.load_into(&mut self.memory);
        // Entering the pool once spares each pass a hand-over between threads.
        rayon::scope(|_| {
            for stage in job.stages() {
                let start = self.timing_since.map(|origin| (origin.elapsed(), Instant::now()));
                super::twins::run(&stage, &mut self.memory, &job.params);
                if let Some((start, clock)) = start {
                    self.spans.push(Span { pass: stage.pass, start, duration: clock.elapsed() });
                }
            }
        });
        self.wait()?;
        if let Work::Step { number, .. } = job.work {
            self.idle_tracker.observe(number, &self.memory.status[0]);
        }
        self.events.extend(job.deliver(&self.memory));
        Ok(())
    }

    fn prepare(&mut self, _: &Job) -> Result<()> {
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        if self.memory.status.iter().any(|status| status.halted != 0) {
            return Err(Error::too_many_pairs(MAX_PAIRS));
        }
        Ok(())
    }

    fn poll(&mut self) -> Result<()> {
        self.wait()
    }

    fn take_events(&mut self) -> Vec<(u64, Event)> {
        std::mem::take(&mut self.events)
    }

    fn read(&mut self, buffer: Buffer, ranges: &[Range<usize>]) -> Result<Vec<u32>> {
        self.wait()?;
        Ok(self.memory.read(buffer, ranges))
    }

    fn memory(&self) -> Vec<(&'static str, u64)> {
        let bytes = |buffer| self.memory.column(buffer).allocated_bytes() as u64;
        Buffer::ALL.iter().map(|&buffer| (buffer.name(), bytes(buffer))).collect()
    }

    fn counters(&self) -> Counters {
        Counters::default()
    }

    fn start_timing(&mut self) -> Result<()> {
        self.timing_since = Some(Instant::now());
        Ok(())
    }

    fn stop_timing(&mut self) -> Vec<Span> {
        self.timing_since = None;
        std::mem::take(&mut self.spans)
    }
}
