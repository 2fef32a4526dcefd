//! The path, line, key and cause of an error.
//!
//! Released programs match on the variants of `Error` and take their payloads as `String`, so those
//! cannot hold fields. Each constructor in `kinds` writes a fixed format, which this module reads back.

use std::path::Path;

use super::kinds::{Error, OVERRIDE, QUOTE, UNNAMED_SNAPSHOT};

/// The extensions by which the end of a path is known, when the path itself contains `: `.
const EXTENSIONS: [&str; 7] = [".toml", ".gltf", ".glb", ".obj", ".stl", ".snap", ".snapshot"];

impl Error {
    /// The handle that a [`StaleHandle`](Self::StaleHandle) error is about, as it prints: `body 3`.
    ///
    /// A number is used again after a removal, so a live handle may print the same.
    /// [`World::contains`](crate::World::contains) tells the two apart.
    pub fn handle(&self) -> Option<&str> {
        let Self::StaleHandle(text) = self else { return None };
        text.split(" of ").next()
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
    /// as `body[2].collider[0].size`. For [`Invalid`](Self::Invalid) it is the
    /// [value's name](crate::Invalid::key).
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
            Error::Scene(text) => Self::of_scene_line(text).unwrap_or_else(|| Self::of_scene(text)),
            Error::File(text) | Error::Write(text) => Self::of_file(text),
            Error::Limit(text) | Error::NoAdapter(text) | Error::Device(text) => Self::plain(text),
        }
    }

    fn plain(problem: &'a str) -> Self {
        Self { problem, ..Self::default() }
    }

    /// Reads `key: problem`, or `problem` alone. A sentence has a space after its first word. A
    /// key has spaces only in a user's name, such as that of `materials.wet steel.friction`.
    fn keyed(text: &'a str) -> Self {
        let is_key = |start: &str| !start.split('.').next().unwrap_or(start).contains(' ');
        match text.split_once(": ").filter(|(start, _)| is_key(start)) {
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
}

fn has_known_extension(path: &str) -> bool {
    let path = path.to_lowercase();
    EXTENSIONS.iter().any(|extension| path.ends_with(extension))
}

/// Each way to split `text` at a `: `, from the left.
fn splits(text: &str) -> impl Iterator<Item = (&str, &str)> + Clone {
    text.match_indices(": ").map(|(at, separator)| (&text[..at], &text[at + separator.len()..]))
}
