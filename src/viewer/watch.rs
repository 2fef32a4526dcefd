//! Notices that a file has been saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

pub const INTERVAL: Duration = Duration::from_millis(200);

type Stamp = Option<(SystemTime, u64)>;

/// Polls the path, which unlike a watch on the file also follows editors that save by renaming.
pub struct Watch {
    path: PathBuf,
    reported: Stamp,
    seen: Stamp,
    looked: Instant,
}

impl Watch {
    pub fn new(path: &Path) -> Self {
        let stamp = stamp(path);
        Self { path: path.to_owned(), reported: stamp, seen: stamp, looked: Instant::now() }
    }

    /// True once for each change, after the file has stayed the same for an interval.
    pub fn was_saved(&mut self) -> bool {
        if self.looked.elapsed() < INTERVAL {
            return false;
        }
        self.looked = Instant::now();
        let before = std::mem::replace(&mut self.seen, stamp(&self.path));
        before == self.seen && std::mem::replace(&mut self.reported, before) != before
    }
}

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}
