//! A study's CSV file, which is also its record of what has been done.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;

use super::variation::Variation;
use crate::cli::csv_file::{CsvFile, escape_formula, is_stdout};
use crate::cli::failure::Failure;

/// The keys of `run`'s summary, which follow the varied keys.
pub const SUMMARY_COLUMNS: &str = "steps,stopped_at,bodies,awake,contacts,max_sink,max_drift,max_tilt,\
    max_penetration,max_joint_error,kinetic_energy,substeps,max_sweeps,state_hash,ms_per_step,\
    compile_ms,memory_bytes,backend,adapter,software_adapter,lost,queries,warnings";
/// The last is a checksum of all that the rows have in common.
const LAST_COLUMNS: [&str; 3] = ["status", "error", "study"];

pub struct StudyTable {
    file: CsvFile,
    study: String,
    /// The rows that the file had when it was opened, by their varied cells.
    rows: HashMap<Vec<String>, OldRow>,
}

pub struct OldRow {
    pub has_failed: bool,
    /// What its cell `study` has after the checksum that all rows share.
    pub files_checksum: String,
}

impl StudyTable {
    /// Opens the file to add rows to it. It may hold those of the same `study`, and nothing else.
    pub fn open(path: &Path, variations: &[Variation], study: String) -> Result<Self, Failure> {
        // `bodies` is also a column of the summary.
        let title = |key: &str| cell(if key == "bodies" { "asked_bodies" } else { key });
        let varied = variations.iter().map(|variation| title(&variation.key));
        let others = SUMMARY_COLUMNS.split(',').chain(LAST_COLUMNS).map(str::to_owned);
        let header = Vec::from_iter(varied.chain(others));
        let cannot_open =
            |error| Failure::Usage(format!("cannot open {}: {error}", path.display()));

        let (mut old, mut rows) = (Vec::new(), HashMap::new());
        let mut file = if is_stdout(path) {
            CsvFile::new(path, io::stdout())
        } else {
            let mut options = File::options();
            let mut file =
                options.read(true).append(true).create(true).open(path).map_err(cannot_open)?;
            if path.is_file() {
                file.read_to_end(&mut old).map_err(cannot_open)?;
                // A process that was killed may have left a part of a row.
                let whole =
                    old.iter().rposition(|&byte| byte == b'\n').map_or(old.len(), |end| end + 1);
                rows = rows_in(&old[..whole], &header, variations.len(), &study).map_err(
                    |problem| {
                        let path = path.display();
                        Failure::Usage(format!("{path} {problem}. Give --out another name"))
                    },
                )?;
                let cut = || File::options().write(true).open(path)?.set_len(whole as u64);
                (whole < old.len()).then(cut).transpose().map_err(cannot_open)?;
            }
            CsvFile::new(path, file)
        };
        if old.is_empty() {
            file.write_row(header)?;
            file.flush()?;
        }
        Ok(Self { file, study, rows })
    }

    pub fn old_row(&self, values: &[&str]) -> Option<&OldRow> {
        self.rows.get(&Vec::from_iter(values.iter().copied().map(cell)))
    }

    /// Appends a run's row: its summary, or the reason that it has none.
    pub fn add(
        &mut self,
        values: &[&str],
        files_checksum: &str,
        result: Result<&Value, &Failure>,
    ) -> Result<(), Failure> {
        let summary = SUMMARY_COLUMNS
            .split(',')
            .map(|key| result.map_or(String::new(), |json| text(&json[key])));
        let (status, error) = result
            .map_or_else(|failure| ("failed", failure.to_string()), |_| ("ok", String::new()));
        let varied = values.iter().map(|&value| value.to_owned());
        let cells = varied.chain(summary).chain([
            status.into(),
            error,
            self.study.clone() + files_checksum,
        ]);
        self.file.write_row(Vec::from_iter(cells.map(|text| cell(&text))))?;
        self.file.flush()
    }
}

/// Reads an earlier part of the table, whose first `varied` cells identify a row.
fn rows_in(
    text: &[u8],
    header: &[String],
    varied: usize,
    study: &str,
) -> Result<HashMap<Vec<String>, OldRow>, &'static str> {
    const OTHER_COLUMNS: &str = "is not the table of a study of these keys";
    let mut records = csv::ReaderBuilder::new().has_headers(false).from_reader(text).into_records();
    let first = records.next().transpose().map_err(|_| OTHER_COLUMNS)?;
    if first.is_some_and(|first| first != *header || !text.ends_with(b"\n")) {
        return Err(OTHER_COLUMNS);
    }
    let row = |record: csv::Result<csv::StringRecord>| {
        let record = record.map_err(|_| OTHER_COLUMNS)?;
        let files_checksum = (record[header.len() - 1].strip_prefix(study))
            .ok_or("has runs of another scene, other options or another version of Flotsam")?
            .to_owned();
        let has_failed = &record[header.len() - LAST_COLUMNS.len()] == "failed";
        Ok((
            record.iter().take(varied).map(str::to_owned).collect(),
            OldRow { has_failed, files_checksum },
        ))
    };
    records.map(row).collect()
}

fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => text.clone(),
        Value::Array(items) => Vec::from_iter(items.iter().map(text)).join("; "),
        Value::Object(entries) if entries.is_empty() => String::new(),
        other => other.to_string(),
    }
}

/// A cell has one line, so that a row has. A negative number is no formula.
fn cell(text: &str) -> String {
    let line = text.replace(['\n', '\r'], " ");
    if line.parse::<f64>().is_ok_and(f64::is_finite) { line } else { escape_formula(&line).into() }
}
