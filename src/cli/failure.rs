//! The errors that end a command, and their exit codes.

use std::io;
use std::path::PathBuf;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error(transparent)]
    Library(#[from] crate::Error),
    /// The flags contradict each other, or name something that cannot be used.
    #[error("{0}")]
    Usage(String),
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
}

impl Failure {
    /// Whether a table's reader has had enough, as `| head` has. That is no error.
    pub fn is_closed_stdout(&self) -> bool {
        matches!(self, Self::Write(path, error) if *path == *"-" && error.kind() == io::ErrorKind::BrokenPipe)
    }

    /// 2 for bad input, as for the usage errors that clap reports. 1 for any other failure.
    pub fn exit_code(&self) -> u8 {
        use crate::Error::{File, Invalid, Scene};
        match self {
            Self::Usage(_) | Self::Library(File(_) | Invalid(_) | Scene(_)) => 2,
            Self::Library(_) | Self::Write(..) => 1,
        }
    }
}
