//! Ctrl-C, SIGTERM or SIGHUP ends a run after its current step. A second Ctrl-C ends the process at
//! once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::output::note;
use crate::platform::{Page, page};

/// The exit code of an interrupted run: 128 + SIGINT, as shells report it.
pub const INTERRUPTED: u8 = 130;

/// A flag that the signal handlers set.
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    /// Installs the signal handlers.
    pub fn listen() -> Self {
        let requested = Arc::new(AtomicBool::new(false));
        if let Err(error) = set_on_signals(&requested) {
            note(format_args!("warning: an interrupt will end the run without its files: {error}"));
        }
        Self(requested)
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed) || page().is_some_and(Page::is_interrupted)
    }
}

#[cfg(not(target_family = "wasm"))]
fn set_on_signals(requested: &Arc<AtomicBool>) -> std::io::Result<()> {
    use signal_hook::{consts, flag};

    // The shutdown handler must come first, so that it sees the flag set only on a second signal.
    flag::register_conditional_shutdown(consts::SIGINT, INTERRUPTED.into(), requested.clone())?;
    flag::register(consts::SIGINT, requested.clone())?;
    flag::register(consts::SIGTERM, requested.clone())?;
    #[cfg(unix)]
    if !is_hangup_ignored() {
        flag::register(consts::SIGHUP, requested.clone())?;
    }
    Ok(())
}

/// A browser has no signals.
#[cfg(target_family = "wasm")]
fn set_on_signals(_: &Arc<AtomicBool>) -> std::io::Result<()> {
    Ok(())
}

/// Whether SIGHUP is ignored, as under `nohup`, where a handler would end a run that was meant to
/// go on. Asking the system takes `unsafe`, but a child inherits the answer, and survives it or not.
#[cfg(unix)]
fn is_hangup_ignored() -> bool {
    let mut shell = std::process::Command::new("/bin/sh");
    shell.args(["-c", "kill -HUP $$"]).output().is_ok_and(|output| output.status.success())
}
