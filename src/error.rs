//! The errors that Flotsam returns, and the parts that a program can read from them.

use std::fmt;
use std::path::Path;

/// The result of anything in Flotsam that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. After bad input, the world is as it was before the call.
///
/// [`path`](Self::path), [`line`](Self::line), [`key`](Self::key), [`problem`](Self::problem) and
/// [`is_stale`](Self::is_stale) give the parts of the message.
#[derive(Debug, Clone, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A value is out of range, or contradicts another.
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
    /// A file cannot be written. The message names it and the cause.
    #[error("cannot write {0}")]
    Write(String),
    /// The world exceeds a documented limit, or what the device can hold.
    #[error("{0}")]
    Limit(String),
    /// No GPU adapter fits the request. The message says what to install.
    #[error("{0}")]
    NoAdapter(String),
    /// The GPU failed or was lost.
    #[error("the GPU failed: {0}")]
    Device(String),
}

/// What a message calls a snapshot that has no file.
pub(crate) const UNNAMED_SNAPSHOT: &str = "the snapshot";

/// The extensions by which the end of a path is known, when the path itself contains `: `.
const EXTENSIONS: [&str; 7] = [".toml", ".gltf", ".glb", ".obj", ".stl", ".snap", ".snapshot"];

// The variants hold plain text, which released programs match on. So each constructor below writes
// a fixed format, and `Parts::of` reads it back for the accessors.
impl Error {
    /// `handle` is a body, collider or joint handle that names nothing in this world.
    pub(crate) fn stale(handle: impl fmt::Display) -> Self {
        Self::StaleHandle(handle.to_string())
    }

    /// `collider` is not one of the colliders of `body`.
    pub(crate) fn stale_collider(collider: impl fmt::Display, body: impl fmt::Display) -> Self {
        Self::StaleHandle(format!("{collider} of {body}"))
    }

    /// A mesh file or a snapshot cannot be used. `path` may be [`UNNAMED_SNAPSHOT`].
    pub(crate) fn file(path: impl AsRef<Path>, problem: impl fmt::Display) -> Self {
        Self::File(format!("{}: {problem}", path.as_ref().display()))
    }

    /// A file cannot be written. `path` may be [`UNNAMED_SNAPSHOT`].
    pub(crate) fn write(path: impl AsRef<Path>, problem: impl fmt::Display) -> Self {
        Self::Write(format!("{}: {problem}", path.as_ref().display()))
    }

    /// A fault in a scene as a whole.
    pub(crate) fn scene(name: &str, problem: impl fmt::Display) -> Self {
        Self::Scene(format!("{name}: {problem}"))
    }

    /// A fault on a line of a scene, counted from 1. `key` may be empty, and `quote` is the line.
    pub(crate) fn scene_line(
        name: &str,
        line: usize,
        key: &str,
        problem: impl fmt::Display,
        quote: &str,
    ) -> Self {
        Self::Scene(format!("{name}:{line}: {}{problem}{QUOTE}{quote}", key_prefix(key)))
    }

    /// A fault in an override, such as `world.gravity=0`. `key` may be empty.
    pub(crate) fn scene_override(
        name: &str,
        assignment: &str,
        key: &str,
        problem: impl fmt::Display,
    ) -> Self {
        Self::Scene(format!("{name}: {OVERRIDE}{assignment}: {}{problem}", key_prefix(key)))
    }

    /// What the scene has at `key` failed on `subject`, before a step that is counted from 1.
    pub(crate) fn scene_step(key: &str, subject: &str, step: u64, cause: &Self) -> Self {
        Self::Scene(format!("{key} on `{subject}{BEFORE_STEP}{step}: {cause}"))
    }

    pub(crate) fn device(cause: impl fmt::Display) -> Self {
        Self::Device(cause.to_string())
    }

    pub(crate) fn too_many_pairs(limit: u32) -> Self {
        Self::Limit(format!(
            "more than {limit} pairs of colliders overlap, which is the limit on this backend. \
             Are many bodies in one spot?"
        ))
    }

