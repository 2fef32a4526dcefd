use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use indicatif::ProgressBar;
use serde_json::{Value, json};

use super::failure::Failure;
use super::options::Simulation;
use super::output::{Outcome, Output, backend_line, backend_word, bytes, progress};
use crate::backend::engine::{Counters, Span};
use crate::pipeline::passes::Pass;
use crate::{BackendInfo, Playback};

const DEFAULT_STEPS: u64 = 120;

#[derive(Args)]
#[command(mut_arg("steps", |steps| steps.help("How many steps to measure [default: 120]")))]
pub struct Arguments {
    #[command(flatten)]
    simulation: Simulation,
    /// Run this many steps before measuring, so that contacts have formed
    #[arg(long, value_name = "N", default_value = "0")]
    skip: u32,
    /// Write every call of every pass as a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE")]
    chrome_trace: Option<PathBuf>,
}

struct Profile {
    info: BackendInfo,
    steps: f64,
    /// From a run of its own, as timing each pass adds waits and reads.
    ms_per_step: f64,
    counters: [Counters; 2],
    /// Calls and milliseconds, per step.
    passes: BTreeMap<Pass, (f64, f64)>,
    buffers: Vec<(&'static str, u64)>,
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let simulation = &arguments.simulation;
    let scene = simulation.scene()?;
    let steps = simulation.length(&scene).unwrap_or(DEFAULT_STEPS);
    if steps == 0 {
        return Err(Failure::Usage("`profile` needs at least one step".into()));
    }
    let mut playback = simulation.start(&scene)?;
    let trace = arguments
        .chrome_trace
        .as_ref()
        .map(|path| simulation.create(path).map(|file| (path, file)))
        .transpose()?;
    let bar = progress(2 * (steps + u64::from(arguments.skip)));

    advance(&mut playback, arguments.skip.into(), &bar)?;
    let (before, clock) = (playback.world().engine().counters(), Instant::now());
    advance(&mut playback, steps, &bar)?;
    let ms_per_step = clock.elapsed().as_secs_f64() * 1e3 / steps as f64;
    let (info, counters) =
        (playback.world().backend(), [before, playback.world().engine().counters()]);
    let mut buffers = playback.world().engine().memory();
    buffers.sort_by_key(|&(_, size)| std::cmp::Reverse(size));

    drop(playback);
    let mut playback = scene.start(if info.gpu {
        crate::Backend::Adapter(info.name.clone())
    } else {
        crate::Backend::Cpu
    })?;
    playback.world().warm_up()?;
    advance(&mut playback, arguments.skip.into(), &bar)?;
    playback.world().engine().start_timing()?;
    advance(&mut playback, steps, &bar)?;
    let spans = playback.world().engine().stop_timing();
    if let Some((path, file)) = trace {
        write_chrome_trace(file, &spans, &info)
            .map_err(|error| Failure::Write(path.clone(), error))?;
    }

    let mut profile = Profile {
        info,
        steps: steps as f64,
        ms_per_step,
        counters,
        passes: BTreeMap::new(),
        buffers,
    };
    for span in spans {
        let (calls, ms) = profile.passes.entry(span.pass).or_default();
        *calls += 1.0 / profile.steps;
        *ms += span.duration.as_secs_f64() * 1e3 / profile.steps;
    }
    Ok(Output::new(profile.lines(), profile.as_json()))
}

fn advance(playback: &mut Playback, steps: u64, bar: &ProgressBar) -> Result<(), Failure> {
    for _ in 0..steps {
        playback.step()?;
        playback.world().poll_events()?;
        bar.inc(1);
    }
    Ok(playback.world().wait()?)
}

fn write_chrome_trace(mut file: impl Write, spans: &[Span], info: &BackendInfo) -> io::Result<()> {
    let title =
        json!({ "ph": "M", "name": "process_name", "pid": 1, "args": { "name": info.name } });
    write!(file, "{{\"traceEvents\":[\n{title}")?;
    for span in spans {
        let [start, duration] =
            [span.start, span.duration].map(|time| time.as_nanos() as f64 / 1e3);
        write!(
            file,
            ",\n{}",
            json!({ "ph": "X", "name": span.pass.name(), "pid": 1, "tid": 1, "ts": start, "dur": duration })
        )?;
    }
    writeln!(file, "\n]}}")?;
    file.flush()
}

impl Profile {
    fn total(&self, counter: impl Fn(&Counters) -> u64) -> u64 {
        counter(&self.counters[1]) - counter(&self.counters[0])
    }

