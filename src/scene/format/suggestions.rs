//! "Did you mean" hints for misspelt keys and names.

/// A misspelling has one wrong letter in this many, and no more than `MAX_EDITS` in all.
const LETTERS_PER_EDIT: usize = 4;
const MAX_EDITS: usize = 3;
const MAX_LISTED_NAMES: usize = 60;
/// Longer names are cut before they are compared, to bound the cost.
const MAX_COMPARED_CHARS: usize = 64;

/// The message for a `name` that is not among `known`. `noun` says what is named, such as "body".
pub fn unknown_name<'a>(
    noun: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> String {
    format!("unknown {noun} `{name}`{}", hint(name, known))
}

/// A sentence to append to a message. It suggests the known name of which `name` could be a
/// misspelling, and otherwise lists them.
pub fn hint<'a>(name: &str, mut known: impl Iterator<Item = &'a str> + Clone) -> String {
    let comparable =
        |name: &str| name.to_lowercase().chars().take(MAX_COMPARED_CHARS).collect::<String>();
    let name = comparable(name);
    let letters = name.chars().count();
    let max_edits = (letters / LETTERS_PER_EDIT).clamp(usize::from(letters > 2), MAX_EDITS);
    let edits = |other| strsim::damerau_levenshtein(&name, &comparable(other));
    match known.clone().map(|other| (edits(other), other)).min_by_key(|&(edits, _)| edits) {
        None => String::new(),
        Some((edits, nearest)) if edits <= max_edits => format!(". Did you mean `{nearest}`?"),
        Some(_) => {
            let listed = Vec::from_iter(known.by_ref().take(MAX_LISTED_NAMES)).join(", ");
            match known.count() {
                0 => format!(". Known: {listed}"),
                more => format!(". Known: {listed}, and {more} more"),
            }
        }
    }
}
