//! The panel's statistics: counts, plots, and the times of the passes.

use std::time::Duration;

use egui::{Color32, Grid, ProgressBar, RichText, Ui};
use egui_plot::{AxisHints, GridInput, GridMark, Line, Plot, PlotPoints, Points};

use super::table::table;
use crate::viewer::session::Engines;
use crate::viewer::state::Viewer;
use crate::viewer::stats::{GroupTimes, History, Stats};

/// The width of a pass's bar, in logical pixels. It fits beside the longest pass name and its time.
const BAR_WIDTH: f32 = 40.0;

/// Shows the simulated time, the latest sample of the world's statistics, and the backend.
pub fn counts(ui: &mut Ui, viewer: &mut Viewer) {
    let (sample, seconds) = (viewer.stats.world, viewer.session.seconds());
    let speed = match viewer.stats.rates().filter(|_| !viewer.clock.paused) {
        Some((fps, speed)) => format!("{speed:.2} × real time, {fps:.0} fps"),
        None => "paused".to_owned(),
    };
    let mut rows = vec![
        ("time", format!("{seconds:.2} s, step {}", viewer.session.world().steps())),
        ("speed", speed),
        ("bodies", format!("{}, {} awake", sample.bodies, sample.awake)),
        ("pairs", format!("{}, {} touching", sample.pairs, sample.contacts)),
        ("penetration", format!("at most {:.2} mm", 1e3 * sample.penetration)),
    ];
    if viewer.session.setup.engines == Engines::Both {
        rows.push(("GPU − CPU", format!("at most {:.3} mm", 1e3 * sample.difference)));
    }
    table(ui, "counts", rows);
    let backend = viewer.session.world().backend();
    let caveat = if backend.software { ", a software adapter" } else { "" };
    ui.small(format!("On {}{caveat}", backend.name));
}

/// Plots the kinetic energy and the step time against simulated time.
pub fn plots(ui: &mut Ui, stats: &Stats) {
    plot(ui, ("kinetic energy", "J"), &stats.energy, Color32::from_rgb(245, 160, 65));
    plot(ui, ("step time", "ms"), &stats.step_ms, Color32::from_rgb(90, 190, 230));
}

/// A label with the latest value, and a small plot of the history below it.
fn plot(ui: &mut Ui, (name, unit): (&str, &str), history: &History, color: Color32) {
    let value = format_value(history.latest.map_or(0.0, |latest| latest[1]));
    ui.colored_label(color, format!("{name}: {value} {unit}"));
    let points: PlotPoints =
        history.points.iter().copied().filter(|point| point[1].is_finite()).collect();
    // A plot of nothing but zeros still needs a range.
    let top = f64::from(history.points.iter().all(|point| point[1] == 0.0));
    let time_axis = AxisHints::new_x().label_spacing(30.0..=40.0);
    let value_axis = AxisHints::new_y().label_spacing(8.0..=10.0).min_thickness(36.0);
    (Plot::new(name).height(84.0).include_y(0.0).include_y(top).grid_spacing(14.0..=120.0))
        .x_grid_spacer(round_marks)
        .y_grid_spacer(round_marks)
        .custom_x_axes(vec![time_axis.formatter(|mark, _| format!("{} s", format_mark(mark)))])
        .custom_y_axes(vec![value_axis.formatter(|mark, _| format_mark(mark))])
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show(ui, |plot| {
            plot.line(Line::new(name, points).color(color).fill(0.0));
            plot.points(Points::new(name, Vec::from_iter(history.latest)).color(color).radius(2.5));
        });
}

fn format_value(value: f64) -> String {
    match value {
        0.0 | 0.01..1e5 => format!("{value:.2}"),
        _ => format!("{value:.2e}"),
    }
}

/// Two to four marks, at multiples of 1, 2 or 5 times a power of ten. A plot this small has no room for
/// the default's ten.
fn round_marks(GridInput { bounds: (min, max), .. }: GridInput) -> Vec<GridMark> {
    let power = 10_f64.powf(((max - min) / 4.0).log10().floor());
    let mut steps = [1.0, 2.0, 5.0, 10.0].into_iter().map(|factor| factor * power);
    let Some(step_size) = steps.find(|step| (max - min) / step < 4.0) else { return Vec::new() };
    let multiples = (min / step_size).ceil() as i64..=(max / step_size).floor() as i64;
    multiples.map(|k| GridMark { value: k as f64 * step_size, step_size }).collect()
}

fn format_mark(mark: GridMark) -> String {
    match mark.value as f32 {
        value @ (0.0 | 0.01..1e4) => format!("{value}"),
        value => format!("{value:e}"),
    }
}

/// The time of each pass in milliseconds, under the subtotal of its group. The bars are relative to
/// the slowest pass.
pub fn pass_times(ui: &mut Ui, groups: &[GroupTimes]) {
    let times = groups.iter().flat_map(|group| &group.passes).map(|&(_, time)| time);
    let Some(slowest) = times.max() else {
        ui.weak("No pass was timed. A sleeping world runs none.");
        return;
    };
    let milliseconds =
        |time: Duration| RichText::new(format!("{:7.3}", time.as_secs_f64() * 1e3)).monospace();
    Grid::new("passes").min_row_height(0.0).spacing([6.0, 0.0]).show(ui, |ui| {
        for group in groups {
            ui.strong(group.group.name());
            ui.label(milliseconds(group.total()).strong());
            ui.end_row();
            for &(pass, time) in &group.passes {
                ui.weak(format!("  {}", pass.name()));
                ui.label(milliseconds(time));
                let fraction = time.as_secs_f32() / slowest.as_secs_f32().max(1e-9);
                let bar = ProgressBar::new(fraction).desired_width(BAR_WIDTH).desired_height(6.0);
                ui.add(bar.corner_radius(0));
                ui.end_row();
            }
        }
    });
}
