//! The timeline along the bottom of the picture, which is dragged to go back.

use egui::{
    Align2, Area, Color32, Event, Frame, Id, PointerButton, Pos2, Rect, Sense, Stroke, Ui, pos2,
    vec2,
};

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
    let (rect, _) = ui.allocate_exact_size(vec2(width, 16.0), Sense::click_and_drag());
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

    let is_on_track = |at: Pos2| rect.contains(at) && ui.layer_id_at(at) == Some(ui.layer_id());
    let events = ui.input(|input| input.events.clone());
    let pointed = follow_drag(&events, is_on_track, &mut viewer.pointer.holds_timeline)?;
    let fraction = (pointed.x - bar.left()) / bar.width();
    Some(Command::Seek(first + (fraction.clamp(0.0, 1.0) * length).round() as u64))
}

/// The last place to which these events drag the handle. egui's own response misses a drag whose
/// first motion and release come in one slow frame.
fn follow_drag(
    events: &[Event],
    is_on_track: impl Fn(Pos2) -> bool,
    is_held: &mut bool,
) -> Option<Pos2> {
    let mut pointed = None;
    for event in events {
        match *event {
            Event::PointerButton { pos, button: PointerButton::Primary, pressed, .. } => {
                *is_held = pressed && is_on_track(pos);
                pointed = is_held.then_some(pos).or(pointed);
            }
            Event::PointerMoved(pos) if *is_held => pointed = Some(pos),
            Event::WindowFocused(false) => *is_held = false,
            _ => {}
        }
    }
    pointed
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drag_ends_in_the_same_place_however_its_events_fall_into_frames() {
        let (button, modifiers) = (PointerButton::Primary, egui::Modifiers::NONE);
        let events = [
            Event::PointerButton { pos: pos2(9.0, 0.0), button, pressed: true, modifiers },
            Event::PointerMoved(pos2(2.0, 0.0)),
            Event::PointerButton { pos: pos2(2.0, 0.0), button, pressed: false, modifiers },
            Event::PointerMoved(pos2(8.0, 0.0)),
        ];
        for split in 0..events.len() {
            let ((first, second), mut is_held) = (events.split_at(split), false);
            let [first, second] =
                [first, second].map(|frame| follow_drag(frame, |at| at.x > 5.0, &mut is_held));
            assert_eq!(second.or(first), Some(pos2(2.0, 0.0)), "split at {split}");
        }
    }
}
