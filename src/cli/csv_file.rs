//! A CSV file that is written row by row, or standard output in its place.

use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::failure::Failure;
use super::files::OutputFiles;

/// Whether a CSV file's name stands for standard output.
pub fn is_stdout(path: &Path) -> bool {
    path == Path::new("-")
}

/// An open CSV file, and its path for error messages.
pub struct CsvFile {
    path: PathBuf,
    writer: csv::Writer<Box<dyn Write>>,
}

impl CsvFile {
    /// Creates the file, and writes `columns` as its header.
    pub fn create(files: OutputFiles, path: &Path, columns: &str) -> Result<Self, Failure> {
        let mut file = match is_stdout(path) {
            true => Self::new(path, io::stdout()),
            false => Self::new(path, files.create(path)?),
        };
        file.write_row(Vec::from_iter(columns.split(',')))?;
        Ok(file)
    }

    pub fn new(path: &Path, output: impl Write + 'static) -> Self {
        let writer =
            csv::WriterBuilder::new().has_headers(false).from_writer(Box::new(output) as _);
        Self { path: path.to_owned(), writer }
    }

    pub fn write_row(&mut self, row: impl Serialize) -> Result<(), Failure> {
        self.writer.serialize(row).map_err(|error| {
            let kind = match error.kind() {
                csv::ErrorKind::Io(cause) => cause.kind(),
                _ => io::ErrorKind::Other,
            };
            Failure::Write(self.path.clone(), io::Error::new(kind, error))
        })
    }

    /// Reports the errors that dropping the file would hide.
    pub fn flush(&mut self) -> Result<(), Failure> {
        self.writer.flush().map_err(|error| Failure::Write(self.path.clone(), error))
    }
}

/// Puts an apostrophe before a text that a spreadsheet would evaluate as a formula.
pub fn escape_formula(text: &str) -> Cow<'_, str> {
    if is_formula(text) { format!("'{text}").into() } else { text.into() }
}

/// The inverse of [`escape_formula`].
pub fn unescape_formula(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|text| is_formula(text)).unwrap_or(cell)
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n'])
}