    fn per_step(&self, counter: impl Fn(&Counters) -> u64) -> f64 {
        self.total(counter) as f64 / self.steps
    }

    fn share(&self, ms: f64) -> f64 {
        ms / self.passes.values().map(|(_, ms)| ms).sum::<f64>().max(f64::MIN_POSITIVE)
    }

    fn memory(&self) -> u64 {
        self.buffers.iter().map(|(_, size)| size).sum()
    }

    fn lines(&self) -> Vec<String> {
        let mut lines = vec![
            format!("{}, {} steps\n", backend_line(&self.info), self.steps),
            format!("{:<16}{:>12}{:>12}{:>9}", "pass", "calls / step", "ms / step", "share"),
        ];
        lines.extend(self.passes.iter().map(|(pass, &(calls, ms))| {
            format!("{:<16}{calls:>12.1}{ms:>12.3}{:>8.1}%", pass.name(), 100.0 * self.share(ms))
        }));
        lines
            .push(format!("\nstep time       {:.3} ms, with the passes untimed", self.ms_per_step));
        if self.info.gpu {
            lines.extend([
                format!("dispatches      {:.1} per step", self.per_step(|c| c.dispatches)),
                format!("uploaded        {} per step", bytes(self.per_step(|c| c.bytes_uploaded))),
                format!("read back       {} per step", bytes(self.per_step(|c| c.bytes_read_back))),
                format!("redone steps    {}", self.total(|c| c.redone_steps)),
                format!("waits           {}", self.total(|c| c.waits)),
                format!(
                    "made            {} buffers, {} bind groups",
                    self.total(|c| c.buffers_made),
                    self.total(|c| c.bind_groups_made)
                ),
            ]);
        }
        lines.push(format!("\n{:<16}{:>12}", "buffer", "memory"));
        let rows = self
            .buffers
            .iter()
            .copied()
            .filter(|&(_, size)| size > 0)
            .chain([("total", self.memory())]);
        lines.extend(rows.map(|(name, size)| format!("{name:<16}{:>12}", bytes(size as f64))));
        lines
    }

    fn as_json(&self) -> Value {
        let pass = |(pass, &(calls, ms)): (&Pass, &(f64, f64))| json!({ "pass": pass.name(), "calls_per_step": (calls * 1e6).round() / 1e6, "ms_per_step": ms, "share": self.share(ms) });
        json!({
            "backend": backend_word(&self.info),
            "adapter": self.info.name,
            "software_adapter": self.info.software,
            "steps": self.steps as u64,
            "ms_per_step": self.ms_per_step,
            "passes": self.passes.iter().map(pass).collect::<Vec<_>>(),
            "dispatches_per_step": self.per_step(|c| c.dispatches),
            "bytes_uploaded_per_step": self.per_step(|c| c.bytes_uploaded),
            "bytes_read_back_per_step": self.per_step(|c| c.bytes_read_back),
            "redone_steps": self.total(|c| c.redone_steps),
            "waits": self.total(|c| c.waits),
            "buffers_made": self.total(|c| c.buffers_made),
            "bind_groups_made": self.total(|c| c.bind_groups_made),
            "memory_bytes": self.memory(),
            "buffers": self.buffers.iter().map(|(name, size)| json!({ "buffer": name, "bytes": size })).collect::<Vec<_>>(),
        })
    }
}
