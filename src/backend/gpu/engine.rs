//! Keeps steps in flight, and redoes those that ran out of room.

use std::collections::{HashMap, VecDeque};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::context::Fetch;
use super::plan::Plan;
use super::storage::Storage;
use super::timing::Timer;
use super::{Capacity, Context};
use crate::backend::engine::{BackendInfo, Counters, Engine, STEPS_IN_FLIGHT, Span};
use crate::backend::idle::IdleTracker;
use crate::backend::job::{HostLists, Job, Work};
use crate::pipeline::buffers::Buffer;
use crate::pipeline::layout::records_in;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{Event, Params, Status};
use crate::{Error, Result};

/// A step or a read whose status has not come back yet.
struct InFlightJob {
    /// The status, and then the step's events or the states that were asked for.
    fetch: Fetch,
    job: Job,
    /// The jobs behind it that fetch nothing. If it halts, they have no effect either.
    followers: Vec<Job>,
}

pub struct Gpu {
    context: Context,
    storage: Storage,
    initial_contacts: Option<u32>,
    /// For each kind of work.
    plans: HashMap<Option<Pass>, Arc<Plan>>,
    uploaded_params: Params,
    uploaded_lists: HostLists,
    backlog: VecDeque<Job>,
    in_flight: VecDeque<InFlightJob>,
    idle_tracker: IdleTracker,
    events: Vec<(u64, Event)>,
    timer: Option<Timer>,
    /// After a failure the device's state is unknown, so every later call fails alike.
    failure: Option<Error>,
}

impl Gpu {
    pub fn new(context: Context, initial_contacts: Option<u32>) -> Result<Self> {
        context.guarded(|| {
            let mut storage = Storage::new(context.clone());
            storage.grow(Capacity::default())?;
            Ok(Self {
                storage,
                initial_contacts,
                plans: HashMap::new(),
                uploaded_params: Params::default(),
                uploaded_lists: HostLists::default(),
                backlog: VecDeque::new(),
                in_flight: VecDeque::new(),
                idle_tracker: IdleTracker::default(),
                events: Vec::new(),
                timer: None,
                failure: None,
                context: context.clone(),
            })
        })
    }

    pub fn emptied(&self) -> Result<Self> {
        Self::new(self.context.clone(), self.initial_contacts)
    }

    /// Makes room for a job, and uploads what comes with it.
    pub fn load(&mut self, job: &Job) -> Result<()> {
        let largest = self.context.largest_buffer();
        self.storage.grow(self.storage.capacity().fitting(
            &job.params,
            self.initial_contacts,
            largest,
        ))?;
        if self.uploaded_params != job.params {
            self.uploaded_params = job.params;
            self.storage.write("params", &[job.params]);
        }
        match &job.work {
            Work::Edit(batch) => {
                self.storage.write(Buffer::Edits.name(), &batch.edits);
                self.storage.write(Buffer::NewBodies.name(), &batch.bodies);
                self.storage.write(Buffer::NewColliders.name(), &batch.colliders);
            }
            Work::Step { lists, .. } => {
                let old = std::mem::replace(&mut self.uploaded_lists, lists.clone());
                if !Arc::ptr_eq(&old.attractors, &lists.attractors) {
                    self.storage.write(Buffer::Attractors.name(), &lists.attractors);
                }
                if !Arc::ptr_eq(&old.floaters, &lists.floaters) {
                    self.storage.write(Buffer::Floaters.name(), &lists.floaters);
                }
            }
            Work::Geometry { start, geometry } => {
                self.storage.write_at(Buffer::Geometry.name(), *start, geometry)
            }
            Work::LinkEdits(link_edits) => self.storage.write(Buffer::LinkEdits.name(), link_edits),
            Work::Query { queries, .. } => self.storage.write(Buffer::Queries.name(), queries),
            Work::Restore(saved) => {
                let need =
                    Status { new_pair_count: saved.status[0].pair_count, ..Status::default() };
                self.storage.grow(self.storage.capacity().after(&need, largest)?)?;
                for &buffer in Buffer::LASTING {
                    self.storage.write(buffer.name(), saved.column(buffer).words());
                }
            }
            Work::Poses | Work::BuildBvh | Work::Read(_) => {}
        }
        Ok(())
    }

