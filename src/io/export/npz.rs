//! A trace as NumPy's `.npz`: a ZIP archive with an array in each file.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use npyz::{DType, WriteOptions, WriterBuilder};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::samples::{Sample, SampleWriter, Spill};

/// The arrays of floats that have a vector for each sample and body, and the lengths of those.
const VECTORS: [(&str, usize); 4] =
    [("position", 3), ("rotation", 4), ("velocity", 3), ("angular_velocity", 3)];

pub struct Npz {
    names: Vec<String>,
    masses: Vec<f32>,
    /// The index of each body's world, in a batch.
    worlds: Option<Vec<u32>>,
    sample_count: u64,
    steps: Spill,
    times: Spill,
    asleep: Spill,
    /// One for each of `VECTORS`.
    vectors: Vec<Spill>,
}

impl Npz {
    pub fn new(
        path: &Path,
        names: Vec<String>,
        masses: Vec<f32>,
        worlds: Option<Vec<u32>>,
    ) -> io::Result<Self> {
        let spill = || Spill::beside(path);
        let vectors = VECTORS.iter().map(|_| spill()).collect::<io::Result<_>>()?;
        let (steps, times, asleep) = (spill()?, spill()?, spill()?);
        Ok(Self { names, masses, worlds, sample_count: 0, steps, times, asleep, vectors })
    }
}

impl SampleWriter for Npz {
    fn add(&mut self, sample: &Sample) -> io::Result<()> {
        self.steps.push(sample.step)?;
        self.times.push(sample.time)?;
        for state in sample.states {
            let vectors = state.map_or([[f32::NAN; 4]; 4], |state| {
                let [position, velocity, angular_velocity] =
                    [state.position, state.velocity, state.angular_velocity]
                        .map(|vector| vector.extend(0.0).to_array());
                [position, state.rotation.to_array(), velocity, angular_velocity]
            });
            for ((spill, vector), (_, length)) in self.vectors.iter_mut().zip(vectors).zip(VECTORS)
            {
                spill.0.write_all(bytemuck::cast_slice(&vector[..length]))?;
            }
            self.asleep.push(u8::from(state.is_some_and(|state| state.asleep)))?;
        }
        self.sample_count += 1;
        Ok(())
    }

    fn finish(self: Box<Self>, file: &mut BufWriter<File>) -> io::Result<()> {
        let (samples, bodies) = (self.sample_count, self.names.len() as u64);
        let mut archive = Archive(ZipWriter::new(file));
        self.steps.copy_to(archive.begin("step", "<i8", &[samples])?)?;
        self.times.copy_to(archive.begin("time", "<f8", &[samples])?)?;

        // NumPy's strings are UTF-32, and padded with zeros to the longest.
        let width = self.names.iter().map(|name| name.chars().count()).fold(1, usize::max);
        let names = archive.begin("names", &format!("<U{width}"), &[bodies])?;
        for name in &self.names {
            let padded = name.chars().map(u32::from).chain(std::iter::repeat(0)).take(width);
            names.write_all(bytemuck::cast_slice(&Vec::from_iter(padded)))?;
        }
        archive.begin("mass", "<f4", &[bodies])?.write_all(bytemuck::cast_slice(&self.masses))?;
        if let Some(worlds) = &self.worlds {
            archive.begin("world", "<u4", &[bodies])?.write_all(bytemuck::cast_slice(worlds))?;
        }
        for (spill, (name, length)) in self.vectors.into_iter().zip(VECTORS) {
            spill.copy_to(archive.begin(name, "<f4", &[samples, bodies, length as u64])?)?;
        }
        self.asleep.copy_to(archive.begin("asleep", "|b1", &[samples, bodies])?)?;
        Ok(archive.0.finish().map(drop)?)
    }
}

struct Archive<'a>(ZipWriter<&'a mut BufWriter<File>>);

impl<'a> Archive<'a> {
    /// Starts an array, and returns where its elements go.
    fn begin(
        &mut self,
        name: &str,
        element: &str,
        shape: &[u64],
    ) -> io::Result<&mut (impl Write + use<'a>)> {
        self.0.start_file(format!("{name}.npy"), SimpleFileOptions::default().large_file(true))?;
        let element = DType::Plain(element.parse().map_err(io::Error::other)?);
        let header = WriteOptions::new_header_only().dtype(element).shape(shape);
        header.writer(&mut self.0).write_header_only()
    }
}
