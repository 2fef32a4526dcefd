//! Loads each scene at each size, so that bad input fails before anything is timed.

use std::path::{Path, PathBuf};

use super::arguments::Arguments;
use crate::bench::{Preparation, stress_scenes};
use crate::cli::failure::Failure;
use crate::cli::files::refuse_scene_files;
use crate::cli::output::note;
use crate::{Error, Scene, SceneOptions, Settings};

/// One scene at one size.
pub struct Case {
    /// The `SCENE` argument.
    pub name: String,
    /// The number of bodies that are not static, in all worlds. If the scene has failed, the number asked for.
    pub bodies: u64,
    pub worlds: usize,
    /// A scene that is valid at its own size may pass a limit at this one.
    pub scene: Result<Scene, Error>,
    pub settings: Settings,
    /// The steps before the first timed one.
    pub skip: u32,
}

/// The cases in the order of the arguments, each only once.
pub fn load(arguments: &Arguments) -> Result<Vec<Case>, Failure> {
    let paths = match arguments.scenes.as_slice() {
        [] => stress_scenes().map(PathBuf::from).collect(),
        given => given.to_vec(),
    };
    let mut cases: Vec<Case> = Vec::new();
    for path in &paths {
        for case in load_sizes(path, arguments)? {
            if !cases.iter().any(|known| known.name == case.name && known.bodies == case.bodies) {
                cases.push(case);
            }
        }
    }
    Ok(cases)
}

fn load_sizes(path: &Path, arguments: &Arguments) -> Result<Vec<Case>, Failure> {
    let Preparation { options, warm_up_steps } = Preparation::of(path);
    let options = arguments.set.iter().fold(options, SceneOptions::set);
    let original = Scene::open(path, &options)?;
    original.warnings().iter().for_each(|warning| note(format_args!("warning: {warning}")));
    arguments.plot.iter().try_for_each(|plot| refuse_scene_files(plot, path, &original))?;

    let settings = original.settings().clone();
    let case = |scene: Result<Scene, Error>, requested: u64| Case {
        name: path.display().to_string(),
        bodies: scene
            .as_ref()
            .map(Scene::body_counts)
            .map_or(requested * arguments.worlds as u64, |(all, fixed)| all - fixed),
        worlds: arguments.worlds,
        scene,
        settings: settings.clone(),
        skip: arguments.skip.unwrap_or(warm_up_steps),
    };
    let options = options.worlds(arguments.worlds);
    if !original.is_resizable() {
        note(format_args!("{} has no body that `grows`, so it keeps its size.", path.display()));
        let scene = if arguments.worlds > 1 { Scene::open(path, &options) } else { Ok(original) };
        return Ok(vec![case(scene, 0)]);
    }
    let resized = |&count: &u64| case(Scene::open(path, &options.clone().bodies(count)), count);
    Ok(arguments.bodies.iter().map(resized).collect())
}
