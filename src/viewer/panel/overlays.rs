//! What is drawn over the picture: a hint, the selected body's state, the latest error, and warnings.

use egui::{Align2, Area, Color32, FontId, Frame, Id, Rect, RichText, Ui, vec2};
use glam::{EulerRot, Vec3};

use super::table::table;
use crate::model::MassProperties;
use crate::viewer::state::Viewer;
use crate::{BodyHandle, BodyState};

const HINT: &str = "Drag a body  ·  T throws a ball  ·  Space pauses  ·  R resets  ·  F1 panel";

pub fn overlays(ui: &mut Ui, picture: Rect, viewer: &mut Viewer) {
    // The hint is drawn twice, for a drop shadow.
    for (shift, color) in [(1.0, Color32::from_black_alpha(200)), (0.0, Color32::WHITE)] {
        let position = picture.center_bottom() + vec2(shift, shift - 8.0);
        ui.painter_at(picture).text(
            position,
            Align2::CENTER_BOTTOM,
            HINT,
            FontId::proportional(13.0),
            color,
        );
    }
    if let Some((body, state)) = viewer.selected.zip(viewer.selected_state) {
        card(ui, "selected", picture, Align2::RIGHT_TOP, |ui| {
            body_details(ui, viewer, body, state)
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

fn body_details(ui: &mut Ui, viewer: &mut Viewer, body: BodyHandle, state: BodyState) {
    ui.strong(viewer.body_name(body));
    let Ok(description) = viewer.session.world().body_description(body) else { return };
    let vector = |v: Vec3, unit: &str| format!("{:9.3} {:9.3} {:9.3} {unit}", v.x, v.y, v.z);
    let (y, x, z) = state.rotation.to_euler(EulerRot::YXZ);
    let kind = format!("{:?}", description.kind).to_lowercase();
    let rows = [
        ("kind", kind + if state.asleep { ", asleep" } else { "" }),
        ("mass", format!("{} kg", MassProperties::of(description).mass)),
        ("position", vector(state.position, "m")),
        ("rotation", vector(Vec3::new(x, y, z).map(f32::to_degrees), "°")),
        ("velocity", vector(state.velocity, "m/s")),
        ("angular velocity", vector(state.angular_velocity, "rad/s")),
    ];
    ui.style_mut().override_text_style = Some(egui::TextStyle::Monospace);
    table(ui, "state", rows);
}
