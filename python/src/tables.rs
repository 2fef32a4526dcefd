//! Python's dicts, lists and arrays as TOML, which is how every description reaches the library.

use std::path::{Component, Path, PathBuf};

use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyFloat, PyInt, PyList, PyMapping, PyRange, PyString, PyTuple};
use toml::{Table, Value};

/// No scene's tables nest as deeply, and a dict that contains itself would overflow the stack.
const MAX_DEPTH: usize = 32;

/// `key` is the innermost key that leads to the value, for errors.
fn convert(key: &str, value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    let is_list = value.is_instance_of::<PyList>()
        || value.is_instance_of::<PyTuple>()
        || value.is_instance_of::<PyRange>();
    if depth > MAX_DEPTH {
        Err(PyValueError::new_err(format!("`{key}` is nested too deeply")))
    } else if value.is_instance_of::<PyFloat>() {
        value.extract().map(Value::Float)
    } else if value.is_instance_of::<PyBool>() {
        value.extract().map(Value::Boolean)
    } else if value.is_instance_of::<PyInt>() {
        let too_large = |_| PyValueError::new_err(format!("`{key}` does not fit in 64 bits"));
        value.extract().map(Value::Integer).map_err(too_large)
    } else if value.is_instance_of::<PyString>() {
        value.extract().map(Value::String)
    } else if is_list {
        let items = value.try_iter()?.map(|item| convert(key, &item?, depth + 1));
        items.collect::<PyResult<_>>().map(Value::Array)
    } else if let Ok(mapping) = value.cast::<PyMapping>() {
        let entry = |item: Bound<'_, PyAny>| {
            let (key, value): (String, Bound<'_, PyAny>) = item.extract()?;
            convert(&key, &value, depth + 1).map(|value| (key, value))
        };
        mapping.items()?.iter().map(entry).collect::<PyResult<_>>().map(Value::Table)
    } else if value.hasattr("tolist")? {
        convert(key, &value.call_method0("tolist")?, depth + 1)
    } else if value.hasattr("__fspath__")? {
        convert(key, &value.call_method0("__fspath__")?, depth + 1)
    } else {
        let kind = value.get_type().name()?;
        Err(PyTypeError::new_err(format!("`{key}` has the type {kind}, which no scene can hold")))
    }
}

/// A value on one line, as `--set` takes it.
#[pyfunction]
pub fn toml_value(key: &str, value: &Bound<'_, PyAny>) -> PyResult<String> {
    Ok(convert(key, value, 0)?.to_string())
}

#[pyfunction]
pub fn toml_document(tables: &Bound<'_, PyAny>) -> PyResult<String> {
    toml::to_string(&convert("scene", tables, 0)?).map_err(invalid_toml)
}

/// A list of tables, as the document that an `Editor` takes.
pub fn toml_items(tables: &Bound<'_, PyAny>) -> PyResult<String> {
    let document = Table::from_iter([("item".into(), convert("item", tables, 0)?)]);
    toml::to_string(&document).map_err(invalid_toml)
}

/// Puts `root` in front of each absolute path in a `file` key. Returns whether there was one.
fn reroot(key: &str, value: &mut Value, root: &Path) -> bool {
    let any = |found: bool, next: bool| found | next;
    match value {
        Value::String(path) if key == "file" && Path::new(path).has_root() => {
            let is_relative =
                |part: &Component| !matches!(part, Component::Prefix(_) | Component::RootDir);
            let relative = PathBuf::from_iter(Path::new(path).components().filter(is_relative));
            *path = root.join(relative).display().to_string();
            true
        }
        Value::Array(items) => {
            items.iter_mut().map(|item| reroot(key, item, root)).fold(false, any)
        }
        Value::Table(table) => {
            table.iter_mut().map(|(key, item)| reroot(key, item, root)).fold(false, any)
        }
        _ => false,
    }
}

/// A scene with no absolute path keeps its text, and with it the line numbers in its errors.
#[pyfunction]
pub fn reroot_document(text: &str, root: PathBuf) -> PyResult<String> {
    let mut tables = Value::Table(text.parse::<Table>().map_err(invalid_toml)?);
    match reroot("", &mut tables, &root) {
        true => toml::to_string(&tables).map_err(invalid_toml),
        false => Ok(text.into()),
    }
}

#[pyfunction]
pub fn reroot_value(key: &str, text: &str, root: PathBuf) -> PyResult<String> {
    let mut value = text.parse().map_err(invalid_toml)?;
    reroot(key, &mut value, &root);
    Ok(value.to_string())
}

fn invalid_toml(error: impl ToString) -> PyErr {
    PyValueError::new_err(error.to_string())
}
