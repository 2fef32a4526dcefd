//! A backend that runs the GPU's own plan stage by stage, with the CPU twins beside it.

use std::collections::BTreeMap;
use std::ops::Range;

use super::sites::{Mismatch, compare_buffer, compare_contacts};
use super::ties::unexplained;
use super::tolerance::Scope;
use crate::Result;
use crate::backend::cpu;
use crate::backend::engine::{BackendInfo, Counters, Engine, Span};
use crate::backend::gpu::Gpu;
use crate::backend::job::{Job, Work};
use crate::pipeline::buffers::{Buffer, Extent, Memory};
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{Event, Params};
use crate::pipeline::schedule::Stage;

pub const WHOLE_STEP: &str = "whole step";

#[derive(Debug, Clone, Copy, Default)]
pub struct Tally {
    pub calls: u64,
    pub records: u64,
    /// The largest error that was within its tolerance, as a share of it.
    pub worst: f32,
    /// Records that differed, and were shown to hang on rounding.
    pub ties: u64,
}

#[derive(Debug, Clone)]
pub struct Difference {
    pub step: u64,
    pub pass: &'static str,
    /// The body's slot.
    pub body: Option<u32>,
    pub detail: String,
}

#[derive(Debug, Clone, Default)]
pub struct Findings {
    pub passes: BTreeMap<Pass, Tally>,
    pub whole_step: Tally,
    pub difference: Option<Difference>,
}

pub struct Checker {
    gpu: Gpu,
    /// What the GPU holds.
    mirror: Memory,
    /// The same before each stage, and then the CPU twin's output.
    twin: Memory,
    /// What the last stage wrote on the GPU.
    written: Memory,
    steps: u64,
    events: Vec<(u64, Event)>,
    pub findings: Findings,
}

impl Checker {
    pub fn new(gpu: Gpu) -> Self {
        let [mirror, twin, written] = Default::default();
        Self {
            gpu,
            mirror,
            twin,
            written,
            steps: 0,
            events: Vec::new(),
            findings: Findings::default(),
        }
    }

    /// Returns false if the GPU ran out of room and has been given more.
    fn try_job(&mut self, job: &Job) -> Result<bool> {
        self.gpu.load(job)?;
        if let Work::Step { number, .. } = job.work {
            self.steps = number - 1;
        }
        job.load_into(&mut self.mirror);
        job.load_into(&mut self.twin);
        let mut start = matches!(job.work, Work::Step { .. }).then(|| (self.mirror.clone(), 0));
        for (index, stage) in job.stages().iter().enumerate() {
            self.gpu.run_stage(job, index)?;
            self.gpu.download(&job.params, &[], &mut self.written)?;
            if self.written.status[0].halted != 0 {
                self.gpu.recover(&self.written.status[0])?;
                self.gpu.download(&job.params, &[], &mut self.written)?;
                self.adopt(&[], &job.params);
                return Ok(false);
            }
            let has_ties = self.check_stage(stage, job)?;
            if self.findings.difference.is_some() {
                return Ok(true);
            } else if has_ties && stage.pass == Pass::Narrowphase {
                // Both sets of contacts are right, and would lead to different steps.
                start = Some((self.mirror.clone(), index + 1));
            }
        }
        if let Some((start, first)) = start {
            self.check_step(&start, &job.stages()[first..], &job.params);
            self.steps += 1;
        }
        self.events.extend(job.deliver(&self.mirror));
        Ok(true)
    }

    /// Returns whether it had ties.
    fn check_stage(&mut self, stage: &Stage, job: &Job) -> Result<bool> {
        let (params, is_of_next_step) = (
            &job.params,
            matches!(job.work, Work::Edit(_) | Work::LinkEdits(_) | Work::Step { .. }),
        );
        // The sort's lists are scratch, which holds nothing in a step that keeps its pairs.
        let keeps_pairs = self.written.status[0].rebuild == 0;
        let is_live = |buffer: &Buffer| !(keeps_pairs && buffer.extent() == Extent::Entries);
        let outputs: Vec<Buffer> =
            stage.pass.info().writes.iter().copied().filter(is_live).collect();
        self.gpu.download(params, &outputs, &mut self.written)?;
        cpu::run(stage, &mut self.twin, params);

        let tally = self.findings.passes.entry(stage.pass).or_default();
        let ties_before = tally.ties;
        tally.calls += 1;
        let compare =
            |&buffer| compare_buffer(buffer, &self.written, &self.twin, params, Scope::Pass, tally);
        let mut mismatches: Vec<Mismatch> = outputs.iter().flat_map(compare).collect();
        if !stage.pass.info().exact {
            mismatches =
                unexplained(mismatches, &self.mirror, std::slice::from_ref(stage), params, tally);
        }
        let has_ties = tally.ties > ties_before;
        let step = self.steps + u64::from(is_of_next_step);
        self.findings.difference = difference(step, stage.pass.name(), &mismatches, &self.twin);
        self.adopt(&outputs, params);
        Ok(has_ties)
    }

    /// Runs the whole step on the CPU alone, from where the GPU began it.
    fn check_step(&mut self, start: &Memory, stages: &[Stage], params: &Params) {
        let mut alone = start.clone();
        stages.iter().for_each(|stage| cpu::run(stage, &mut alone, params));

        let tally = &mut self.findings.whole_step;
        tally.calls += 1;
        let mut mismatches = compare_contacts(&self.mirror, &alone);
        mismatches.extend(compare_buffer(
            Buffer::States,
            &self.mirror,
            &alone,
            params,
            Scope::Step,
            tally,
        ));
        let mismatches = unexplained(mismatches, start, stages, params, tally);
        self.findings.difference = difference(self.steps + 1, WHOLE_STEP, &mismatches, &alone);
    }

    /// Goes on from the GPU's output, so that rounding never adds up.
    fn adopt(&mut self, outputs: &[Buffer], params: &Params) {
        for memory in [&mut self.mirror, &mut self.twin] {
            for &buffer in outputs.iter().chain(&[Buffer::Status]) {
                memory.set(buffer, self.written.column(buffer).words());
            }
            memory.fit(params);
        }
    }
}

fn difference(
    step: u64,
    pass: &'static str,
    mismatches: &[Mismatch],
    cpu: &Memory,
) -> Option<Difference> {
    let first = mismatches.first()?;
    let body = mismatches.iter().find_map(|mismatch| mismatch.site.body(cpu));
    Some(Difference { step, pass, body, detail: first.to_string() })
}

impl Engine for Checker {
    fn info(&self) -> BackendInfo {
        self.gpu.info()
    }

    fn sibling(&self) -> Result<Box<dyn Engine>> {
        Ok(Box::new(Self::new(self.gpu.emptied()?)))
    }

    fn submit(&mut self, job: Job) -> Result<()> {
        while self.findings.difference.is_none() && !self.try_job(&job)? {}
        // After a difference the GPU stays as it is, but must still have room to be read.
        self.gpu.load(&job)
    }

    fn prepare(&mut self, job: &Job) -> Result<()> {
        self.gpu.prepare(job)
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

    fn read(&mut self, buffer: Buffer, ranges: &[Range<usize>]) -> Result<Vec<u32>> {
        self.gpu.read(buffer, ranges)
    }

    fn memory(&self) -> Vec<(&'static str, u64)> {
        self.gpu.memory()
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
