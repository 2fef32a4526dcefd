//! The GPU's job queue. It keeps several steps in flight, and redoes those that overflow a buffer.
//!
//! A pass that runs out of capacity sets `Status::halted`. From then on every kernel returns at
//! once, in that step and in all jobs submitted behind it. When the status reaches the host, the
//! buffers grow and all those jobs are submitted again. So no contact is dropped, and no result
//! depends on capacity.
//!
//! The stages that the host dispatches are such a capacity too, which `Forecast` sets. A step whose
//! islands need more of the solver has already changed its manifolds, so it is paused, and resumes
//! from that point.

use std::collections::VecDeque;

use super::executor::Executor;
use super::forecast::Forecast;
use super::reads::{self, Transfer};
use super::timing::Timer;
use crate::backend::device::Context;
use crate::backend::engine::{BufferLocation, Counters, Engine, STEPS_IN_FLIGHT, Span};
use crate::backend::idle::IdleTracker;
use crate::backend::info::BackendInfo;
use crate::backend::job::{Job, Work};
use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::PAUSED;
use crate::pipeline::flags::Features;
use crate::pipeline::layout::records_in;
use crate::pipeline::records::{Event, Status, StepWarnings};
use crate::{Error, Result};

/// The most steps and reads that may be in flight. Each holds staging buffers, so past this the
/// host waits.
const MAX_IN_FLIGHT: usize = 1024;

/// A step or a read that has been submitted, and whose status has not come back yet.
struct InFlightJob {
    job: Job,
    /// The value of `Gpu::step_count` when the job was queued.
    queued_at: usize,
    /// The status, and then the step's warnings and events or the records that were asked for.
    transfer: Transfer,
    /// The jobs submitted after it that read nothing back. If it halts, they must be redone too.
    followers: Vec<Job>,
}

impl InFlightJob {
    fn is_read(&self) -> bool {
        matches!(self.job.work, Work::Read(_))
    }
}

pub struct Gpu {
    executor: Executor,
    /// Jobs that have not been submitted to the device yet, each with its `queued_at`.
    backlog: VecDeque<(Job, usize)>,
    in_flight: VecDeque<InFlightJob>,
    /// The number of steps that have been queued, including those that were skipped.
    step_count: usize,
    /// Whether the first job of the backlog is a step that was paused.
    resumes: bool,
    forecast: Forecast,
    idle_tracker: IdleTracker,
    events: Vec<(u64, Event)>,
    timer: Option<Timer>,
    /// After a failure the device's state is unknown, so every later call returns the same error.
    failure: Option<Error>,
}

impl Gpu {
    pub fn new(context: Context, initial_contacts: Option<u32>) -> Result<Self> {
        Ok(Self {
            executor: Executor::new(context, initial_contacts)?,
            backlog: VecDeque::new(),
            in_flight: VecDeque::new(),
            step_count: 0,
            resumes: false,
            forecast: Forecast::default(),
            idle_tracker: IdleTracker::default(),
            events: Vec::new(),
            timer: None,
            failure: None,
        })
    }

    /// Runs `work` on the executor, bypassing the queue, which must be empty.
    pub fn execute<T>(&mut self, work: impl FnOnce(&mut Executor) -> Result<T>) -> Result<T> {
        self.guarded(|gpu| work(&mut gpu.executor))
    }

    /// Submits the backlog as far as it can. It finishes the oldest job in flight whenever that is
    /// overdue or too many are unfinished, and for as long as `should_finish` says so.
    fn advance(&mut self, should_finish: impl Fn(&InFlightJob) -> bool) -> Result<()> {
        loop {
            let is_overdue = |job: &InFlightJob| self.step_count - job.queued_at > STEPS_IN_FLIGHT;
            let is_ready = |(job, _): &mut (Job, usize)| {
                !matches!(job.work, Work::Deferred(_))
                    || !self.in_flight.iter().any(InFlightJob::is_read)
            };
            if self.in_flight.front().is_some_and(is_overdue)
                || self.in_flight.len() > MAX_IN_FLIGHT
            {
                self.finish_oldest()?;
            } else if let Some((job, queued_at)) = self.backlog.pop_front_if(is_ready) {
                self.start(job, queued_at)?;
            } else if self.in_flight.front().is_some_and(&should_finish) {
                self.finish_oldest()?;
            } else {
                return Ok(());
            }
        }
    }

