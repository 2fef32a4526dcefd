//! The panel's switches for the colourings and the layers, and the legend of the colours.

use clap::ValueEnum;
use egui::{Align, Color32, Grid, Key, Layout, Mesh, Response, Sense, Ui, vec2};

use crate::render::{ASLEEP_COLOR, AWAKE_COLOR, Coloring, Layer, RAMP, view_name};
use crate::viewer::keys::{COLORINGS, Command, LAYERS};
use crate::viewer::state::Viewer;

pub fn show(ui: &mut Ui, viewer: &Viewer, commands: &mut Vec<Command>) {
    let options = viewer.render_options;
    let coloring = switches(
        ui,
        "colorings",
        &COLORINGS,
        |coloring| view_name(&coloring),
        |ui, view, label| ui.radio(options.coloring == view, label),
    );
    legend(ui, options.coloring);
    ui.separator();
    let layer = switches(ui, "layers", &LAYERS, layer_label, |ui, view, label| {
        ui.checkbox(&mut options.shows(view), label)
    });
    commands.extend(coloring.map(Command::Color).into_iter().chain(layer.map(Command::Toggle)));
}

/// A layer is labelled with its name on the command line, unless there is a more precise term.
fn layer_label(layer: Layer) -> String {
    match layer {
        Layer::Aabbs => "AABBs".to_owned(),
        _ => view_name(&layer),
    }
}

/// Lays out a switch for each view in two columns, with its command-line help as a tooltip.
/// Returns the view that was clicked.
fn switches<View: ValueEnum + Copy>(
    ui: &mut Ui,
    id: &str,
    views: &[(Key, View)],
    label_of: impl Fn(View) -> String,
    switch: impl Fn(&mut Ui, View, String) -> Response,
) -> Option<View> {
    let mut clicked = None;
    Grid::new(id).min_col_width(120.0).spacing([4.0, 0.0]).show(ui, |ui| {
        for row in views.chunks(2) {
            for &(key, view) in row {
                let help =
                    view.to_possible_value().and_then(|value| Some(value.get_help()?.to_string()));
                let response = switch(ui, view, format!("{} ({})", label_of(view), key.name()));
                clicked = response
                    .on_hover_text(help.unwrap_or_default())
                    .clicked()
                    .then_some(view)
                    .or(clicked);
            }
            ui.end_row();
        }
    });
    clicked
}

/// The legend has the same height for every colouring, so that the switches below it do not move.
fn legend(ui: &mut Ui, coloring: Coloring) {
    ui.horizontal(|ui| match coloring.ramp_scale() {
        Some(scale) => {
            ui.small(scale.labels[0]);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                ui.small(scale.labels[1]);
                ramp(ui);
            });
        }
        None if coloring == Coloring::Sleep => {
            ui.colored_label(color(AWAKE_COLOR), "awake");
            ui.colored_label(color(ASLEEP_COLOR), "asleep");
        }
        None => _ = ui.label(""),
    });
}

/// The colour ramp, as a strip of quads with a pair of vertices for each stop.
fn ramp(ui: &mut Ui) {
    let (bar, _) = ui.allocate_exact_size(vec2(ui.available_width(), 10.0), Sense::hover());
    let mut mesh = Mesh::default();
    for (k, stop) in (0..).zip(RAMP) {
        for y in [0.0, 1.0] {
            mesh.colored_vertex(
                bar.lerp_inside([k as f32 / (RAMP.len() - 1) as f32, y]),
                color(stop),
            );
        }
        if k > 0 {
            mesh.add_triangle(2 * k - 2, 2 * k - 1, 2 * k);
            mesh.add_triangle(2 * k - 1, 2 * k, 2 * k + 1);
        }
    }
    ui.painter().add(mesh);
}

fn color(srgb: [f32; 3]) -> Color32 {
    let [r, g, b] = srgb.map(|channel| (255.0 * channel) as u8);
    Color32::from_rgb(r, g, b)
}
