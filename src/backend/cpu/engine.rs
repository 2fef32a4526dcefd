//! The CPU backend's engine. It runs each job as it is submitted, on rayon's threads.

use web_time::Instant;

use super::sleep::active_items::{self, disturbs_sleepers};
use crate::backend::device::Context;
use crate::backend::engine::{BufferLocation, Counters, Engine, Span};
use crate::backend::idle::IdleTracker;
use crate::backend::info::BackendInfo;
use crate::backend::job::{Job, Work};
use crate::pipeline::buffers::{ActiveItems, Buffer, Memory};
use crate::pipeline::flags::Features;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{Event, Status};
use crate::platform::describe_threads;
use crate::{Error, Result};

pub struct Cpu {
    memory: Memory,
    idle_tracker: IdleTracker,
    events: Vec<(u64, Event)>,
    /// When the timing of passes began, while it is on.
    timing_since: Option<Instant>,
    spans: Vec<Span>,
}

impl Default for Cpu {
    fn default() -> Self {
        Self {
            memory: Memory { status: vec![Default::default()], ..Memory::default() },
            idle_tracker: IdleTracker::default(),
            events: Vec::new(),
            timing_since: None,
            spans: Vec::new(),
        }
    }
}

impl Cpu {
    fn run_stages(&mut self, job: &Job) {
        // Entering the thread pool once spares each pass a hand-over between threads.
        rayon::scope(|_| {
            let (mut stages, mut next) = (job.stages(0), 0);
            while let Some(&stage) = stages.get(next) {
                let start = self.timing_since.map(|origin| (origin.elapsed(), Instant::now()));
                super::twins::run(&stage, &mut self.memory, &job.params);
                if stage.pass == Pass::SleepIslands && job.params.has(Features::ACTIVE_BLOCKS) {
                    active_items::update(&mut self.memory);
                }
                if let Some((start, clock)) = start {
                    let duration = clock.elapsed();
                    let active_item_count =
                        self.memory.active.as_ref().map_or(0, ActiveItems::most);
                    let status = Status { active_item_count, ..self.memory.status[0] };
                    let (pass, dispatch, params) = (stage.pass, stage.dispatch, job.params);
                    self.spans.push(Span { pass, dispatch, params, status, start, duration });
                }
                let hard_iterations = self.memory.status[0].hard_iterations;
                if stage.pass == Pass::ChooseEffort && hard_iterations > 0 {
                    stages = job.stages(hard_iterations);
                }
                next += 1;
            }
        });
    }

    /// The CPU's vectors grow as needed, so it halts only at its limit on pairs, and then for good.
    fn check_not_halted(&self) -> Result<()> {
        match self.memory.status[0].halted {
            0 => Ok(()),
            _ => Err(Error::over_memory_budget(self.memory.status[0].new_pair_count)),
        }
    }
}

impl Engine for Cpu {
    fn info(&self) -> BackendInfo {
        let name = format!("CPU reference, {}", describe_threads());
        BackendInfo { name, gpu: false, software: false }
    }

    fn context(&self) -> Option<&Context> {
        None
    }

    fn location(&self) -> BufferLocation<'_> {
        BufferLocation::Host(&self.memory)
    }

    fn sibling(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::default()))
    }

    fn submit(&mut self, job: Job) -> Result<()> {
        self.check_not_halted()?;
        if let Work::Deferred(make_jobs) = job.work {
            return make_jobs().into_iter().try_for_each(|job| self.submit(job));
        } else if self.idle_tracker.can_skip(&job) {
            return Ok(());
        }
        job.load_into(&mut self.memory);
        self.memory
            .active
            .take_if(|active| disturbs_sleepers(&job, active, &self.memory.status[0]));
        if let Work::Read(readback) = &job.work {
            readback.answer_from(&self.memory);
            return Ok(());
        }
        self.run_stages(&job);
        self.check_not_halted()?;
        if let Work::Step { number, .. } = job.work {
            self.idle_tracker.observe(number, &self.memory.status[0]);
        }
        self.events.extend(job.events_in(&self.memory));
        Ok(())
    }

    fn warm_up(&mut self, _: &Job) -> Result<()> {
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        self.check_not_halted()
    }

    fn poll(&mut self) -> Result<()> {
        self.check_not_halted()
    }

    fn take_events(&mut self) -> Vec<(u64, Event)> {
        std::mem::take(&mut self.events)
    }

    fn buffer_sizes(&self) -> Vec<(&'static str, u64)> {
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
