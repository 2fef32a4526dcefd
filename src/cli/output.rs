//! What a command prints: text for people, or the same as JSON.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::failure::Failure;
use crate::BackendInfo;
use crate::platform::page;

/// The result of running a command.
pub type Outcome = Result<Output, Failure>;

/// A command's result in both forms, and its exit code.
pub struct Output {
    pub lines: Vec<String>,
    pub json: serde_json::Value,
    pub status: u8,
}

impl Output {
    pub fn new(lines: Vec<String>, json: serde_json::Value) -> Self {
        Self { lines, json, status: 0 }
    }

    /// Writes one of the forms to standard output, or to standard error if a table has gone there. A
    /// closed pipe, as after `| head`, is no error.
    pub fn print(self, as_json: bool, is_stdout_taken: bool) -> Result<u8, Failure> {
        let text = if as_json { format!("{:#}", self.json) } else { self.lines.join("\n") };
        if is_stdout_taken {
            note(text);
            return Ok(self.status);
        }
        match writeln!(io::stdout(), "{text}") {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::Write("the output".into(), error))
            }
            _ => Ok(self.status),
        }
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn note(message: impl Display) {
    match page() {
        Some(page) => page.note(&message.to_string()),
        None => _ = writeln!(io::stderr(), "{message}"),
    }
}

/// A progress bar on standard error, which shows only on a terminal.
pub fn progress_bar(steps: u64) -> ProgressBar {
    bar_with_template(steps, "{wide_bar} {pos}/{len} steps, {eta} left")
}

/// The same with a message in place of the count.
pub fn progress_bar_of_runs(length: u64) -> ProgressBar {
    bar_with_template(length, "{wide_bar} {msg}, {eta} left")
}

fn bar_with_template(length: u64, template: &str) -> ProgressBar {
    let style = ProgressStyle::with_template(template).expect("the template is valid");
    ProgressBar::new(length).with_style(style).with_finish(ProgressFinish::AndClear)
}

/// The value of the JSON key `backend`.
pub fn backend_id(info: &BackendInfo) -> &'static str {
    if info.gpu { "gpu" } else { "cpu" }
}

/// The backend's name for people, with a warning if it is a software adapter.
pub fn backend_label(info: &BackendInfo) -> String {
    let caveat =
        if info.software { " (a software adapter: its times are not a GPU's)" } else { "" };
    format!("{}{caveat}", info.name)
}

/// Formats a size in decimal units.
pub fn format_bytes(count: f64) -> String {
    match count {
        ..1e3 => format!("{count:.0} B"),
        ..1e6 => format!("{:.1} kB", count / 1e3),
        ..1e9 => format!("{:.1} MB", count / 1e6),
        _ => format!("{:.1} GB", count / 1e9),
    }
}

/// Formats a length in millimetres or metres.
pub fn format_distance(metres: f32) -> String {
    if metres < 1.0 {
        format!("{} mm", format_decimals(f64::from(metres * 1e3), 2))
    } else {
        format!("{metres:.2} m")
    }
}

/// A number with this many decimals, or with an exponent if those would show nothing of it.
pub fn format_decimals(value: f64, decimals: usize) -> String {
    let is_too_small = value != 0.0 && value.abs() < 0.5 * 0.1_f64.powi(decimals as i32);
    if is_too_small { format!("{value:.2e}") } else { format!("{value:.decimals$}") }
}

/// An `f32` as a JSON number, without the spurious digits that a cast to `f64` would add.
pub fn json_number(value: f32) -> serde_json::Value {
    value.to_string().parse::<f64>().map_or(serde_json::Value::Null, Into::into)
}
