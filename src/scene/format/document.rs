//! A scene's TOML text with its `--set` overrides, and errors that point into either.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::overrides;
use super::suggestions::unknown_name;
use crate::{Error, Result};

/// The longest part of a line that an error quotes.
const MAX_QUOTED_CHARS: usize = 120;

/// The text of a scene, and the overrides to apply to it.
///
/// Every key and value has a byte offset into the text, by which an error finds its line. The keys
/// and values of `overrides[i]` all get the offset `text.len() + 1 + i`, so that an error can quote
/// the override instead.
pub struct Document<'a> {
    /// The file's name, as errors show it.
    pub name: &'a str,
    pub text: &'a str,
    pub overrides: &'a [String],
}

impl<'a> Document<'a> {
    pub fn new(name: &'a str, text: &'a str, overrides: &'a [String]) -> Self {
        const BYTE_ORDER_MARK: char = '\u{feff}';
        Self { name, text: text.trim_start_matches(BYTE_ORDER_MARK), overrides }
    }

    /// Reads the whole document as a `T`. An error has the line and the key.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(Deserializer::from(self.parse()?)).map_err(|error| {
            let offset = error.span().map_or(0, |span| span.start);
            let root = self.parse().ok().map(|root| DeValue::Table(root.into_inner()));
            let path = root.and_then(|root| path_at(&root, offset)).unwrap_or_default();
            self.error_at_offset(offset, path.trim_start_matches('.'), reword(error.message()))
        })
    }

    /// An error about the value at a path such as `body[2].collider[0].size`. If the file lacks
    /// that key, the error points at the innermost part of the path that the file has.
    pub fn error_at(&self, path: &str, problem: impl Display) -> Error {
        let root = match self.parse() {
            Ok(root) => DeValue::Table(root.into_inner()),
            Err(error) => return error,
        };
        let (mut value, mut offset) = (&root, 0);
        for part in path.split(['.', '[', ']']).filter(|part| !part.is_empty()) {
            let child = match value {
                DeValue::Array(items) => {
                    part.parse().ok().and_then(|index: usize| items.get(index))
                }
                DeValue::Table(table) => table.get(part),
                _ => None,
            };
            if let Some(child) = child {
                (value, offset) = (child.get_ref(), child.span().start);
            }
        }
        self.error_at_offset(offset, path, problem)
    }

    /// An error about the scene as a whole, which has no line.
    pub fn error(&self, problem: impl Display) -> Error {
        Error::scene(self.name, problem)
    }

    /// Parses the text and applies the overrides.
    fn parse(&self) -> Result<Spanned<DeTable<'a>>> {
        let mut root = DeTable::parse(self.text).map_err(|error| {
            self.error_at_offset(error.span().map_or(0, |span| span.start), "", error.message())
        })?;
        for (offset, assignment) in (self.text.len() + 1..).zip(self.overrides) {
            overrides::apply(root.get_mut(), assignment, offset)
                .map_err(|problem| self.error_at_offset(offset, "", problem))?;
        }
        Ok(root)
    }

    /// An error that quotes the line, or the override, at `offset`. `path` may be empty.
    fn error_at_offset(&self, offset: usize, path: &str, problem: impl Display) -> Error {
        if offset > self.text.len() {
            let assignment = &self.overrides[offset - self.text.len() - 1];
            return Error::scene_override(self.name, assignment, path, problem);
        }
        let line = self.text.as_bytes()[..offset].iter().filter(|&&byte| byte == b'\n').count();
        let text = self.text.lines().nth(line).unwrap_or("").trim();
        let quote: String =
            text.chars().take(MAX_QUOTED_CHARS).filter(|letter| !letter.is_control()).collect();
        Error::scene_line(self.name, line + 1, path, problem, &quote)
    }
}

/// The path within `value`, such as `.body[2].mass`, of the innermost key or value that starts at
/// `offset`.
fn path_at(value: &DeValue, offset: usize) -> Option<String> {
    let path_in = |child: &Spanned<DeValue>| {
        path_at(child.get_ref(), offset).or((child.span().start == offset).then(String::new))
    };
    match value {
        DeValue::Table(table) => table.iter().find_map(|(key, child)| {
            let rest = path_in(child).or((key.span().start == offset).then(String::new))?;
            Some(format!(".{}{rest}", key.get_ref()))
        }),
        DeValue::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, child)| Some(format!("[{index}]{}", path_in(child)?))),
        _ => None,
    }
}

/// Rewrites one of serde's messages in the terms of a scene file, with no Rust types in it.
fn reword(message: &str) -> String {
    const REPLACEMENTS: &[(&str, &str)] = &[
        ("missing field", "needs the key"),
        ("f32", "a number"),
        ("f64", "a number"),
        ("u32", "a whole number, not negative"),
        ("u64", "a whole number, not negative"),
        ("a sequence", "a list"),
        ("type: sequence", "type: list"),
        ("type: map", "type: table"),
    ];
    // serde writes "unknown field `x`, expected one of `a`, `b`": the wrong name comes first.
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = [("unknown field", "key"), ("unknown variant", "word")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    match (unknown, quoted.next()) {
        (Some((_, noun)), Some(name)) => unknown_name(noun, name, quoted),
        _ => {
            REPLACEMENTS.iter().fold(message.to_owned(), |text, (from, to)| text.replace(from, to))
        }
    }
}
