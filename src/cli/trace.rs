//! The CSV files that `run` writes step by step: body states for `--trace`, and events for
//! `--events`. `docs/commands.md` describes their columns.

use std::borrow::Cow;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use glam::Vec3;
use serde::Serialize;

use super::failure::Failure;
use super::files::OutputFiles;
use crate::{Event, EventKind, Playback};

pub const STATE_COLUMNS: &str = "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep";
pub const EVENT_COLUMNS: &str = "step,time,event,a,b,impulse,x,y,z,nx,ny,nz,vx,vy,vz";

/// An open CSV file, and its path for error messages.
pub struct CsvFile {
    path: PathBuf,
    writer: csv::Writer<BufWriter<File>>,
}

impl CsvFile {
    /// Creates the file, and writes `columns` as its header.
    pub fn create(files: OutputFiles, path: &Path, columns: &str) -> Result<Self, Failure> {
        let writer = csv::WriterBuilder::new().has_headers(false).from_writer(files.create(path)?);
        let mut file = Self { path: path.to_owned(), writer };
        file.write_row(columns.split(',').collect::<Vec<_>>())?;
        Ok(file)
    }

    /// Writes a row for each body that is not static.
    pub fn write_states(&mut self, playback: &mut Playback) -> Result<(), Failure> {
        let bodies = playback.moving_bodies();
        let step = playback.world().steps();
        let time = time_at(step, playback);
        for (&body, state) in bodies.iter().zip(playback.world().states(&bodies)?) {
            let pose = (state.position.to_array(), state.rotation.to_array());
            let motion = (state.velocity.to_array(), state.angular_velocity.to_array());
            self.write_row((
                step,
                time,
                playback.body_name(body).map(escape_formula),
                pose,
                motion,
                u8::from(state.asleep),
            ))?;
        }
        Ok(())
    }

    /// Writes a row for each event. The contact columns are empty if it has no contact.
    pub fn write_events(
        &mut self,
        events: &[Event],
        playback: &mut Playback,
    ) -> Result<(), Failure> {
        for event in events {
            let time = time_at(event.step, playback);
            let names = match event.joint {
                Some(joint) => (playback.joint_name(joint), playback.body_name(event.body)),
                None => (
                    playback.body_name(event.body),
                    event.other.and_then(|other| playback.body_name(other)),
                ),
            };
            let vectors = event.contact.map(|contact| {
                let mean_point =
                    contact.points().iter().sum::<Vec3>() / contact.points().len() as f32;
                [mean_point, contact.normal, contact.relative_velocity]
            });
            let components: [Option<f32>; 9] =
                std::array::from_fn(|k| vectors.map(|vectors| vectors[k / 3][k % 3]));
            self.write_row((
                event.step,
                time,
                event_name(event.kind),
                [names.0, names.1].map(|name| name.map(escape_formula)),
                event.contact.map(|contact| contact.impulse),
                components,
            ))?;
        }
        Ok(())
    }

    /// Flushes the file, which reports the errors that dropping it would hide.
    pub fn finish(mut self) -> Result<(), Failure> {
        self.writer.flush().map_err(|error| Failure::Write(self.path, error))
    }

    fn write_row(&mut self, row: impl Serialize) -> Result<(), Failure> {
        self.writer.serialize(row).map_err(|error| Failure::Write(self.path.clone(), error.into()))
    }
}

/// Puts an apostrophe before a name that a spreadsheet would evaluate as a formula.
fn escape_formula(name: &str) -> Cow<'_, str> {
    let is_formula =
        name.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    if is_formula { format!("'{name}").into() } else { name.into() }
}

/// The simulated time at a step, in seconds, to the microsecond. A step rate close to a whole
/// number is taken as that number, so that the rounding of 1/60 to an `f32` does not add up.
pub fn time_at(step: u64, playback: &mut Playback) -> f64 {
    let rate = playback.world().settings().timestep.recip();
    let rate = if (rate - rate.round()).abs() < 1e-6 * rate { rate.round() } else { rate };
    (step as f64 / f64::from(rate) * 1e6).round() / 1e6
}

/// The value of the column `event`.
fn event_name(kind: EventKind) -> &'static str {
    match kind {
        EventKind::CollisionEnter => "collision_enter",
        EventKind::CollisionStay => "collision_stay",
        EventKind::CollisionExit => "collision_exit",
        EventKind::TriggerEnter => "trigger_enter",
        EventKind::TriggerStay => "trigger_stay",
        EventKind::TriggerExit => "trigger_exit",
        EventKind::JointBreak => "joint_break",
        EventKind::ControllerHit => "controller_hit",
        EventKind::Lost => "lost",
        EventKind::Sleep => "sleep",
        EventKind::Wake => "wake",
        EventKind::WaterEnter => "water_enter",
        EventKind::WaterExit => "water_exit",
    }
}
