//! CSV files that a run writes as it goes.

use std::borrow::Cow;
use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use glam::Vec3;
use serde::Serialize;

use super::failure::Failure;
use super::options::Simulation;
use crate::{Event, EventKind, Playback};

pub const STATE_COLUMNS: &str = "step,time,body,x,y,z,qx,qy,qz,qw,vx,vy,vz,wx,wy,wz,asleep";
pub const EVENT_COLUMNS: &str = "step,time,event,a,b,impulse,x,y,z,nx,ny,nz,vx,vy,vz";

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
            self.row((
                step,
                time,
                playback.body_name(body).map(as_text),
                pose,
                motion,
                u8::from(state.asleep),
            ))?;
        }
        Ok(())
    }

    pub fn write_events(
        &mut self,
        events: &[Event],
        playback: &mut Playback,
    ) -> Result<(), Failure> {
        for event in events {
            let time = time_of(event.step, playback);
            let names = match event.joint {
                Some(joint) => (playback.joint_name(joint), playback.body_name(event.body)),
                None => (
                    playback.body_name(event.body),
                    event.other.and_then(|other| playback.body_name(other)),
                ),
            };
            let vectors = event.contact.map(|contact| {
                let middle = contact.points().iter().sum::<Vec3>() / contact.points().len() as f32;
                [middle, contact.normal, contact.relative_velocity]
            });
            let cells: [Option<f32>; 9] =
                std::array::from_fn(|k| vectors.map(|vectors| vectors[k / 3][k % 3]));
            self.row((
                event.step,
                time,
                word_for(event.kind),
                [names.0, names.1].map(|name| name.map(as_text)),
                event.contact.map(|contact| contact.impulse),
                cells,
            ))?;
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

/// A spreadsheet would run a name that starts like a formula. An apostrophe keeps it text.
fn as_text(name: &str) -> Cow<'_, str> {
    let is_formula =
        name.trim_start_matches(' ').starts_with(['=', '+', '-', '@', '\t', '\r', '\n']);
    if is_formula { format!("'{name}").into() } else { name.into() }
}

/// Rounded to the microsecond, which hides that 1/60 is not an `f32`.
pub fn time_of(step: u64, playback: &mut Playback) -> f64 {
    let rate = playback.world().settings().timestep.recip();
    let rate = if (rate - rate.round()).abs() < 1e-6 * rate { rate.round() } else { rate };
    (step as f64 / f64::from(rate) * 1e6).round() / 1e6
}

fn word_for(kind: EventKind) -> &'static str {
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