    /// Whether this is a [`StaleHandle`](Self::StaleHandle) error about this body, collider or
    /// joint handle.
    ///
    /// Handles are compared by the kind and number that they print, such as `body 3`. A number is
    /// used again after a removal, so compare with the handles that the failed call was given.
    pub fn is_stale(&self, handle: impl fmt::Display) -> bool {
        let Self::StaleHandle(text) = self else { return false };
        text.split(" of ").next() == Some(&handle.to_string())
    }

    /// The file that a [`Scene`](Self::Scene), [`File`](Self::File) or [`Write`](Self::Write) error
    /// is about, as it was given. A scene that has no file gives its name.
    ///
    /// The path is read from the message. One that contains `: ` is only sure to come back whole
    /// if it ends in `.toml`, `.gltf`, `.glb`, `.obj`, `.stl`, `.snap` or `.snapshot`.
    pub fn path(&self) -> Option<&Path> {
        Parts::of(self).path.map(Path::new)
    }

    /// The line of the scene file that a [`Scene`](Self::Scene) error points at, counted from 1.
    pub fn line(&self) -> Option<usize> {
        Parts::of(self).line
    }

    /// The key of the rejected value. In a [`Scene`](Self::Scene) error it is the whole path, such
    /// as `body[2].collider[0].size`. For [`Invalid`](Self::Invalid) it is [`Invalid::key`].
    pub fn key(&self) -> Option<&str> {
        Parts::of(self).key
    }

    /// The cause, without the path, the line and the key: what the parser, the operating system
    /// or the driver reported, or what was expected of a value.
    #[doc(alias = "cause", alias = "reason")]
    pub fn problem(&self) -> &str {
        Parts::of(self).problem
    }
}

/// Comes before the quoted line of a scene.
const QUOTE: &str = "\n    ";
/// Comes before an override's assignment.
const OVERRIDE: &str = "--set ";
/// Comes before the number of the step at which a scene failed.
const BEFORE_STEP: &str = "`, before step ";

fn key_prefix(key: &str) -> String {
    if key.is_empty() { String::new() } else { format!("{key}: ") }
}

/// A message, split into what its constructor was given.
#[derive(Default)]
struct Parts<'a> {
    path: Option<&'a str>,
    line: Option<usize>,
    key: Option<&'a str>,
    problem: &'a str,
}

impl<'a> Parts<'a> {
    fn of(error: &'a Error) -> Self {
        match error {
            Error::Invalid(invalid) => {
                Self { key: Some(invalid.key), ..Self::plain(&invalid.problem) }
            }
            Error::StaleHandle(_) => Self::plain("was removed, or belongs to another world"),
            Error::Scene(text) => (Self::of_scene_line(text).or_else(|| Self::of_scene_step(text)))
                .unwrap_or_else(|| Self::of_scene(text)),
            Error::File(text) | Error::Write(text) => Self::of_file(text),
            Error::Limit(text) | Error::NoAdapter(text) | Error::Device(text) => Self::plain(text),
        }
    }

    fn plain(problem: &'a str) -> Self {
        Self { problem, ..Self::default() }
    }

    /// Reads `key: problem`, or `problem` alone. A key has no spaces, and a sentence has.
    fn keyed(text: &'a str) -> Self {
        match text.split_once(": ").filter(|(key, _)| !key.contains(' ')) {
            Some((key, problem)) => Self { key: Some(key), ..Self::plain(problem) },
            None => Self::plain(text),
        }
    }

    /// Reads `path: problem`. The path ends at the first `: ` that follows a known extension or
    /// precedes an override, or else at the first `: `.
    fn of_file(text: &'a str) -> Self {
        let ends_path =
            |&(path, rest): &(&str, &str)| has_known_extension(path) || rest.starts_with(OVERRIDE);
        let Some((path, problem)) = splits(text).find(ends_path).or(text.split_once(": ")) else {
            return Self::plain(text);
        };
        Self { path: (path != UNNAMED_SNAPSHOT).then_some(path), ..Self::plain(problem) }
    }

