//! Plots values over time as SVG, in memory that does not grow with their number.

use plotters::coord::Shift;
use plotters::prelude::*;

use super::plot::Drawn;

/// Twice the most that a panel has pixels for.
const MAX_BUCKETS: usize = 1024;
const COLUMNS: usize = 3;
const PANEL_SIZE: (u32, u32) = (420, 250);

/// A time and a value.
type Point = (f64, f64);

/// One panel. Once it has too many points, it keeps the lowest and the highest of each run of them, so
/// that no peak is lost.
pub struct Series {
    title: String,
    buckets: Vec<[Point; 2]>,
    points_per_bucket: usize,
    point_count: usize,
}

impl Series {
    pub fn new(title: String) -> Self {
        Self { title, buckets: Vec::new(), points_per_bucket: 1, point_count: 0 }
    }

    pub fn add(&mut self, point: Point) {
        if !point.1.is_finite() {
            return;
        }
        if self.point_count == MAX_BUCKETS * self.points_per_bucket {
            self.buckets = self.buckets.as_chunks().0.iter().map(|&[a, b]| merge(a, b)).collect();
            self.points_per_bucket *= 2;
        }
        match self.buckets.get_mut(self.point_count / self.points_per_bucket) {
            Some(bucket) => *bucket = merge(*bucket, [point; 2]),
            None => self.buckets.push([point; 2]),
        }
        self.point_count += 1;
    }

    pub fn is_always_zero(&self) -> bool {
        self.buckets.as_flattened().iter().all(|point| point.1 == 0.0)
    }

    fn draw_on(&self, area: &DrawingArea<SVGBackend, Shift>) -> Drawn {
        let in_order =
            |&[low, high]: &[Point; 2]| if low.0 < high.0 { [low, high] } else { [high, low] };
        let mut points = Vec::from_iter(self.buckets.iter().flat_map(in_order));
        points.dedup();
        let times = range(points.iter().map(|point| point.0), 0.0);
        let values = range(points.iter().map(|point| point.1), 0.05);
        let (time_span, value_span) = (times.end - times.start, values.end - values.start);
        let mut chart = ChartBuilder::on(area)
            .caption(&self.title, ("sans-serif", 17))
            .margin(12)
            .x_label_area_size(36)
            .y_label_area_size(64)
            .build_cartesian_2d(times, values)?;
        let mut mesh = chart.configure_mesh();
        let (time_label, value_label) =
            (|&t: &f64| label(t, time_span), |&v: &f64| label(v, value_span));
        mesh.x_label_formatter(&time_label).y_label_formatter(&value_label);
        mesh.x_labels(7).y_labels(6).max_light_lines(0).bold_line_style(BLACK.mix(0.1));
        mesh.label_style(("sans-serif", 14)).x_desc("time, s").draw()?;
        chart.draw_series(LineSeries::new(points, RGBColor(31, 119, 180).stroke_width(2))).map(drop)
    }
}

fn merge([low, high]: [Point; 2], [other_low, other_high]: [Point; 2]) -> [Point; 2] {
    [
        if other_low.1 < low.1 { other_low } else { low },
        if other_high.1 >= high.1 { other_high } else { high },
    ]
}

/// The range of the values, with this fraction of it more on both sides. It is never empty.
fn range(values: impl Iterator<Item = f64> + Clone, margin: f64) -> std::ops::Range<f64> {
    let (min, max) = (values.clone().reduce(f64::min), values.reduce(f64::max));
    let (min, max) = (min.unwrap_or(0.0), max.unwrap_or(0.0));
    let margin = if max > min { margin * (max - min) } else { (0.05 * max.abs()).max(1.0) };
    min - margin..max + margin
}

/// A tick's value, with the digits that tell it from its neighbours on an axis of this span.
fn label(value: f64, span: f64) -> String {
    let resolution = span.log10().floor() as i32 - 2;
    let rounded = (value / 10_f64.powi(resolution)).round();
    // Parsing gives the nearest float, which prints without spurious digits. Adding zero drops a sign.
    let value = format!("{rounded}e{resolution}").parse().unwrap_or(value) + 0.0;
    if value == 0.0 || (1e-4..1e7).contains(&value.abs()) {
        format!("{value}")
    } else {
        format!("{value:e}")
    }
}

/// The text of an SVG file with a panel for each series.
pub fn svg(panels: &[Series]) -> std::io::Result<String> {
    let (mut text, rows) = (String::new(), panels.len().div_ceil(COLUMNS));
    let size = (PANEL_SIZE.0 * COLUMNS as u32, PANEL_SIZE.1 * rows as u32);
    let draw = |backend: SVGBackend| {
        let page = backend.into_drawing_area();
        page.fill(&WHITE)?;
        let areas = page.split_evenly((rows, COLUMNS));
        panels.iter().zip(&areas).try_for_each(|(series, area)| series.draw_on(area))?;
        page.present()
    };
    draw(SVGBackend::with_string(&mut text, size)).map_err(std::io::Error::other)?;
    Ok(text)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_series_keeps_its_peak_in_bounded_memory() {
        let mut series = Series::new(String::new());
        (0..1_000_000).for_each(|k| series.add((f64::from(k), f64::from(u8::from(k == 123_457)))));
        assert!(series.buckets.len() <= MAX_BUCKETS);
        assert!(series.buckets.as_flattened().contains(&(123_457.0, 1.0)));
    }

    #[test]
    fn labels_keep_the_digits_of_small_values_and_narrow_ranges() {
        assert_eq!(label(3e-7, 1e-6), "3e-7");
        assert_eq!(label(1_234_567.5, 2.0), "1234567.5");
        assert_eq!(label(0.1 + 0.2, 1.0), "0.3");
        assert_eq!(label(-1e-17, 1.0), "0");
    }
}
