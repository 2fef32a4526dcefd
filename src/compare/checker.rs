//! An engine that runs the GPU's plan one stage at a time, and checks each stage against its CPU
//! twin.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::focus::Focus;
use super::mismatch::{Mismatch, compare_buffer, compare_contacts, largest_length_error};
use super::report::{Difference, Statistics, WHOLE_STEP};
use super::ties::{self, GpuSide, count_records};
use super::tolerance::{SEPARATION_ERROR, Scope};
use crate::Result;
use crate::backend::device::Context;
use crate::backend::engine::{BufferLocation, Counters, Engine, Span};
use crate::backend::gpu::Gpu;
use crate::backend::job::{Job, Work};
use crate::backend::{BackendInfo, cpu};
use crate::pipeline::buffers::{Buffer, Extent, Memory};
use crate::pipeline::constants::PAUSED;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{Event, Params};
use crate::pipeline::schedule::{Stage, Workload};

#[derive(Debug, Default)]
pub struct Findings {
    pub passes: BTreeMap<Pass, Statistics>,
    pub whole_step: Statistics,
    /// The first difference, and the slot of a body that it concerns. Only the scene knows its
    /// name.
    pub mismatch: Option<(Difference, Option<u32>)>,
}

/// The world owns the checker, so the caller reads its findings through this.
#[derive(Debug, Clone, Default)]
pub struct SharedFindings(Arc<Mutex<Findings>>);

impl SharedFindings {
    pub fn lock(&self) -> MutexGuard<'_, Findings> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub struct Checker {
    focus: Focus,
    /// Whether stages have run unchecked since `mirror` was last brought up to date.
    is_mirror_stale: bool,
    gpu: Gpu,
    context: Context,
    initial_contacts: Option<u32>,
    /// A copy of the GPU's buffers, as they are before the next stage.
    mirror: Memory,
    /// Equal to `mirror` before each stage. The CPU twin then runs on it.
    twin: Memory,
    /// The GPU's buffers at the stage from which the CPU will run the whole step.
    step_start: Memory,
    /// The buffers that the last stage wrote on the GPU.
    gpu_output: Memory,
    /// The number of the last step that was finished.
    steps: u64,
    events: Vec<(u64, Event)>,
    findings: SharedFindings,
}

impl Checker {
    pub fn new(
        context: Context,
        initial_contacts: Option<u32>,
        findings: SharedFindings,
        focus: Focus,
    ) -> Result<Self> {
        Ok(Self {
            focus,
            is_mirror_stale: false,
            gpu: Gpu::new(context.clone(), initial_contacts)?,
            context,
            initial_contacts,
            mirror: Memory::default(),
            twin: Memory::default(),
            step_start: Memory::default(),
            gpu_output: Memory::default(),
            steps: 0,
            events: Vec::new(),
            findings,
        })
    }

    fn has_differed(&self) -> bool {
        self.findings.lock().mismatch.is_some()
    }

    /// Runs and checks a job. Returns false if a GPU buffer overflowed, so that the job must be
    /// redone.
    fn try_job(&mut self, job: &Job) -> Result<bool> {
        self.gpu.execute(|gpu| gpu.load(job))?;
        if let Work::Step { number, .. } = job.work {
            self.steps = number - 1;
        }
        for memory in [&mut self.mirror, &mut self.twin, &mut self.step_start] {
            job.load_into(memory);
        }
        let mut stages = self.planned_stages(job)?;
        let is_step = matches!(job.work, Work::Step { .. });
        let checks_whole_step = is_step && self.focus == Focus::Everything;
        // The first stage of the check of the whole step.
        let mut first_stage = 0;
        if checks_whole_step {
            copy_state(&self.mirror, &mut self.step_start);
        }
        for index in 0.. {
            let Some(&stage) = stages.get(index) else { break };
            // The GPU may be handed the rebuild when it has no need of it, and must then do nothing.
            let needed = Workload::of(&self.mirror.status[0], &job.params);
            if !stage.is_needed(&Workload { rebuilds: true, ..needed }) {
                continue;
            }
            let is_checked = self.focus.includes(&stages, index, &job.params);
            if is_checked && std::mem::take(&mut self.is_mirror_stale) {
                let is_on_device = |buffer: &Buffer| !Buffer::TABLES.contains(buffer);
                self.mirror_buffers(
                    &Vec::from_iter(changing_buffers().filter(is_on_device)),
                    &job.params,
                )?;
            }
            let outputs = if is_checked { stage.pass.info().writes } else { &[] };
            self.gpu.execute(|gpu| gpu.run_stage(job, index))?;
            self.download(outputs, &job.params)?;
            let halted = self.gpu_output.status[0].halted;
            if halted != 0 {
                self.gpu.execute(|gpu| gpu.recover(&self.gpu_output.status[0], &job.params))?;
                self.download(outputs, &job.params)?;
                if halted != PAUSED {
                    self.adopt_gpu_output(&[], &job.params);
                    return Ok(false);
                }
                stages = self.planned_stages(job)?;
            }
            if !is_checked {
                self.adopt_gpu_output(&[], &job.params);
                self.is_mirror_stale = true;
                continue;
            }
            let have_diverged = self.check_stage(&stage, index, job)?;
            if self.has_differed() {
                return Ok(true);
            } else if have_diverged && checks_whole_step {
                // Both outputs are right but would lead to different steps, so the CPU's whole step
                // starts from the GPU's.
                copy_state(&self.mirror, &mut self.step_start);
                first_stage = index + 1;
            }
        }
        if checks_whole_step {
            self.check_step(&stages[first_stage..], &job.params)?;
        } else if is_step {
            self.mirror_buffers(&[Buffer::Events, Buffer::Warnings], &job.params)?;
        }
        self.steps += u64::from(is_step);
        self.events.extend(job.events_in(&self.mirror));
        Ok(true)
    }

