//! Ctrl-C, SIGTERM or SIGHUP ends a run after its current step. A second Ctrl-C ends the process at
//! once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::output::note;

/// The exit code of an interrupted run: 128 + SIGINT, as shells report it.
pub const INTERRUPTED: u8 = 130;

/// A flag that the signal handlers set.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Installs the signal handlers.
    pub fn listen() -> Self {
        let requested = Arc::new(AtomicBool::new(false));
        // The shutdown handler must come first, so that it sees the flag set only on a second
        // signal.
        let registered =
            flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), requested.clone())
                .and_then(|_| flag::register(SIGINT, requested.clone()))
                .and_then(|_| flag::register(SIGTERM, requested.clone()));
        #[cfg(unix)]
        let registered = registered.and_then(|id| match is_hangup_ignored() {
            true => Ok(id),
            false => flag::register(signal_hook::consts::SIGHUP, requested.clone()),
        });
        if let Err(error) = registered {
            note(format_args!("warning: an interrupt will end the run without its files: {error}"));
        }
        Self(requested)
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Whether SIGHUP is ignored, as under `nohup`, where a handler would end a run that was meant to
/// go on. Asking the system takes `unsafe`, but a child inherits the answer, and survives it or not.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", "kill -HUP $$"]).output().is_ok_and(|output| output.status.success())
}
