//! The results, and their tables in Markdown.

use serde::Serialize;

use crate::accuracy::Accuracy;

pub const HEADER: &str = "\
    | scene | bodies | engine | ms / step | spread | × Rapier | × Box3D | bytes / body \
    | sink, mm | drift, mm | penetration, mm | joint stretch, mm |\n\
    | --- | ---: | --- | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: | ---: |";

/// The results of one engine on one case.
#[derive(Serialize)]
pub struct Row {
    pub scene: String,
    pub bodies: usize,
    pub engine: String,
    /// Flotsam's fixed effort. `None` is the engine's default.
    pub sweeps: Option<u32>,
    pub device: String,
    /// The median of the samples, and their interquartile range as a fraction of it.
    pub ms_per_step: f64,
    pub spread: f64,
    pub ratio_to_rapier: Option<f64>,
    pub ratio_to_box3d: Option<f64>,
    pub bytes_per_body: Option<u64>,
    #[serde(flatten)]
    pub accuracy: Accuracy,
}

impl Row {
    /// The engine, and its effort unless that is its default.
    pub fn label(&self) -> String {
        let effort = self.sweeps.map(|sweeps| format!(", {sweeps} sweeps"));
        format!("{}{}", self.engine, effort.unwrap_or_default())
    }

    pub fn print(&self) {
        let Self { scene, bodies, ms_per_step, .. } = self;
        let Accuracy { sink_mm, drift_mm, penetration_mm, stretch_mm } = self.accuracy;
        let [rapier, box3d] = [self.ratio_to_rapier, self.ratio_to_box3d]
            .map(|ratio| ratio.map(|ratio| format!("{ratio:.3}")).unwrap_or_default());
        let bytes = self.bytes_per_body.map(|bytes| bytes.to_string()).unwrap_or_default();
        println!(
            "| {scene} | {bodies} | {} | {ms_per_step:.2} | {:.0}% | {rapier} | {box3d} | {bytes} \
             | {sink_mm:.1} | {drift_mm:.1} | {penetration_mm:.1} | {stretch_mm:.1} |",
            self.label(),
            100.0 * self.spread
        );
    }
}

/// Sets the ratios among the rows of one case.
pub fn set_ratios(rows: &mut [Row]) {
    let time_of = |name| rows.iter().find(|row| row.engine == name).map(|row| row.ms_per_step);
    let (rapier, box3d) = (time_of("rapier"), time_of("box3d"));
    for row in rows {
        row.ratio_to_rapier = rapier.map(|ms| row.ms_per_step / ms);
        row.ratio_to_box3d = box3d.map(|ms| row.ms_per_step / ms);
    }
}

/// Prints each engine's ratios over all the cases, and what it ran on.
pub fn print_summary(cases: &[Vec<Row>]) {
    println!(
        "\n| engine | cases | × Rapier: geometric mean | worst | × Box3D: geometric mean | worst |"
    );
    println!("| --- | ---: | ---: | --- | ---: | --- |");
    let mut engines: Vec<&Row> = Vec::new();
    for row in cases.iter().flatten() {
        if !engines.iter().any(|known| known.label() == row.label()) {
            engines.push(row);
        }
    }
    for engine in &engines {
        // A case with no row at this fixed effort took no extra effort, so its default row counts.
        let rows = Vec::from_iter(cases.iter().filter_map(|case| {
            let with = |sweeps| {
                case.iter().find(|row| row.engine == engine.engine && row.sweeps == sweeps)
            };
            with(engine.sweeps).or(with(None))
        }));
        let rapier = mean_and_worst(&rows, |row| row.ratio_to_rapier);
        let box3d = mean_and_worst(&rows, |row| row.ratio_to_box3d);
        println!("| {} | {} | {rapier} | {box3d} |", engine.label(), rows.len());
    }
    println!();
    for row in engines.iter().filter(|row| row.sweeps.is_none()) {
        println!("- {}: {}", row.engine, row.device);
    }
}

/// Two cells: the geometric mean of the ratios, and the largest with its case.
fn mean_and_worst(rows: &[&Row], ratio_of: fn(&Row) -> Option<f64>) -> String {
    let ratios = Vec::from_iter(rows.iter().filter_map(|row| Some((ratio_of(row)?, row))));
    let Some((worst, row)) = ratios.iter().max_by(|a, b| a.0.total_cmp(&b.0)) else {
        return " | ".into();
    };
    let mean =
        (ratios.iter().map(|(ratio, _)| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
    format!("{mean:.3} | {worst:.3}, {} of {}", row.scene, row.bodies)
}
