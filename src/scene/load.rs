//! [`Scene`]: reading a scene, and starting it in a world.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::build::{BodyGroup, SceneData, build_scene};
use super::format::{Document, read_text};
use super::gltf;
use super::playback::{Playback, PlaybackState};
use crate::error::Invalid;
use crate::model::Framing;
use crate::model::limits::{MAX_BODIES, MAX_WORLDS};
use crate::world::Estimate;
use crate::{Backend, Body, BodyKind, Error, Result, Settings, Snapshot, World};

/// Changes to make to a scene as it is read.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[must_use]
pub struct SceneOptions {
    overrides: Vec<String>,
    bodies: Option<u64>,
    worlds: Option<usize>,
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

    /// Makes the scene a batch of `count` worlds, of which world k has `world.seed` + k.
    #[doc(alias = "batch")]
    pub fn worlds(self, count: usize) -> Self {
        Self { worlds: Some(count), ..self }
    }
}

/// A validated scene: settings, named bodies and joints, and a timeline of actions.
///
/// It may be a [batch](Self::batch) of worlds. Its settings, length and bodies are then the first one's.
#[derive(Debug, Clone)]
pub struct Scene {
    /// One for each world.
    worlds: Arc<[Arc<SceneData>]>,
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

    /// Joins scenes into one that runs their worlds side by side, in this order. They may differ in all
    /// but the settings that [`World::add_world`] requires to be the same.
    pub fn batch(scenes: impl IntoIterator<Item = Self>) -> Result<Self> {
        let mut worlds = Vec::new();
        for scene in scenes {
            worlds.extend(scene.worlds.iter().cloned());
            check_world_count(worlds.len())?;
        }
        check_world_count(worlds.len())?;
        for (index, world) in worlds.iter().enumerate() {
            let fits = world.settings.check_batch_with(&worlds[0].settings);
            fits.map_err(|error| error.of(format_args!("world {index}")))?;
        }
        check_body_count(worlds.iter().map(|world| body_count(world)).sum())?;
        Ok(Self { worlds: worlds.into(), resume_from: None })
    }

    /// The number of worlds, which is 1 unless this is a batch.
    pub fn world_count(&self) -> usize {
        self.worlds.len()
    }

    fn first(&self) -> &SceneData {
        &self.worlds[0]
    }

    fn build(
        document: &Document,
        folder: &Path,
        gltf_file: Option<&str>,
        options: &SceneOptions,
    ) -> Result<Self> {
        let count = options.worlds.unwrap_or(1);
        check_world_count(count)?;
        let first = Arc::new(build_scene(document, folder, gltf_file, options.bodies)?);
        check_body_count(count as u64 * body_count(&first))?;
        let others = (1..count).map(|offset| Arc::new(first.with_seed_plus(offset)));
        Ok(Self { worlds: [first.clone()].into_iter().chain(others).collect(), resume_from: None })
    }

    /// Messages about things in the scene that are allowed, but are likely to be mistakes.
    pub fn warnings(&self) -> &[String] {
        &self.first().warnings
    }

    /// The settings that the scene's world starts with.
    pub fn settings(&self) -> &Settings {
        &self.first().settings
    }

    /// The length of a run in steps, from the scene's `world.seconds`.
    pub fn steps(&self) -> u64 {
        self.first().settings.steps_in(self.first().seconds)
    }

    /// The scene's bodies and their names, in the file's order, with every copy of a repeated
    /// body. A child's pose is relative to its parent.
    pub fn bodies(&self) -> impl Iterator<Item = (String, Body)> {
        self.first().groups.iter().flat_map(BodyGroup::bodies)
    }

    /// Creates a world with the scene's settings, and adds the scene to it.
    pub fn start(&self, backend: Backend) -> Result<Playback> {
        self.start_in(World::new(self.first().settings.clone(), backend)?)
    }

    /// Adds the scene to an existing world. The world keeps its settings. Those of a batch's other
    /// worlds are the same, but for their gravity, water, pools, air and ignored layers.
    pub fn start_in(&self, world: World) -> Result<Playback> {
        world.require_room(&self.estimate())?;
        let mut playback = Playback::new(&self.worlds, world)?;
        if let Some((snapshot, _)) = &self.resume_from {
            playback.restore(snapshot)?;
        }
        Ok(playback)
    }

    /// Makes playbacks start from `snapshot`, which must have been saved from this scene.
    pub(crate) fn resumed(self, snapshot: Snapshot) -> Result<Self> {
        let step =
            PlaybackState::read(&snapshot, self.worlds.iter().map(|world| &world.inputs))?[0].steps;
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
        let bodies = self.groups().map(|group| (&group.body, group.count()));
        let joint_count = self
            .worlds
            .iter()
            .flat_map(|world| &world.joints)
            .map(|group| group.ends.len() as u64)
            .sum();
        Estimate::new(&self.first().settings, bodies, joint_count)
    }

    /// A number that is the same whenever this scene is read with these options.
    pub(crate) fn checksum(&self) -> u32 {
        self.first().inputs.checksum()
    }

    /// Checksums of the scene's values, which its comments and its layout do not change.
    pub(crate) fn fingerprint(&self) -> Result<BTreeMap<String, u32>> {
        self.first().inputs.fingerprint()
    }

    /// The files that the scene has read besides its own text: meshes, motions, and glTF files with their
    /// buffers. In a batch they are the first world's.
    #[doc(hidden)]
    pub fn files_read(&self) -> &[PathBuf] {
        &self.first().assets.geometry.files_read
    }

    pub(crate) fn camera(&self) -> &Framing {
        &self.first().camera
    }

    /// Whether [`SceneOptions::bodies`] can resize the scene.
    pub(crate) fn is_resizable(&self) -> bool {
        self.first().groups.iter().any(BodyGroup::is_resizable)
    }

    /// The number that [`SceneOptions::bodies`] sets: that of one world's bodies which are not static.
    pub(crate) fn size(&self) -> u64 {
        let moving = self.first().groups.iter().filter(|group| group.body.kind != BodyKind::Static);
        moving.map(BodyGroup::count).sum()
    }

    /// The body groups of all worlds.
    fn groups(&self) -> impl Iterator<Item = &BodyGroup> + Clone {
        self.worlds.iter().flat_map(|world| &world.groups)
    }

    /// The number of all bodies, and the number of static bodies, in all worlds.
    pub(crate) fn body_counts(&self) -> (u64, u64) {
        let static_groups = self.groups().filter(|group| group.body.kind == BodyKind::Static);
        (self.groups().map(BodyGroup::count).sum(), static_groups.map(BodyGroup::count).sum())
    }
}

fn body_count(world: &SceneData) -> u64 {
    world.groups.iter().map(BodyGroup::count).sum()
}

fn check_world_count(count: usize) -> Result<(), Invalid> {
    (1..=MAX_WORLDS).contains(&count).then_some(()).ok_or_else(|| {
        Invalid::new("worlds", format!("is {count}, but the limits are 1 and {MAX_WORLDS}"))
    })
}

fn check_body_count(count: u64) -> Result<()> {
    if count > MAX_BODIES as u64 {
        return Err(Error::Limit(format!(
            "these worlds have {count} bodies, but the limit for a batch is {MAX_BODIES}"
        )));
    }
    Ok(())
}
