//! Lists of records as columns, which Python joins into a structured array.

use std::collections::HashMap;

use flotsam::glam::Vec3;
use numpy::{Element, IntoPyArray};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::arrays::to_numpy;

type Column = Box<dyn for<'py> FnOnce(Python<'py>) -> PyResult<Bound<'py, PyAny>> + Send>;

/// Named columns. They are filled without the GIL, and become a dict once they are returned.
pub struct Columns(Vec<(&'static str, Column)>);

/// Makes a column of each field that is asked for.
pub struct Rows<'a, Row> {
    rows: &'a [Row],
    columns: Columns,
}

impl<'a, Row> Rows<'a, Row> {
    pub fn new(rows: &'a [Row]) -> Self {
        Self { rows, columns: Columns(Vec::new()) }
    }

    pub fn number<T: Element + 'static>(self, name: &'static str, of: impl Fn(&Row) -> T) -> Self {
        let values = Vec::from_iter(self.rows.iter().map(|row| [of(row)]));
        self.with(name, Box::new(|py| Ok(to_numpy(py, values))))
    }

    pub fn vector(self, name: &'static str, of: impl Fn(&Row) -> Vec3) -> Self {
        let values = Vec::from_iter(self.rows.iter().map(|row| of(row).to_array()));
        self.with(name, Box::new(|py| Ok(to_numpy(py, values))))
    }

    /// Each distinct text becomes a Python string only once. `None` is the empty string.
    pub fn text<'t>(self, name: &'static str, of: impl Fn(&Row) -> Option<&'t str>) -> Self {
        let (mut texts, mut known) = (Vec::new(), HashMap::new());
        let index_of = |row| {
            *known.entry(of(row).unwrap_or("")).or_insert_with_key(|&text| {
                texts.push(text.to_owned());
                texts.len() as u32 - 1
            })
        };
        let indices = Vec::from_iter(self.rows.iter().map(index_of));
        self.with(name, Box::new(|py| (texts, indices.into_pyarray(py)).into_bound_py_any(py)))
    }

    fn with(mut self, name: &'static str, column: Column) -> Self {
        self.columns.0.push((name, column));
        self
    }

    pub fn finish(self) -> Columns {
        self.columns
    }
}

impl<'py> IntoPyObject<'py> for Columns {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let dict = PyDict::new(py);
        self.0.into_iter().try_for_each(|(name, column)| dict.set_item(name, column(py)?))?;
        Ok(dict)
    }
}