    /// The stages of the GPU's plan, which grows when a step pauses for more iterations.
    fn planned_stages(&mut self, job: &Job) -> Result<Vec<Stage>> {
        self.gpu.execute(|gpu| Ok(gpu.plan(job)?.stages.clone()))
    }

    /// Copies the status and these buffers into `gpu_output`.
    fn download(&mut self, buffers: &[Buffer], params: &Params) -> Result<()> {
        self.gpu.execute(|gpu| gpu.download(params, buffers, &mut self.gpu_output))
    }

    fn mirror_buffers(&mut self, buffers: &[Buffer], params: &Params) -> Result<()> {
        self.download(buffers, params).map(|()| self.adopt_gpu_output(buffers, params))
    }

    /// Runs the twin of the stage that the GPU has just run, and compares their outputs. Returns
    /// whether the solver would tell them apart: by a tie, or by lengths that are rounded coarsely.
    fn check_stage(&mut self, stage: &Stage, index: usize, job: &Job) -> Result<bool> {
        let (params, info) = (&job.params, stage.pass.info());
        // The sorted entries hold nothing in a step that keeps its pair list.
        let keeps_pairs = self.gpu_output.status[0].rebuild == 0;
        let is_live = |buffer: &Buffer| !(keeps_pairs && buffer.extent() == Extent::Entries);
        let outputs: Vec<Buffer> = info.writes.iter().copied().filter(is_live).collect();
        cpu::run(stage, &mut self.twin, params);

        let shared = self.findings.clone();
        let mut findings = shared.lock();
        let statistics = findings.passes.entry(stage.pass).or_default();
        statistics.calls += 1;
        let compare = |&buffer| {
            compare_buffer(
                buffer,
                &self.gpu_output,
                &self.twin,
                params,
                Scope::of(stage.pass),
                statistics,
            )
        };
        let suspects: Vec<Mismatch> = outputs.iter().flat_map(compare).collect();
        let has_suspects = !suspects.is_empty();
        let mismatches = match info.exact || !has_suspects {
            true => suspects.clone(),
            false => self.without_ties(&suspects, (stage, index), job, &outputs)?,
        };
        if mismatches.is_empty() {
            statistics.ties += count_records(&suspects);
        }
        let is_coarse = |&buffer: &Buffer| {
            largest_length_error(buffer, &self.gpu_output, &self.twin) > SEPARATION_ERROR / 4.0
        };
        let has_coarse_lengths = stage.pass <= Pass::PrepareJoints && outputs.iter().any(is_coarse);
        // Edits count toward the step that follows them, and queries toward the one before.
        let is_of_next_step = job.is_edit() || matches!(job.work, Work::Step { .. });
        let step = self.steps + u64::from(is_of_next_step);
        findings.mismatch = first_difference(step, stage.pass.name(), &mismatches, &self.twin);
        drop(findings);
        self.adopt_gpu_output(&outputs, params);
        Ok(has_suspects || has_coarse_lengths)
    }

