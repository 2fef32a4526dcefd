//! The state of the mouse: where it is, and the gesture in progress.

use egui::{PointerButton, Pos2, Rect};
use glam::{Vec2, vec2};

use super::mouse_drag::MouseDrag;
use super::touch::Fingers;
use crate::BodyHandle;
use crate::render::Picked;

/// What moving the mouse does while a button is down.
#[derive(Debug, Clone, Copy)]
pub enum Gesture {
    Orbit,
    Pan,
    DragBody(MouseDrag),
}

/// A button that is being held.
#[derive(Debug, Clone, Copy)]
pub struct Press {
    pub button: PointerButton,
    /// Where the button went down.
    pub origin: Pos2,
    /// The body that was under the pointer then.
    pub picked: Option<Picked>,
    pub gesture: Gesture,
    /// The pointer has not yet moved far enough for a drag.
    pub is_click: bool,
}

/// Positions are in logical pixels, from the window's top left.
#[derive(Debug)]
pub struct Pointer {
    /// The rectangle that the picture fills.
    pub area: Rect,
    pub position: Option<Pos2>,
    pub press: Option<Press>,
    /// Whether the timeline's handle is being dragged.
    pub holds_timeline: bool,
    pub fingers: Fingers,
    /// Whether a click throws a ball in place of selecting, for screens that have no keys.
    pub throws: bool,
}

impl Pointer {
    pub fn new(area: Rect) -> Self {
        Self {
            area,
            position: None,
            press: None,
            holds_timeline: false,
            fingers: Fingers::default(),
            throws: false,
        }
    }

    /// The drag of a body, if one is in progress.
    pub fn drag(&self) -> Option<MouseDrag> {
        match self.press? {
            Press { gesture: Gesture::DragBody(drag), is_click: false, .. } => Some(drag),
            _ => None,
        }
    }

    /// The body under a press, which may have been removed since.
    pub fn pressed_body(&self) -> Option<BodyHandle> {
        Some(self.press?.picked?.body)
    }

    pub fn end_gesture(&mut self) {
        self.press = None;
    }

    /// The pointer's position from the picture's top left. If the pointer is outside the picture
    /// with no button down, this is the picture's centre.
    pub fn in_picture(&self) -> Vec2 {
        let position =
            self.position.filter(|&position| self.press.is_some() || self.area.contains(position));
        to_glam(position.unwrap_or(self.area.center()) - self.area.min)
    }

    /// The picture's size, which is never zero.
    pub fn size(&self) -> Vec2 {
        to_glam(self.area.size()).max(Vec2::ONE)
    }
}

pub fn to_glam(vector: egui::Vec2) -> Vec2 {
    vec2(vector.x, vector.y)
}
