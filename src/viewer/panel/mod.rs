//! The panel beside the picture. It changes nothing itself, but asks through commands.

mod cards;
mod figures;
mod views;

pub use cards::overlays;
use egui::{ComboBox, DragValue, Grid, ScrollArea, Ui};

use super::Viewer;
use super::keys::{ACTIONS, Command, GESTURES};
use super::session::{Engines, Setup};
use crate::scene::built_in_scenes;
use crate::{Quality, SceneOptions, Settings};

/// In points.
pub const WIDTH: f32 = 270.0;

#[derive(Default)]
pub struct Panel {
    pub commands: Vec<Command>,
    /// Its figures are older than the picture.
    pub is_behind: bool,
    /// The count that is being typed in or dragged.
    bodies: Option<u64>,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        if !viewer.has_panel {
            return;
        }
        egui::Panel::left("panel").exact_size(WIDTH).resizable(false).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space(6.0);
                Grid::new("setup").num_columns(2).show(ui, |ui| self.setup(ui, viewer));
                ui.separator();
                self.transport(ui, viewer);
                ui.collapsing(egui::RichText::new("Keys").strong(), keys);
                section(ui, "Views", |ui| views::show(ui, viewer, &mut self.commands));
                section(ui, "Counts", |ui| figures::counts(ui, viewer));
                section(ui, "Energy and step time", |ui| figures::plots(ui, &viewer.meters));
                section(ui, "Time per pass", |ui| figures::passes(ui, &viewer.meters));
            });
        });
    }

    fn setup(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        let old = viewer.session.setup.clone();
        let mut new = old.clone();
        ui.label("scene");
        ComboBox::from_id_salt("scene")
            .width(170.0)
            .height(400.0)
            .truncate()
            .selected_text(old.path.to_string_lossy())
            .show_ui(ui, |ui| {
                let others =
                    built_in_scenes().map(|(name, _)| (name.into(), SceneOptions::default()));
                let others =
                    others.filter(|(path, _): &(std::path::PathBuf, _)| *path != viewer.home.0);
                for (path, options) in std::iter::once(viewer.home.clone()).chain(others) {
                    if ui.selectable_label(path == old.path, path.to_string_lossy()).clicked() {
                        new = Setup { path, options, quality: None, ..old.clone() };
                    }
                }
            });
        ui.end_row();

        ui.label("bodies");
        let (all, fixed) = viewer.session.scene.counts();
        let mut count = self.bodies.unwrap_or(all - fixed);
        let speed = 0.01 * count as f64 + 0.1;
        let field = DragValue::new(&mut count)
            .range(1..=2_000_000)
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .custom_parser(|text| text.replace([',', '_', ' '], "").parse().ok())
            .speed(speed);
        let field = ui
            .add_enabled(viewer.session.scene.grows(), field)
            .on_hover_text("Drag, or click and type");
        self.bodies = (field.dragged() || field.has_focus()).then_some(count);
        let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if self.bodies.is_none() && !is_cancelled && count != all - fixed {
            new.options = new.options.bodies(count);
        }
        ui.end_row();

        ui.label("backend");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut new.engines, Engines::Gpu, "GPU");
            ui.selectable_value(&mut new.engines, Engines::Cpu, "CPU");
            ui.selectable_value(&mut new.engines, Engines::Both, "both (V)");
        });
        ui.end_row();
        if new.engines != old.engines {
            self.commands.push(Command::SetEngines(new.engines));
        } else if new != old {
            self.commands.push(Command::Open(new));
        }

        ui.label("quality");
        let (substeps, sweeps) = viewer.session.world().settings().effort();
        ui.horizontal(|ui| {
            for (quality, name) in [(Quality::Default, "default"), (Quality::High, "high")] {
                let is_on = Settings::default().quality(quality).effort() == (substeps, sweeps);
                if ui.selectable_label(is_on, name).clicked() {
                    self.commands.push(Command::SetQuality(quality));
                }
            }
            ui.weak(format!("{substeps} × {sweeps}")).on_hover_text("substeps × sweeps");
        });
        ui.end_row();
    }

    fn transport(&mut self, ui: &mut Ui, viewer: &Viewer) {
        let buttons = [
            (if viewer.clock.paused { "Play" } else { "Pause" }, Command::Pause),
            ("Step", Command::Step),
            ("Reset", Command::Reset),
            ("−", Command::Slower),
            ("+", Command::Faster),
        ];
        ui.horizontal(|ui| {
            for (label, command) in buttons {
                self.commands.extend(ui.button(label).clicked().then_some(command));
            }
            ui.label(match viewer.clock.speed() {
                speed @ ..1.0 => format!("1/{} ×", speed.recip()),
                speed => format!("{speed} ×"),
            });
        });
    }
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let title = egui::RichText::new(title).strong();
    egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, contents);
}

fn table<'a>(ui: &mut Ui, id: &str, rows: impl IntoIterator<Item = (&'a str, String)>) {
    Grid::new(id).num_columns(2).min_row_height(0.0).show(ui, |ui| {
        for (name, value) in rows {
            ui.weak(name);
            ui.label(value);
            ui.end_row();
        }
    });
}

fn keys(ui: &mut Ui) {
    let keys = ACTIONS.map(|(key, does, _)| (key.symbol_or_name(), does));
    table(ui, "keys", GESTURES.into_iter().chain(keys).map(|(name, does)| (name, does.to_owned())));
}
