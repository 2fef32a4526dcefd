//! Keeps steps in flight, and redoes those that ran out of room.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use super::context::Fetch;
use super::plan::Plan;
use super::storage::Storage;
use super::timing::Timer;
use super::{Capacity, Context};
use crate::step::buffers::Buffer;
use crate::step::engine::{BackendInfo, Counters, Engine, Job, Span, Work};
use crate::step::records::{Attractor, Params, Status};
use crate::{Error, Result};

const STEPS_IN_FLIGHT: usize = 4;
const STATUS_BYTES: u64 = size_of::<Status>() as u64;

/// A step whose status has not come back yet.
struct Flight {
    status: Fetch,
    /// The step and the edits behind it. If it halts, none of them has any effect.
    jobs: Vec<Job>,
}

pub struct Gpu {
    context: Context,
    storage: Storage,
    initial_contacts: Option<u32>,
    /// For edits and for steps.
    plans: [Option<Arc<Plan>>; 2],
    uploaded_params: Params,
    uploaded_attractors: Arc<[Attractor]>,
    backlog: VecDeque<Job>,
    flights: VecDeque<Flight>,
    idle_staging: Vec<wgpu::Buffer>,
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
                plans: [None, None],
                uploaded_params: Params::default(),
                uploaded_attractors: Arc::default(),
                backlog: VecDeque::new(),
                flights: VecDeque::new(),
                idle_staging: (0..STEPS_IN_FLIGHT)
                    .map(|_| context.staging_buffer(STATUS_BYTES))
                    .collect(),
                timer: None,
                failure: None,
                context: context.clone(),
            })
        })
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
            Work::Step { attractors } if !Arc::ptr_eq(attractors, &self.uploaded_attractors) => {
                self.uploaded_attractors = attractors.clone();
                self.storage.write(Buffer::Attractors.name(), attractors);
            }
            Work::Step { .. } => {}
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
        let slot = &mut self.plans[usize::from(matches!(job.work, Work::Step { .. }))];
        if let Some(plan) = slot.as_ref().filter(|plan| plan.suits(&job.params, &self.storage)) {
            return Ok(plan.clone());
        }
        Ok(slot.insert(Arc::new(Plan::new(job, &self.context, &mut self.storage)?)).clone())
    }

    fn record(&mut self, plan: &Plan, stages: Range<usize>) -> wgpu::CommandEncoder {
        let mut encoder = self.context.encoder();
        self.storage.counters.dispatches +=
            plan.record(stages, &mut encoder.begin_compute_pass(&Default::default()));
        encoder
    }

    /// Starts every job in the backlog, and returns when at most `flights` steps are in flight.
    fn pump(&mut self, flights: usize) -> Result<()> {
        loop {
            if self.flights.len() < STEPS_IN_FLIGHT
                && let Some(job) = self.backlog.pop_front()
            {
                self.start(job)?;
            } else if !self.backlog.is_empty() || self.flights.len() > flights {
                self.land()?;
            } else {
                return Ok(());
            }
        }
    }

    fn start(&mut self, job: Job) -> Result<()> {
        self.load(&job)?;
        let plan = self.plan(&job)?;
        let mut encoder = match &mut self.timer {
            Some(timer) => {
                self.storage.counters.dispatches += timer.run(&plan, &self.context)?;
                self.context.encoder()
            }
            None => self.record(&plan, 0..plan.stages.len()),
        };
        if let Work::Edit(_) = job.work {
            self.context.queue.submit([encoder.finish()]);
            if let Some(flight) = self.flights.back_mut() {
                flight.jobs.push(job);
            }
            return Ok(());
        }
        let staging = self.idle_staging.pop().expect("each flight has a staging buffer");
        encoder.copy_buffer_to_buffer(
            self.storage.get(Buffer::Status.name()),
            0,
            &staging,
            0,
            STATUS_BYTES,
        );
        self.flights.push_back(Flight {
            status: self.context.submit_and_fetch(encoder, staging),
            jobs: vec![job],
        });
        self.storage.counters.bytes_read_back += STATUS_BYTES;
        Ok(())
    }

    /// Waits for the oldest step. If it halted, it and all behind it go back into the backlog.
    fn land(&mut self) -> Result<()> {
        let mut first_halt = None;
        let mut again = VecDeque::new();
        while let Some(flight) = self.flights.pop_front() {
            let (words, staging) = flight.status.finish(&self.context)?;
            self.idle_staging.push(staging);
            let status: Status = bytemuck::cast_slice(&words)[0];
            if status.halted == 0 {
                return Ok(());
            }
            first_halt.get_or_insert(status);
            again.extend(flight.jobs);
        }
        again.append(&mut self.backlog);
        self.backlog = again;
        self.storage.counters.waits += 1;
        first_halt.map_or(Ok(()), |status| self.recover(&status))
    }

    /// Drivers compile a kernel at its first dispatch, so dispatch them all with nothing to do.
    fn warm_up(&mut self, job: &Job) -> Result<()> {
        self.pump(0)?;
        self.load(job)?;
        let status = self.download_status()?;
        let clock = Instant::now();
        let plan = self.plan(job)?;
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

    fn submit(&mut self, job: Job) -> Result<()> {
        self.backlog.push_back(job);
        self.guarded(|gpu| gpu.pump(STEPS_IN_FLIGHT))
    }

    fn prepare(&mut self, job: &Job) -> Result<()> {
        self.guarded(|gpu| gpu.warm_up(job))
    }

    fn wait(&mut self) -> Result<()> {
        self.guarded(|gpu| gpu.pump(0))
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

    fn take_spans(&mut self) -> Vec<Span> {
        self.timer.as_mut().map(|timer| std::mem::take(&mut timer.spans)).unwrap_or_default()
    }
}
