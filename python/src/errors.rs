//! Turns the library's errors into Python's own exceptions.

use flotsam::Error;
use flotsam::cli::embed::Failure;
use flotsam::cli::embed::NO_SUCH_FILE;
use pyo3::PyErr;
use pyo3::exceptions::{
    PyFileNotFoundError, PyLookupError, PyMemoryError, PyOSError, PyRuntimeError, PyValueError,
};

/// An exception that `?` makes of any error here. It needs no GIL until it is raised.
pub struct Exception(PyErr);

pub type Result<T> = std::result::Result<T, Exception>;

pub fn value_error(message: impl Into<String>) -> Exception {
    PyValueError::new_err(message.into()).into()
}

impl From<Error> for Exception {
    fn from(error: Error) -> Self {
        let message = error.to_string();
        Self(match error {
            Error::Scene(_) | Error::File(_) if message.contains(NO_SUCH_FILE) => {
                PyFileNotFoundError::new_err(message)
            }
            Error::Invalid(_) | Error::Scene(_) | Error::File(_) => PyValueError::new_err(message),
            Error::StaleHandle(_) => PyLookupError::new_err(message),
            Error::Write(_) => PyOSError::new_err(message),
            Error::Limit(_) => PyMemoryError::new_err(message),
            _ => PyRuntimeError::new_err(message),
        })
    }
}

impl From<Failure> for Exception {
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Library(error) => error.into(),
            Failure::Usage(message) => value_error(message),
            Failure::Write(..) => Self(PyOSError::new_err(failure.to_string())),
        }
    }
}

impl From<PyErr> for Exception {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Exception> for PyErr {
    fn from(exception: Exception) -> Self {
        exception.0
    }
}
