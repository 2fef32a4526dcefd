//! Turns mouse, touch and key events into commands, camera moves and drags of bodies.
//!
//! Events are handled one by one, in order, so that a quick drag is not lost within a slow frame.

use egui::{Event, MouseWheelUnit, PointerButton, Pos2, TouchPhase};
use glam::Vec3;

use super::intervention::Intervention;
use super::keys::{Command, command_for};
use super::mouse_drag::MouseDrag;
use super::pointer::{Gesture, Press, to_glam};
use super::state::Viewer;
use super::throw;
use super::touch::Pinch;
use crate::render::Picked;
use crate::{BodyKind, Result};

/// A press that moves less than this many logical pixels (egui's points) is a click.
const CLICK_SLOP: f32 = 3.0;
/// Converts the scrolling of a wheel that counts in lines.
const POINTS_PER_LINE: f32 = 40.0;
/// Scrolling by p points scales the camera's distance by exp(−p × this).
const ZOOM_PER_POINT: f32 = 0.004;

impl Viewer {
    /// Handles one event, unless it belongs to a widget.
    pub(super) fn handle(&mut self, event: &Event, egui: &egui::Context) -> Result<()> {
        let area = self.pointer.area;
        let is_over_picture = |position: Pos2| {
            let layer = egui.layer_id_at(position);
            area.contains(position)
                && layer.is_none_or(|layer| layer.order == egui::Order::Background)
        };
        match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. }
                if !(modifiers.command || modifiers.alt || egui.egui_wants_keyboard_input()) =>
            {
                let command = command_for(key).filter(|command| !repeat || command.repeats());
                command.map_or(Ok(()), |command| self.execute(command))?;
            }
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if is_over_picture(pos)
                    && self.pointer.press.is_none()
                    && self.pointer.fingers.count() < 2 =>
            {
                self.press(pos, button, modifiers.shift)?;
            }
            Event::PointerButton { button, pressed: false, .. } => self.release(button)?,
            Event::PointerMoved(position) => self.move_pointer(position)?,
            Event::MouseWheel { unit, delta, .. }
                if self.pointer.position.is_some_and(is_over_picture) =>
            {
                let points = if unit == MouseWheelUnit::Point { 1.0 } else { POINTS_PER_LINE };
                self.zoom((-ZOOM_PER_POINT * points * delta.y).exp())?;
            }
            Event::Touch { id, phase, pos, .. } => {
                let pinch = self.pointer.fingers.update(id, phase, pos);
                if self.pointer.fingers.count() > 1 || phase == TouchPhase::Cancel {
                    self.end_gesture()?;
                }
                pinch
                    .filter(|pinch| is_over_picture(pinch.center))
                    .map_or(Ok(()), |pinch| self.pinch(pinch))?;
            }
            Event::Zoom(factor) => self.zoom(factor.recip())?,
            Event::WindowFocused(false) => self.end_gesture()?,
            _ => {}
        }
        Ok(())
    }

    /// Throws a ball at whatever is under the pointer.
    pub(super) fn throw(&mut self) -> Result<()> {
        let depth = self.depth_at_pointer()?;
        let (eye, aim) = (self.camera.eye(), self.point_at(depth));
        let (typical, world) = (self.session.typical, self.session.world());
        let (index, offset) = world.tile_at(aim);
        let ball = throw::ball(typical, world.world_settings(index)?, eye - offset, aim - offset);
        self.session.intervene(Intervention::Throw(Box::new(ball), index))
    }

    /// Chooses the gesture that a button starts.
    fn press(&mut self, origin: Pos2, button: PointerButton, shift: bool) -> Result<()> {
        self.pointer.position = Some(origin);
        let picked = self.pick()?;
        let gesture = match (button, picked) {
            _ if shift || button == PointerButton::Middle => Gesture::Pan,
            (PointerButton::Primary, Some(Picked { body, depth }))
                if self.session.world().kind(body)? != BodyKind::Static =>
            {
                let point = self.point_at(depth);
                Gesture::DragBody(MouseDrag::grab(self.session.world(), body, point, depth)?)
            }
            _ => Gesture::Orbit,
        };
        self.pointer.press = Some(Press { button, origin, picked, gesture, is_click: true });
        Ok(())
    }

    /// Ends the gesture. A left click selects the body under it, or nothing.
    fn release(&mut self, button: PointerButton) -> Result<()> {
        let Some(press) = self.pointer.press.filter(|press| press.button == button) else {
            return Ok(());
        };
        self.end_gesture()?;
        match press.is_click && button == PointerButton::Primary {
            true if self.pointer.throws => return self.execute(Command::Throw),
            true => self.selected = press.picked.map(|picked| picked.body),
            false => {}
        }
        Ok(())
    }

    fn end_gesture(&mut self) -> Result<()> {
        let drag = self.pointer.drag();
        self.pointer.end_gesture();
        drag.map_or(Ok(()), |drag| self.session.intervene(Intervention::Release(drag)))
    }

    fn move_pointer(&mut self, position: Pos2) -> Result<()> {
        let previous = self.pointer.position.replace(position).unwrap_or(position);
        let Some(mut press) = self.pointer.press else { return Ok(()) };
        if press.is_click && position.distance(press.origin) < CLICK_SLOP {
            return Ok(());
        }
        let from = if std::mem::take(&mut press.is_click) { press.origin } else { previous };
        let motion = to_glam(position - from) / self.pointer.size().y;
        match &mut press.gesture {
            Gesture::Orbit => self.camera.orbit(motion),
            Gesture::Pan => self.camera.pan(motion),
            Gesture::DragBody(drag) => {
                drag.target = self.point_at(drag.depth);
                self.selected = press.picked.map(|picked| picked.body);
                if self.clock.paused {
                    self.seek_target = None;
                    self.session.intervene(Intervention::Teleport(*drag))?;
                    self.last_frame = None;
                }
            }
        }
        self.pointer.press = Some(press);
        Ok(())
    }

    /// Pans and zooms, so that what is between the fingers stays there.
    fn pinch(&mut self, Pinch { center, shift, spread }: Pinch) -> Result<()> {
        self.pointer.position = Some(center);
        self.zoom(spread.recip())?;
        self.camera.pan(to_glam(shift) / self.pointer.size().y);
        Ok(())
    }

    /// Zooms toward the surface under the pointer.
    fn zoom(&mut self, factor: f32) -> Result<()> {
        // The last picture's depths are valid only until the camera moves. Further scroll events in
        // the same frame keep the depth that the first one set.
        if self.last_frame.is_some_and(|frame| frame.frame_settings.camera == self.camera) {
            let depth = self.depth_at_pointer()?;
            self.camera.focus_at(depth.min(4.0 * self.camera.distance));
        }
        self.camera.zoom(factor, self.point_at(self.camera.distance));
        Ok(())
    }

    fn pick(&mut self) -> Result<Option<Picked>> {
        if self.last_frame.is_none() {
            return Ok(None);
        }
        self.renderer.pick(self.session.world(), self.pointer.in_picture() / self.pointer.size())
    }

    /// The depth of the surface under the pointer, or else that of the camera's target.
    fn depth_at_pointer(&mut self) -> Result<f32> {
        Ok(self.pick()?.map_or(self.camera.distance, |picked| picked.depth))
    }

    /// The world-space point under the pointer at this depth.
    fn point_at(&self, depth: f32) -> Vec3 {
        self.camera.eye() + self.camera.ray(self.pointer.in_picture(), self.pointer.size()) * depth
    }
}
