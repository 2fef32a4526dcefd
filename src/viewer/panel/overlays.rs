//! What is drawn over the picture: the timeline, a hint, the selected body's card, the latest error, and
//! warnings.

use egui::{Align2, Area, Color32, FontId, Frame, Id, Rect, RichText, Ui, vec2};
use glam::{EulerRot, Vec3};

use super::table::table;
use super::timeline;
use crate::BodyHandle;
use crate::model::MassProperties;
use crate::viewer::keys::Command;
use crate::viewer::selection::{Load, Reading};
use crate::viewer::state::Viewer;

const HINT: &str = "Drag a body  ·  T throws a ball  ·  Space pauses  ·  R resets  ·  F1 panel";
const SHORT_HINT: &str = "Drag a body, or drag beside it to orbit";
/// The whole hint and the selected body's card need a picture this wide, in logical pixels.
const FULL_WIDTH: f32 = 480.0;
const CARD_FONT_SIZE: f32 = 13.0;
/// The card lists this many of a body's contacts and joints, and adds up the rest.
const MAX_LOADS: usize = 8;

/// Returns what the user has asked of the timeline.
pub fn overlays(ui: &mut Ui, picture: Rect, viewer: &mut Viewer) -> Option<Command> {
    let command = viewer.shows_panel.then(|| timeline::show(ui, picture, viewer)).flatten();
    let picture =
        picture.with_max_y(picture.bottom() - timeline::HEIGHT * f32::from(viewer.shows_panel));
    let hint = if picture.width() < FULL_WIDTH { SHORT_HINT } else { HINT };
    // The hint is drawn twice, for a drop shadow.
    for (shift, color) in [(1.0, Color32::from_black_alpha(200)), (0.0, Color32::WHITE)] {
        let position = picture.center_bottom() + vec2(shift, shift - 8.0);
        ui.painter_at(picture).text(
            position,
            Align2::CENTER_BOTTOM,
            hint,
            FontId::proportional(13.0),
            color,
        );
    }
    if let Some(body) = viewer.selected {
        let scale = (picture.width() / FULL_WIDTH).min(1.0);
        card(ui, "selected", picture, Align2::RIGHT_TOP, |ui| {
            ui.strong(viewer.body_name(body));
            // On a phone the details would cover the body that is being dragged.
            if scale == 1.0 || !ui.input(|input| input.pointer.any_down()) {
                ui.style_mut().override_font_id = Some(FontId::monospace(CARD_FONT_SIZE * scale));
                body_details(ui, viewer, body);
            }
        });
    }
    if let Some(path) = viewer.saved_snapshot.clone() {
        card(ui, "saved", picture, Align2::RIGHT_BOTTOM, |ui| {
            ui.label(format!("Saved {}, for --resume", path.display()));
            if ui.button("Dismiss").clicked() {
                viewer.saved_snapshot = None;
            }
        });
    }
    let stats = &mut viewer.stats;
    if stats.warnings.len() > stats.dismissed_warnings {
        card(ui, "warnings", picture, Align2::LEFT_BOTTOM, |ui| {
            for warning in &stats.warnings[stats.dismissed_warnings..] {
                ui.colored_label(Color32::YELLOW, warning);
            }
            if ui.button("Dismiss").clicked() {
                stats.dismissed_warnings = stats.warnings.len();
            }
        });
    }
    if let Some(error_message) = viewer.error_message.clone() {
        card(ui, "error", picture, Align2::LEFT_TOP, |ui| {
            ui.label(RichText::new(error_message).monospace().color(Color32::LIGHT_RED));
            if ui.button("Dismiss").clicked() {
                viewer.error_message = None;
            }
        });
    }
    command
}

/// A floating box in a corner of the picture.
fn card(ui: &Ui, id: &str, picture: Rect, corner: Align2, contents: impl FnOnce(&mut Ui)) {
    let inside = picture.shrink(10.0);
    Area::new(Id::unique(id))
        .pivot(corner)
        .fixed_pos(corner.pos_in_rect(&inside))
        .fade_in(false)
        .show(ui.ctx(), |ui| {
            ui.set_max_width((0.6 * inside.width()).max(200.0));
            Frame::popup(ui.style()).show(ui, contents);
        });
}

fn body_details(ui: &mut Ui, viewer: &mut Viewer, body: BodyHandle) {
    let Some(Reading { state, loads }) = &viewer.selected_reading else { return };
    let Ok(description) = viewer.session.world().body_description(body) else { return };
    let (y, x, z) = state.rotation.to_euler(EulerRot::YXZ);
    let kind = format!("{:?}", description.kind).to_lowercase();
    let rows = [
        ("kind", kind + if state.asleep { ", asleep" } else { "" }),
        ("mass", format!("{} kg", MassProperties::of(description).mass)),
        ("position", format_vector(state.position, "m")),
        ("rotation", format_vector(Vec3::new(x, y, z).map(f32::to_degrees), "°")),
        ("velocity", format_vector(state.velocity, "m/s")),
        ("angular velocity", format_vector(state.angular_velocity, "rad/s")),
    ];
    table(ui, "state", rows);
    if !loads.is_empty() {
        ui.add_space(6.0);
        load_table(ui, loads);
    }
}

/// The force of each contact and joint on the body, and their sum.
fn load_table(ui: &mut Ui, loads: &[Load]) {
    let vector = |v: Vec3, unit: &str| {
        let (scale, prefix) = match v.abs().max_element() {
            1e6.. => (1e-6, "M"),
            1e3.. => (1e-3, "k"),
            1e-30..1.0 => (1e3, "m"),
            _ => (1.0, ""),
        };
        format_vector(scale * v, &format!("{prefix}{unit}"))
    };
    let sum = |loads: &[Load]| vector(loads.iter().map(|load| load.force).sum(), "N");
    let (listed, rest) = loads.split_at(loads.len().min(MAX_LOADS));
    let (mut rows, others) = (Vec::new(), format!("{} more", rest.len()));
    for Load { source, force, torque } in listed {
        rows.push((source.as_str(), vector(*force, "N")));
        rows.extend(torque.map(|torque| ("", vector(torque, "N·m"))));
    }
    rows.extend((!rest.is_empty()).then(|| (others.as_str(), sum(rest))));
    rows.extend((loads.len() > 1).then(|| ("sum", sum(loads))));
    ui.weak("forces on it, from");
    table(ui, "loads", rows);
}

fn format_vector(v: Vec3, unit: &str) -> String {
    format!("{:9.3} {:9.3} {:9.3} {unit}", v.x, v.y, v.z)
}
