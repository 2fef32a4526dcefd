//! `flotsam._native`, the compiled part of the Python package.
//!
//! It moves flat arrays and scene tables in and out of the library. The Python files in
//! `python/flotsam` add shapes, defaults and documentation, and `_native.pyi` there has the types.

mod arrays;
mod bodies;
mod columns;
mod commands;
mod errors;
mod joints;
mod queries;
mod scene;
mod selecting;
mod session;
mod simulation;
mod tables;

#[pyo3::pymodule]
mod _native {
    use flotsam::cli::embed;
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{
        bodies::Bodies,
        commands::{main, study},
        joints::Joints,
        scene::{Scene, scene_text},
        session::is_forked,
        simulation::Simulation,
        tables::{reroot_document, reroot_value, toml_document, toml_value},
    };

    #[pymodule_init]
    fn init(module: &Bound<'_, PyModule>) -> PyResult<()> {
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("CHECKED_COMBINATIONS", embed::CHECKED_COMBINATIONS)?;
        module.add("MAX_RUNS", embed::MAX_RUNS)?;
        module.add("STUDY_COLUMNS", Vec::from_iter(embed::SUMMARY_COLUMNS.split(',')))
    }
}
