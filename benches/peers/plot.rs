//! Plots the benchmark's results as SVG.

use std::collections::BTreeMap;
use std::path::Path;

use plotters::prelude::*;

use crate::Fallible;

/// Named lines on logarithmic axes.
pub struct Chart {
    title: &'static str,
    axis_names: [&'static str; 2],
    lines: BTreeMap<String, Vec<(f64, f64)>>,
}

impl Chart {
    pub fn new(title: &'static str, x_name: &'static str, y_name: &'static str) -> Self {
        Self { title, axis_names: [x_name, y_name], lines: BTreeMap::new() }
    }

    pub fn add(&mut self, line: &str, point: (f64, f64)) {
        self.lines.entry(line.to_owned()).or_default().push(point);
    }

    /// The range of one coordinate over all points, with room on both sides.
    fn range(&self, coordinate: fn(&(f64, f64)) -> f64) -> std::ops::Range<f64> {
        let values = self.lines.values().flatten().map(coordinate);
        values.clone().reduce(f64::min).unwrap_or(1.0) / 2.0
            ..values.reduce(f64::max).unwrap_or(1.0) * 2.0
    }
}

/// Draws the charts side by side.
pub fn draw(charts: &[Chart], path: &Path) -> Fallible<()> {
    let page = SVGBackend::new(path, (1000, 500)).into_drawing_area();
    page.fill(&WHITE)?;
    for (chart, area) in charts.iter().zip(page.split_evenly((1, charts.len()))) {
        let mut axes = ChartBuilder::on(&area)
            .caption(chart.title, ("sans-serif", 18))
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(60)
            .build_cartesian_2d(
                chart.range(|point| point.0).log_scale(),
                chart.range(|point| point.1).log_scale(),
            )?;
        let [x_name, y_name] = chart.axis_names;
        axes.configure_mesh().max_light_lines(0).x_desc(x_name).y_desc(y_name).draw()?;
        for (index, (name, points)) in chart.lines.iter().enumerate() {
            let (colour, mut points) = (Palette99::pick(index).filled(), points.clone());
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let series = axes.draw_series(LineSeries::new(points, colour).point_size(4))?;
            series.label(name).legend(move |(x, y)| Circle::new((x + 10, y), 4, colour));
        }
        axes.configure_series_labels()
            .position(SeriesLabelPosition::UpperRight)
            .background_style(WHITE)
            .draw()?;
    }
    Ok(page.present()?)
}
