//! The result of building a scene.

use std::collections::HashMap;

use super::actions::Action;
use super::assets::Assets;
use super::bodies::BodyGroup;
use super::joints::JointGroup;
use super::queries::Query;
use crate::Settings;
use crate::model::Framing;
use crate::model::Random;
use crate::scene::format::SceneInputs;

/// Everything that a scene describes, validated and with its names resolved.
///
/// Bodies are referred to by *body index*: the position among all copies of all `groups`.
#[derive(Debug, Clone)]
pub struct SceneData {
    pub settings: Settings,
    /// `world.seed`, from which each `[[body]]` and each `[[include]]` draws a seed in turn.
    pub seed: i64,
    /// How many seeds are drawn.
    pub seed_count: usize,
    /// The length of a run.
    pub seconds: f64,
    /// The `[[body]]` tables in order, and then the bodies of the included files.
    pub groups: Vec<BodyGroup>,
    /// The `[[joint]]` tables in order, and then the joints of the included files.
    pub joints: Vec<JointGroup>,
    pub actions: Vec<Action>,
    pub queries: Vec<Query>,
    pub assets: Assets,
    pub camera: Framing,
    /// The index of the body that the camera follows.
    pub followed_body: Option<usize>,
    pub inputs: SceneInputs,
    pub warnings: Vec<String>,
}

impl SceneData {
    /// What building the scene with `offset` added to its seed would give. It shares this one's meshes.
    pub fn with_seed_plus(&self, offset: usize) -> Self {
        let seed = self.seed.wrapping_add(offset as i64);
        let [mut old, mut new] = [self.seed, seed].map(|seed| Random(seed as u64));
        let drawn: HashMap<_, _> = (0..self.seed_count).map(|_| (old.bits(), new.bits())).collect();
        let mut scene = self.clone();
        for group in &mut scene.groups {
            group.seed = drawn.get(&group.seed).copied().unwrap_or(group.seed);
        }
        Self { seed, inputs: scene.inputs.with_override(format!("world.seed={seed}")), ..scene }
    }
}
