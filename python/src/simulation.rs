//! `Simulation`: stepping, selecting, editing and reading a running scene.

use std::time::Instant;

use flotsam::cli::embed::{self, Editor, Measurement, Painter};
use flotsam::{Backend, Snapshot};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrays::{Floats, to_numpy};
use crate::bodies::Bodies;
use crate::columns::{Columns, Rows};
use crate::errors::{Result, value_error};
use crate::joints::Joints;
use crate::queries;
use crate::scene::Scene;
use crate::selecting;
use crate::session::{SIGNAL_INTERVAL, Session, State, detached};
use crate::tables::toml_document;

#[pyclass(frozen, module = "flotsam._native")]
pub struct Simulation {
    session: Session,
    /// What is doubtful in the scenes, and why any adapter was skipped.
    #[pyo3(get)]
    load_warnings: Vec<String>,
    /// The length of the scene's run, unless the worlds disagree.
    #[pyo3(get)]
    scene_steps: Option<u64>,
}

fn select_backend(name: &str, adapter: Option<String>) -> Result<Backend> {
    match (name, adapter) {
        ("auto", None) => Ok(Backend::Auto),
        ("gpu", None) => Ok(Backend::Gpu),
        ("cpu", None) => Ok(Backend::Cpu),
        ("auto" | "gpu", Some(adapter)) => Ok(Backend::Adapter(adapter)),
        ("cpu", Some(_)) => Err(value_error("`adapter` cannot be used with the backend \"cpu\"")),
        _ => {
            Err(value_error(format!("`backend` is {name:?}, and not \"auto\", \"gpu\" or \"cpu\"")))
        }
    }
}

#[pymethods]
impl Simulation {
    #[new]
    fn new(
        py: Python<'_>,
        scenes: Vec<Py<Scene>>,
        backend: &str,
        adapter: Option<String>,
    ) -> Result<Self> {
        let backend = select_backend(backend, adapter)?;
        detached(py, || {
            let scene = flotsam::Scene::batch(scenes.iter().map(|scene| scene.get().0.clone()))?;
            let mut playback = embed::start(&scene, backend)?;
            playback.mark_start()?;
            let warnings = scenes.iter().flat_map(|scene| scene.get().0.warnings());
            let load_warnings =
                warnings.chain(playback.world().skipped_adapters()).cloned().collect();
            let measurement = Measurement::new(&mut playback, &[], None)?;
            let (editor, painter) = (Editor::new(&playback), Painter::new(&scene));
            let session = Session::new(State { playback, editor, measurement, painter });
            let is_agreed =
                |&steps: &u64| scenes.iter().all(|scene| scene.get().0.steps() == steps);
            Ok(Self { session, load_warnings, scene_steps: Some(scene.steps()).filter(is_agreed) })
        })
    }

    fn backend(&self, py: Python<'_>) -> Result<String> {
        self.session.with(py, |state| Ok(state.playback.world().backend().name))
    }

    fn timestep(&self, py: Python<'_>) -> Result<f64> {
        self.session.with(py, |state| Ok(embed::exact_timestep(state.playback.world())))
    }

    fn steps_in(&self, py: Python<'_>, seconds: f64) -> Result<u64> {
        self.session.with(py, |state| Ok(state.playback.world().settings().steps_in(seconds)))
    }

    fn steps(&self, py: Python<'_>) -> Result<u64> {
        self.session.with(py, |state| Ok(state.playback.world().steps()))
    }

    /// Signal handlers run while the session is unlocked, so they may use the simulation.
    fn step(&self, py: Python<'_>, mut count: u64) -> Result<()> {
        while count > 0 {
            self.session.with(py, |state| {
                // If the frame has been removed, that is for `metrics` to report.
                _ = state.measurement.catch_up(&mut state.playback);
                let start = Instant::now();
                while count > 0 && start.elapsed() < SIGNAL_INTERVAL {
                    state.playback.step()?;
                    count -= 1;
                }
                Ok(())
            })?;
            py.check_signals()?;
        }
        Ok(())
    }

    fn wait(&self, py: Python<'_>) -> Result<()> {
        self.session.with(py, |state| Ok(state.playback.world().wait()?))
    }

    fn reset(&self, py: Python<'_>, worlds: Vec<usize>) -> Result<()> {
        self.session.with(py, |State { playback, .. }| {
            let is_chosen = |world| worlds.binary_search(&world).is_ok();
            let mask = Vec::from_iter((0..playback.world().world_count()).map(is_chosen));
            Ok(playback.reset(&mask)?)
        })
    }

