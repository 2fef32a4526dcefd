//! What a command prints: text for people, or the same as JSON.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::failure::Failure;
use crate::BackendInfo;

/// The result of running a command.
pub type Outcome = Result<Output, Failure>;

pub struct Output {
    pub lines: Vec<String>,
    pub json: serde_json::Value,
    pub status: u8,
}

impl Output {
    pub fn new(lines: Vec<String>, json: serde_json::Value) -> Self {
        Self { lines, json, status: 0 }
    }

    pub fn print(self, as_json: bool) -> Result<ExitCode, Failure> {
        let text = if as_json { format!("{:#}", self.json) } else { self.lines.join("\n") };
        match writeln!(io::stdout(), "{text}") {
            Err(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(Failure::Write("the output".into(), error))
            }
            _ => Ok(self.status.into()),
        }
    }
}

/// Writes to standard error. If that is closed there is nobody left to tell.
pub fn note(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// A bar that shows only on a terminal.
pub fn progress(steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{wide_bar} {pos}/{len} steps, {eta} left")
        .expect("the template is valid");
    ProgressBar::new(steps).with_style(style).with_finish(ProgressFinish::AndClear)
}

pub fn backend_word(info: &BackendInfo) -> &'static str {
    if info.gpu { "gpu" } else { "cpu" }
}

pub fn backend_line(info: &BackendInfo) -> String {
    let caveat =
        if info.software { " (a software adapter: its times are not a GPU's)" } else { "" };
    format!("{}{caveat}", info.name)
}

pub fn bytes(count: f64) -> String {
    match count {
        ..1e3 => format!("{count:.0} B"),
        ..1e6 => format!("{:.1} kB", count / 1e3),
        ..1e9 => format!("{:.1} MB", count / 1e6),
        _ => format!("{:.1} GB", count / 1e9),
    }
}

pub fn distance(metres: f32) -> String {
    if metres < 1.0 { format!("{:.2} mm", metres * 1e3) } else { format!("{metres:.2} m") }
}

/// An `f32` as JSON, without the digits that widening it would add.
pub fn number(value: f32) -> serde_json::Value {
    value.to_string().parse::<f64>().map_or(serde_json::Value::Null, Into::into)
}
