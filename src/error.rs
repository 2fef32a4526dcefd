use std::fmt;

/// The result of anything in Flotsam that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. After bad input the world is as it was before the call.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is outside what it may be.
    #[error(transparent)]
    Invalid(#[from] Invalid),
    /// A handle names something that was removed, or that belongs to another world.
    #[error("{0} was removed, or belongs to another world")]
    StaleHandle(String),
    /// A scene cannot be read. The message has the file, the line and the key.
    #[error("{0}")]
    Scene(String),
    /// A mesh file or a snapshot cannot be used. The message names it and the fault.
    #[error("{0}")]
    File(String),
    /// A file cannot be written.
    #[error("cannot write {0}")]
    Write(String),
    /// The world is larger than a stated limit, or than the device.
    #[error("{0}")]
    Limit(String),
    /// No adapter fits the request. The message says what to install.
    #[error("{0}")]
    NoAdapter(String),
    /// The device failed or was lost.
    #[error("the GPU failed: {0}")]
    Device(String),
}

impl Error {
    pub(crate) fn device(cause: impl fmt::Display) -> Self {
        Self::Device(cause.to_string())
    }

    pub(crate) fn file(path: &std::path::Path, problem: impl fmt::Display) -> Self {
        Self::File(format!("{}: {problem}", path.display()))
    }

    pub(crate) fn too_many_pairs(limit: u32) -> Self {
        Self::Limit(format!(
            "more than {limit} pairs of colliders overlap, which is the limit on this backend. \
             Are many bodies in one spot?"
        ))
    }
}

/// A rejected value, with its name and what was expected of it.
#[derive(Debug, Clone, thiserror::Error)]
pub struct Invalid {
    pub(crate) key: &'static str,
    pub(crate) problem: String,
    /// The list of a body's that holds the key, and which of its items, if one does.
    pub(crate) item: Option<(&'static str, usize)>,
    /// The table of a scene's action that holds the key, if one does.
    pub(crate) within: &'static str,
    pub(crate) subject: Option<Box<str>>,
}

impl Invalid {
    pub(crate) fn new(key: &'static str, problem: impl Into<String>) -> Self {
        Self { key, problem: problem.into(), item: None, within: "", subject: None }
    }

    pub(crate) fn parented_character() -> Self {
        Self::new("parent", "is not for a character, which rides what it stands on")
    }

    pub(crate) fn of(self, subject: impl fmt::Display) -> Self {
        Self { subject: Some(subject.to_string().into()), ..self }
    }

    /// The name of the rejected value, as scene files spell it.
    pub fn key(&self) -> &str {
        self.key
    }
}

impl fmt::Display for Invalid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(subject) = &self.subject {
            write!(f, "{subject}: ")?;
        }
        if let Some((list, index)) = self.item {
            write!(f, "{} {index}: ", list.trim_end_matches('s'))?;
        }
        write!(f, "`{}` {}", self.key, self.problem)
    }
}
