//! The timeline along the bottom of the picture, which is dragged to go back.

use egui::{Align2, Area, Color32, Event, Frame, Id, Rect, Sense, Stroke, Ui, pos2, vec2};

use crate::viewer::keys::Command;
use crate::viewer::state::Viewer;

/// The room that it takes above the picture's bottom edge, in logical pixels.
pub const HEIGHT: f32 = 40.0;
const LABEL_WIDTH: f32 = 130.0;
const PAST: Color32 = Color32::from_rgb(90, 190, 230);
const INTERVENTION: Color32 = Color32::from_rgb(245, 160, 65);

/// Returns the command to go to the step that the user has pointed at.
pub fn show(ui: &Ui, picture: Rect, viewer: &mut Viewer) -> Option<Command> {
    let area = Area::new(Id::unique("timeline")).pivot(Align2::CENTER_BOTTOM).fade_in(false);
    let width = (picture.width() - 40.0 - LABEL_WIDTH).max(20.0);
    let contents = |ui: &mut Ui| {
        let command = track(ui, width, viewer);
        let session = &mut viewer.session;
        let end = session.end_seconds();
        let label = egui::Label::new(format!("{:.2} s of {end:.2} s", session.seconds()));
        ui.add_sized([LABEL_WIDTH - 10.0, 16.0], label.truncate());
        command
    };
    let framed =
        |ui: &mut Ui| Frame::popup(ui.style()).show(ui, |ui| ui.horizontal(contents).inner);
    area.fixed_pos(picture.center_bottom() - vec2(0.0, 6.0)).show(ui.ctx(), framed).inner.inner
}

/// The bar is filled up to the world's step. The handle is ahead of that while the world catches up.
fn track(ui: &mut Ui, width: f32, viewer: &mut Viewer) -> Option<Command> {
    let (rect, response) = ui.allocate_exact_size(vec2(width, 16.0), Sense::click_and_drag());
    let (bar, [first, last]) = (rect.shrink2(vec2(6.0, 6.0)), viewer.session.timeline.range());
    let length = (last - first).max(1) as f32;
    let x_of = |step: u64| bar.left() + bar.width() * (step - first) as f32 / length;
    let (step, painter) = (viewer.session.world().steps(), ui.painter());
    painter.rect_filled(bar, 2.0, Color32::from_gray(75));
    painter.rect_filled(bar.with_max_x(x_of(step)), 2.0, PAST);
    let mut marks = Vec::from_iter(viewer.session.timeline.intervention_steps().map(x_of));
    marks.dedup_by_key(|x| x.round());
    for x in marks {
        painter.vline(x, rect.shrink(2.0).y_range(), Stroke::new(1.5, INTERVENTION));
    }
    let handle = pos2(x_of(viewer.seek_target.unwrap_or(step)), bar.center().y);
    painter.circle_filled(handle, 6.0, Color32::WHITE);

    // egui reports no drag that begins and ends within one slow frame.
    let quick_drag_end = ui.input(|input| {
        let is_press = |event: &Event| matches!(*event, Event::PointerButton { pos, pressed: true, .. } if rect.contains(pos));
        input.pointer.latest_pos().filter(|_| input.events.iter().any(is_press))
    });
    let fraction =
        (response.interact_pointer_pos().or(quick_drag_end)?.x - bar.left()) / bar.width();
    Some(Command::Seek(first + (fraction.clamp(0.0, 1.0) * length).round() as u64))
}
