//! Plots the benchmark's results as SVG.

use std::collections::BTreeMap;
use std::path::Path;

use plotters::prelude::*;

use crate::{Fallible, Row};

/// Plots time per step against body count on logarithmic axes, with a line for each scene and
/// engine.
pub fn time_against_bodies(rows: &[Row], path: &Path) -> Fallible<()> {
    let mut lines: BTreeMap<String, Vec<(f64, f64)>> = BTreeMap::new();
    for row in rows {
        lines
            .entry(format!("{}, {}", row.scene, row.engine))
            .or_default()
            .push((row.bodies as f64, row.ms_per_step));
    }
    let axis_range = |coordinate: fn(&(f64, f64)) -> f64| {
        let values = lines.values().flatten().map(coordinate);
        values.clone().reduce(f64::min).unwrap_or(1.0) / 2.0
            ..values.reduce(f64::max).unwrap_or(1.0) * 2.0
    };
    let area = SVGBackend::new(path, (900, 600)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(20)
        .x_label_area_size(40)
        .y_label_area_size(60)
        .build_cartesian_2d(
            axis_range(|point| point.0).log_scale(),
            axis_range(|point| point.1).log_scale(),
        )?;
    chart.configure_mesh().x_desc("bodies").y_desc("ms per step").draw()?;
    for (index, (name, mut points)) in lines.into_iter().enumerate() {
        let colour = Palette99::pick(index).filled();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        let series = chart.draw_series(LineSeries::new(points, colour).point_size(4))?;
        series.label(name).legend(move |(x, y)| Circle::new((x + 10, y), 4, colour));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::LowerRight)
        .background_style(WHITE)
        .draw()?;
    Ok(area.present()?)
}
