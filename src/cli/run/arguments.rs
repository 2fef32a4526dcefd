//! The options of `flotsam run`, and the checks on the names of its files.

use std::path::{Path, PathBuf};

use clap::Args;

use super::pictures;
use crate::cli::csv_file::is_stdout;
use crate::cli::failure::Failure;
use crate::cli::files::{OutputFiles, warn_of_ending};
use crate::cli::meter::MeterOptions;
use crate::cli::options::Simulation;
use crate::io;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    pub simulation: Simulation,
    /// Write the pose and velocity of every moving body to a .csv or .npz file
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub trace: Option<PathBuf>,
    /// Write the metrics, such as energy, drift and tilt, to a CSV file
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub metrics: Option<PathBuf>,
    /// Draw the metrics over time, as an SVG file
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub plot: Option<PathBuf>,
    /// Write the force of every contact to a CSV file
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub contacts: Option<PathBuf>,
    /// Write the force and the torque of every joint to a CSV file
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub joints: Option<PathBuf>,
    /// Write the run as an animation, to a .glb or .usda file. Repeatable
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub export: Vec<PathBuf>,
    /// Write only every Nth step to those files, as well as the first and the last
    #[arg(
        long,
        value_name = "N",
        default_value = "1",
        value_parser = clap::value_parser!(u64).range(1..),
        help_heading = "Files"
    )]
    pub every: u64,
    /// Write the events of every body to a CSV file
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub events: Option<PathBuf>,
    /// Write a snapshot after the last step, for --resume
    #[arg(long, value_name = "FILE", help_heading = "Files")]
    pub save: Option<PathBuf>,
    /// Also write the snapshot after every Nth step
    #[arg(
        long,
        value_name = "N",
        requires = "save",
        value_parser = clap::value_parser!(u64).range(1..),
        help_heading = "Files"
    )]
    pub save_every: Option<u64>,
    #[command(flatten)]
    pub meter: MeterOptions,
    #[command(flatten)]
    pub pictures: pictures::Arguments,
}

impl Arguments {
    pub fn writes_to_stdout(&self) -> bool {
        self.csv_files().any(|path| is_stdout(path))
    }

    /// The trace's file, if it is to be NumPy's (first) or CSV (second).
    pub fn traces(&self) -> [Option<&PathBuf>; 2] {
        let is_npz = |path: &&PathBuf| io::extension(path) == "npz";
        [self.trace.as_ref().filter(is_npz), self.trace.as_ref().filter(|path| !is_npz(path))]
    }

    fn csv_files(&self) -> impl Iterator<Item = &PathBuf> {
        let others = [&self.events, &self.metrics, &self.contacts, &self.joints];
        self.traces()[1].into_iter().chain(others.into_iter().flatten())
    }

    /// The files that are written as the run goes, but for pictures.
    fn data_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.csv_files().chain(self.traces()[0]).chain(&self.plot).chain(&self.export)
    }

    /// Fails if the options contradict each other, and warns of endings that promise another format.
    pub fn check(&self) -> Result<(), Failure> {
        let pictures::Arguments { png, record, speed, .. } = &self.pictures;
        let all = self.data_files().chain([&self.save, png, record].into_iter().flatten());
        let (paths, files): (Vec<_>, Vec<_>) = all.map(|path| (path, canonical_path(path))).unzip();
        if let Some(i) = (1..files.len()).find(|&i| files[..i].contains(&files[i])) {
            let path = paths[i].display();
            return Err(Failure::Usage(format!(
                "the outputs need a file each, but two name {path}"
            )));
        }
        if let Some(path) = self.export.iter().find(|path| ExportFormat::of(path).is_none()) {
            let problem = format!("--export needs a .glb or a .usda file, not {}", path.display());
            return Err(Failure::Usage(problem));
        }
        if let Some(path) = self.export.first().filter(|_| self.simulation.worlds > Some(1)) {
            let path = path.display();
            return Err(Failure::Usage(format!(
                "{path} can hold one world. To export world k, leave out --worlds and add k to `world.seed`"
            )));
        }
        if speed.is_some() && record.is_none() && self.export.is_empty() {
            return Err(Failure::Usage("--speed needs --record or --export".into()));
        }
        self.pictures.check()?;
        self.csv_files().for_each(|path| warn_of_ending(path, "csv"));
        self.plot.iter().for_each(|path| warn_of_ending(path, "svg"));
        Ok(())
    }

    /// Fails if a file cannot be written, or is one that the run reads. It truncates none.
    pub fn check_writable(&self, files: OutputFiles) -> Result<(), Failure> {
        self.save.iter().try_for_each(|path| files.check_replaceable(path))?;
        let is_csv_on_stdout = |path: &Path| is_stdout(path) && self.writes_to_stdout();
        let mut paths = self.data_files().filter(|path| !is_csv_on_stdout(path));
        paths.try_for_each(|path| files.check_writable(path))
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum ExportFormat {
    Glb,
    Usd,
}

impl ExportFormat {
    pub fn of(path: &Path) -> Option<Self> {
        match io::extension(path).as_str() {
            "glb" => Some(Self::Glb),
            "usda" | "usd" => Some(Self::Usd),
            _ => None,
        }
    }
}

/// Like `Path::canonicalize`, but the file need not exist yet.
fn canonical_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    let via_parent = || Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?));
    path.canonicalize().ok().or_else(via_parent).unwrap_or(absolute)
}