    /// Reads what [`Error::scene`] and [`Error::scene_override`] write.
    fn of_scene(text: &'a str) -> Self {
        let parts = Self::of_file(text);
        match parts.problem.strip_prefix(OVERRIDE).and_then(|rest| rest.split_once(": ")) {
            Some((_, rest)) => Self { path: parts.path, ..Self::keyed(rest) },
            None => parts,
        }
    }

    /// Reads what [`Error::scene_line`] writes.
    fn of_scene_line(text: &'a str) -> Option<Self> {
        let (message, _) = text.rsplit_once(QUOTE)?;
        let mut readings = splits(message).filter_map(|(place, rest)| {
            let (path, line) = place.rsplit_once(':')?;
            Some(Self { path: Some(path), line: Some(line.parse().ok()?), ..Self::keyed(rest) })
        });
        let has_extension = |parts: &Self| parts.path.is_some_and(has_known_extension);
        readings.clone().find(has_extension).or_else(|| readings.next())
    }

    /// Reads what [`Error::scene_step`] writes.
    fn of_scene_step(text: &'a str) -> Option<Self> {
        let (key, rest) = text.split_once(" on `").filter(|(key, _)| !key.contains(' '))?;
        let (_, cause) = rest.split_once(BEFORE_STEP)?.1.split_once(": ")?;
        Some(Self { key: Some(key), ..Self::plain(cause) })
    }
}

fn has_known_extension(path: &str) -> bool {
    let path = path.to_lowercase();
    EXTENSIONS.iter().any(|extension| path.ends_with(extension))
}

/// Each way to split `text` at a `: `, from the left.
fn splits(text: &str) -> impl Iterator<Item = (&str, &str)> + Clone {
    text.match_indices(": ").map(|(at, separator)| (&text[..at], &text[at + separator.len()..]))
}

/// A rejected value, with its name and what was expected of it.
#[derive(Debug, Clone, thiserror::Error)]
pub struct Invalid {
    pub(crate) key: &'static str,
    pub(crate) problem: String,
    /// The list that holds the key, and the index in it.
    pub(crate) item: Option<(&'static str, usize)>,
    /// The name of what encloses the item and the key, or empty. Only `key_path` shows it.
    pub(crate) within: &'static str,
    pub(crate) subject: Option<Box<str>>,
}

impl Invalid {
    /// `problem` completes a sentence that starts with the key.
    pub(crate) fn new(key: &'static str, problem: impl Into<String>) -> Self {
        Self { key, problem: problem.into(), item: None, within: "", subject: None }
    }

    /// Use `Character::parent_error`.
    pub(crate) fn parented_character() -> Self {
        Self::new("parent", "is not for a character, which rides what it stands on")
    }

    /// Names what the value belongs to, such as a body's handle.
    pub(crate) fn of(self, subject: impl fmt::Display) -> Self {
        Self { subject: Some(subject.to_string().into()), ..self }
    }

    /// Places the key in an item of a list.
    pub(crate) fn in_item(self, list: &'static str, index: usize) -> Self {
        Self { item: Some((list, index)), ..self }
    }

    /// Places the item and the key inside a named part of the subject.
    pub(crate) fn inside(self, part: &'static str) -> Self {
        Self { within: part, ..self }
    }

    /// The whole path of the key below `root`, such as `body[2].set.collider[0].size`.
    pub(crate) fn key_path(&self, root: &str) -> String {
        let item = self.item.map_or(String::new(), |(list, index)| format!("{list}[{index}]"));
        let parts = [root, self.within, &item, self.key];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join(".")
    }

    /// The name of the rejected value, as scene files spell it.
    pub fn key(&self) -> &str {
        self.key
    }

    /// What the value belongs to, such as `the new body`, or a handle as it prints: `body 3`.
    pub fn subject(&self) -> Option<&str> {
        self.subject.as_deref()
    }

    /// The list and the index of the part that has the value, such as `("collider", 1)`. The other
    /// lists are `wheels`, and a six-axis joint's `linear` and `angular`.
    pub fn item(&self) -> Option<(&str, usize)> {
        self.item
    }

    /// What is wrong, as the rest of a sentence that starts with the key.
    pub fn problem(&self) -> &str {
        &self.problem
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