    /// Submits a job to the device.
    fn start(&mut self, job: Job, queued_at: usize) -> Result<()> {
        if let Work::Deferred(make_jobs) = job.work {
            make_jobs().into_iter().rev().for_each(|job| self.backlog.push_front((job, queued_at)));
            return Ok(());
        }
        self.executor.load(&job)?;
        if job.may_change_pairs() {
            self.forecast.observe_edit();
            self.executor.storage.provide(|provision| provision.workload.rebuilds = true);
        }
        let transfer = if let Work::Read(readback) = &job.work {
            Transfer::of_read(&mut self.executor.storage, readback, &job.params)
        } else if let Work::Step { .. } = job.work {
            let storage = &mut self.executor.storage;
            let event_count = self.forecast.events().min(storage.capacity().events);
            storage.provide(|provision| {
                provision.events_read = event_count;
                // No island with a link is small, so there is no need to wait and see.
                provision.workload.substep_passes |= job.params.has(Features::LINKS);
            });
            let results = [
                (Buffer::Warnings, 0..job.params.world_count as usize),
                (Buffer::Events, 0..event_count as usize),
            ];
            let encoder = self.record(&job)?;
            Transfer::of_status(&mut self.executor.storage, encoder, &results)
        } else {
            if !matches!(job.work, Work::Tables(_)) {
                let commands = self.record(&job)?.finish();
                self.executor.context.queue.submit([commands]);
            }
            if let Some(previous) = self.in_flight.back_mut() {
                previous.followers.push(job);
            }
            return Ok(());
        };
        self.in_flight.push_back(InFlightJob { job, queued_at, transfer, followers: Vec::new() });
        Ok(())
    }

    /// Records a job's dispatches. While passes are timed the timer runs them, and the encoder is
    /// empty.
    fn record(&mut self, job: &Job) -> Result<wgpu::CommandEncoder> {
        let plan = self.executor.plan(job)?;
        let resumes = std::mem::take(&mut self.resumes);
        let stages = plan.select(self.executor.storage.provision().workload, resumes);
        let Some(timer) = &mut self.timer else {
            return Ok(self.executor.record(&plan, &stages));
        };
        self.executor.storage.counters.dispatches +=
            timer.run(&plan, &stages, &job.params, &self.executor.storage)?;
        Ok(self.executor.context.encoder())
    }

    /// Waits for the oldest job in flight. If it halted, so did all behind it, and they go back
    /// into the backlog.
    fn finish_oldest(&mut self) -> Result<()> {
        let mut first_halt = None;
        let mut to_redo = VecDeque::new();
        while let Some(InFlightJob { job, queued_at, transfer, followers }) =
            self.in_flight.pop_front()
        {
            let (status, words) = transfer.finish(&mut self.executor.storage)?;
            if status.halted == 0 {
                return self.deliver(&job, &status, words);
            }
            first_halt.get_or_insert((status, job.params));
            to_redo.extend(std::iter::once(job).chain(followers).map(|job| (job, queued_at)));
        }
        to_redo.append(&mut self.backlog);
        self.backlog = to_redo;
        self.executor.storage.counters.waits += 1;
        self.resumes = first_halt.is_some_and(|(status, _)| status.halted == PAUSED);
        let Some((status, params)) = first_halt else { return Ok(()) };
        if status.rebuild != 0 && !self.executor.storage.provision().workload.rebuilds {
            self.forecast.observe_missed_rebuild();
        }
        self.executor.recover(&status, &params)
    }

