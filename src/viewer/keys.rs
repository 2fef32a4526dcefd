//! The viewer's commands, and the key bindings for them.

use egui::Key;

use super::session::{Engines, Setup};
use crate::Quality;
use crate::render::{Coloring, Layer};

/// Something that the user asks for, by a key or in the panel.
#[derive(Debug, Clone, PartialEq)]
pub enum Command {
    Pause,
    Step,
    StepBack,
    SecondBack,
    /// Goes to the step of the timeline that is nearest to this one.
    Seek(u64),
    SaveSnapshot,
    Reset,
    Slower,
    Faster,
    Throw,
    Jump,
    /// Fits the camera to the selected body and follows it, or fits it to all bodies.
    Frame,
    Deselect,
    /// Starts or stops running the CPU reference beside the GPU.
    Compare,
    TogglePanel,
    /// Switches between the fine picture and the fast one.
    ToggleFine,
    Quit,
    Color(Coloring),
    Toggle(Layer),
    SetQuality(Quality),
    SetEngines(Engines),
    Open(Setup),
    /// Reads the scene file again.
    Reload,
}

/// The key bindings of the general commands, each with its text for the panel's list of keys.
pub const ACTIONS: [(Key, &str, Command); 18] = [
    (Key::Space, "pause or resume", Command::Pause),
    (Key::Period, "one step", Command::Step),
    (Key::Comma, "one step back", Command::StepBack),
    (Key::Backspace, "one second back", Command::SecondBack),
    (Key::Home, "back to the start", Command::Seek(0)),
    (Key::End, "on to the latest step", Command::Seek(u64::MAX)),
    (Key::F5, "save a snapshot", Command::SaveSnapshot),
    (Key::R, "reset", Command::Reset),
    (Key::Minus, "half the speed", Command::Slower),
    (Key::Equals, "twice the speed", Command::Faster),
    (Key::T, "throw a ball at the pointer", Command::Throw),
    (Key::J, "the player jumps", Command::Jump),
    (Key::F, "follow a body, or frame all", Command::Frame),
    (Key::Escape, "deselect", Command::Deselect),
    (Key::V, "GPU against CPU", Command::Compare),
    (Key::L, "fine or fast picture", Command::ToggleFine),
    (Key::F1, "hide this panel", Command::TogglePanel),
    (Key::Q, "close the window", Command::Quit),
];

pub const COLORINGS: [(Key, Coloring); 6] = [
    (Key::Num1, Coloring::Body),
    (Key::Num2, Coloring::Speed),
    (Key::Num3, Coloring::Sleep),
    (Key::Num4, Coloring::Load),
    (Key::Num5, Coloring::Penetration),
    (Key::Num6, Coloring::Difference),
];

pub const LAYERS: [(Key, Layer); 19] = [
    (Key::W, Layer::Wireframe),
    (Key::C, Layer::Contacts),
    (Key::B, Layer::Aabbs),
    (Key::S, Layer::Strips),
    (Key::P, Layer::Pairs),
    (Key::M, Layer::Centers),
    (Key::U, Layer::Buoyancy),
    (Key::D, Layer::Floaters),
    (Key::A, Layer::Attractors),
    (Key::N, Layer::Joints),
    (Key::Y, Layer::Wheels),
    (Key::Z, Layer::Moves),
    (Key::I, Layer::Triggers),
    (Key::X, Layer::Ghosts),
    (Key::O, Layer::Bodies),
    (Key::H, Layer::Shadows),
    (Key::G, Layer::Grid),
    (Key::E, Layer::Water),
    (Key::K, Layer::Cutaway),
];

/// The mouse gestures and the arrow keys, which are not commands, for the panel's list of keys.
pub const GESTURES: [(&str, &str); 7] = [
    ("click", "select a body"),
    ("left drag", "drag a body, or orbit"),
    ("right drag", "orbit"),
    ("middle drag", "pan (or Shift + drag)"),
    ("wheel", "zoom to the pointer"),
    ("two fingers", "pan and zoom"),
    ("arrows", "steer the player"),
];

fn bindings() -> impl Iterator<Item = (Key, Command)> {
    (ACTIONS.into_iter().map(|(key, _, command)| (key, command)))
        .chain([(Key::Plus, Command::Faster)])
        .chain(COLORINGS.map(|(key, coloring)| (key, Command::Color(coloring))))
        .chain(LAYERS.map(|(key, layer)| (key, Command::Toggle(layer))))
}

pub fn command_for(key: Key) -> Option<Command> {
    bindings().find(|&(bound_key, _)| bound_key == key).map(|(_, command)| command)
}

impl Command {
    /// Whether the command repeats while its key is held.
    pub fn repeats(&self) -> bool {
        matches!(self, Self::Step | Self::StepBack | Self::SecondBack | Self::Throw)
    }

    /// Whether the command needs the world at the step that the timeline's handle shows.
    pub fn acts_on_world(&self) -> bool {
        matches!(
            self,
            Self::Step | Self::SaveSnapshot | Self::Throw | Self::Jump | Self::SetQuality(_)
        )
    }
}

#[cfg(test)]
mod tests {
    use clap::ValueEnum;

    use super::*;
    use crate::render::view_name;

    #[test]
    fn every_view_has_a_key_of_its_own_and_a_row_in_the_manual() {
        assert!(bindings().all(|(key, command)| command_for(key) == Some(command)));
        assert_eq!(LAYERS.len(), Layer::value_variants().len());
        assert_eq!(COLORINGS.len(), Coloring::value_variants().len());
        let layers = LAYERS.map(|(key, layer)| (key, view_name(&layer)));
        for (key, name) in
            COLORINGS.map(|(key, coloring)| (key, view_name(&coloring))).into_iter().chain(layers)
        {
            let row = format!("| {} | `{name}` |", key.name());
            assert!(include_str!("../../docs/viewer.md").contains(&row), "{row}");
        }
    }
}
