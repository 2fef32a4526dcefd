//! Opens a command's output files, none of which may be a file that it reads.

use std::fs::{File, OpenOptions};
use std::io::{BufWriter, ErrorKind};
use std::path::{Path, is_separator};

use super::failure::Failure;
use super::options::Simulation;
use super::output::note;
use crate::{Scene, io};

#[derive(Clone, Copy)]
pub struct OutputFiles<'a> {
    pub simulation: &'a Simulation,
    pub scene: &'a Scene,
}

impl OutputFiles<'_> {
    /// Creates or truncates an output file. Call this before the run, so that a bad path fails
    /// early.
    pub fn create(&self, path: &Path) -> Result<BufWriter<File>, Failure> {
        self.open(path, File::options().write(true).truncate(true)).map(BufWriter::new)
    }

    /// Checks that a file can be written later. It is created if need be, but not truncated.
    pub fn check_writable(&self, path: &Path) -> Result<(), Failure> {
        self.open(path, File::options().append(true)).map(drop)
    }

    /// Checks that a file can later be replaced by renaming a temporary file over it, as a snapshot
    /// is. This leaves no empty file behind, and the file may be the one given to `--resume`.
    pub fn check_replaceable(&self, path: &Path) -> Result<(), Failure> {
        self.refuse_scene_files(path)?;
        check_replaceable(path)
    }

    fn open(&self, path: &Path, options: &mut OpenOptions) -> Result<File, Failure> {
        self.refuse_scene_files(path)?;
        self.simulation
            .resume
            .iter()
            .try_for_each(|snapshot| refuse_overwrite(path, snapshot, "the snapshot itself"))?;
        options.create(true).open(path).map_err(|error| cannot_create(path, error))
    }

    fn refuse_scene_files(&self, path: &Path) -> Result<(), Failure> {
        refuse_scene_files(path, &self.simulation.scene, self.scene)
    }
}

/// Checks that a temporary file can be renamed over `path`, whatever file that is.
pub fn check_replaceable(path: &Path) -> Result<(), Failure> {
    match path.metadata() {
        Ok(metadata) if metadata.is_dir() => Err(cannot_create(path, "it is a folder")),
        // A device or a pipe is written directly.
        Ok(metadata) if !metadata.is_file() => Ok(()),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(cannot_create(path, error)),
        Err(_) if path.to_string_lossy().ends_with(is_separator) => {
            Err(cannot_create(path, "it is a folder"))
        }
        _ => {
            io::temporary_beside(path).map(drop).map_err(|error| cannot_create(path, error.kind()))
        }
    }
}

/// Fails if `output` is `scene_path`, or another file that the scene was read from.
pub fn refuse_scene_files(output: &Path, scene_path: &Path, scene: &Scene) -> Result<(), Failure> {
    refuse_overwrite(output, scene_path, "the scene itself")?;
    let mut files = scene.files_read().iter();
    files.try_for_each(|file| refuse_overwrite(output, file, "a file that the scene reads"))
}

/// Fails if `output` is `input` under any name or link. The message calls that `what`.
pub fn refuse_overwrite(output: &Path, input: &Path, what: &str) -> Result<(), Failure> {
    // The comparison opens both, which on a pipe would wait for its other end.
    let are_files = output.is_file() && input.is_file();
    if are_files && same_file::is_same_file(output, input).unwrap_or(false) {
        return Err(Failure::Usage(format!(
            "{} is {what}, and would be overwritten",
            output.display()
        )));
    }
    Ok(())
}

/// Warns if a file's ending promises another format than the one that it gets.
pub fn warn_of_ending(path: &Path, format: &str) {
    let ending = io::extension(path);
    if !ending.is_empty() && ending != format {
        let (path, format) = (path.display(), format.to_uppercase());
        note(format_args!(
            "warning: {path} is written as {format}, whatever its ending `.{ending}` says"
        ));
    }
}

fn cannot_create(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::Usage(format!("cannot create {}: {cause}", path.display()))
}