    /// Keeps a finished step's events, or answers a finished read.
    fn deliver(&mut self, job: &Job, status: &Status, mut words: Vec<Vec<u32>>) -> Result<()> {
        let mut after_status = words.remove(0);
        match &job.work {
            Work::Step { number, .. } => {
                self.idle_tracker.observe(*number, status);
                let warning_words = job.params.world_count as usize * size_of::<StepWarnings>() / 4;
                let mut event_words = after_status.split_off(warning_words);
                if status.has_unread_events != 0 {
                    event_words = self.executor.fetch_events(status.event_count)?;
                }
                self.forecast.observe(status);
                let storage = &mut self.executor.storage;
                storage.provide(|provision| self.forecast.trim(provision));
                storage.grow(storage.capacity().trimmed(&self.forecast))?;
                let events = records_in(&event_words).take(status.event_count as usize);
                let events = events.chain(records_in(&after_status).flat_map(StepWarnings::events));
                self.events.extend(events.map(|event| (*number, event)));
            }
            Work::Read(readback) => {
                readback.answer(reads::live_parts(readback, words, &job.params, status))
            }
            _ => {}
        }
        Ok(())
    }

    /// Turns wgpu's errors into ours, and makes a failure permanent.
    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.failure.clone().map_or(Ok(()), Err)?;
        let context = self.executor.context.clone();
        context.guarded(|| work(self)).inspect_err(|error| self.failure = Some(error.clone()))
    }
}

impl Engine for Gpu {
    fn info(&self) -> BackendInfo {
        self.executor.context.info()
    }

    fn context(&self) -> Option<&Context> {
        Some(&self.executor.context)
    }

    fn location(&self) -> BufferLocation<'_> {
        BufferLocation::Device(&self.executor.storage)
    }

    fn sibling(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::new(self.executor.context.clone(), self.executor.initial_contacts)?))
    }

    fn submit(&mut self, job: Job) -> Result<()> {
        // Jobs that are held up by a read can start as soon as it has arrived, so look for it.
        let is_backed_up = !self.backlog.is_empty() || self.in_flight.len() > 2 * STEPS_IN_FLIGHT;
        let queued_at = self.step_count;
        self.step_count += usize::from(matches!(job.work, Work::Step { .. }));
        if !self.idle_tracker.can_skip(&job) {
            self.backlog.push_back((job, queued_at));
        }
        if is_backed_up { self.poll() } else { self.guarded(|gpu| gpu.advance(|_| false)) }
    }

    fn warm_up(&mut self, job: &Job) -> Result<()> {
        self.guarded(|gpu| {
            gpu.advance(|_| true)?;
            gpu.executor.warm_up(job)
        })
    }

    fn start_all(&mut self) -> Result<()> {
        while !self.backlog.is_empty() {
            self.guarded(|gpu| gpu.finish_oldest().and_then(|()| gpu.advance(|_| false)))?;
        }
        Ok(())
    }

    fn wait(&mut self) -> Result<()> {
        let waits_for_read = self.in_flight.iter().any(InFlightJob::is_read);
        self.executor.storage.counters.waits += u64::from(waits_for_read);
        self.guarded(|gpu| gpu.advance(|_| true))
    }

    fn poll(&mut self) -> Result<()> {
        self.guarded(|gpu| {
            gpu.executor.context.poll(wgpu::PollType::Poll)?;
            gpu.advance(|oldest| oldest.transfer.has_arrived())
        })
    }

    fn take_events(&mut self) -> Vec<(u64, Event)> {
        std::mem::take(&mut self.events)
    }

    fn buffer_sizes(&self) -> Vec<(&'static str, u64)> {
        self.executor.storage.sizes()
    }

    fn counters(&self) -> Counters {
        self.executor.storage.counters
    }

    fn start_timing(&mut self) -> Result<()> {
        self.wait()?;
        self.timer = Some(Timer::new(&self.executor.context)?);
        Ok(())
    }

    fn stop_timing(&mut self) -> Vec<Span> {
        self.timer.take().map(|timer| timer.spans).unwrap_or_default()
    }
}
