//! The character controller.

pub mod character_move;
pub mod character_push;
pub mod slide;
