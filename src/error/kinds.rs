//! The kinds of error, and the messages that they carry.

use std::fmt;
use std::path::Path;

use super::invalid::Invalid;

/// The result of anything in Flotsam that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. After bad input, the world is as it was before the call.
///
/// [`path`](Self::path), [`line`](Self::line), [`key`](Self::key), [`problem`](Self::problem) and
/// [`handle`](Self::handle) give the parts of the message.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of range, or contradicts another.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A handle names something that was removed, or that belongs to another world.
    #[error("{0} was removed, or belongs to another world")]
    StaleHandle(String),
    /// A scene cannot be read. The message has the file, the line and the key.
    #[error("{0}")]
    Scene(String),
    /// A mesh file or a snapshot cannot be used. The message names it and the fault.
    #[error("{0}")]
    File(String),
    /// A file cannot be written. The message names it and the cause.
    #[error("cannot write {0}")]
    Write(String),
    /// The world exceeds a documented limit, or what the device can hold.
    #[error("{0}")]
    Limit(String),
    /// No GPU adapter fits the request. The message says what to install.
    #[error("{0}")]
    NoAdapter(String),
    /// The GPU failed or was lost.
    #[error("the GPU failed: {0}")]
    Device(String),
}

/// What a message calls a snapshot that has no file.
pub(crate) const UNNAMED_SNAPSHOT: &str = "the snapshot";

// Each constructor writes a fixed format, which `parts` reads back.
impl Error {
    /// `handle` is a body, collider or joint handle that names nothing in this world.
    pub(crate) fn stale(handle: impl fmt::Display) -> Self {
        Self::StaleHandle(handle.to_string())
    }

    /// `collider` is not one of the colliders of `body`.
    pub(crate) fn stale_collider(collider: impl fmt::Display, body: impl fmt::Display) -> Self {
        Self::StaleHandle(format!("{collider} of {body}"))
    }

    /// A mesh file or a snapshot cannot be used. `path` may be [`UNNAMED_SNAPSHOT`].
    pub(crate) fn file(path: impl AsRef<Path>, problem: impl fmt::Display) -> Self {
        Self::File(format!("{}: {problem}", path.as_ref().display()))
    }

    /// A file cannot be written. `path` may be [`UNNAMED_SNAPSHOT`].
    pub(crate) fn write(path: impl AsRef<Path>, problem: impl fmt::Display) -> Self {
        Self::Write(format!("{}: {problem}", path.as_ref().display()))
    }

    /// A fault in a scene as a whole.
    pub(crate) fn scene(name: &str, problem: impl fmt::Display) -> Self {
        Self::Scene(format!("{name}: {problem}"))
    }

    /// A fault on a line of a scene, counted from 1. `key` may be empty, and `quote` is the line.
    pub(crate) fn scene_line(
        name: &str,
        line: usize,
        key: &str,
        problem: impl fmt::Display,
        quote: &str,
    ) -> Self {
        Self::Scene(format!("{name}:{line}: {}{problem}{QUOTE}{quote}", key_prefix(key)))
    }

    /// A fault in an override, such as `world.gravity=0`. `key` may be empty.
    pub(crate) fn scene_override(
        name: &str,
        assignment: &str,
        key: &str,
        problem: impl fmt::Display,
    ) -> Self {
        Self::Scene(format!("{name}: {OVERRIDE}{assignment}: {}{problem}", key_prefix(key)))
    }

    pub(crate) fn device(cause: impl fmt::Display) -> Self {
        Self::Device(cause.to_string())
    }

    /// More pairs overlap than one of the device's buffers can hold.
    pub(crate) fn too_many_pairs(limit: u32) -> Self {
        Self::Limit(format!(
            "more than {limit} pairs of colliders overlap, which is the limit on this backend. \
             Are many bodies in one spot?"
        ))
    }

    pub(crate) fn over_memory_budget(limit: u32) -> Self {
        Self::Limit(format!(
            "more than {limit} pairs of colliders overlap, which is the limit that the memory \
             budget sets. Are many bodies in one spot? If that is meant, raise the world's \
             `memory_budget`, which is in megabytes."
        ))
    }

    pub(crate) fn too_crowded(limit: u32) -> Self {
        Self::Limit(format!(
            "a collider has more than {limit} others around it, which is the limit on a GPU. \
             Are many bodies in one spot?"
        ))
    }
}

/// Comes before the quoted line of a scene.
pub(super) const QUOTE: &str = "\n    ";
/// Comes before an override's assignment.
pub(super) const OVERRIDE: &str = "--set ";

fn key_prefix(key: &str) -> String {
    if key.is_empty() { String::new() } else { format!("{key}: ") }
}
