//! What the writers take in as a run goes, and where they keep it until the end.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use crate::io::files::folder_of;
use crate::model::BodyState;

/// The bodies at one step, always in the same order. One that has been removed is `None`.
pub struct Sample<'a> {
    pub step: u64,
    pub time: f64,
    pub states: &'a [Option<BodyState>],
}

pub trait SampleWriter {
    fn add(&mut self, sample: &Sample) -> io::Result<()>;

    /// Writes the whole file. There must have been a sample.
    fn finish(self: Box<Self>, file: &mut BufWriter<File>) -> io::Result<()>;
}

/// A temporary file with no name. It lies beside the output, as the system's folder may be in memory.
pub struct Spill(pub BufWriter<File>);

impl Spill {
    pub fn beside(output: &Path) -> io::Result<Self> {
        tempfile::tempfile_in(folder_of(output)).map(BufWriter::new).map(Self)
    }

    pub fn push<T: bytemuck::Pod>(&mut self, value: T) -> io::Result<()> {
        self.0.write_all(bytemuck::bytes_of(&value))
    }

    /// The file, to read from its start.
    pub fn rewound(self) -> io::Result<File> {
        let mut file = self.0.into_inner()?;
        file.rewind().map(|()| file)
    }

    pub fn copy_to(self, output: &mut impl Write) -> io::Result<()> {
        io::copy(&mut self.rewound()?, output).map(drop)
    }
}