    fn mark_start(&self, py: Python<'_>) -> Result<()> {
        self.session.with(py, |State { playback, measurement, .. }| {
            playback.mark_start()?;
            // If the chosen bodies have been removed, that is for `metrics` to report.
            _ = measurement.restart(playback);
            Ok(())
        })
    }

    fn bodies(&self, py: Python<'_>, pattern: &str, worlds: Vec<usize>) -> Result<Bodies> {
        Bodies::new(py, &self.session, |state| selecting::bodies(&state.playback, pattern, &worlds))
    }

    fn joints(&self, py: Python<'_>, pattern: &str, worlds: Vec<usize>) -> Result<Joints> {
        Joints::new(py, &self.session, |state| selecting::joints(&state.playback, pattern, &worlds))
    }

    fn add(&self, table: &Bound<'_, PyAny>, worlds: Vec<usize>) -> Result<Bodies> {
        let text = toml_document(table)?;
        Bodies::new(table.py(), &self.session, |state| {
            let bodies = state.editor.add_bodies(&mut state.playback, &worlds, &text)?;
            state.measurement.note_added(&bodies);
            Ok(bodies)
        })
    }

    fn set(&self, table: &Bound<'_, PyAny>, worlds: Vec<usize>) -> Result<()> {
        let text = toml_document(table)?;
        self.session.with(table.py(), |state| {
            Ok(state.editor.change_worlds(state.playback.world(), &worlds, &text)?)
        })
    }

    fn events(&self, py: Python<'_>) -> Result<Columns> {
        self.session.with(py, |state| queries::events(&mut state.playback))
    }

    fn cast(
        &self,
        origins: Floats,
        directions: Floats,
        distances: Floats,
        table: &Bound<'_, PyAny>,
    ) -> Result<Columns> {
        let (rays, text) =
            (queries::rays(&origins, &directions, &distances)?, toml_document(table)?);
        self.session.with(table.py(), |state| queries::cast(state, rays, &text))
    }

    fn overlaps(&self, positions: Floats, table: &Bound<'_, PyAny>) -> Result<Columns> {
        let (positions, text) = (queries::points(&positions)?, toml_document(table)?);
        self.session.with(table.py(), |state| queries::overlaps(state, positions, &text))
    }

    fn water_heights<'py>(&self, points: Floats<'py>) -> Result<Bound<'py, PyAny>> {
        let (py, points) = (points.py(), queries::points(&points)?);
        let heights = self.session.with(py, |state| queries::water_heights(state, points))?;
        Ok(to_numpy(py, heights))
    }

    fn measure(&self, py: Python<'_>, only: Vec<String>, relative_to: Option<&str>) -> Result<()> {
        self.session.with(py, |state| {
            state.measurement = Measurement::new(&mut state.playback, &only, relative_to)?;
            Ok(())
        })
    }

    fn metrics(&self, py: Python<'_>) -> Result<Columns> {
        self.session.with(py, |state| {
            let worlds = state.measurement.metrics(&mut state.playback)?;
            let columns = worlds.first().into_iter().flatten().enumerate();
            let rows = columns.fold(Rows::new(&worlds), |rows, (column, &(name, _))| {
                rows.number(name, |world| world[column].1)
            });
            Ok(rows.finish())
        })
    }

    /// As JSON.
    fn summary(&self, py: Python<'_>) -> Result<String> {
        self.session
            .with(py, |state| Ok(state.measurement.summary(&mut state.playback)?.to_string()))
    }

    fn snapshot<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyBytes>> {
        let snapshot = self.session.with(py, |state| Ok(state.playback.snapshot()?))?;
        Ok(PyBytes::new(py, snapshot.as_bytes()))
    }

    fn restore(&self, py: Python<'_>, snapshot: &[u8]) -> Result<()> {
        self.session.with(py, |State { playback, measurement, .. }| {
            playback.restore(&Snapshot::from_bytes(snapshot)?)?;
            // If the snapshot lacks the bodies that were chosen, that is for `metrics` to report.
            _ = measurement.restart(playback);
            Ok(())
        })
    }

    /// The pixels' channels, row by row.
    fn picture<'py>(
        &self,
        py: Python<'py>,
        views: Vec<String>,
        camera: Option<&Bound<'py, PyAny>>,
    ) -> Result<Bound<'py, PyArray1<u8>>> {
        let camera = camera.map(toml_document).transpose()?;
        let pixels = self.session.with(py, |state| {
            Ok(state.painter.paint(&mut state.playback, &views, camera.as_deref())?)
        })?;
        Ok(pixels.into_flattened().into_pyarray(py))
    }
}
