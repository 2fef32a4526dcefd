//! Ctrl-C ends a run after its current step. A second one ends the process at once.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::output::note;

/// As shells report it.
pub const INTERRUPTED: u8 = 130;

pub struct Stop(Arc<AtomicBool>);

impl Stop {
    pub fn on_interrupt() -> Self {
        let asked = Arc::new(AtomicBool::new(false));
        let own = asked.clone();
        let handle = move || {
            if own.swap(true, Ordering::Relaxed) {
                std::process::exit(INTERRUPTED.into());
            }
        };
        if let Err(error) = ctrlc::set_handler(handle) {
            note(format_args!("warning: an interrupt will end the run without its files: {error}"));
        }
        Self(asked)
    }

    pub fn is_asked(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}
