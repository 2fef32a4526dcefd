//! CSV files that a run writes as it goes.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::Failure;
use super::options::Simulation;
use crate::Playback;

pub const STATE_COLUMNS: &str = "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep";

pub struct Table {
    path: PathBuf,
    writer: csv::Writer<BufWriter<File>>,
}

impl Table {
    pub fn create(simulation: &Simulation, path: &Path, columns: &str) -> Result<Self, Failure> {
        let writer =
            csv::WriterBuilder::new().has_headers(false).from_writer(simulation.create(path)?);
        let mut table = Self { path: path.to_owned(), writer };
        table.row(columns.split(',').collect::<Vec<_>>())?;
        Ok(table)
    }

    pub fn write_states(&mut self, playback: &mut Playback) -> Result<(), Failure> {
        let bodies = playback.moving_bodies();
        let step = playback.world().steps();
        let time = time_of(step, playback);
        for (&body, state) in bodies.iter().zip(playback.world().states(&bodies)?) {
            let pose = (state.position.to_array(), state.rotation.to_array());
            let motion = (state.velocity.to_array(), state.angular_velocity.to_array());
            self.row((step, time, playback.name(body), pose, motion, u8::from(state.asleep)))?;
        }
        Ok(())
    }

    pub fn finish(mut self) -> Result<(), Failure> {
        self.writer.flush().map_err(|error| Failure::Write(self.path, error))
    }

    fn row(&mut self, row: impl Serialize) -> Result<(), Failure> {
        self.writer.serialize(row).map_err(|error| Failure::Write(self.path.clone(), error.into()))
    }
}

/// Rounded to the microsecond, which hides that 1/60 is not an `f32`.
pub fn time_of(step: u64, playback: &mut Playback) -> f64 {
    let rate = playback.world().settings().timestep.recip();
    let rate = if (rate - rate.round()).abs() < 1e-6 * rate { rate.round() } else { rate };
    (step as f64 / f64::from(rate) * 1e6).round() / 1e6
}
