//! Walks through two traces side by side, and reports where they differ.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::traces::{Sample, Trace};
use crate::cli::failure::Failure;
use crate::cli::output::{Outcome, Output, format_distance};

/// Times are written to the microsecond.
const SAME_TIME: f64 = 1.5e-6;

#[derive(Args)]
pub struct Arguments {
    /// A .csv or .npz file from `run --trace`
    a: PathBuf,
    /// Another. The two are compared at the times that both have
    b: PathBuf,
    /// Exit with 1 if a body is ever further than this from where the other trace has it
    #[arg(
        long,
        value_name = "METRES",
        default_value = "0",
        value_parser = parse_tolerance,
        allow_negative_numbers = true
    )]
    tolerance: f64,
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|metres: &f64| *metres >= 0.0).ok_or("must be 0 or more metres")
}

/// A body at a sample of the first trace.
struct Place {
    step: u64,
    time: f64,
    body: String,
}

#[derive(Default)]
struct Findings {
    samples: u64,
    /// Of the last sample that was compared.
    last_step: u64,
    largest: Option<(f64, Place)>,
    /// The first difference that fails, and a sentence about it.
    first: Option<(Place, String)>,
}

impl Findings {
    fn compare(&mut self, a: &Sample, b: &Sample, arguments: &Arguments) {
        (self.samples, self.last_step) = (self.samples + 1, a.step);
        let place = |body: &str| Place { step: a.step, time: a.time, body: body.to_owned() };
        let missing =
            |body: &str, path: &Path| (place(body), format!("is not in {}", path.display()));
        let mut others: HashMap<&str, _> = b.bodies.iter().map(|(name, p)| (&**name, *p)).collect();
        for (name, position) in &a.bodies {
            let Some(distance) = others.remove(&**name).map(|other| position.distance(other))
            else {
                self.first.get_or_insert_with(|| missing(name, &arguments.b));
                continue;
            };
            if self.largest.as_ref().is_none_or(|(largest, _)| distance > *largest) {
                self.largest = Some((distance, place(name)));
            }
            if distance > arguments.tolerance && self.first.is_none() {
                self.first =
                    Some((place(name), format!("is {} apart", format_distance(distance as f32))));
            }
        }
        if let Some((name, _)) = b.bodies.iter().find(|(name, _)| others.contains_key(&**name)) {
            self.first.get_or_insert_with(|| missing(name, &arguments.a));
        }
    }
}

pub fn execute(arguments: &Arguments) -> Outcome {
    let (mut a, mut b) = (Trace::open(&arguments.a)?, Trace::open(&arguments.b)?);
    let mut traces = [a.samples()?, b.samples()?];
    let mut findings = Findings::default();
    // The last step and time of each trace.
    let (mut current, mut ends) = ([None, None], [(0, 0.0); 2]);
    loop {
        for k in 0..2 {
            if current[k].is_none() {
                current[k] = traces[k].next().transpose()?;
            }
            ends[k] =
                current[k].as_ref().map_or(ends[k], |sample: &Sample| (sample.step, sample.time));
        }
        match &current {
            [None, None] => break,
            [Some(a), Some(b)] if (a.time - b.time).abs() <= SAME_TIME => {
                findings.compare(a, b, arguments);
                current = [None, None];
            }
            [Some(a), Some(b)] => current[usize::from(b.time < a.time)] = None,
            _ => current = [None, None],
        }
    }
    if findings.samples == 0 {
        return Err(Failure::Usage("the two traces have no time in common".into()));
    } else if findings.first.is_none()
        && findings.last_step == 0
        && ends.iter().all(|end| end.0 > 0)
    {
        let problem = "the two traces have no time in common but their start. Write them with \
                       timesteps and --every that meet";
        return Err(Failure::Usage(problem.into()));
    }
    Ok(report(&findings, ends, arguments))
}

fn report(findings: &Findings, ends: [(u64, f64); 2], arguments: &Arguments) -> Output {
    let describe =
        |Place { step, time, body }: &Place| format!("`{body}` at step {step} ({time} s)");
    let first = findings.first.as_ref();
    // A run that was cut short must not pass. Two timesteps may end up to half a step apart.
    let timestep =
        ends.map(|(step, time)| time / step.max(1) as f64).into_iter().fold(0.0, f64::max);
    let [(_, end_a), (_, end_b)] = ends;
    let problem = first.map(|(place, what)| format!("{} {what}", describe(place))).or_else(|| {
        let [a, b] = [&arguments.a, &arguments.b].map(|path| path.display());
        ((end_a - end_b).abs() > 0.999 * timestep + SAME_TIME)
            .then(|| format!("{a} ends at {end_a} s, and {b} at {end_b} s"))
    });
    let largest = findings.largest.as_ref();
    let mut lines = vec![format!("compared      {} samples", findings.samples)];
    lines.extend(largest.map(|(distance, place)| match distance {
        0.0 => "distance      none".to_owned(),
        _ => format!(
            "distance      at most {}, for {}",
            format_distance(*distance as f32),
            describe(place)
        ),
    }));
    lines.push(problem.as_ref().map_or("PASSED".into(), |problem| format!("FAILED: {problem}")));
    let json = json!({
        "passed": problem.is_none(),
        "max_distance": largest.map_or(0.0, |&(distance, _)| distance),
        "first_step": first.map(|(place, _)| place.step),
        "body": first.map(|(place, _)| &place.body),
        "problem": problem,
        "samples": findings.samples,
        "tolerance": arguments.tolerance,
    });
    Output { lines, json, status: problem.is_some().into() }
}
