//! Which steps of a scene are timed, and with which overrides.

use std::path::Path;

use crate::SceneOptions;

/// Each stress scene, with the number of steps that its contacts take to form.
const STRESS_SCENES: [(&str, u32); 10] = [
    ("stacks", 30),
    ("pyramid", 30),
    ("pile", 150),
    ("crates", 90),
    ("planet", 150),
    ("terrain", 120),
    ("rocks", 150),
    ("ragdolls", 90),
    ("chains", 90),
    ("drift", 90),
];
/// The same for the scenes of Box3D's benchmark.
const BOX3D_SCENES: [(&str, u32); 5] = [
    ("large_pyramid", 30),
    ("many_pyramids", 30),
    ("joint_grid", 30),
    ("convex_pile", 420),
    ("washer", 240),
];
/// The warm-up of any other scene. In two seconds a body falls 20 m.
const DEFAULT_WARM_UP_STEPS: u32 = 120;
const RAGDOLL_PARTS: usize = 11;

pub fn stress_scenes() -> impl Iterator<Item = &'static str> {
    STRESS_SCENES.into_iter().map(|(name, _)| name)
}

/// How a scene is prepared for timing.
pub struct Preparation {
    pub options: SceneOptions,
    /// The steps before the first timed one.
    pub warm_up_steps: u32,
}

impl Preparation {
    /// `scene` is a file, or the name of a built-in scene.
    pub fn of(scene: &Path) -> Self {
        let is = |name: &str| scene.as_os_str().eq_ignore_ascii_case(name) && !scene.is_file();
        let mut options = SceneOptions::default().set("world.sleep=false");
        if is("ragdolls") {
            // The scene's action, which makes a ragdoll dynamic when it is hit, waits for the
            // device in every step. Other engines do not run actions either.
            let make_dynamic = (1..=RAGDOLL_PARTS).map(|part| format!("body.{part}.kind=dynamic"));
            options = make_dynamic.fold(options.set("action=[]"), SceneOptions::set);
        }
        let known = STRESS_SCENES.iter().chain(&BOX3D_SCENES).find(|(name, _)| is(name));
        Self { options, warm_up_steps: known.map_or(DEFAULT_WARM_UP_STEPS, |&(_, steps)| steps) }
    }
}
