//! The part of `flotsam compare`'s report that shows how the free runs drift apart.

use serde_json::{Value, json};

use super::output::{format_distance, json_number};
use crate::compare::{Drift, FreeRuns};
use crate::io::plot::Chart;

const MAX_ROWS: usize = 8;
/// Below this many metres, drift is rounding that nothing has amplified.
const SMALL_DRIFT: f32 = 1e-3;
/// Drifts within this factor of each other count as alike. Two chaotic runs differ by as much.
const SAME_ORDER: f32 = 10.0;
/// A scene that amplifies a rounding by this factor counts as chaotic.
const CHAOTIC_GROWTH: f32 = 30.0;

pub fn lines(drift: &[Drift], ends: &FreeRuns) -> Vec<String> {
    let Some(meaning) = meaning(drift) else { return Vec::new() };
    let row = |[step, a, b, c, d]: [&str; 5]| format!("{step:>8}{a:>14}{b:>12}{c:>18}{d:>12}");
    let mut lines = vec![
        "\nLeft to themselves, runs drift apart. How far each body is from where the CPU has it:"
            .into(),
        format!("{:>34}{:>30}", "GPU", "CPU, started 1 ulp apart"),
        row(["step", "mean", "max", "mean", "max"]),
    ];
    let shown = drift.rchunks(drift.len().div_ceil(MAX_ROWS)).rev().filter_map(<[_]>::last);
    lines.extend(shown.map(|sample| {
        let [a, b, c, d] = distances(sample).map(format_small_distance);
        row([&sample.steps.to_string(), &a, &b, &c, &d])
    }));
    let FreeRuns { gpu, cpu, .. } = ends;
    let [on_gpu, on_cpu] = [gpu, cpu].map(|summary| format_distance(summary.max_penetration));
    lines.extend([
        meaning.to_owned(),
        format!(
            "\nenergy        {:.3} J on the GPU, {:.3} J on the CPU",
            gpu.kinetic_energy, cpu.kinetic_energy
        ),
        format!("penetration   {on_gpu} on the GPU, {on_cpu} on the CPU"),
    ]);
    lines
}

/// What the drift says, in a sentence.
pub fn meaning(drift: &[Drift]) -> Option<&'static str> {
    let (first, last) = (drift.first()?, drift.last()?);
    let is_explained = last.mean_distance <= SAME_ORDER * last.mean_rounding_distance;
    let is_chaotic = last.mean_rounding_distance > CHAOTIC_GROWTH * first.mean_rounding_distance;
    Some(match (is_explained, is_chaotic) {
        _ if last.max_distance < SMALL_DRIFT => {
            "The backends stay within a millimetre of each other."
        }
        (true, true) => {
            "The scene is chaotic: one rounding grows to the same order or more, so this drift is no \
             sign of a fault."
        }
        (true, false) => "The drift is of the order of the last bit of these positions.",
        (false, _) => {
            "One rounding does not explain this drift. It has built up from the ties and the errors \
             within tolerance that the table above counts."
        }
    })
}

pub fn as_json(sample: &Drift) -> Value {
    let [mean, max, rounding_mean, rounding_max] = distances(sample).map(json_number);
    json!({
        "steps": sample.steps,
        "mean_distance": mean,
        "max_distance": max,
        "mean_rounding_distance": rounding_mean,
        "max_rounding_distance": rounding_max,
    })
}

pub fn charts(drift: &[Drift]) -> [Chart; 2] {
    [(0, "mean distance from the CPU's run"), (1, "largest distance")].map(|(column, title)| {
        let mut chart = Chart::new(title, "steps", "metres");
        for sample in drift {
            let point = |column: usize| (sample.steps as f64, distances(sample)[column].into());
            chart.add("GPU", point(column));
            chart.add("CPU, started 1 ulp apart", point(column + 2));
        }
        chart
    })
}

fn distances(sample: &Drift) -> [f32; 4] {
    let &Drift {
        mean_distance, max_distance, mean_rounding_distance, max_rounding_distance, ..
    } = sample;
    [mean_distance, max_distance, mean_rounding_distance, max_rounding_distance]
}

fn format_small_distance(metres: f32) -> String {
    if metres < 1e-3 { format!("{:.2} µm", metres * 1e6) } else { format_distance(metres) }
}