    /// Runs one stage of the job that was loaded last, as `compare` needs.
    pub fn run_stage(&mut self, job: &Job, stage: usize) -> Result<()> {
        self.guarded(|gpu| {
            let plan = gpu.plan(job)?;
            let encoder = gpu.record(&plan, stage..stage + 1);
            gpu.context.queue.submit([encoder.finish()]);
            Ok(())
        })
    }

    /// Makes the room that a halted step asked for, and lets work go on.
    pub fn recover(&mut self, halted: &Status) -> Result<()> {
        self.storage.grow(self.storage.capacity().after(halted, self.context.largest_buffer())?)?;
        self.storage.write(Buffer::Status.name(), &[Status { halted: 0, rebuild: 1, ..*halted }]);
        self.storage.counters.redone_steps += 1;
        Ok(())
    }

    fn plan(&mut self, job: &Job) -> Result<Arc<Plan>> {
        let kind = job.last_pass();
        if !self.plans.get(&kind).is_some_and(|plan| plan.suits(&job.params, &self.storage)) {
            self.plans.insert(kind, Arc::new(Plan::new(job, &self.context, &mut self.storage)?));
        }
        Ok(self.plans[&kind].clone())
    }

    fn record(&mut self, plan: &Plan, stages: Range<usize>) -> wgpu::CommandEncoder {
        let mut encoder = self.context.encoder();
        self.storage.counters.dispatches +=
            plan.record(stages, &mut encoder.begin_compute_pass(&Default::default()));
        encoder
    }

    /// Starts every job in the backlog, and lands flights for as long as `more` asks for it.
    fn pump(&mut self, more: impl Fn(&InFlightJob) -> bool) -> Result<()> {
        let is_step = |job: &Job| matches!(job.work, Work::Step { .. });
        loop {
            let has_room = self.in_flight.iter().filter(|flight| is_step(&flight.job)).count()
                < STEPS_IN_FLIGHT;
            if let Some(job) = self.backlog.pop_front_if(|job| has_room || !is_step(job)) {
                self.start(job)?;
            } else if !self.backlog.is_empty() || self.in_flight.front().is_some_and(&more) {
                self.land()?;
            } else {
                return Ok(());
            }
        }
    }

    fn start(&mut self, job: Job) -> Result<()> {
        self.load(&job)?;
        let plan = self.plan(&job)?;
        let encoder = match &mut self.timer {
            Some(timer) => {
                self.storage.counters.dispatches += timer.run(&plan, &self.context)?;
                self.context.encoder()
            }
            None => self.record(&plan, 0..plan.stages.len()),
        };
        let mut parts = vec![(Buffer::Status, 0..1)];
        match &job.work {
            Work::Step { .. } => {
                parts.push((Buffer::Events, 0..self.storage.capacity().events as usize))
            }
            Work::Read(request) => {
                parts.extend(request.ranges.iter().map(|range| (Buffer::States, range.clone())))
            }
            _ => {
                self.context.queue.submit([encoder.finish()]);
                if let Some(flight) = self.in_flight.back_mut() {
                    flight.followers.push(job);
                }
                return Ok(());
            }
        }
        let fetch = self.storage.fetch(encoder, &parts);
        self.in_flight.push_back(InFlightJob { fetch, job, followers: Vec::new() });
        Ok(())
    }

    /// Waits for the oldest flight. If it halted, it and all behind it go back into the backlog.
    fn land(&mut self) -> Result<()> {
        let mut first_halt = None;
        let mut again = VecDeque::new();
        while let Some(InFlightJob { fetch, job, followers }) = self.in_flight.pop_front() {
            let words = self.storage.receive(fetch)?;
            let (status, rest) = words.split_at(size_of::<Status>() / 4);
            let status: Status = bytemuck::cast_slice(status)[0];
            if status.halted == 0 {
                self.deliver(&job, &status, rest);
                return Ok(());
            }
            first_halt.get_or_insert(status);
            again.extend(std::iter::once(job).chain(followers));
        }
        again.append(&mut self.backlog);
        self.backlog = again;
        self.storage.counters.waits += 1;
        first_halt.map_or(Ok(()), |status| self.recover(&status))
    }

