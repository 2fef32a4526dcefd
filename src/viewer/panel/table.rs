//! A two-column table of labelled values.

use egui::{Grid, Ui};

/// `id` must be unique among the tables of a parent widget.
pub fn table<'a>(ui: &mut Ui, id: &str, rows: impl IntoIterator<Item = (&'a str, String)>) {
    Grid::new(id).num_columns(2).min_row_height(0.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.weak(name);
            ui.label(value);
            ui.end_row();
        }
    });
}
