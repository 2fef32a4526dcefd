//! Scene files: TOML to the model.

mod action_checks;
mod actions;
mod bookmark;
mod build;
mod camera;
mod document;
mod format;
mod gltf;
mod includes;
mod joints;
mod layout;
mod origin;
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

use std::path::Path;
use std::sync::Arc;

pub(crate) use camera::SceneCamera;
pub use playback::Playback;
pub(crate) use probes::Answer;
pub(crate) use source::built_in_scenes;

use self::actions::Action;
use self::bookmark::Bookmark;
use self::document::Document;
use self::joints::Joints;
use self::layout::Group;
use self::origin::Origin;
use self::palette::Palette;
use self::probes::Probe;
use crate::world::Estimate;
use crate::{Backend, Body, Error, Result, Settings, Snapshot, World};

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
    camera_settings: SceneCamera,
    /// The number of the body that the camera follows.
    followed: Option<usize>,
    origin: Origin,
    /// What it starts from in place of its beginning, and that step.
    resumes: Option<(Arc<Snapshot>, u64)>,
    warnings: Vec<String>,
}

impl Scene {
    /// Reads a TOML, glTF or GLB file, or if there is none of that name, a built-in scene such as `"stacks"`.
    pub fn open(path: impl AsRef<Path>, options: &SceneOptions) -> Result<Self> {
        let (path, SceneOptions { overrides, bodies }) = (path.as_ref(), options);
        let (name, folder) = (path.display().to_string(), path.parent().unwrap_or(Path::new("")));
        if gltf::is_gltf(path) {
            if let Some(own) = overrides.iter().find(|own| own.starts_with("body.")) {
                return Err(Error::Scene(format!(
                    "{name}: --set {own}: it cannot reach a glTF body. Include the file in a TOML scene, and use an action's `set`"
                )));
            }
            return build::scene(
                &Document::new(&name, "", overrides),
                Path::new(""),
                Some(&name),
                *bodies,
            );
        }
        build::scene(&Document::new(&name, &source::read(path)?, overrides), folder, None, *bodies)
    }

    /// Reads a scene from its text. Its paths are relative to the working directory.
    pub fn parse(text: &str, options: &SceneOptions) -> Result<Self> {
        let document = Document::new("scene", text, &options.overrides);
        build::scene(&document, Path::new(""), None, options.bodies)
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
        world.require_room(&self.estimate())?;
        let mut playback = Playback::new(self, world)?;
        self.resumes.iter().try_for_each(|(snapshot, _)| playback.restore(snapshot))?;
        Ok(playback)
    }

    pub(crate) fn resumed(self, snapshot: Snapshot) -> Result<Self> {
        let step = Bookmark::read(&snapshot, &self.origin)?.steps;
        Ok(Self { resumes: Some((Arc::new(snapshot), step)), ..self })
    }

    pub(crate) fn first_step(&self) -> u64 {
        self.resumes.as_ref().map_or(0, |&(_, step)| step)
    }

    pub(crate) fn steps_left(&self) -> u64 {
        self.steps().saturating_sub(self.first_step())
    }

    pub(crate) fn estimate(&self) -> Estimate {
        let bodies = self.groups.iter().map(|group| (&group.body, group.count()));
        Estimate::new(
            &self.settings,
            bodies,
            self.joints.iter().map(|own| own.ends.len() as u64).sum(),
        )
    }

    pub(crate) fn camera_settings(&self) -> &SceneCamera {
        &self.camera_settings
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
