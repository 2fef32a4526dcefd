//! Calling the library safely: without the GIL, one thread at a time, and never after a fork.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use flotsam::Playback;
use flotsam::cli::embed::{Editor, Measurement, Painter};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::errors::Result;

/// How long a long call goes on before it looks for Ctrl-C. Each look waits for the GIL.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// The process that first used the library, and so has its threads and its devices.
static FIRST_PROCESS: OnceLock<u32> = OnceLock::new();

/// Whether this process was forked from one that had used the library. A call would hang there,
/// waiting for threads that the fork has not copied.
#[pyfunction]
pub fn is_forked() -> bool {
    FIRST_PROCESS.get().is_some_and(|&id| id != std::process::id())
}

/// Does `work` without the GIL. A panic becomes a `RuntimeError`.
pub fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> Result<T> + Send) -> Result<T> {
    FIRST_PROCESS.get_or_init(std::process::id);
    if is_forked() {
        let message = "Flotsam cannot run in a process that was forked after its parent had used \
                       it. Start processes with multiprocessing's method \"spawn\"";
        return Err(PyRuntimeError::new_err(message).into());
    }
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
        Err(PyRuntimeError::new_err(format!("this is a bug in Flotsam: {text}")).into())
    })
}

/// All that a simulation changes.
pub struct State {
    pub playback: Playback,
    pub editor: Editor,
    pub measurement: Measurement,
    pub painter: Painter,
}

/// The state that a simulation shares with its selections.
#[derive(Clone)]
pub struct Session(Arc<Mutex<State>>);

impl Session {
    pub fn new(state: State) -> Self {
        Self(Arc::new(Mutex::new(state)))
    }

    /// The lock is only ever taken and held without the GIL, so the two cannot deadlock.
    pub fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut State) -> Result<T> + Send,
    ) -> Result<T> {
        let poisoned = |_| PyRuntimeError::new_err("the simulation has failed in an earlier call");
        detached(py, || work(&mut *self.0.lock().map_err(poisoned)?))
    }

    pub fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
