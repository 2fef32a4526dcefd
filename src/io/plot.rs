//! Draws line charts as SVG.

use std::collections::BTreeMap;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::prelude::*;

/// Named lines on logarithmic axes.
pub struct Chart {
    title: String,
    axis_names: [&'static str; 2],
    lines: BTreeMap<String, Vec<(f64, f64)>>,
    legend: SeriesLabelPosition,
}

impl Chart {
    pub fn new(title: &str, x_name: &'static str, y_name: &'static str) -> Self {
        Self {
            title: printable(title),
            axis_names: [x_name, y_name],
            lines: BTreeMap::new(),
            legend: SeriesLabelPosition::UpperMiddle,
        }
    }

    /// A chart of step times against scene sizes. Its lines rise, which leaves the upper left free.
    pub fn of_step_times(title: &str) -> Self {
        Self { legend: SeriesLabelPosition::UpperLeft, ..Self::new(title, "bodies", "ms per step") }
    }

    /// Adds a point to a line, unless logarithmic axes have no place for it.
    pub fn add(&mut self, line: &str, (x, y): (f64, f64)) {
        if [x, y].iter().all(|value| value.is_normal() && *value > 0.0) {
            self.lines.entry(printable(line)).or_default().push((x, y));
        }
    }

    /// The range of one coordinate over all points, with room on both sides.
    fn range(&self, coordinate: fn(&(f64, f64)) -> f64) -> Range<f64> {
        let values = self.lines.values().flatten().map(coordinate);
        values.clone().reduce(f64::min).unwrap_or(1.0) / 2.0
            ..values.reduce(f64::max).unwrap_or(1.0) * 2.0
    }

    fn draw_on(&self, area: &DrawingArea<SVGBackend, Shift>) -> Drawn {
        let mut axes = ChartBuilder::on(area)
            .caption(&self.title, ("sans-serif", 18))
            .margin(20)
            .x_label_area_size(40)
            .y_label_area_size(60)
            .build_cartesian_2d(
                self.range(|point| point.0).log_scale(),
                self.range(|point| point.1).log_scale(),
            )?;
        let [x_name, y_name] = self.axis_names;
        let label = |&value: &f64| match value {
            0.001..1e7 => format!("{}", value as f32),
            _ => format!("{:e}", value as f32),
        };
        let mut mesh = axes.configure_mesh();
        mesh.x_label_formatter(&label).y_label_formatter(&label);
        mesh.max_light_lines(0).x_desc(x_name).y_desc(y_name).draw()?;
        for (index, (name, points)) in self.lines.iter().enumerate() {
            let (colour, mut points) = (Palette99::pick(index).filled(), points.clone());
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            let series = axes.draw_series(LineSeries::new(points, colour).point_size(4))?;
            series.label(name).legend(move |(x, y)| Circle::new((x + 10, y), 4, colour));
        }
        axes.configure_series_labels().position(self.legend.clone()).background_style(WHITE).draw()
    }
}

/// XML cannot hold control characters, even escaped. Plotters escapes the rest.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

pub type Drawn<T = ()> = Result<T, DrawingAreaErrorKind<std::io::Error>>;

/// The text of an SVG file with the charts side by side.
pub fn svg(charts: &[Chart]) -> std::io::Result<String> {
    let mut text = String::new();
    draw(charts, SVGBackend::with_string(&mut text, (1000, 500))).map_err(std::io::Error::other)?;
    Ok(text)
}

fn draw(charts: &[Chart], backend: SVGBackend) -> Drawn {
    let page = backend.into_drawing_area();
    page.fill(&WHITE)?;
    let areas = page.split_evenly((1, charts.len()));
    charts.iter().zip(&areas).try_for_each(|(chart, area)| chart.draw_on(area))?;
    page.present()
}
