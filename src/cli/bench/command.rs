//! Checks the input, runs the comparison and the cases, and writes the plot.

use std::path::Path;

use super::arguments::Arguments;
use super::baseline::Baseline;
use super::cases::{self, Case};
use super::machine::Machine;
use super::measure::{Stop, measure};
use super::report::{Report, Row};
use super::{json, markdown, verdict};
use crate::Error;
use crate::cli::failure::Failure;
use crate::cli::files::{check_replaceable, refuse_overwrite, warn_of_ending};
use crate::cli::interrupt::{INTERRUPTED, Interrupt};
use crate::cli::options::select_backend;
use crate::cli::output::{Outcome, Output, backend_label, note};
use crate::io::{self, plot};

pub fn execute(arguments: &Arguments) -> Outcome {
    let backend = select_backend(arguments.backend, arguments.adapter.as_deref())?;
    let baseline = arguments.baseline.as_deref().map(Baseline::open).transpose()?;
    let cases = cases::load(arguments)?;
    if let Some(plot) = &arguments.plot {
        let mut inputs = arguments.baseline.iter();
        inputs.try_for_each(|input| refuse_overwrite(plot, input, "the baseline"))?;
        check_replaceable(plot)?;
        warn_of_ending(plot, "svg");
    }
    let machine = Machine::open(backend)?;
    if let Some((baseline, path)) = baseline.as_ref().zip(arguments.baseline.as_ref()) {
        baseline.check(path, &cases, &machine.backend, arguments)?;
    }

    let interrupt = Interrupt::listen();
    let verdict = machine.context().filter(|_| !arguments.no_compare).and_then(|context| {
        note("Compiling shaders, and checking the GPU against the CPU reference.");
        verdict::compare(context, &interrupt)
    });
    let mut report = Report { arguments, machine, baseline, verdict, rows: Vec::new() };
    for (index, case) in cases.iter().enumerate() {
        let title =
            format!("[{}/{}] {}, {} bodies", index + 1, cases.len(), case.name, case.bodies);
        let row = run_case(&title, case, &mut report, &interrupt);
        report.rows.push(row);
    }

    // The times are printed even if the plot cannot be written.
    let plotted = arguments.plot.iter().try_for_each(|path| write_plot(path, &report));
    if let Err(failure) = &plotted {
        note(format_args!("error: {failure}"));
    }
    let status = match interrupt.is_requested() {
        true => INTERRUPTED,
        false => u8::from(!report.passed() || plotted.is_err()),
    };
    Ok(Output { lines: markdown::lines(&report), json: json::as_json(&report), status })
}

/// Measures a case, and tells of it on standard error under `title`.
fn run_case<'a>(
    title: &str,
    case: &'a Case,
    report: &mut Report,
    interrupt: &Interrupt,
) -> Row<'a> {
    let Report { arguments, machine, baseline, .. } = report;
    let old_ms = baseline.as_ref().and_then(|baseline| baseline.time_of(case, &machine.backend));
    if interrupt.is_requested() {
        return Row { case, outcome: Err(Stop::Interrupted), old_ms };
    }
    note(title);
    let row = Row { case, outcome: measure(case, arguments, machine, interrupt), old_ms };
    if let Some(measured) = row.measurement() {
        note(format_args!("    {} ms per step", markdown::format_ms(measured.ms_per_step)));
        measured.warnings.iter().for_each(|warning| note(format_args!("    warning: {warning}")));
    }
    row.error().iter().for_each(|(label, message)| note(format_args!("    {label}: {message}")));
    if matches!(row.outcome, Err(Stop::Failed(Failure::Library(Error::Device(_))))) {
        machine.reopen();
    }
    row
}

fn write_plot(path: &Path, report: &Report) -> Result<(), Failure> {
    let mut chart = plot::Chart::of_step_times(&backend_label(&report.machine.backend));
    for row in &report.rows {
        if let Some(measured) = row.measurement() {
            chart.add(&row.case.name, (row.case.bodies as f64, measured.ms_per_step));
        }
    }
    plot::svg(&[chart])
        .and_then(|svg| io::save(path, svg.as_bytes()))
        .map_err(|error| Failure::Write(path.to_owned(), error))
}
