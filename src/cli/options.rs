//! The options that every command which takes a scene shares.

use std::fs::{File, OpenOptions};
use std::io::BufWriter;
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};

use super::Failure;
use super::output::note;
use crate::model::limits;
use crate::{Backend, Playback, Scene, SceneOptions};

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
    /// A TOML file, or a name from `flotsam scenes`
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
        let scene = Scene::open(&self.scene, &self.scene_options())?;
        scene.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(scene)
    }

    /// The length that was asked for, if any.
    pub fn length(&self, scene: &Scene) -> Option<u64> {
        self.steps.map(u64::from).or(self.seconds.map(|seconds| scene.settings().steps_in(seconds)))
    }

    pub fn steps(&self, scene: &Scene) -> u64 {
        self.length(scene).unwrap_or(scene.steps())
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

    /// Sets the scene up, and says what `auto` chose.
    pub fn start(&self, scene: &Scene) -> Result<Playback, Failure> {
        let backend = self.backend()?;
        let mut playback = scene.start(backend.clone())?;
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

    fn open(&self, path: &Path, options: &mut OpenOptions) -> Result<File, Failure> {
        if path
            .canonicalize()
            .is_ok_and(|path| self.scene.canonicalize().is_ok_and(|scene| scene == path))
        {
            return Err(Failure::Usage(format!(
                "{} is the scene itself, and would be overwritten",
                path.display()
            )));
        }
        options
            .create(true)
            .open(path)
            .map_err(|error| Failure::Usage(format!("cannot create {}: {error}", path.display())))
    }
}

fn seconds(text: &str) -> Result<f64, String> {
    let seconds: f64 = text.parse().map_err(|_| "must be a number")?;
    limits::number("seconds", seconds as f32, limits::SECONDS)
        .map(|()| seconds)
        .map_err(|error| error.to_string())
}
