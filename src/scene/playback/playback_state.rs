//! The part of a snapshot that belongs to a playback, and not to its world.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::scene::format::SceneInputs;
use crate::{BodyHandle, JointHandle, Result, Snapshot};

/// What a playback needs in order to resume. Snapshots store the serialized field names.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Bookmark")]
pub struct PlaybackState {
    /// The fingerprint of the scene that was playing.
    #[serde(rename = "scene")]
    pub fingerprint: BTreeMap<String, u32>,
    /// The number of steps taken.
    pub steps: u64,
    /// The handle for each body index.
    pub bodies: Vec<BodyHandle>,
    /// The handles of each joint group.
    pub joints: Vec<Vec<JointHandle>>,
    /// The bodies that began a collision in the last step.
    #[serde(rename = "struck")]
    pub hit_bodies: BTreeSet<BodyHandle>,
}

impl PlaybackState {
    /// Reads the state in `snapshot`. Fails unless the scene that saved it had the same
    /// fingerprint as `inputs`.
    pub fn read(snapshot: &Snapshot, inputs: &SceneInputs) -> Result<Self> {
        let state: Self = snapshot
            .annex()?
            .ok_or_else(|| snapshot.refusal("it was saved from a world that has no scene"))?;
        let (current, saved) = (inputs.fingerprint()?, &state.fingerprint);
        match current.keys().chain(saved.keys()).find(|&key| current.get(key) != saved.get(key)) {
            None => Ok(state),
            Some(key) => Err(snapshot.refusal(format_args!(
                "it is from another scene, or one with other options: they differ in `{key}`"
            ))),
        }
    }
}
