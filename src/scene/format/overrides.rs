//! `KEY=VALUE` assignments, applied to the TOML before it is read.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::unknown;

/// Setting one key of such a pair takes the other away.
const RIVALS: [(&str, &str); 2] = [("mass", "density"), ("density", "mass")];
const MAX_DEPTH: usize = 16;

/// Everything that the assignment adds gets a span that starts at `at`.
pub fn apply<'a>(root: &mut DeTable<'a>, assignment: &'a str, at: usize) -> Result<(), String> {
    let (path, text) = assignment.split_once('=').ok_or("must have the form KEY=VALUE")?;
    let path: Vec<&str> =
        path.split(['.', '[', ']']).map(str::trim).filter(|part| !part.is_empty()).collect();
    if path.is_empty() || path.len() > MAX_DEPTH {
        return Err("needs a key such as `world.timestep` before the `=`".into());
    }
    let value = DeValue::parse(text.trim())
        .map_or(DeValue::String(text.trim().into()), Spanned::into_inner);
    set_in_table(root, &path, moved(value, at), at)
}

fn set_in_table<'a>(
    table: &mut DeTable<'a>,
    path: &[&'a str],
    value: Spanned<DeValue<'a>>,
    at: usize,
) -> Result<(), String> {
    let key = Spanned::new(at..at, path[0].into());
    if path.len() == 1 {
        if let Some((_, rival)) = RIVALS.iter().find(|(own, _)| *own == path[0]) {
            table.remove(*rival);
        }
        table.insert(key, value);
        return Ok(());
    }
    let inner =
        table.entry(key).or_insert_with(|| Spanned::new(at..at, DeValue::Table(DeTable::new())));
    set_in(inner, path, value, at)
}

/// `path` starts with the name of `outer` itself.
fn set_in<'a>(
    outer: &mut Spanned<DeValue<'a>>,
    path: &[&'a str],
    value: Spanned<DeValue<'a>>,
    at: usize,
) -> Result<(), String> {
    let (name, Some(part)) = (path[0], path.get(1)) else {
        *outer = value;
        return Ok(());
    };
    match outer.get_mut() {
        DeValue::Table(table) => set_in_table(table, &path[1..], value, at),
        DeValue::Array(items) => {
            let name_of = |(index, item): (usize, &Spanned<DeValue>)| {
                let given = item.get_ref().get("name").and_then(|name| name.get_ref().as_str());
                given.map_or(format!("{name}{index}"), str::to_owned)
            };
            let names: Vec<String> = items.iter().enumerate().map(name_of).collect();
            let index = names.iter().position(|name| name == part).or(part.parse().ok());
            let item = index.and_then(|index| items.get_mut(index));
            set_in(
                item.ok_or_else(|| unknown(name, part, names.iter().map(String::as_str)))?,
                &path[1..],
                value,
                at,
            )
        }
        _ => Err(format!("`{name}` has no keys inside it")),
    }
}

fn moved(value: DeValue, at: usize) -> Spanned<DeValue> {
    let value = match value {
        DeValue::Array(items) => {
            DeValue::Array(items.into_iter().map(|item| moved(item.into_inner(), at)).collect())
        }
        DeValue::Table(table) => {
            let entries = table.into_iter().map(|(key, inner)| {
                (Spanned::new(at..at, key.into_inner()), moved(inner.into_inner(), at))
            });
            DeValue::Table(entries.collect())
        }
        plain => plain,
    };
    Spanned::new(at..at, value)
}
