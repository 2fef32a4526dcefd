//! The values of `--vary`, and their combinations.

use std::collections::HashSet;
use std::str::FromStr;

use toml::de::DeValue;

/// The limit for one study.
pub const MAX_RUNS: usize = 1_000_000;

/// A key of the scene, and the values to try for it, each as `--set` takes it.
#[derive(Clone)]
pub struct Variation {
    pub key: String,
    pub values: Vec<String>,
}

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (key, list) = (text.split_once('=').filter(|(key, _)| !key.trim().is_empty()))
            .ok_or("must have the form KEY=A,B,C or KEY=0..10")?;
        let mut values = Vec::new();
        for item in split_list(list) {
            match range(&item) {
                Some(range) => values.extend(range?),
                None if item.is_empty() => return Err("has an empty value".into()),
                None => values.push(item),
            }
            if values.len() > MAX_RUNS {
                return Err(too_many_runs());
            }
        }
        let mut seen = HashSet::new();
        match values.iter().find(|&value| !seen.insert(value)) {
            Some(value) => Err(format!("has the value `{value}` twice")),
            None => Ok(Self { key: key.trim().into(), values }),
        }
    }
}

pub fn too_many_runs() -> String {
    format!("the limit for a study is {MAX_RUNS} runs")
}

/// Splits at the commas, but not at those inside a TOML list, table or string.
fn split_list(list: &str) -> Vec<String> {
    let bracketed = format!("[{list}]");
    match DeValue::parse(&bracketed).map(toml::Spanned::into_inner) {
        Ok(DeValue::Array(items)) if !items.is_empty() => {
            items.iter().map(|item| bracketed[item.span()].into()).collect()
        }
        _ => list.split(',').map(|item| item.trim().into()).collect(),
    }
}

/// The values of `START..END` or `START..END:STEP`, without the end. `None` if it is no range.
fn range(item: &str) -> Option<Result<Vec<String>, String>> {
    let (start, rest) = item.split_once("..")?;
    let (end, step) = rest.split_once(':').map_or((rest, None), |(end, step)| (end, Some(step)));
    let start: f64 = start.trim().parse().ok()?;
    let number = |text: &str| text.trim().parse().ok().filter(|x: &f64| x.is_finite());
    let (Some(end), Some(size)) = (number(end), step.map_or(Some(1.0), number)) else {
        return Some(Err(format!("`{item}` is no range. Write it as 0..10, or as 0..1:0.25")));
    };
    // A value within rounding of the end is the end.
    let count = ((end - start) / size - 1e-9).ceil();
    Some(if step.is_none() && (start.fract() != 0.0 || end.fract() != 0.0) {
        Err(format!("`{item}` needs a step, as in 0..1:0.25"))
    } else if !(1.0..f64::INFINITY).contains(&count) {
        Err(format!("`{item}` has no values. A range leaves out its end"))
    } else if count > MAX_RUNS as f64 {
        Err(too_many_runs())
    } else {
        Ok((0..count as u32)
            .map(|k| without_rounding_error(start + f64::from(k) * size, size))
            .collect())
    })
}

/// Gives 0.3 for 0.1 + 0.2, by rounding far below the size of a step.
fn without_rounding_error(value: f64, step: f64) -> String {
    let decimals = (9.0 - step.abs().log10().floor()).max(0.0) as usize;
    (format!("{value:.decimals$}").parse().unwrap_or(value) + 0.0).to_string()
}

/// Combination number `index`, with a value for each variation. The last changes fastest.
pub fn combination(variations: &[Variation], mut index: usize) -> Vec<&str> {
    let mut values = Vec::new();
    for Variation { values: choices, .. } in variations.iter().rev() {
        values.insert(0, choices[index % choices.len()].as_str());
        index /= choices.len();
    }
    values
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_and_ranges_give_their_values() {
        for (list, values) in [
            ("0..3,7", &["0", "1", "2", "7"][..]),
            ("0.1..0.4:0.1", &["0.1", "0.2", "0.3"]),
            ("0.3..-0.1:-0.1", &["0.3", "0.2", "0.1", "0"]),
            ("[0, -1, 0], [0,-9.81,0]", &["[0, -1, 0]", "[0,-9.81,0]"]),
            ("ice, wood", &["ice", "wood"]),
            ("../a.csv,b.csv", &["../a.csv", "b.csv"]),
        ] {
            assert_eq!(format!("key={list}").parse::<Variation>().unwrap().values, values);
        }
        for list in ["", "1,,2", "3..3", "0..0.5", "0..1:0", "0..=3", "1,1", "0..1e9"] {
            assert!(format!("key={list}").parse::<Variation>().is_err(), "{list}");
        }
    }
}
