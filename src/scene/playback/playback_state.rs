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
    /// The step to which a reset returns.
    #[serde(default)]
    pub start_step: u64,
    /// What an editor has added, with the names that it was given.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub added_bodies: Vec<(String, BodyHandle)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub added_joints: Vec<(String, JointHandle)>,
    /// Only in a batch's first world: the states of the others.
    #[serde(default)]
    pub others: Vec<Self>,
}

impl PlaybackState {
    /// Reads the state of each world in `snapshot`. Fails unless the scenes that saved them had the same
    /// fingerprints as `inputs`.
    pub fn read<'a>(
        snapshot: &Snapshot,
        inputs: impl ExactSizeIterator<Item = &'a SceneInputs>,
    ) -> Result<Vec<Self>> {
        let mut first: Self = snapshot
            .annex()?
            .ok_or_else(|| snapshot.refusal("it was saved from a world that has no scene"))?;
        let mut states = std::mem::take(&mut first.others);
        states.insert(0, first);
        let (saved, current) = (states.len(), inputs.len());
        if saved != current {
            return Err(snapshot.refusal(format_args!(
                "its number of worlds is {saved}, but this scene's is {current}"
            )));
        }
        for (state, inputs) in states.iter().zip(inputs) {
            let (current, saved) = (inputs.fingerprint()?, &state.fingerprint);
            let differs = |&key: &&String| current.get(key) != saved.get(key);
            if let Some(key) = current.keys().chain(saved.keys()).find(differs) {
                return Err(snapshot.refusal(format_args!(
                    "it is from another scene, or one with other options: they differ in `{key}`"
                )));
            }
        }
        Ok(states)
    }
}
