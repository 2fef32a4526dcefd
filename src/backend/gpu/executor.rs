//! Puts one job on the device: grows the buffers, uploads the job's input and records its
//! dispatches.

use std::collections::HashMap;
use std::sync::Arc;

use web_time::Instant;

use super::plan::Plan;
use super::reads::{self, Transfer};
use super::storage::Storage;
use crate::Result;
use crate::backend::device::Context;
use crate::backend::job::{HostLists, Job, Work};
use crate::backend::readback::Readback;
use crate::pipeline::buffers::{Buffer, Memory};
use crate::pipeline::constants::PAUSED;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{Baseline, Pair, Params, PrescribedBody, Status};

/// A world's buffers on a device, and the cached plans that run on them. It has no queue: `Gpu`
/// adds one, and `compare` drives it stage by stage.
pub struct Executor {
    pub context: Context,
    pub storage: Storage,
    /// The user's first capacity for pairs, in place of our guess.
    pub initial_contacts: Option<u32>,
    /// The last plan of each kind of job, by the job's main pass.
    plans: HashMap<Option<Pass>, Arc<Plan>>,
    uploaded_params: Params,
    uploaded_lists: HostLists,
    uploaded_prescribed: Arc<[PrescribedBody]>,
    uploaded_baselines: Arc<[Baseline]>,
    uploaded_array_bodies: Arc<[u32]>,
}

impl Executor {
    pub fn new(context: Context, initial_contacts: Option<u32>) -> Result<Self> {
        let storage = context.guarded(|| Storage::new(context.clone()))?;
        Ok(Self {
            context,
            storage,
            initial_contacts,
            plans: HashMap::new(),
            uploaded_params: Params::default(),
            uploaded_lists: HostLists::default(),
            uploaded_prescribed: Arc::default(),
            uploaded_baselines: Arc::default(),
            uploaded_array_bodies: Arc::default(),
        })
    }

    /// Grows the buffers for a job, and uploads its input.
    pub fn load(&mut self, job: &Job) -> Result<()> {
        let max_bytes = self.context.largest_buffer();
        let storage = &mut self.storage;
        storage.grow(storage.capacity().for_job(&job.params, self.initial_contacts, max_bytes))?;
        if self.uploaded_params != job.params {
            self.uploaded_params = job.params;
            storage.write("params", &[job.params]);
        }
        match &job.work {
            Work::Edit(batch) => {
                storage.write(Buffer::Edits.name(), &batch.edits);
                storage.write(Buffer::NewBodies.name(), &batch.bodies);
                storage.write(Buffer::NewColliders.name(), &batch.colliders);
            }
            Work::Step { lists, motion, .. } => {
                let HostLists { attractors, floaters, pieces, given_coefficients, .. } =
                    &mut self.uploaded_lists;
                upload_if_new(storage, Buffer::Attractors, &lists.attractors, attractors);
                upload_if_new(storage, Buffer::Floaters, &lists.floaters, floaters);
                storage.write_tables(&lists.tables);
                upload_if_new(storage, Buffer::ShapePieces, &lists.pieces, pieces);
                upload_if_new(
                    storage,
                    Buffer::GivenCoefficients,
                    &lists.given_coefficients,
                    given_coefficients,
                );
                let prescribed = &mut self.uploaded_prescribed;
                upload_if_new(storage, Buffer::PrescribedBodies, &motion.bodies, prescribed);
                storage.write(Buffer::MotionCurves.name(), &motion.curves);
                storage.write(Buffer::MotionPieces.name(), &motion.pieces);
            }
            Work::WriteArray { bodies, .. } | Work::ReadArray(bodies) | Work::MarkStart(bodies) => {
                upload_if_new(
                    storage,
                    Buffer::ArrayBodies,
                    bodies,
                    &mut self.uploaded_array_bodies,
                );
                if let Work::WriteArray { values, .. } = &job.work {
                    storage.write(Buffer::ArrayValues.name(), values);
                }
            }
            Work::Reset(mask) => storage.write(Buffer::ResetMask.name(), mask),
            Work::Tables(tables) => storage.write_tables(tables),
            Work::Geometry { start, geometry } => {
                storage.write_at(Buffer::Geometry.name(), *start, geometry)
            }
            Work::LinkEdits(link_edits) => storage.write(Buffer::LinkEdits.name(), link_edits),
            Work::Query { queries, .. } => storage.write(Buffer::Queries.name(), queries),
            Work::Metrics(baselines) => {
                upload_if_new(storage, Buffer::Baselines, baselines, &mut self.uploaded_baselines)
            }
            Work::ListContacts(selected) => storage.write(Buffer::SelectedBodies.name(), selected),
            Work::Restore(saved) => {
                let needed =
                    Status { new_pair_count: saved.status[0].pair_count, ..Status::default() };
                storage.grow(storage.capacity().after_overflow(
                    &needed,
                    &job.params,
                    max_bytes,
                )?)?;
                for &buffer in Buffer::PERSISTENT {
                    storage.write(buffer.name(), saved.column(buffer).words());
                }
            }
            Work::Poses | Work::BuildBvh | Work::Read(_) | Work::Deferred(_) => {}
        }
        Ok(())
    }

    /// The plan of the job that was loaded last. It is rebuilt only if the capacities, or the
    /// parameters that decide its dispatches, have changed.
    pub fn plan(&mut self, job: &Job) -> Result<Arc<Plan>> {
        let kind = job.main_pass();
        if !self.plans.get(&kind).is_some_and(|plan| plan.is_valid_for(&job.params, &self.storage))
        {
            self.plans.insert(kind, Arc::new(Plan::new(job, &self.context, &mut self.storage)?));
        }
        Ok(self.plans[&kind].clone())
    }

