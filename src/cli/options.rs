//! The options that every command which takes a scene shares.

use std::fs::{File, OpenOptions};
use std::io::{BufWriter, ErrorKind};
use std::path::{Path, PathBuf, is_separator};

use clap::{Args, ValueEnum};

use super::failure::Failure;
use super::memory::require_memory;
use super::output::note;
use crate::model::limits;
use crate::{Backend, Playback, Scene, SceneOptions, Snapshot, World, io};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum BackendName {
    /// A hardware GPU, or else the CPU reference
    Auto,
    /// Any adapter, a software one too
    Gpu,
    /// The CPU reference
    Cpu,
}

#[derive(Args, Clone)]
pub struct Simulation {
    /// A TOML, glTF or GLB file, or a name from `flotsam scenes`
    pub scene: PathBuf,
    /// What runs the passes
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    pub backend: BackendName,
    /// Use the adapter that has this in its name
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// The length of the run [default: the scene's `world.seconds`]
    #[arg(long, value_name = "N", conflicts_with = "seconds", allow_negative_numbers = true)]
    steps: Option<u32>,
    /// The same in seconds, rounded to the nearest step
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Size a stress scene to about this many bodies
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    bodies: Option<u64>,
    /// Override a scene value, such as `world.quality=high` or `body.crate.mass=5`
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Go on from a snapshot of this scene
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// The starting room for pairs and contacts, which never changes a result
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(..=i64::from(limits::MAX_INITIAL_CONTACTS)))]
    initial_contacts: Option<u32>,
}

impl Simulation {
    pub fn scene_options(&self) -> SceneOptions {
        let room = self.initial_contacts.map(|count| format!("world.initial_contacts={count}"));
        let options = self.set.iter().chain(&room).fold(SceneOptions::default(), SceneOptions::set);
        self.bodies.into_iter().fold(options, SceneOptions::bodies)
    }

    pub fn scene(&self) -> Result<Scene, Failure> {
        let mut scene = Scene::open(&self.scene, &self.scene_options())?;
        if let Some(path) = &self.resume {
            scene = scene.resumed(Snapshot::open(path)?)?;
        }
        scene.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(scene)
    }

    /// The length that was asked for, if any.
    pub fn length(&self, scene: &Scene) -> Option<u64> {
        self.steps.map(u64::from).or(self.seconds.map(|seconds| scene.settings().steps_in(seconds)))
    }

    pub fn steps(&self, scene: &Scene) -> u64 {
        self.length(scene).unwrap_or(scene.steps_left())
    }

    pub fn backend(&self) -> Result<Backend, Failure> {
        match (self.backend, &self.adapter) {
            (BackendName::Cpu, Some(_)) => {
                Err(Failure::Usage("--adapter does not go with --backend cpu".into()))
            }
            (_, Some(name)) => Ok(Backend::Adapter(name.clone())),
            (BackendName::Auto, None) => Ok(Backend::Auto),
            (BackendName::Gpu, None) => Ok(Backend::Gpu),
            (BackendName::Cpu, None) => Ok(Backend::Cpu),
        }
    }

    pub fn set_up(&self, scene: &Scene) -> Result<Playback, Failure> {
        let world = World::new(scene.settings().clone(), self.backend()?)?;
        require_memory(scene, &world.backend())?;
        Ok(scene.start_in(world)?)
    }

    /// Sets the scene up, says what `auto` chose, and compiles the shaders.
    pub fn start(&self, scene: &Scene) -> Result<Playback, Failure> {
        let (backend, mut playback) = (self.backend()?, self.set_up(scene)?);
        match playback.world().backend() {
            chosen if backend == Backend::Auto && chosen.gpu => {
                note(format_args!("Running on {}.", chosen.name))
            }
            _ if backend == Backend::Auto => note(
                "No hardware GPU was found, so the CPU reference runs. `--backend gpu` takes a software adapter.",
            ),
            _ => {}
        }
        playback.world().warm_up()?;
        Ok(playback)
    }

    /// Opens an output file before the run, so that a bad path does not waste one.
    pub fn create(&self, path: &Path) -> Result<BufWriter<File>, Failure> {
        self.open(path, File::options().write(true).truncate(true)).map(BufWriter::new)
    }

    /// The same for a file that is written at the end, and keeps what it holds until then.
    pub fn try_out(&self, path: &Path) -> Result<(), Failure> {
        self.open(path, File::options().append(true)).map(drop)
    }

    /// The same for one that is replaced whole, which leaves no empty file behind.
    pub fn try_replacing(&self, path: &Path) -> Result<(), Failure> {
        spare(path, &self.scene, "scene")?;
        match path.metadata() {
            Ok(own) if own.is_dir() => Err(cannot_create(path, "it is a folder")),
            Ok(own) if !own.is_file() => Ok(()),
            Err(error) if error.kind() != ErrorKind::NotFound => Err(cannot_create(path, error)),
            Err(_) if path.to_string_lossy().ends_with(is_separator) => {
                Err(cannot_create(path, "it is a folder"))
            }
            _ => io::temporary_beside(path)
                .map(drop)
                .map_err(|error| cannot_create(path, error.kind())),
        }
    }

    fn open(&self, path: &Path, options: &mut OpenOptions) -> Result<File, Failure> {
        spare(path, &self.scene, "scene")?;
        self.resume.iter().try_for_each(|snapshot| spare(path, snapshot, "snapshot"))?;
        options.create(true).open(path).map_err(|error| cannot_create(path, error))
    }
}

fn spare(output: &Path, input: &Path, what: &str) -> Result<(), Failure> {
    if output.canonicalize().is_ok_and(|own| input.canonicalize().is_ok_and(|input| input == own)) {
        return Err(Failure::Usage(format!(
            "{} is the {what} itself, and would be overwritten",
            output.display()
        )));
    }
    Ok(())
}

fn cannot_create(path: &Path, cause: impl std::fmt::Display) -> Failure {
    Failure::Usage(format!("cannot create {}: {cause}", path.display()))
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds: f64 = text.parse().map_err(|_| "must be a number")?;
    limits::number("seconds", seconds as f32, limits::SECONDS)
        .map(|()| seconds)
        .map_err(|error| error.to_string())
}
