//! Reads the positions in a trace, one sample at a time, from CSV or from NumPy's `.npz`.

use std::fs::File;
use std::io::{BufReader, Read};
use std::path::Path;

use glam::{DVec3, Vec3};
use npyz::NpyFile;
use zip::ZipArchive;

use crate::cli::csv_file::unescape_formula;
use crate::io::table::{Column, Table};
use crate::io::{self, Parsed};
use crate::{Error, Result};

/// The position of each body at one step.
pub struct Sample {
    pub step: u64,
    pub time: f64,
    pub bodies: Vec<(String, DVec3)>,
}

type Samples<'a> = Box<dyn Iterator<Item = Parsed<Sample>> + 'a>;

pub struct Trace<'a> {
    path: &'a Path,
    archive: Option<ZipArchive<BufReader<File>>>,
}

impl<'a> Trace<'a> {
    pub fn open(path: &'a Path) -> Result<Self> {
        let open_archive = || {
            let file = File::open(path).map_err(|error| io::describe(&error))?;
            ZipArchive::new(BufReader::new(file)).map_err(|error| error.to_string())
        };
        let archive = (io::extension(path) == "npz").then(open_archive).transpose();
        Ok(Self { path, archive: archive.map_err(|problem| Error::file(path, problem))? })
    }

    /// In the order of their times.
    pub fn samples(&mut self) -> Result<impl Iterator<Item = Result<Sample>>> {
        let in_file = |problem: String| Error::file(self.path, problem);
        let samples = match &mut self.archive {
            Some(archive) => array_samples(archive),
            None => table_samples(self.path),
        };
        Ok(samples.map_err(in_file)?.map(move |sample| sample.map_err(in_file)))
    }
}

fn table_samples(path: &Path) -> Parsed<Samples<'static>> {
    const NAMES: [&str; 6] = ["step", "time", "body", "x", "y", "z"];
    let find = |columns: &[Column]| {
        let position = |name| columns.iter().position(|column| column.name == name);
        <[usize; 6]>::try_from(Vec::from_iter(NAMES.into_iter().filter_map(position))).ok()
    };
    let mut table = Table::open(path, "`step,time,body,x,y,z`", |columns| find(columns).is_some())?;
    let [step, time, body, x, y, z] = find(&table.columns).unwrap_or_default();
    let world = table.columns.iter().position(|column| column.name == "world");
    let mut has_row = table.advance()?;
    let mut next_sample = move || {
        if !has_row {
            return Ok(None);
        }
        let (number, seconds) = (table.number(step)? as u64, table.number(time)?);
        let mut sample = Sample { step: number, time: seconds, bodies: Vec::new() };
        while has_row && table.number(step)? as u64 <= number {
            if (table.number(step)? as u64) < number {
                return Err(table.error(step, "comes after a later step. Sort the rows by step"));
            }
            // The numbers were `f32`s, and must again be what a NumPy trace has.
            let position = DVec3::new(table.number(x)?, table.number(y)?, table.number(z)?);
            let world = world.map_or(Ok(0.0), |column| table.number(column))?;
            let name = in_world(unescape_formula(table.cell(body)), world as u32);
            sample.bodies.push((name, position.as_vec3().as_dvec3()));
            has_row = table.advance()?;
        }
        Ok(Some(sample))
    };
    Ok(Box::new(std::iter::from_fn(move || next_sample().transpose())))
}

fn array_samples(archive: &mut ZipArchive<BufReader<File>>) -> Parsed<Samples<'_>> {
    fn array<'a>(
        archive: &'a mut ZipArchive<BufReader<File>>,
        name: &str,
    ) -> Parsed<NpyFile<impl Read + use<'a>>> {
        let file =
            archive.by_name(&format!("{name}.npy")).map_err(|error| in_array(name, error))?;
        NpyFile::new(BufReader::new(file)).map_err(|error| in_array(name, error))
    }
    let steps: Vec<i64> = array(archive, "step")?.into_vec().map_err(|e| in_array("step", e))?;
    let times: Vec<f64> = array(archive, "time")?.into_vec().map_err(|e| in_array("time", e))?;
    let names: Vec<String> =
        array(archive, "names")?.into_vec().map_err(|e| in_array("names", e))?;
    let worlds: Vec<u32> = match archive.index_for_name("world.npy") {
        Some(_) => array(archive, "world")?.into_vec().map_err(|e| in_array("world", e))?,
        None => vec![0; names.len()],
    };
    // A table's cells are trimmed, so the names are too.
    let names =
        Vec::from_iter(names.iter().zip(worlds).map(|(name, world)| in_world(name.trim(), world)));
    let positions = array(archive, "position")?;
    let shape = [times.len() as u64, names.len() as u64, 3];
    if positions.shape() != shape
        || positions.order() != npyz::Order::C
        || steps.len() != times.len()
    {
        return Err(in_array("position", "it does not fit `step`, `time` and `names`"));
    }
    let mut numbers = positions.data::<f32>().map_err(|error| in_array("position", error))?;
    Ok(Box::new(steps.into_iter().zip(times).map(move |(step, time)| {
        let coordinates: std::io::Result<Vec<f32>> =
            numbers.by_ref().take(3 * names.len()).collect();
        let coordinates = coordinates.map_err(|error| in_array("position", error))?;
        let positions = coordinates.chunks(3).map(|xyz| Vec3::from_slice(xyz).as_dvec3());
        // A body that has been removed is NaN.
        let bodies = names.iter().cloned().zip(positions);
        let bodies = bodies.filter(|(_, position)| !position.is_nan()).collect();
        Ok(Sample { step: step as u64, time, bodies })
    })))
}

/// The worlds of a batch have the same names. The first one's are those of a run of its own.
fn in_world(name: &str, world: u32) -> String {
    if world == 0 { name.to_owned() } else { format!("{name} (world {world})") }
}

fn in_array(name: &str, problem: impl std::fmt::Display) -> String {
    format!("the array `{name}`: {problem}")
}