    /// Records these stages of a plan in one compute pass.
    pub fn record(&mut self, plan: &Plan, stages: &[usize]) -> wgpu::CommandEncoder {
        let mut encoder = self.context.encoder();
        self.storage.counters.dispatches += plan.record(
            stages,
            &self.storage,
            &mut encoder.begin_compute_pass(&Default::default()),
        );
        encoder
    }

    /// Submits one stage of the job that was loaded last.
    pub fn run_stage(&mut self, job: &Job, stage: usize) -> Result<()> {
        let plan = self.plan(job)?;
        let encoder = self.record(&plan, &[stage]);
        self.context.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Grows the buffers to what a halted step asked for, and clears the halt so that it can be
    /// redone, or resumed if it was paused.
    pub fn recover(&mut self, halted: &Status, params: &Params) -> Result<()> {
        let max_bytes = self.context.largest_buffer();
        let capacity = self.storage.capacity().after_overflow(halted, params, max_bytes)?;
        let mut status = Status { halted: 0, has_unread_events: 0, ..*halted };
        let mut workload = self.storage.provision().workload;
        if halted.halted == PAUSED {
            self.storage.grow(capacity)?;
            workload.substep_passes |= halted.has_unfused_bodies != 0;
            workload.hard_iterations = workload.hard_iterations.max(halted.hard_iterations);
        } else if halted.has_unread_events == 0 {
            self.storage.grow_for_redo(capacity)?;
            status.rebuild = 1;
            self.storage.counters.redone_steps += 1;
        }
        workload.rebuilds |= status.rebuild != 0;
        self.storage.provide(|provision| provision.workload = workload);
        self.storage.write(Buffer::Status.name(), &[status]);
        Ok(())
    }

    /// Compiles a job's kernels. Drivers finish compiling a kernel at its first dispatch, so the
    /// whole plan runs once with `halted` set, which makes every thread return at once.
    pub fn warm_up(&mut self, job: &Job) -> Result<()> {
        self.load(job)?;
        let clock = Instant::now();
        let plan = self.plan(job)?;
        let status = self.status()?;
        self.storage.write(Buffer::Status.name(), &[Status { halted: 1, ..Status::default() }]);
        // No step has written the arguments of an indirect dispatch yet.
        self.storage.provide(|provision| provision.skips_sleepers = false);
        let encoder = self.record(&plan, &plan.select(self.storage.provision().workload, false));
        self.context.queue.submit([encoder.finish()]);
        self.storage.write(Buffer::Status.name(), &[status]);
        self.status()?;
        self.storage.counters.compile_time += clock.elapsed();
        Ok(())
    }

    /// Waits for the events of a step that made more than came back with its status. Any later step
    /// has halted before it could overwrite them.
    pub fn fetch_events(&mut self, count: u32) -> Result<Vec<u32>> {
        self.storage.counters.waits += 1;
        let events = [(Buffer::Events, 0..count as usize)];
        let transfer = Transfer::of_status(&mut self.storage, self.context.encoder(), &events);
        let (status, mut words) = transfer.finish(&mut self.storage)?;
        self.storage.write(Buffer::Status.name(), &[Status { has_unread_events: 0, ..status }]);
        Ok(words.remove(0))
    }

    /// Waits for the device, and returns the status.
    pub fn status(&mut self) -> Result<Status> {
        self.storage.counters.waits += 1;
        let transfer = Transfer::of_status(&mut self.storage, self.context.encoder(), &[]);
        Ok(transfer.finish(&mut self.storage)?.0)
    }

    /// The inverse of `download`, for these buffers alone. `pairs` must be the GPU's, which say where
    /// each manifold belongs.
    pub fn upload(&mut self, buffers: &[Buffer], memory: &Memory, pairs: &[Pair]) {
        for &buffer in buffers {
            match buffer {
                Buffer::Manifolds => self
                    .storage
                    .write(buffer.name(), &reads::in_slot_order(&memory.manifolds, pairs)),
                _ => self.storage.write(buffer.name(), memory.column(buffer).words()),
            }
        }
    }

    /// Waits for the device, and copies the status and the live records of these buffers into
    /// `memory`. Unlike a queued read, it is answered even if the step has halted.
    pub fn download(
        &mut self,
        params: &Params,
        buffers: &[Buffer],
        memory: &mut Memory,
    ) -> Result<()> {
        let readback = Readback::of_buffers(buffers);
        let transfer = Transfer::of_read(&mut self.storage, &readback, params);
        let (status, mut parts) = transfer.finish(&mut self.storage)?;
        // The first staging buffer held only the status.
        parts.remove(0);
        for ((buffer, _), words) in
            readback.parts.iter().zip(reads::live_parts(&readback, parts, params, &status))
        {
            memory.set(*buffer, &words);
        }
        Ok(())
    }
}

/// Writes a list to its buffer, unless that holds it already. `uploaded` is what the buffer holds.
fn upload_if_new<T: bytemuck::Pod>(
    storage: &mut Storage,
    buffer: Buffer,
    list: &Arc<[T]>,
    uploaded: &mut Arc<[T]>,
) {
    if !Arc::ptr_eq(&std::mem::replace(uploaded, list.clone()), list) {
        storage.write(buffer.name(), list);
    }
}
