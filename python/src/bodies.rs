//! `Bodies`: a flat list of bodies, and the calls on all of them.

use std::time::{Duration, Instant};

use flotsam::cli::embed;
use flotsam::glam::{Quat, Vec3};
use flotsam::{BodyHandle, ForceMode, Selection, World};
use pyo3::prelude::*;

use crate::arrays::{Floats, items, take, to_numpy};
use crate::columns::{Columns, Rows};
use crate::errors::{Result, value_error};
use crate::joints::Joints;
use crate::queries::world_column;
use crate::session::{Session, State};
use crate::tables::{toml_document, toml_items};

#[pyclass(frozen, module = "flotsam._native")]
pub struct Bodies {
    session: Session,
    selection: Selection,
}

type ReadVectors = fn(&mut World, &Selection) -> flotsam::Result<Vec<Vec3>>;
type AddForces = fn(&mut World, &Selection, &[Vec3], ForceMode) -> flotsam::Result<()>;

impl Bodies {
    /// Selects the bodies that `find` returns.
    pub fn new(
        py: Python<'_>,
        session: &Session,
        find: impl FnOnce(&mut State) -> Result<Vec<BodyHandle>> + Send,
    ) -> Result<Self> {
        let selection = session.with(py, |state| {
            let handles = find(state)?;
            Ok(state.playback.world().select(&handles)?)
        })?;
        Ok(Self { session: session.clone(), selection })
    }

    fn handles(&self) -> &[BodyHandle] {
        self.selection.bodies()
    }

    fn call<T: Send>(
        &self,
        py: Python<'_>,
        call: impl FnOnce(&mut World, &Selection) -> flotsam::Result<T> + Send,
    ) -> Result<T> {
        self.session.with(py, |state| Ok(call(state.playback.world(), &self.selection)?))
    }

    fn read_as<'py, T: Send, Number: numpy::Element, const N: usize>(
        &self,
        py: Python<'py>,
        read: impl FnOnce(&mut World, &Selection) -> flotsam::Result<Vec<T>> + Send,
        row: impl Fn(T) -> [Number; N],
    ) -> Result<Bound<'py, PyAny>> {
        Ok(to_numpy(py, self.call(py, read)?.into_iter().map(row).collect()))
    }

    fn write_as<T: Sync, const N: usize>(
        &self,
        values: &Floats,
        item: impl Fn([f32; N]) -> T,
        write: impl FnOnce(&mut World, &Selection, &[T]) -> flotsam::Result<()> + Send,
    ) -> Result<()> {
        let items = items(values, item)?;
        self.call(values.py(), |world, bodies| write(world, bodies, &items))
    }

    fn add(&self, values: &Floats, mode: &str, add: AddForces) -> Result<()> {
        let mode = match mode {
            "force" => ForceMode::Force,
            "acceleration" => ForceMode::Acceleration,
            "impulse" => ForceMode::Impulse,
            "velocity_change" => ForceMode::VelocityChange,
            _ => {
                let known = "\"force\", \"acceleration\", \"impulse\" or \"velocity_change\"";
                return Err(value_error(format!("`mode` is {mode:?}, and not {known}")));
            }
        };
        self.write_as(values, Vec3::from, |world, bodies, values| add(world, bodies, values, mode))
    }
}

#[pymethods]
impl Bodies {
    fn __len__(&self) -> usize {
        self.selection.len()
    }

    /// Of the first `count` bodies.
    fn names(&self, py: Python<'_>, count: usize) -> Result<Vec<String>> {
        self.session.with(py, |state| {
            let name = |&body| state.playback.body_name(body).unwrap_or_default().to_owned();
            Ok(self.handles().iter().take(count).map(name).collect())
        })
    }

    fn take(&self, py: Python<'_>, indices: Vec<usize>) -> Result<Self> {
        Self::new(py, &self.session, |_| take(self.handles(), &indices))
    }

