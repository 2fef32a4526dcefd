//! [`Scene`]: reading a scene, and starting it in a world.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::{BodyGroup, SceneCamera, SceneData, build_scene};
use super::format::{Document, read_text};
use super::gltf;
use super::playback::{Playback, PlaybackState};
use crate::world::Estimate;
use crate::{Backend, Body, BodyKind, Error, Result, Settings, Snapshot, World};

/// Changes to make to a scene as it is read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct SceneOptions {
    overrides: Vec<String>,
    bodies: Option<u64>,
}

impl SceneOptions {
    /// Overrides a value, as in `world.gravity=[0,-1.6,0]` or `body.crate.mass=5`.
    #[doc(alias = "override")]
    pub fn set(mut self, assignment: impl Into<String>) -> Self {
        self.overrides.push(assignment.into());
        self
    }

    /// Resizes the scene to about `count` bodies. The scene needs a repeated body with the key
    /// `grows`.
    #[doc(alias = "resize")]
    pub fn bodies(self, count: u64) -> Self {
        Self { bodies: Some(count), ..self }
    }
}

/// A validated scene: settings, named bodies and joints, and a timeline of actions.
#[derive(Debug, Clone)]
pub struct Scene {
    data: SceneData,
    /// The snapshot that a playback starts from in place of step 0, and the snapshot's step.
    resume_from: Option<(Arc<Snapshot>, u64)>,
}

impl Scene {
    /// Reads a TOML, glTF or GLB file. If no file has that name, reads the built-in scene that
    /// has it, such as `"stacks"`.
    #[doc(alias = "load")]
    pub fn open(path: impl AsRef<Path>, options: &SceneOptions) -> Result<Self> {
        let (path, overrides) = (path.as_ref(), &options.overrides);
        let name = path.display().to_string();
        if gltf::is_gltf(path) {
            if let Some(assignment) = overrides.iter().find(|text| text.starts_with("body.")) {
                let problem = "it cannot reach a glTF body. Include the file in a TOML scene, and \
                               use an action's `set`";
                return Err(Error::scene_override(&name, assignment, "", problem));
            }
            // A glTF file is built as an empty TOML scene that includes it.
            let document = Document::new(&name, "", overrides);
            return Self::build(&document, Path::new(""), Some(&name), options);
        }
        let text = read_text(path)?;
        let folder = path.parent().unwrap_or(Path::new(""));
        Self::build(&Document::new(&name, &text, overrides), folder, None, options)
    }

    /// Reads a scene from TOML text. Paths in the text are relative to the working directory.
    pub fn parse(text: &str, options: &SceneOptions) -> Result<Self> {
        let document = Document::new("scene", text, &options.overrides);
        Self::build(&document, Path::new(""), None, options)
    }

    fn build(
        document: &Document,
        folder: &Path,
        gltf_file: Option<&str>,
        options: &SceneOptions,
    ) -> Result<Self> {
        let data = build_scene(document, folder, gltf_file, options.bodies)?;
        Ok(Self { data, resume_from: None })
    }

    /// Messages about things in the scene that are allowed, but are likely to be mistakes.
    pub fn warnings(&self) -> &[String] {
        &self.data.warnings
    }

    /// The settings that the scene's world starts with.
    pub fn settings(&self) -> &Settings {
        &self.data.settings
    }

    /// The length of a run in steps, from the scene's `world.seconds`.
    pub fn steps(&self) -> u64 {
        self.data.settings.steps_in(self.data.seconds)
    }

    /// The scene's bodies and their names, in the file's order, with every copy of a repeated
    /// body. A child's pose is relative to its parent.
    pub fn bodies(&self) -> impl Iterator<Item = (String, Body)> {
        self.data.groups.iter().flat_map(BodyGroup::bodies)
    }

    /// Creates a world with the scene's settings, and adds the scene to it.
    pub fn start(&self, backend: Backend) -> Result<Playback> {
        self.start_in(World::new(self.data.settings.clone(), backend)?)
    }

    /// Adds the scene to an existing world. The world keeps its settings.
    pub fn start_in(&self, world: World) -> Result<Playback> {
        world.require_room(&self.estimate())?;
        let mut playback = Playback::new(&self.data, world)?;
        if let Some((snapshot, _)) = &self.resume_from {
            playback.restore(snapshot)?;
        }
        Ok(playback)
    }

    /// Makes playbacks start from `snapshot`, which must have been saved from this scene.
    pub(crate) fn resumed(self, snapshot: Snapshot) -> Result<Self> {
        let step = PlaybackState::read(&snapshot, &self.data.inputs)?.steps;
        Ok(Self { resume_from: Some((Arc::new(snapshot), step)), ..self })
    }

    /// The step that a playback starts at: 0, or the step of the snapshot that it resumes.
    pub(crate) fn first_step(&self) -> u64 {
        self.resume_from.as_ref().map_or(0, |&(_, step)| step)
    }

    pub(crate) fn steps_left(&self) -> u64 {
        self.steps().saturating_sub(self.first_step())
    }

    /// Estimates the memory that the scene needs, without creating its bodies.
    pub(crate) fn estimate(&self) -> Estimate {
        let bodies = self.data.groups.iter().map(|group| (&group.body, group.count()));
        let joint_count = self.data.joints.iter().map(|group| group.ends.len() as u64).sum();
        Estimate::new(&self.data.settings, bodies, joint_count)
    }

    /// A number that is the same whenever this scene is read with these options.
    pub(crate) fn checksum(&self) -> u32 {
        self.data.inputs.checksum()
    }

    /// Checksums of the scene's values, which its comments and its layout do not change.
    pub(crate) fn fingerprint(&self) -> Result<BTreeMap<String, u32>> {
        self.data.inputs.fingerprint()
    }

    /// The files that the scene has read besides its own text: meshes, motions, and glTF files with their
    /// buffers.
    pub(crate) fn files_read(&self) -> &[PathBuf] {
        &self.data.assets.geometry.files_read
    }

    pub(crate) fn camera(&self) -> &SceneCamera {
        &self.data.camera
    }

    /// Whether [`SceneOptions::bodies`] can resize the scene.
    pub(crate) fn is_resizable(&self) -> bool {
        self.data.groups.iter().any(BodyGroup::is_resizable)
    }

    /// The number of all bodies, and the number of static bodies.
    pub(crate) fn body_counts(&self) -> (u64, u64) {
        let groups = &self.data.groups;
        let static_groups = groups.iter().filter(|group| group.body.kind == BodyKind::Static);
        (groups.iter().map(BodyGroup::count).sum(), static_groups.map(BodyGroup::count).sum())
    }
}