    fn deliver(&mut self, job: &Job, status: &Status, words: &[u32]) {
        match &job.work {
            Work::Step { number, .. } => {
                self.idle_tracker.observe(*number, status);
                self.events.extend(
                    records_in(words)
                        .take(status.event_count as usize)
                        .map(|event| (*number, event)),
                );
            }
            Work::Read(request) => _ = request.answer.set(words.to_vec()),
            _ => {}
        }
    }

    /// It is replaced when it has to grow.
    pub fn buffer(&self, buffer: Buffer) -> wgpu::Buffer {
        self.storage.get(buffer.name()).clone()
    }

    pub fn context(&self) -> Context {
        self.context.clone()
    }

    /// Drivers compile a kernel at its first dispatch, so dispatch them all with nothing to do.
    fn warm_up(&mut self, job: &Job) -> Result<()> {
        self.pump(|_| true)?;
        self.load(job)?;
        let clock = Instant::now();
        // The pipelines are made while the device is still busy with the first edits.
        let plan = self.plan(job)?;
        let status = self.download_status()?;
        self.storage.write(Buffer::Status.name(), &[Status { halted: 1, ..Status::default() }]);
        let encoder = self.record(&plan, 0..plan.stages.len());
        self.context.queue.submit([encoder.finish()]);
        self.storage.write(Buffer::Status.name(), &status);
        self.download_status()?;
        self.storage.counters.compile_time += clock.elapsed();
        Ok(())
    }

    fn download_status(&mut self) -> Result<Vec<u32>> {
        self.storage.read(Buffer::Status, std::slice::from_ref(&(0..1)))
    }

    fn guarded<T>(&mut self, work: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.failure.clone().map_or(Ok(()), Err)?;
        self.context
            .clone()
            .guarded(|| work(self))
            .inspect_err(|error| self.failure = Some(error.clone()))
    }
}

impl Engine for Gpu {
    fn info(&self) -> BackendInfo {
        self.context.info()
    }

    fn sibling(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(self.emptied()?))
    }

    fn submit(&mut self, job: Job) -> Result<()> {
        if self.idle_tracker.can_skip(&job) {
            return self.wait();
        }
        self.backlog.push_back(job);
        self.guarded(|gpu| gpu.pump(|_| false))
    }

    fn prepare(&mut self, job: &Job) -> Result<()> {
        self.guarded(|gpu| gpu.warm_up(job))
    }

    fn wait(&mut self) -> Result<()> {
        self.guarded(|gpu| gpu.pump(|_| true))
    }

    fn poll(&mut self) -> Result<()> {
        self.context.device.poll(wgpu::PollType::Poll).map_err(Error::device)?;
        self.guarded(|gpu| gpu.pump(|flight| flight.fetch.has_arrived()))
    }

    fn take_events(&mut self) -> Vec<(u64, Event)> {
        std::mem::take(&mut self.events)
    }

    fn read(&mut self, buffer: Buffer, ranges: &[Range<usize>]) -> Result<Vec<u32>> {
        self.wait()?;
        self.guarded(|gpu| match buffer {
            Buffer::Manifolds => gpu.storage.read_manifolds(ranges),
            _ => gpu.storage.read(buffer, ranges),
        })
    }

    fn memory(&self) -> Vec<(&'static str, u64)> {
        self.storage.sizes()
    }

    fn counters(&self) -> Counters {
        self.storage.counters
    }

    fn start_timing(&mut self) -> Result<()> {
        self.wait()?;
        self.timer = Some(Timer::new(&self.context)?);
        Ok(())
    }

    fn stop_timing(&mut self) -> Vec<Span> {
        self.timer.take().map(|timer| timer.spans).unwrap_or_default()
    }
}
