//! The `flotsam` command, and the runs of a study.

use std::cell::{Cell, OnceCell};
use std::ffi::OsString;
use std::time::Instant;

use flotsam::cli::{self, embed};
use pyo3::prelude::*;
use serde_json::Value;

use crate::errors::Result;
use crate::session::{SIGNAL_INTERVAL, detached};

/// Returns the exit status. The command takes over the process's signals, and may end the process.
#[pyfunction]
pub fn main(py: Python<'_>, arguments: Vec<OsString>) -> Result<u8> {
    detached(py, || Ok(cli::main_with(arguments)))
}

/// Returns a JSON list, which has each run's summary or its error.
#[pyfunction]
pub fn study(
    py: Python<'_>,
    arguments: Vec<String>,
    keys: Vec<String>,
    runs: Vec<Vec<String>>,
) -> Result<String> {
    detached(py, || {
        let (last_look, interrupt) = (Cell::new(Instant::now()), OnceCell::new());
        let should_stop = || {
            if interrupt.get().is_none() && last_look.get().elapsed() > SIGNAL_INTERVAL {
                // An interpreter that is shutting down has no signals to give.
                if let Some(Err(exception)) = Python::try_attach(|py| py.check_signals()) {
                    _ = interrupt.set(exception);
                }
                last_look.set(Instant::now());
            }
            interrupt.get().is_some()
        };
        let outcomes = embed::study_rows(&arguments, &keys, &runs, &should_stop);
        interrupt.into_inner().map_or(Ok(()), Err)?;
        let as_json =
            |outcome: std::result::Result<Value, _>| outcome.unwrap_or_else(Value::String);
        Ok(Value::from_iter(outcomes?.into_iter().map(as_json)).to_string())
    })
}
