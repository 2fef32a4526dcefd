//! "Did you mean" hints for misspelt keys and names.

/// The Jaro-Winkler similarity, from 0 to 1, above which a name is suggested.
const MIN_SIMILARITY: f64 = 0.75;
const MAX_LISTED_NAMES: usize = 40;
/// Longer names are cut before they are compared, to bound the cost.
const MAX_COMPARED_CHARS: usize = 64;

/// The message for a `name` that is not among `known`. It suggests the most similar name, or
/// lists the known ones if none is similar. `noun` says what is named, such as "body".
pub fn unknown_name<'a>(
    noun: &str,
    name: &str,
    known: impl Iterator<Item = &'a str> + Clone,
) -> String {
    let mut hint = did_you_mean(name, known.clone());
    if hint.is_empty() && known.clone().next().is_some() {
        hint = format!(". Known: {}", known.take(MAX_LISTED_NAMES).collect::<Vec<_>>().join(", "));
    }
    format!("unknown {noun} `{name}`{hint}")
}

/// A sentence to append to a message, or an empty string if no known name is similar to `name`.
pub fn did_you_mean<'a>(name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let name: String = name.to_lowercase().chars().take(MAX_COMPARED_CHARS).collect();
    known
        .map(|candidate| (strsim::jaro_winkler(&name, &candidate.to_lowercase()), candidate))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .filter(|&(similarity, _)| similarity > MIN_SIMILARITY)
        .map_or(String::new(), |(_, candidate)| format!(". Did you mean `{candidate}`?"))
}