    fn read<'py>(&self, py: Python<'py>, key: &str) -> Result<Bound<'py, PyAny>> {
        // The cast keeps the memory, where a map would go through all of it.
        let vectors = |read: ReadVectors| {
            Ok(to_numpy::<f32, 3>(py, bytemuck::cast_vec::<Vec3, _>(self.call(py, read)?)))
        };
        match key {
            "position" => vectors(World::positions),
            "rotation" => self.read_as(py, World::rotations, |rotation| rotation.to_array()),
            "velocity" => vectors(World::velocities),
            "angular_velocity" => vectors(World::angular_velocities),
            "mass" => self.read_as(py, |world, bodies| world.masses(bodies), |mass| [mass]),
            "asleep" => self.read_as(py, |world, _| world.states(self.handles()), |of| [of.asleep]),
            "submerged" => {
                self.read_as(py, |world, _| world.wetness(self.handles()), |of| [of.share])
            }
            _ => Err(value_error(format!("`{key}` cannot be read"))),
        }
    }

    fn write(&self, key: &str, values: Floats) -> Result<()> {
        match key {
            "position" => self.write_as(&values, Vec3::from, World::set_positions),
            "rotation" => self.write_as(&values, Quat::from_array, World::set_rotations),
            "velocity" => self.write_as(&values, Vec3::from, World::set_velocities),
            "angular_velocity" => self.write_as(&values, Vec3::from, World::set_angular_velocities),
            "mass" => self.write_as(&values, |[mass]| mass, World::set_masses),
            _ => Err(value_error(format!("`{key}` cannot be written"))),
        }
    }

    fn add_forces(&self, forces: Floats, mode: &str, relative: bool) -> Result<()> {
        self.add(
            &forces,
            mode,
            if relative { World::add_relative_forces } else { World::add_forces },
        )
    }

    fn add_torques(&self, torques: Floats, mode: &str, relative: bool) -> Result<()> {
        let add = if relative { World::add_relative_torques } else { World::add_torques };
        self.add(&torques, mode, add)
    }

    /// Performs one action on all the bodies, or one on each.
    fn act(&self, tables: &Bound<'_, PyAny>) -> Result<()> {
        let text = toml_items(tables)?;
        self.session.with(tables.py(), |state| {
            Ok(state.editor.act_on_bodies(&mut state.playback, self.handles(), &text)?)
        })
    }

    fn remove(&self, py: Python<'_>) -> Result<()> {
        self.call(py, |world, bodies| world.remove_bodies(bodies.bodies()))
    }

    /// Joins each body to the one of `connected` that has its index in `indices`, or to the world.
    fn join(
        &self,
        connected: Option<(Py<Self>, Vec<usize>)>,
        table: &Bound<'_, PyAny>,
    ) -> Result<Joints> {
        let others = match connected {
            Some((others, indices)) if others.get().session.is(&self.session) => {
                take(others.get().handles(), &indices)?
            }
            Some(_) => return Err(value_error("the bodies are of two simulations")),
            None => Vec::new(),
        };
        let end = |(index, &body): (usize, _)| (body, others.get(index).copied());
        let ends = Vec::from_iter(self.handles().iter().enumerate().map(end));
        let text = toml_document(table)?;
        Joints::new(table.py(), &self.session, |state| {
            Ok(state.editor.add_joints(&mut state.playback, &ends, &text)?)
        })
    }

    /// For the benchmark: the seconds of each of `count` reads of the positions within Rust, and of
    /// as many bare copies of their bytes from the device.
    fn time_reads(&self, py: Python<'_>, count: usize) -> Result<(Vec<f64>, Vec<f64>)> {
        self.call(py, |world, bodies| {
            let read = |_| {
                let start = Instant::now();
                world.positions(bodies).map(|_| start.elapsed().as_secs_f64())
            };
            let reads = (0..count).map(read).collect::<flotsam::Result<_>>()?;
            let copies = embed::time_device_copies(world, 3 * bodies.len() as u64, count)?;
            Ok((reads, copies.iter().map(Duration::as_secs_f64).collect()))
        })
    }

    fn contacts(&self, py: Python<'_>) -> Result<Columns> {
        self.session.with(py, |State { playback, .. }| {
            let contacts = playback.world().contact_forces(self.handles())?;
            let rows = Rows::new(&contacts)
                .text("a", |contact| playback.body_name(contact.bodies[0]))
                .text("b", |contact| playback.body_name(contact.bodies[1]))
                .vector("point", |contact| contact.point)
                .vector("normal", |contact| contact.normal)
                .vector("force", |contact| contact.force);
            Ok(world_column(rows, playback, |contact| contact.bodies[0]))
        })
    }

    fn characters(&self, py: Python<'_>) -> Result<Columns> {
        let states = self.call(py, |world, _| world.character_states(self.handles()))?;
        Ok(Rows::new(&states)
            .number("grounded", |state| state.grounded)
            .number("below", |state| state.below)
            .number("sides", |state| state.sides)
            .number("above", |state| state.above)
            .vector("denied", |state| state.denied)
            .finish())
    }

    fn wheels(&self, py: Python<'_>) -> Result<Columns> {
        self.session.with(py, |State { playback, .. }| {
            let (world, mut bodies) = (playback.world(), Vec::new());
            for &body in self.handles() {
                bodies.extend(world.body_description(body)?.get_wheels().iter().map(|_| body));
            }
            let wheels =
                Vec::from_iter(bodies.into_iter().zip(world.wheel_states(self.handles())?));
            let rows = Rows::new(&wheels)
                .text("body", |&(body, _)| playback.body_name(body))
                .number("spin", |(_, wheel)| wheel.spin)
                .number("extension", |(_, wheel)| wheel.extension)
                .number("forward_slip", |(_, wheel)| wheel.forward_slip)
                .number("sideways_slip", |(_, wheel)| wheel.sideways_slip)
                .number("load", |(_, wheel)| wheel.load)
                .number("grounded", |(_, wheel)| wheel.ground.is_some());
            Ok(world_column(rows, playback, |&(body, _)| body))
        })
    }
}
