//! `Scene`: a scene that has been read and validated.

use std::path::PathBuf;

use flotsam::SceneOptions;
use flotsam::cli::embed;
use pyo3::prelude::*;

use crate::errors::Result;
use crate::session::detached;

#[pyclass(frozen, module = "flotsam._native")]
pub struct Scene(pub flotsam::Scene);

fn options(set: Vec<String>, bodies: Option<u64>, worlds: Option<usize>) -> SceneOptions {
    let options = set.into_iter().fold(SceneOptions::default(), SceneOptions::set);
    let options = bodies.into_iter().fold(options, SceneOptions::bodies);
    worlds.into_iter().fold(options, SceneOptions::worlds)
}

#[pymethods]
impl Scene {
    #[staticmethod]
    fn open(
        py: Python<'_>,
        source: PathBuf,
        set: Vec<String>,
        bodies: Option<u64>,
        worlds: Option<usize>,
    ) -> Result<Self> {
        detached(py, || Ok(Self(flotsam::Scene::open(source, &options(set, bodies, worlds))?)))
    }

    #[staticmethod]
    fn parse(
        py: Python<'_>,
        source: &str,
        set: Vec<String>,
        bodies: Option<u64>,
        worlds: Option<usize>,
    ) -> Result<Self> {
        detached(py, || Ok(Self(flotsam::Scene::parse(source, &options(set, bodies, worlds))?)))
    }

    #[getter]
    fn files(&self) -> Vec<PathBuf> {
        self.0.files_read().to_vec()
    }

    #[getter]
    fn warnings(&self) -> Vec<String> {
        self.0.warnings().to_vec()
    }
}

/// The text of a TOML file, or of the built-in scene of that name.
#[pyfunction]
pub fn scene_text(path: PathBuf) -> Result<String> {
    Ok(embed::scene_text(&path)?)
}
