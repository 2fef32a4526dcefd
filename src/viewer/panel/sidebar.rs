//! The panel beside the picture. It changes nothing itself: its widgets queue commands.

use egui::{ComboBox, DragValue, Grid, ScrollArea, Ui};

use super::table::table;
use super::{statistics, views};
use crate::scene::built_in_scenes;
use crate::viewer::keys::{ACTIONS, Command, GESTURES};
use crate::viewer::session::{Engines, Setup};
use crate::viewer::state::Viewer;
use crate::{Quality, SceneOptions};

/// The panel's width, in logical pixels.
pub const WIDTH: f32 = 270.0;

/// The panel's state between frames.
#[derive(Default)]
pub struct Panel {
    /// What the user has asked for in this frame.
    pub commands: Vec<Command>,
    /// The panel shows statistics from before the latest picture, so it needs another frame.
    pub is_stale: bool,
    /// The number of bodies, while it is being typed or dragged.
    pending_body_count: Option<u64>,
}

impl Panel {
    pub fn show(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        if !viewer.shows_panel {
            return;
        }
        egui::Panel::left("panel").exact_size(WIDTH).resizable(false).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.add_space(6.0);
                Grid::new("setup").num_columns(2).show(ui, |ui| self.setup_rows(ui, viewer));
                ui.separator();
                self.playback_buttons(ui, viewer);
                ui.collapsing(egui::RichText::new("Keys").strong(), key_list);
                section(ui, "Counts", |ui| statistics::counts(ui, viewer));
                section(ui, "Energy and step time", |ui| statistics::plots(ui, &viewer.stats));
                section(ui, "Views", |ui| views::show(ui, viewer, &mut self.commands));
                section(ui, "Time per pass (ms)", |ui| {
                    statistics::pass_times(ui, &viewer.stats.pass_times)
                });
            });
        });
    }

    /// The rows that set the scene up. All but the quality restart it when they change.
    fn setup_rows(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        let old = viewer.session.setup.clone();
        let mut new = old.clone();
        scene_row(ui, viewer, &mut new);
        self.body_count_row(ui, viewer, &mut new);
        backend_row(ui, &mut new);
        if new.engines != old.engines {
            self.commands.push(Command::SetEngines(new.engines));
        } else if new != old {
            self.commands.push(Command::Open(new));
        }
        self.quality_row(ui, viewer);
    }

    /// The count of moving bodies takes effect only once the drag or the typing has ended.
    fn body_count_row(&mut self, ui: &mut Ui, viewer: &Viewer, new: &mut Setup) {
        ui.label("bodies");
        let size = viewer.session.scene.size();
        let mut count = self.pending_body_count.unwrap_or(size);
        let speed = 0.01 * count as f64 + 0.1;
        let field = DragValue::new(&mut count)
            .range(1..=2_000_000)
            .clamp_existing_to_range(false)
            .update_while_editing(false)
            .custom_parser(|text| text.replace([',', '_', ' '], "").parse().ok())
            .speed(speed);
        let field = ui
            .add_enabled(viewer.session.scene.is_resizable(), field)
            .on_hover_text("Drag, or click and type");
        self.pending_body_count = (field.dragged() || field.has_focus()).then_some(count);
        let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
        if self.pending_body_count.is_none() && !is_cancelled && count != size {
            new.options = new.options.clone().bodies(count);
        }
        ui.end_row();
    }

    fn quality_row(&mut self, ui: &mut Ui, viewer: &mut Viewer) {
        ui.label("quality");
        let settings = viewer.session.world().settings();
        ui.horizontal(|ui| {
            for (quality, name) in [(Quality::Default, "default"), (Quality::High, "high")] {
                let is_on = settings.get_quality() == Some(quality);
                if ui.selectable_label(is_on, name).clicked() {
                    self.commands.push(Command::SetQuality(quality));
                }
            }
            let (substeps, iterations, is_adaptive) = settings.effort();
            let or_more = if is_adaptive { "+" } else { "" };
            ui.weak(format!("{substeps} × {iterations}{or_more}")).on_hover_text(
                "substeps × iterations, and + if islands get more when they need them",
            );
        });
        ui.end_row();
    }

    fn playback_buttons(&mut self, ui: &mut Ui, viewer: &Viewer) {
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

/// Offers the scene that the viewer was opened with, and the built-in ones.
fn scene_row(ui: &mut Ui, viewer: &Viewer, new: &mut Setup) {
    let old = &viewer.session.setup;
    ui.label("scene");
    ComboBox::from_id_salt("scene")
        .width(170.0)
        .height(400.0)
        .truncate()
        .selected_text(old.path.to_string_lossy())
        .show_ui(ui, |ui| {
            let others = built_in_scenes().map(|(name, _)| (name.into(), SceneOptions::default()));
            let others = others
                .filter(|(path, _): &(std::path::PathBuf, _)| *path != viewer.initial_scene.0);
            for (path, options) in std::iter::once(viewer.initial_scene.clone()).chain(others) {
                if ui.selectable_label(path == old.path, path.to_string_lossy()).clicked() {
                    *new = Setup { path, options, quality: None, ..old.clone() };
                }
            }
        });
    ui.end_row();
}

fn backend_row(ui: &mut Ui, new: &mut Setup) {
    ui.label("backend");
    ui.horizontal(|ui| {
        ui.selectable_value(&mut new.engines, Engines::Gpu, "GPU");
        ui.selectable_value(&mut new.engines, Engines::Cpu, "CPU");
        ui.selectable_value(&mut new.engines, Engines::Both, "both (V)");
    });
    ui.end_row();
}

fn section(ui: &mut Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let title = egui::RichText::new(title).strong();
    egui::CollapsingHeader::new(title).default_open(true).show_unindented(ui, contents);
}

fn key_list(ui: &mut Ui) {
    let keys = ACTIONS.map(|(key, description, _)| (key.symbol_or_name(), description));
    table(
        ui,
        "keys",
        GESTURES.into_iter().chain(keys).map(|(name, description)| (name, description.to_owned())),
    );
}
