//! The web page that stands in for the file system and the terminal, where Flotsam runs in one.

use std::path::Path;
use std::sync::OnceLock;

static PAGE: OnceLock<&'static dyn Page> = OnceLock::new();

/// What Flotsam asks of the page that it runs in.
pub trait Page: Sync {
    /// The contents of a file that the visitor has given to the page.
    fn read_file(&self, path: &Path) -> Option<Vec<u8>>;

    /// Offers a file as a download.
    fn save_file(&self, path: &Path, bytes: &[u8]);

    /// Shows a line that a command would write to standard error.
    fn note(&self, message: &str);

    /// Shows how many of a batch of shaders have been compiled.
    fn show_compiled_shaders(&self, done: usize, total: usize);

    /// Whether the visitor has asked a command to stop, as Ctrl-C would.
    fn is_interrupted(&self) -> bool;

    /// The browser's name and version, with the operating system's.
    fn browser_name(&self) -> String;

    /// The GPU's vendor and architecture. Most browsers keep its model to themselves.
    fn gpu_name(&self) -> String;

    /// Makes this the page that Flotsam runs in. Only the first call counts.
    #[allow(dead_code, reason = "only a build with the viewer, for a browser, has a page")]
    fn install(&'static self)
    where
        Self: Sized,
    {
        _ = PAGE.set(self);
    }
}

/// `None` outside a browser, and in a program that uses the library alone.
pub fn page() -> Option<&'static dyn Page> {
    PAGE.get().copied()
}
