//! Counts, plots and times.

use egui::{Color32, Grid, ProgressBar, Ui};
use egui_plot::{Line, Plot, PlotPoints};

use super::table;
use crate::viewer::meters::{History, Meters};
use crate::viewer::{Engines, Viewer};

pub fn counts(ui: &mut Ui, viewer: &mut Viewer) {
    let (gauges, seconds) = (viewer.meters.gauges, viewer.session.seconds());
    let pace = match viewer.meters.rates().filter(|_| !viewer.clock.paused) {
        Some((frames, pace)) => format!("{pace:.2} × real time, {frames:.0} frames/s"),
        None => "paused".to_owned(),
    };
    let mut rows = vec![
        ("time", format!("{seconds:.2} s, step {}", viewer.session.world().steps())),
        ("pace", pace),
        ("bodies", format!("{}, {} awake", gauges.bodies, gauges.awake)),
        ("pairs", format!("{}, {} touching", gauges.pairs, gauges.contacts)),
        ("overlap", format!("at most {:.2} mm", 1e3 * gauges.penetration)),
    ];
    if viewer.session.setup.engines == Engines::Both {
        rows.push(("GPU − CPU", format!("at most {:.3} mm", 1e3 * gauges.difference)));
    }
    table(ui, "counts", rows);
    let backend = viewer.session.world().backend();
    let caveat = if backend.software { ", which is software and no GPU" } else { "" };
    ui.small(format!("On {}{caveat}", backend.name));
}

pub fn plots(ui: &mut Ui, meters: &Meters) {
    plot(ui, ("kinetic energy", "J"), &meters.energy, Color32::from_rgb(245, 160, 65));
    plot(ui, ("step time", "ms"), &meters.step_ms, Color32::from_rgb(90, 190, 230));
}

fn plot(ui: &mut Ui, (name, unit): (&str, &str), history: &History, color: Color32) {
    let value = match history.0.back().map_or(0.0, |last| last[1]) {
        value @ (0.0 | 0.01..1e5) => format!("{value:.2}"),
        value => format!("{value:.2e}"),
    };
    ui.colored_label(color, format!("{name}: {value} {unit}"));
    let points: PlotPoints =
        history.0.iter().copied().filter(|point| point[1].is_finite()).collect();
    (Plot::new(name).height(46.0).include_y(0.0).show_axes(false).show_grid(false))
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false)
        .show(ui, |plot| plot.line(Line::new(name, points).color(color).fill(0.0)));
}

pub fn passes(ui: &mut Ui, meters: &Meters) {
    let Some(&(_, slowest)) = meters.passes.first() else {
        ui.weak("None was timed. A sleeping world runs none.");
        return;
    };
    Grid::new("passes").min_row_height(0.0).spacing([8.0, 0.0]).show(ui, |ui| {
        for (pass, time) in &meters.passes {
            ui.weak(pass.name());
            ui.monospace(format!("{:8.3} ms", time.as_secs_f64() * 1e3));
            let share = time.as_secs_f32() / slowest.as_secs_f32().max(1e-9);
            ui.add(
                ProgressBar::new(share).desired_width(70.0).desired_height(6.0).corner_radius(0),
            );
            ui.end_row();
        }
    });
}
