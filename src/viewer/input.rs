//! Turns the mouse and the keys into moves of the camera and of bodies.
//!
//! Events are taken one by one, in order, so that a quick drag is not lost within a slow frame.

use egui::{Event, MouseWheelUnit, PointerButton, Pos2, Rect};
use glam::{Vec2, Vec3, vec2};

use super::Viewer;
use super::hand::{self, Grip};
use super::keys::command_for;
use crate::render::Picked;
use crate::{BodyHandle, BodyKind, Result};

/// A press that moves less than this many points is a click.
const CLICK_SLOP: f32 = 3.0;
const POINTS_PER_LINE: f32 = 40.0;
const ZOOM_PER_POINT: f32 = 0.004;

#[derive(Debug, Clone, Copy)]
enum Gesture {
    Orbit,
    Pan,
    Pull(Grip),
}

#[derive(Debug, Clone, Copy)]
struct Press {
    button: PointerButton,
    origin: Pos2,
    picked: Option<Picked>,
    gesture: Gesture,
    is_click: bool,
}

#[derive(Debug)]
pub struct Pointer {
    /// The picture's place in the window.
    pub area: Rect,
    place: Option<Pos2>,
    press: Option<Press>,
}

impl Pointer {
    pub fn new(area: Rect) -> Self {
        Self { area, place: None, press: None }
    }

    pub fn grip(&self) -> Option<Grip> {
        match self.press? {
            Press { gesture: Gesture::Pull(grip), is_click: false, .. } => Some(grip),
            _ => None,
        }
    }

    /// The body under a press, which may have been removed since.
    pub fn pressed_body(&self) -> Option<BodyHandle> {
        Some(self.press?.picked?.body)
    }

    pub fn let_go(&mut self) {
        self.press = None;
    }

    /// In points from the picture's corner. Its middle stands in for a pointer that is elsewhere.
    fn in_picture(&self) -> Vec2 {
        let place = self.place.filter(|&place| self.press.is_some() || self.area.contains(place));
        to_glam(place.unwrap_or(self.area.center()) - self.area.min)
    }

    fn size(&self) -> Vec2 {
        to_glam(self.area.size()).max(Vec2::ONE)
    }
}

impl Viewer {
    pub(super) fn handle(&mut self, event: &Event, egui: &egui::Context) -> Result<()> {
        let area = self.pointer.area;
        let is_free = |place: Pos2| {
            let layer = egui.layer_id_at(place);
            area.contains(place) && layer.is_none_or(|layer| layer.order == egui::Order::Background)
        };
        match *event {
            Event::Key { key, pressed: true, repeat, modifiers, .. }
                if !(modifiers.command || modifiers.alt || egui.egui_wants_keyboard_input()) =>
            {
                let command = command_for(key).filter(|command| !repeat || command.repeats());
                command.map_or(Ok(()), |command| self.obey(command))?;
            }
            Event::PointerButton { pos, button, pressed: true, modifiers }
                if is_free(pos) && self.pointer.press.is_none() =>
            {
                self.press(pos, button, modifiers.shift)?;
            }
            Event::PointerButton { button, pressed: false, .. } => self.release(button)?,
            Event::PointerMoved(place) => self.move_pointer(place)?,
            Event::MouseWheel { unit, delta, .. } if self.pointer.place.is_some_and(is_free) => {
                let points = if unit == MouseWheelUnit::Point { 1.0 } else { POINTS_PER_LINE };
                self.zoom((-ZOOM_PER_POINT * points * delta.y).exp())?;
            }
            Event::Zoom(factor) => self.zoom(factor.recip())?,
            Event::WindowFocused(false) => self.let_go()?,
            _ => {}
        }
        Ok(())
    }

    pub(super) fn throw(&mut self) -> Result<()> {
        let depth = self.depth_at_pointer()?;
        let (eye, aim) = (self.camera.eye(), self.point_at(depth));
        let ball = hand::ball(self.session.typical, self.session.world().settings(), eye, aim);
        self.session.for_each_world(|world| world.add(ball.clone()).map(drop))
    }

    fn press(&mut self, origin: Pos2, button: PointerButton, shift: bool) -> Result<()> {
        self.pointer.place = Some(origin);
        let picked = self.pick()?;
        let gesture = match (button, picked) {
            _ if shift || button == PointerButton::Middle => Gesture::Pan,
            (PointerButton::Primary, Some(Picked { body, depth }))
                if self.session.world().kind(body)? != BodyKind::Static =>
            {
                let point = self.point_at(depth);
                Gesture::Pull(Grip::take(self.session.world(), body, point, depth)?)
            }
            _ => Gesture::Orbit,
        };
        self.pointer.press = Some(Press { button, origin, picked, gesture, is_click: true });
        Ok(())
    }

    fn release(&mut self, button: PointerButton) -> Result<()> {
        let Some(press) = self.pointer.press.filter(|press| press.button == button) else {
            return Ok(());
        };
        if press.is_click && button == PointerButton::Primary {
            self.selected = press.picked.map(|picked| picked.body);
        }
        self.let_go()
    }

    fn let_go(&mut self) -> Result<()> {
        let grip = self.pointer.grip();
        self.pointer.let_go();
        grip.map_or(Ok(()), |grip| self.session.for_each_world(|world| grip.release(world)))
    }

    fn move_pointer(&mut self, place: Pos2) -> Result<()> {
        let before = self.pointer.place.replace(place).unwrap_or(place);
        let Some(mut press) = self.pointer.press else { return Ok(()) };
        if press.is_click && place.distance(press.origin) < CLICK_SLOP {
            return Ok(());
        }
        let from = if std::mem::take(&mut press.is_click) { press.origin } else { before };
        let by = to_glam(place - from) / self.pointer.size().y;
        match &mut press.gesture {
            Gesture::Orbit => self.camera.orbit(by),
            Gesture::Pan => self.camera.pan(by),
            Gesture::Pull(grip) => {
                grip.goal = self.point_at(grip.depth);
                self.selected = press.picked.map(|picked| picked.body);
                if self.clock.paused {
                    self.session.for_each_world(|world| grip.place(world))?;
                    self.drawn = None;
                }
            }
        }
        self.pointer.press = Some(press);
        Ok(())
    }

    fn zoom(&mut self, factor: f32) -> Result<()> {
        // Once the camera has moved the last picture's depths are stale, but the focus has been set.
        if self.drawn.is_some_and(|drawn| drawn.shot.camera == self.camera) {
            let depth = self.depth_at_pointer()?;
            self.camera.focus_at(depth.min(4.0 * self.camera.distance));
        }
        self.camera.zoom(factor, self.point_at(self.camera.distance));
        Ok(())
    }

    fn pick(&mut self) -> Result<Option<Picked>> {
        if self.drawn.is_none() {
            return Ok(None);
        }
        self.renderer.pick(self.session.world(), self.pointer.in_picture() / self.pointer.size())
    }

    fn depth_at_pointer(&mut self) -> Result<f32> {
        Ok(self.pick()?.map_or(self.camera.distance, |picked| picked.depth))
    }

    fn point_at(&self, depth: f32) -> Vec3 {
        self.camera.eye() + self.camera.ray(self.pointer.in_picture(), self.pointer.size()) * depth
    }
}

fn to_glam(vector: egui::Vec2) -> Vec2 {
    vec2(vector.x, vector.y)
}
