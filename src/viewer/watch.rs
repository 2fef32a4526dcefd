//! Notices that a file has been saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use web_time::Instant;

/// How often the file is polled.
pub const INTERVAL: Duration = Duration::from_millis(200);

/// A file's modification time and length, or `None` if it cannot be read.
type Stamp = Option<(SystemTime, u64)>;

/// Polls a path. Unlike a watch on the file itself, this also works with editors that save by
/// renaming.
pub struct FileWatcher {
    path: PathBuf,
    /// The stamp of the last change that was reported.
    reported: Stamp,
    latest: Stamp,
    last_poll: Instant,
}

impl FileWatcher {
    pub fn new(path: &Path) -> Self {
        let stamp = stamp(path);
        Self { path: path.to_owned(), reported: stamp, latest: stamp, last_poll: Instant::now() }
    }

    /// Returns true once for each change. It waits until the file has stayed the same for an
    /// interval, so that a half-written file is not read.
    pub fn was_saved(&mut self) -> bool {
        if self.last_poll.elapsed() < INTERVAL {
            return false;
        }
        self.last_poll = Instant::now();
        let before = std::mem::replace(&mut self.latest, stamp(&self.path));
        before == self.latest && std::mem::replace(&mut self.reported, before) != before
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
