//! A scene's TOML, and messages that point into it.

use std::fmt::Display;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use super::origin::Origin;
use super::overrides;
use crate::{Error, Result};

/// Spans past the end of the text stand for the overrides, one place each.
pub struct Document<'a> {
    name: &'a str,
    text: &'a str,
    overrides: &'a [String],
}

impl<'a> Document<'a> {
    pub fn new(name: &'a str, text: &'a str, overrides: &'a [String]) -> Self {
        Self { name, text: text.trim_start_matches('\u{feff}'), overrides }
    }

    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        T::deserialize(Deserializer::from(self.table()?)).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let key =
                self.table().ok().and_then(|root| key_at(&DeValue::Table(root.into_inner()), at));
            self.fault_at(
                at,
                key.as_deref().unwrap_or("").trim_start_matches('.'),
                reword(error.message()),
            )
        })
    }

    /// An error about the value at a path such as `body[2].collider[0].size`. It points at as much
    /// of the path as the file has.
    pub fn fault(&self, path: &str, problem: impl Display) -> Error {
        let root = match self.table() {
            Ok(root) => DeValue::Table(root.into_inner()),
            Err(error) => return error,
        };
        let (mut value, mut at) = (&root, 0);
        for part in path.split(['.', '[', ']']).filter(|part| !part.is_empty()) {
            let inner = match value {
                DeValue::Array(items) => {
                    part.parse().ok().and_then(|index: usize| items.get(index))
                }
                DeValue::Table(table) => table.get(part),
                _ => None,
            };
            if let Some(inner) = inner {
                (value, at) = (inner.get_ref(), inner.span().start);
            }
        }
        self.fault_at(at, path, problem)
    }

    /// An error about the scene as a whole.
    pub fn refusal(&self, problem: impl Display) -> Error {
        Error::Scene(format!("{}: {problem}", self.name))
    }

    pub fn origin(&self, bodies: Option<u64>, includes: impl Iterator<Item = u32>) -> Origin {
        Origin {
            text: self.text.into(),
            overrides: self.overrides.to_vec(),
            bodies,
            includes: includes.collect(),
        }
    }

    pub fn table(&self) -> Result<Spanned<DeTable<'a>>> {
        let mut root = DeTable::parse(self.text).map_err(|error| {
            self.fault_at(error.span().map_or(0, |span| span.start), "", error.message())
        })?;
        for (at, assignment) in (self.text.len() + 1..).zip(self.overrides) {
            overrides::apply(root.get_mut(), assignment, at)
                .map_err(|problem| self.fault_at(at, "", problem))?;
        }
        Ok(root)
    }

    fn fault_at(&self, at: usize, key: &str, problem: impl Display) -> Error {
        let key = if key.is_empty() { String::new() } else { format!("{key}: ") };
        if at > self.text.len() {
            return self.refusal(format_args!(
                "--set {}: {key}{problem}",
                self.overrides[at - self.text.len() - 1]
            ));
        }
        let line = self.text.as_bytes()[..at].iter().filter(|&&byte| byte == b'\n').count();
        let quote: String = self
            .text
            .lines()
            .nth(line)
            .unwrap_or("")
            .trim()
            .chars()
            .take(120)
            .flat_map(printable)
            .collect();
        Error::Scene(format!("{}:{}: {key}{problem}\n    {quote}", self.name, line + 1))
    }
}

fn printable(character: char) -> Option<char> {
    (!character.is_control()).then_some(character)
}

/// The path of the innermost key or value that starts at `at`.
fn key_at(value: &DeValue, at: usize) -> Option<String> {
    let within = |inner: &Spanned<DeValue>| {
        key_at(inner.get_ref(), at).or((inner.span().start == at).then(String::new))
    };
    match value {
        DeValue::Table(table) => table.iter().find_map(|(key, inner)| {
            let rest = within(inner).or((key.span().start == at).then(String::new))?;
            Some(format!(".{}{rest}", key.get_ref()))
        }),
        DeValue::Array(items) => items
            .iter()
            .enumerate()
            .find_map(|(index, inner)| Some(format!("[{index}]{}", within(inner)?))),
        _ => None,
    }
}

/// Puts serde's messages in a scene's own words.
fn reword(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let what = [("unknown field", "key"), ("unknown variant", "word")]
        .into_iter()
        .find(|(start, _)| message.starts_with(start));
    match (what, quoted.next()) {
        (Some((_, what)), Some(wrong)) => unknown(what, wrong, quoted),
        _ => {
            let plain = [
                ("missing field", "needs the key"),
                ("f32", "a number"),
                ("f64", "a number"),
                ("u32", "a whole number, not negative"),
                ("a sequence", "a list"),
                ("type: sequence", "type: list"),
                ("type: map", "type: table"),
            ];
            plain.iter().fold(message.to_owned(), |message, (from, to)| message.replace(from, to))
        }
    }
}

/// Names the nearest right name, or if none is near, the first few.
pub fn unknown<'a>(
    what: &str,
    wrong: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> String {
    let mut hint = suggestion(wrong, known.clone());
    if hint.is_empty() && known.clone().next().is_some() {
        hint = format!(". Known: {}", known.take(40).collect::<Vec<_>>().join(", "));
    }
    format!("unknown {what} `{wrong}`{hint}")
}

pub fn suggestion<'a>(wrong: &str, known: impl Iterator<Item = &'a str>) -> String {
    let wrong: String = wrong.to_lowercase().chars().take(64).collect();
    let likeness = |name: &str| strsim::jaro_winkler(&wrong, &name.to_lowercase());
    let nearest = known.map(|name| (likeness(name), name)).max_by(|a, b| a.0.total_cmp(&b.0));
    nearest
        .filter(|&(likeness, _)| likeness > 0.75)
        .map_or(String::new(), |(_, name)| format!(". Did you mean `{name}`?"))
}
