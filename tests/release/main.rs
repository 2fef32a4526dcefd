//! What release 0.1.0 gave its users, and every later release must still give them.
//!
//! These tests use only the public interface and the binary. Additions never fail them, so a
//! failure means that a user's program, script or saved file would break.

mod api;
#[cfg(feature = "cli")]
mod cli;
mod snapshots;
#[cfg(feature = "cli")]
mod support;
