//! Follows the fingers on a touch screen. One acts as the mouse, and two pinch and pan.

use egui::{Pos2, TouchId, TouchPhase, Vec2};

/// How two fingers have moved, in logical pixels.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Pinch {
    /// The point between them, and how far it has moved.
    pub center: Pos2,
    pub shift: Vec2,
    /// Their distance, over what it was.
    pub spread: f32,
}

/// The fingers that are down, in the order in which they landed.
#[derive(Debug, Default)]
pub struct Fingers(Vec<(TouchId, Pos2)>);

impl Fingers {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// Returns a pinch if one of the first two fingers has moved.
    pub fn update(&mut self, id: TouchId, phase: TouchPhase, position: Pos2) -> Option<Pinch> {
        if phase != TouchPhase::Move {
            self.0.retain(|&(finger, _)| finger != id);
            self.0.extend((phase == TouchPhase::Start).then_some((id, position)));
            return None;
        }
        let index = self.0.iter().position(|&(finger, _)| finger == id)?;
        let previous = std::mem::replace(&mut self.0[index].1, position);
        let &(_, other) = self.0.get(1_usize.checked_sub(index)?)?;
        Some(Pinch {
            center: position.lerp(other, 0.5),
            shift: 0.5 * (position - previous),
            spread: position.distance(other).max(1.0) / previous.distance(other).max(1.0),
        })
    }
}

#[cfg(test)]
mod tests {
    use egui::{pos2, vec2};

    use super::*;

    #[test]
    fn only_the_first_two_fingers_pinch() {
        let mut fingers = Fingers::default();
        let mut touch = |id, phase, x| fingers.update(TouchId(id), phase, pos2(x, 0.0));
        touch(7, TouchPhase::Start, 10.0);
        assert_eq!(touch(7, TouchPhase::Move, 0.0), None);
        touch(3, TouchPhase::Start, 100.0);
        touch(5, TouchPhase::Start, 50.0);
        assert_eq!(touch(5, TouchPhase::Move, 60.0), None);
        let pinch = Pinch { center: pos2(100.0, 0.0), shift: vec2(50.0, 0.0), spread: 2.0 };
        assert_eq!(touch(3, TouchPhase::Move, 200.0), Some(pinch));
        touch(7, TouchPhase::Cancel, 0.0);
        touch(5, TouchPhase::End, 60.0);
        assert_eq!(touch(3, TouchPhase::Move, 210.0), None);
    }
}
