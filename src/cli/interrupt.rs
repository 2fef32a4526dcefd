//! Ctrl-C or SIGTERM ends a run after its current step. A second Ctrl-C ends the process at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::flag;

use super::output::note;

/// As shells report it.
pub const INTERRUPTED: u8 = 130;

pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn on_interrupt() -> Self {
        let asked = Arc::new(AtomicBool::new(false));
        let handled =
            flag::register_conditional_shutdown(SIGINT, INTERRUPTED.into(), asked.clone())
                .and_then(|_| flag::register(SIGINT, asked.clone()))
                .and_then(|_| flag::register(SIGTERM, asked.clone()));
        if let Err(error) = handled {
            note(format_args!("warning: an interrupt will end the run without its files: {error}"));
        }
        Self(asked)
    }

    pub fn is_asked(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
