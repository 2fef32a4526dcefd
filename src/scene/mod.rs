//! Scene files: TOML to the model.

mod action_checks;
mod actions;
mod build;
mod document;
mod format;
mod joints;
mod layout;
mod overrides;
mod palette;
mod patch;
mod playback;
mod probes;
mod roster;
mod sea;
mod shapes;
mod sizing;
mod source;
mod travellers;
mod values;
mod viewpoint;

use std::path::Path;

pub use playback::Playback;
pub(crate) use probes::Answer;
pub(crate) use source::built_in_scenes;
pub(crate) use viewpoint::Viewpoint;

use self::actions::Action;
use self::document::Document;
use self::joints::Joints;
use self::layout::Group;
use self::palette::Palette;
use self::probes::Probe;
use crate::{Backend, Body, Result, Settings, World};

/// Changes to make to a scene as it is read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct SceneOptions {
    overrides: Vec<String>,
    bodies: Option<u64>,
}

impl SceneOptions {
    /// Overrides a value, as in `world.gravity=[0,-1.6,0]` or `body.crate.mass=5`.
    pub fn set(mut self, assignment: impl Into<String>) -> Self {
        self.overrides.push(assignment.into());
        self
    }

    /// Sizes a scene whose bodies say how they grow to about this many.
    pub fn bodies(self, count: u64) -> Self {
        Self { bodies: Some(count), ..self }
    }
}

/// A checked scene: settings, named bodies and a timeline of actions.
#[derive(Debug, Clone)]
pub struct Scene {
    settings: Settings,
    seconds: f64,
    groups: Vec<Group>,
    joints: Vec<Joints>,
    actions: Vec<Action>,
    probes: Vec<Probe>,
    palette: Palette,
    viewpoint: Viewpoint,
    /// The number of the body that the camera follows.
    followed: Option<usize>,
    warnings: Vec<String>,
}

impl Scene {
    /// Reads a file, or if there is none of that name, a built-in scene such as `"stacks"`.
    pub fn open(path: impl AsRef<Path>, options: &SceneOptions) -> Result<Self> {
        let (name, text) = source::read(path.as_ref())?;
        build::scene(
            &Document::new(&name, &text, &options.overrides),
            path.as_ref().parent().unwrap_or(Path::new("")),
            options.bodies,
        )
    }

    /// Reads a scene from its text. Its paths are relative to the working directory.
    pub fn parse(text: &str, options: &SceneOptions) -> Result<Self> {
        build::scene(
            &Document::new("scene", text, &options.overrides),
            Path::new(""),
            options.bodies,
        )
    }

    /// What is allowed, but may well be a mistake.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The settings that its world starts with.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// How many steps it asks to be run for.
    pub fn steps(&self) -> u64 {
        self.settings.steps_in(self.seconds)
    }

    /// Its bodies and their names, in the file's order, with repeats written out. A child's
    /// pose is relative to its parent.
    pub fn bodies(&self) -> impl Iterator<Item = (String, Body)> {
        self.groups.iter().flat_map(Group::bodies)
    }

    /// Sets the scene up in a new world.
    pub fn start(&self, backend: Backend) -> Result<Playback> {
        self.start_in(World::new(self.settings.clone(), backend)?)
    }

    /// Adds the scene to a world of your own, which keeps its settings.
    pub fn start_in(&self, world: World) -> Result<Playback> {
        Playback::new(self, world)
    }

    pub(crate) fn viewpoint(&self) -> &Viewpoint {
        &self.viewpoint
    }

    /// Whether it can be sized to another number of bodies.
    pub(crate) fn grows(&self) -> bool {
        self.groups.iter().any(sizing::repeats)
    }

    /// How many bodies it has, and how many of them are static.
    pub(crate) fn counts(&self) -> (u64, u64) {
        let fixed = self.groups.iter().filter(|group| group.body.kind == crate::BodyKind::Static);
        (self.groups.iter().map(Group::count).sum(), fixed.map(Group::count).sum())
    }
}
