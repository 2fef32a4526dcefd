//! Reads files up to a size limit, and replaces them atomically.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use crate::platform::page;

/// The Python package raises `FileNotFoundError` for a message that has these words.
pub const NO_SUCH_FILE: &str = "there is no such file";
/// The largest file that [`read`] accepts: 512 MiB.
const MAX_BYTES: u64 = 512 << 20;

/// The result of parsing a file. An error says what is wrong, and the caller adds the file's name.
pub type Parsed<T> = Result<T, String>;

/// The path's extension in lower case, or an empty string.
pub fn extension(path: &Path) -> String {
    path.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}

/// Opens a file, or the one of that name that a web page has been given.
pub fn open(path: &Path) -> io::Result<Box<dyn Read>> {
    Ok(match page() {
        Some(page) => {
            Box::new(io::Cursor::new(page.read_file(path).ok_or(io::ErrorKind::NotFound)?))
        }
        None => Box::new(File::open(path)?),
    })
}

/// Reads a whole file, unless it is larger than [`MAX_BYTES`].
pub fn read(path: &Path) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("the limit for a file is {} MiB", MAX_BYTES >> 20));
    let (file, mut bytes) = (open(path)?, Vec::new());
    if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_BYTES) {
        return Err(too_large());
    }
    // A pipe or a device reports no length, so the read is capped too.
    match file.take(MAX_BYTES + 1).read_to_end(&mut bytes)? as u64 {
        ..=MAX_BYTES => Ok(bytes),
        _ => Err(too_large()),
    }
}

/// [`replace`]s a file with these bytes. A web page offers them as a download.
pub fn save(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let Some(page) = page() else { return replace(path, |file| file.write_all(bytes)) };
    page.save_file(path, bytes);
    Ok(())
}

/// Writes a temporary file and renames it over `path`, so that a failure leaves the old file whole.
/// Symbolic links are followed, and the old file's permissions are kept.
pub fn replace(path: &Path, write: impl FnOnce(&mut File) -> io::Result<()>) -> io::Result<()> {
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    // A pipe or a device cannot be replaced, so it is written in place.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        return write(&mut File::options().write(true).open(path)?);
    }
    let mut file = temporary_beside(&path)?;
    write(file.as_file_mut())?;
    path.metadata().map_or(Ok(()), |old| file.as_file().set_permissions(old.permissions()))?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}

/// A temporary file in the folder of `path`, which is removed when it is dropped. It has the
/// permissions of any new file, not the owner-only ones that `tempfile` gives by default.
pub fn temporary_beside(path: &Path) -> io::Result<tempfile::NamedTempFile> {
    tempfile::Builder::new().make_in(folder_of(path), |path| File::create_new(path))
}

pub fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| *parent != Path::new("")).unwrap_or(Path::new("."))
}

/// The message for an I/O error. The caller prefixes it with the file's name.
pub fn describe(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => NO_SUCH_FILE.into(),
        _ => error.to_string(),
    }
}
