//! The error for a value that fails validation.

use std::fmt;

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
