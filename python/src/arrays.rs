//! Flat NumPy arrays, to and from the library's vectors.

use numpy::ndarray::Array2;
use numpy::{Element, IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::{Result, value_error};

pub type Floats<'py> = PyReadonlyArray1<'py, f32>;

/// Copies an array into items of `N` numbers. Without the GIL, another thread could change it.
pub fn items<T, const N: usize>(array: &Floats, item: impl Fn([f32; N]) -> T) -> Result<Vec<T>> {
    match array.as_slice().map(<[f32]>::as_chunks) {
        Ok((chunks, [])) => Ok(chunks.iter().copied().map(item).collect()),
        _ => Err(value_error(format!("the array must be contiguous, with items of {N} numbers"))),
    }
}

/// An array with a row for each item, or with one axis if `N` is 1. It takes over the memory.
pub fn to_numpy<T: Element, const N: usize>(py: Python<'_>, rows: Vec<[T; N]>) -> Bound<'_, PyAny> {
    if N == 1 {
        return rows.into_flattened().into_pyarray(py).into_any();
    }
    let array = Array2::from_shape_vec((rows.len(), N), rows.into_flattened());
    array.expect("the shape is that of the rows").into_pyarray(py).into_any()
}

/// The handles at these indices.
pub fn take<T: Copy>(handles: &[T], indices: &[usize]) -> Result<Vec<T>> {
    let taken: Option<_> = indices.iter().map(|&index| handles.get(index).copied()).collect();
    taken.ok_or_else(|| value_error("an index is out of range"))
}
