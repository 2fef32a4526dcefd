//! The result of building a scene.

use super::actions::Action;
use super::assets::Assets;
use super::bodies::BodyGroup;
use super::camera::SceneCamera;
use super::joints::JointGroup;
use super::queries::Query;
use crate::Settings;
use crate::scene::format::SceneInputs;

/// Everything that a scene describes, validated and with its names resolved.
///
/// Bodies are referred to by *body index*: the position among all copies of all `groups`.
#[derive(Debug, Clone)]
pub struct SceneData {
    pub settings: Settings,
    /// The length of a run.
    pub seconds: f64,
    /// The `[[body]]` tables in order, and then the bodies of the included files.
    pub groups: Vec<BodyGroup>,
    /// The `[[joint]]` tables in order, and then the joints of the included files.
    pub joints: Vec<JointGroup>,
    pub actions: Vec<Action>,
    pub queries: Vec<Query>,
    pub assets: Assets,
    pub camera: SceneCamera,
    /// The index of the body that the camera follows.
    pub followed_body: Option<usize>,
    pub inputs: SceneInputs,
    pub warnings: Vec<String>,
}
