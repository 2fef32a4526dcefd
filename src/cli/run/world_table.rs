//! A CSV file of a run, which with `--worlds` has the last column `world`.

use std::path::Path;

use serde::Serialize;

use super::arguments::Arguments;
use crate::cli::csv_file::CsvFile;
use crate::cli::failure::Failure;
use crate::cli::files::OutputFiles;

pub struct WorldTable {
    file: CsvFile,
    has_world_column: bool,
}

impl WorldTable {
    pub fn create(
        arguments: &Arguments,
        files: OutputFiles,
        path: &Path,
        columns: &str,
    ) -> Result<Self, Failure> {
        let has_world_column = arguments.simulation.worlds.is_some();
        let columns = format!("{columns}{}", if has_world_column { ",world" } else { "" });
        Ok(Self { file: CsvFile::create(files, path, &columns)?, has_world_column })
    }

    /// Writes a row about the world of this index.
    pub fn write_row(&mut self, row: impl Serialize, world: usize) -> Result<(), Failure> {
        if self.has_world_column {
            self.file.write_row((row, world))
        } else {
            self.file.write_row(row)
        }
    }

    pub fn flush(&mut self) -> Result<(), Failure> {
        self.file.flush()
    }
}