    /// Returns the suspects that are not ties, and leaves the GPU's buffers as they were. `index` is
    /// the stage's place in the GPU's plan.
    fn without_ties(
        &mut self,
        suspects: &[Mismatch],
        (stage, index): (&Stage, usize),
        job: &Job,
        outputs: &[Buffer],
    ) -> Result<Vec<Mismatch>> {
        let Self { gpu, mirror, twin, gpu_output, .. } = self;
        let mut overwritten = Vec::new();
        let mut run_on_gpu = |buffers: &[Buffer], memory: &mut Memory| {
            overwritten = buffers.to_vec();
            gpu.execute(|gpu| {
                gpu.upload(buffers, memory, &mirror.pairs);
                gpu.run_stage(job, index)?;
                gpu.download(&job.params, outputs, memory)
            })
        };
        let gpu_side = GpuSide { outputs: [gpu_output, twin], run: &mut run_on_gpu };
        let mismatches = ties::without_ties(
            suspects,
            mirror,
            &[*stage],
            &job.params,
            Scope::of(stage.pass),
            Some(gpu_side),
        )?;
        gpu.execute(|gpu| {
            gpu.upload(&overwritten, mirror, &mirror.pairs);
            gpu.upload(&[outputs, &[Buffer::Status]].concat(), gpu_output, &mirror.pairs);
            Ok(mismatches)
        })
    }

    /// Runs these stages on the CPU alone, from the GPU's input, and compares the ends of the step.
    fn check_step(&mut self, stages: &[Stage], params: &Params) -> Result<()> {
        let (input, on_cpu) = (&self.step_start, &mut self.twin);
        copy_state(input, on_cpu);
        stages.iter().for_each(|stage| cpu::run(stage, on_cpu, params));

        let mut findings = self.findings.lock();
        let (on_gpu, statistics) = (&self.mirror, &mut findings.whole_step);
        statistics.calls += 1;
        let mut suspects = compare_contacts(on_gpu, on_cpu);
        let states =
            compare_buffer(Buffer::States, on_gpu, on_cpu, params, Scope::Step, statistics);
        suspects.extend(states);
        let mismatches = ties::without_ties(&suspects, input, stages, params, Scope::Step, None)?;
        if mismatches.is_empty() {
            statistics.ties += count_records(&suspects);
        }
        findings.mismatch = first_difference(self.steps + 1, WHOLE_STEP, &mismatches, on_cpu);
        copy_state(on_gpu, on_cpu);
        Ok(())
    }

    /// Makes both backends go on from the GPU's output, so that rounding errors never accumulate.
    fn adopt_gpu_output(&mut self, outputs: &[Buffer], params: &Params) {
        for memory in [&mut self.mirror, &mut self.twin] {
            for &buffer in outputs.iter().chain(&[Buffer::Status]) {
                memory.set(buffer, self.gpu_output.column(buffer).words());
            }
            memory.fit(params);
        }
    }
}

/// Every buffer but the geometry, which is large, and which no pass writes.
fn changing_buffers() -> impl Iterator<Item = Buffer> {
    Buffer::ALL.iter().copied().filter(|&buffer| buffer != Buffer::Geometry)
}

fn copy_state(from: &Memory, to: &mut Memory) {
    for buffer in changing_buffers() {
        to.set(buffer, from.column(buffer).words());
    }
}

fn first_difference(
    step: u64,
    pass: &'static str,
    mismatches: &[Mismatch],
    cpu: &Memory,
) -> Option<(Difference, Option<u32>)> {
    let detail = mismatches.first()?.to_string();
    let body_slot = mismatches.iter().find_map(|mismatch| mismatch.site.body(cpu));
    Some((Difference { step, pass, body: None, detail }, body_slot))
}

impl Engine for Checker {
    fn info(&self) -> BackendInfo {
        self.gpu.info()
    }

    fn context(&self) -> Option<&Context> {
        self.gpu.context()
    }

    fn location(&self) -> BufferLocation<'_> {
        self.gpu.location()
    }

    fn sibling(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::new(
            self.context.clone(),
            self.initial_contacts,
            self.findings.clone(),
            self.focus,
        )?))
    }

    fn submit(&mut self, job: Job) -> Result<()> {
        match job.work {
            Work::Deferred(make_jobs) => {
                make_jobs().into_iter().try_for_each(|job| self.submit(job))
            }
            Work::Read(_) => self.gpu.submit(job).and_then(|()| self.gpu.wait()),
            _ => {
                while !self.has_differed() && !self.try_job(&job)? {}
                Ok(())
            }
        }
    }

    fn warm_up(&mut self, job: &Job) -> Result<()> {
        self.gpu.warm_up(job)
    }

    fn wait(&mut self) -> Result<()> {
        self.gpu.wait()
    }

    fn poll(&mut self) -> Result<()> {
        self.gpu.poll()
    }

    fn take_events(&mut self) -> Vec<(u64, Event)> {
        std::mem::take(&mut self.events)
    }

    fn buffer_sizes(&self) -> Vec<(&'static str, u64)> {
        self.gpu.buffer_sizes()
    }

    fn counters(&self) -> Counters {
        self.gpu.counters()
    }

    fn start_timing(&mut self) -> Result<()> {
        self.gpu.start_timing()
    }

    fn stop_timing(&mut self) -> Vec<Span> {
        self.gpu.stop_timing()
    }
}
