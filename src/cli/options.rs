//! The options that all commands on a scene share, and the set-up that they describe: loading the
//! scene, and starting the world.

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use super::failure::Failure;
use super::memory::require_memory;
use super::output::note;
use crate::model::limits;
use crate::{Backend, Playback, Scene, SceneOptions, Snapshot, World};

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum BackendName {
    /// A hardware GPU if there is one, and otherwise the CPU reference
    Auto,
    /// A GPU adapter, even a software one such as lavapipe
    Gpu,
    /// The CPU reference
    Cpu,
}

#[derive(Args, Clone)]
pub struct Simulation {
    /// A TOML, glTF or GLB file, or the name of a built-in scene (see `flotsam scenes`)
    pub scene: PathBuf,
    /// Where to run the simulation
    #[arg(long, value_enum, default_value = "auto", ignore_case = true)]
    pub backend: BackendName,
    /// Use the GPU adapter whose name contains this text (see `flotsam adapters`)
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
    /// How many steps to run [default: the scene's `world.seconds`]
    #[arg(long, value_name = "N", conflicts_with = "seconds", allow_negative_numbers = true)]
    steps: Option<u32>,
    /// Like --steps, but in simulated seconds, rounded to the nearest step
    #[arg(long, value_name = "S", value_parser = parse_seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Scale a stress scene, such as `pile`, to about this many bodies
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub bodies: Option<u64>,
    /// Run this many independent copies as one batch. World k has `world.seed` + k
    #[arg(long, value_name = "N", value_parser = parse_worlds, allow_negative_numbers = true)]
    pub worlds: Option<usize>,
    /// Override a scene value, such as `world.quality=high` or `body.crate.mass=5`. Repeatable
    #[arg(long, value_name = "KEY=VALUE")]
    pub set: Vec<String>,
    /// Resume from a snapshot of this scene, which `run --save` writes
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// The initial capacity for pairs and contacts. It grows as needed, and never changes a result
    #[arg(
        long,
        value_name = "N",
        value_parser = clap::value_parser!(u32).range(..=i64::from(limits::MAX_INITIAL_CONTACTS))
    )]
    initial_contacts: Option<u32>,
}

impl Simulation {
    /// The overrides from `--set`, `--initial-contacts`, `--bodies` and `--worlds`.
    pub fn scene_options(&self) -> SceneOptions {
        let capacity = self.initial_contacts.map(|count| format!("world.initial_contacts={count}"));
        let options =
            self.set.iter().chain(&capacity).fold(SceneOptions::default(), SceneOptions::set);
        let options = self.worlds.into_iter().fold(options, SceneOptions::worlds);
        self.bodies.into_iter().fold(options, SceneOptions::bodies)
    }

    /// Loads the scene, with its snapshot if there is one, and prints its warnings.
    pub fn scene(&self) -> Result<Scene, Failure> {
        let scene = self.load_scene()?;
        scene.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
        Ok(scene)
    }

    /// The same without the warnings.
    pub fn load_scene(&self) -> Result<Scene, Failure> {
        let scene = Scene::open(&self.scene, &self.scene_options())?;
        match &self.resume {
            Some(path) => Ok(scene.resumed(Snapshot::open(path)?)?),
            None => Ok(scene),
        }
    }

    /// The values of `--steps` and `--seconds`.
    pub fn requested_length(&self) -> (Option<u32>, Option<f64>) {
        (self.steps, self.seconds)
    }

    /// The number of steps that `--steps` or `--seconds` asks for, if either is given.
    pub fn requested_steps(&self, scene: &Scene) -> Option<u64> {
        self.steps.map(u64::from).or(self.seconds.map(|seconds| scene.settings().steps_in(seconds)))
    }

    /// The number of steps to run. By default that is the rest of the scene.
    pub fn steps(&self, scene: &Scene) -> u64 {
        self.requested_steps(scene).unwrap_or(scene.steps_left())
    }

    pub fn backend(&self) -> Result<Backend, Failure> {
        select_backend(self.backend, self.adapter.as_deref())
    }

    /// Builds the scene in a new world, unless it cannot fit in memory.
    pub fn set_up(&self, scene: &Scene) -> Result<Playback, Failure> {
        Self::set_up_in(scene, World::new(scene.settings().clone(), self.backend()?)?)
    }

    /// The same in an empty world that the caller has made.
    pub fn set_up_in(scene: &Scene, world: World) -> Result<Playback, Failure> {
        // A snapshot stores its world's id, and the same command must save the same file.
        let world = world.with_id(scene.checksum());
        require_memory(scene, &world.backend())?;
        Ok(scene.start_in(world)?)
    }

    /// Builds the scene, reports which backend `auto` chose, and compiles the shaders.
    pub fn start(&self, scene: &Scene) -> Result<Playback, Failure> {
        let (backend, mut playback) = (self.backend()?, self.set_up(scene)?);
        announce_backend(&backend, playback.world());
        playback.world().warm_up()?;
        Ok(playback)
    }
}

/// The backend that `--backend` and `--adapter` stand for.
pub fn select_backend(name: BackendName, adapter: Option<&str>) -> Result<Backend, Failure> {
    match (name, adapter) {
        (BackendName::Cpu, Some(_)) => {
            Err(Failure::Usage("--adapter cannot be used with --backend cpu".into()))
        }
        (_, Some(name)) => Ok(Backend::Adapter(name.to_owned())),
        (BackendName::Auto, None) => Ok(Backend::Auto),
        (BackendName::Gpu, None) => Ok(Backend::Gpu),
        (BackendName::Cpu, None) => Ok(Backend::Cpu),
    }
}

/// Reports what `auto` has chosen for `world`, and why any adapter was skipped.
pub fn announce_backend(choice: &Backend, world: &World) {
    let skipped = world.skipped_adapters();
    skipped.iter().for_each(|failure| note(format_args!("warning: {failure}")));
    match world.backend() {
        chosen if *choice == Backend::Auto && chosen.gpu => {
            note(format_args!("Running on {}.", chosen.name))
        }
        _ if !skipped.is_empty() => note("Running on the CPU reference instead."),
        _ if *choice == Backend::Auto => note(
            "No hardware GPU was found, so the CPU reference runs. `--backend gpu` also accepts a \
             software adapter.",
        ),
        _ => {}
    }
}

pub fn parse_worlds(text: &str) -> Result<usize, String> {
    let count = text.parse().ok().filter(|count| (1..=limits::MAX_WORLDS).contains(count));
    count.ok_or_else(|| {
        format!("must be a whole number, and the limits are 1 and {}", limits::MAX_WORLDS)
    })
}

fn parse_seconds(text: &str) -> Result<f64, String> {
    let seconds: f64 = text.parse().map_err(|_| "must be a number")?;
    limits::number("seconds", seconds as f32, limits::SECONDS)
        .map(|()| seconds)
        .map_err(|error| error.to_string())
}
