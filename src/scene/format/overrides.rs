//! Applies `--set KEY=VALUE` overrides to the parsed TOML, before it is deserialized.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::suggestions::unknown_name;

/// Pairs of keys that exclude each other. Setting the first removes the second.
const EXCLUSIVE_KEYS: [(&str, &str); 2] = [("mass", "density"), ("density", "mass")];
/// The most parts that a key's path may have, which bounds the recursion.
const MAX_DEPTH: usize = 16;

/// Applies one assignment, such as `body.crate.mass=5`. Every key and value that it adds gets an
/// empty span at `offset`, by which an error is traced back to the assignment.
pub fn apply<'a>(root: &mut DeTable<'a>, assignment: &'a str, offset: usize) -> Result<(), String> {
    let (path, text) = assignment.split_once('=').ok_or("must have the form KEY=VALUE")?;
    let path = split_path(path);
    if path.is_empty() || path.len() > MAX_DEPTH {
        return Err("needs a key such as `world.timestep` before the `=`".into());
    }
    // Text that is no TOML value is a string, so that a word needs no quotes in the shell.
    let value = DeValue::parse(text.trim())
        .map_or(DeValue::String(text.trim().into()), Spanned::into_inner);
    set_in_table(root, &path, with_span(value, offset), offset)
}

/// The parts of a key. As in TOML, a part in quotes is taken whole. A quote within a part, as in
/// `Bob's`, is only a letter.
fn split_path(path: &str) -> Vec<&str> {
    const SEPARATORS: [char; 3] = ['.', '[', ']'];
    let (mut parts, mut rest) = (Vec::new(), path.trim());
    while !rest.is_empty() {
        let in_quotes = |quote| rest.strip_prefix(quote)?.split_once(quote);
        let is_whole =
            |(_, after): &(&str, &str)| after.is_empty() || after.starts_with(SEPARATORS);
        let quoted = in_quotes('"').or(in_quotes('\'')).filter(is_whole);
        let (part, after) = quoted.or(rest.split_once(SEPARATORS)).unwrap_or((rest, ""));
        parts.extend(Some(part.trim()).filter(|part| !part.is_empty()));
        rest = after;
    }
    parts
}

/// How many of the first parts of `path` make up a known name, such as Blender's `crate.001`. The
/// longest name wins, except that one which leaves no key to set comes last. One, if none is known.
fn name_length(path: &[&str], is_known: impl Fn(&str) -> bool) -> usize {
    let mut lengths = (1..path.len()).rev().chain([path.len()]);
    lengths.find(|&length| is_known(&path[..length].join("."))).unwrap_or(1)
}

/// Sets the value at `path` in `table`, and creates the missing tables on the way.
fn set_in_table<'a>(
    table: &mut DeTable<'a>,
    path: &[&'a str],
    value: Spanned<DeValue<'a>>,
    offset: usize,
) -> Result<(), String> {
    let length = name_length(path, |name| table.contains_key(name));
    let key = Spanned::new(offset..offset, path[..length].join(".").into());
    let path = &path[length - 1..];
    if path.len() == 1 {
        if let Some((_, excluded)) = EXCLUSIVE_KEYS.iter().find(|(name, _)| *name == path[0]) {
            table.remove(*excluded);
        }
        table.insert(key, value);
        return Ok(());
    }
    let inner = table
        .entry(key)
        .or_insert_with(|| Spanned::new(offset..offset, DeValue::Table(DeTable::new())));
    set_in_value(inner, path, value, offset)
}

/// Sets the value at `path`, whose first part is the key of `outer` itself. An item of a list is
/// selected by its `name`, by its default name such as `body2`, or by its index.
fn set_in_value<'a>(
    outer: &mut Spanned<DeValue<'a>>,
    path: &[&'a str],
    value: Spanned<DeValue<'a>>,
    offset: usize,
) -> Result<(), String> {
    let &[name, _, ..] = path else {
        *outer = value;
        return Ok(());
    };
    match outer.get_mut() {
        DeValue::Table(table) => set_in_table(table, &path[1..], value, offset),
        DeValue::Array(items) => {
            let name_of = |(index, item): (usize, &Spanned<DeValue>)| {
                let given = item.get_ref().get("name").and_then(|name| name.get_ref().as_str());
                given.map_or(format!("{name}{index}"), str::to_owned)
            };
            let names: Vec<String> = items.iter().enumerate().map(name_of).collect();
            let length = name_length(&path[1..], |name| names.iter().any(|known| known == name));
            // No key is a number, so one that follows belongs to the name, as in `crate.002`.
            let has_suffix = path.get(length + 1).is_some_and(|next| next.parse::<u32>().is_ok());
            let is_table = items.first().is_some_and(|item| item.get_ref().is_table());
            let length = length + usize::from(has_suffix && is_table);
            let part = path[1..=length].join(".");
            let index = names.iter().position(|name| *name == part).or(part.parse().ok());
            let item = index.and_then(|index| items.get_mut(index));
            set_in_value(
                item.ok_or_else(|| unknown_name(name, &part, names.iter().map(String::as_str)))?,
                &path[length..],
                value,
                offset,
            )
        }
        _ => Err(format!("`{name}` has no keys inside it")),
    }
}

/// Gives `value`, and all that it contains, an empty span at `offset`.
fn with_span(value: DeValue, offset: usize) -> Spanned<DeValue> {
    let value = match value {
        DeValue::Array(items) => DeValue::Array(
            items.into_iter().map(|item| with_span(item.into_inner(), offset)).collect(),
        ),
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, inner)| {
                (
                    Spanned::new(offset..offset, key.into_inner()),
                    with_span(inner.into_inner(), offset),
                )
            });
            DeValue::Table(entries.collect())
        }
        scalar => scalar,
    };
    Spanned::new(offset..offset, value)
}
