use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::origin::Origin;
use crate::{BodyHandle, JointHandle, Result, Snapshot};

/// What a playback adds to its world's snapshot.
#[derive(Serialize, Deserialize)]
pub struct Bookmark {
    pub scene: BTreeMap<String, u32>,
    pub steps: u64,
    pub bodies: Vec<BodyHandle>,
    pub joints: Vec<Vec<JointHandle>>,
    pub struck: BTreeSet<BodyHandle>,
}

impl Bookmark {
    /// Refuses one from another scene.
    pub fn read(snapshot: &Snapshot, origin: &Origin) -> Result<Self> {
        let saved: Self = snapshot
            .annex()?
            .ok_or_else(|| snapshot.refusal("it was saved from a world that has no scene"))?;
        let own = origin.fingerprint()?;
        match own.keys().chain(saved.scene.keys()).find(|&key| own.get(key) != saved.scene.get(key))
        {
            None => Ok(saved),
            Some(part) => Err(snapshot.refusal(format_args!(
                "it is from another scene, or one with other options: they differ in `{part}`"
            ))),
        }
    }
}
