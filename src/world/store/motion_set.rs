//! The bodies that have a prescribed motion, and the time at which each began it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use crate::backend::job::MotionLists;
use crate::model::{Motion, Settings};
use crate::pipeline::records::PrescribedBody;
use crate::world::upload::encode_motion;

/// A motion, and the value of [`MotionSet::time`] at which it began.
pub type Track = (Motion, f64);

#[derive(Default)]
pub struct MotionSet {
    /// The world's simulated time, in seconds.
    pub time: f64,
    by_body: BTreeMap<u32, Track>,
    /// A cache of the distinct tracks, and of the bodies' records that point to them.
    shared: Option<(Vec<Track>, Arc<[PrescribedBody]>)>,
    /// How many of the bodies' motions have a rotation.
    rotating_count: usize,
}

impl MotionSet {
    /// Starts a body on a motion, as if that had been at the time `start`. `None` ends its motion.
    pub fn set(&mut self, body: u32, motion: Option<Motion>, start: f64) {
        self.rotating_count +=
            usize::from(motion.as_ref().is_some_and(|new| new.rotation.is_some()));
        let old = match motion {
            Some(motion) => self.by_body.insert(body, (motion, start)),
            None => self.by_body.remove(&body),
        };
        self.rotating_count -= usize::from(old.is_some_and(|(old, _)| old.rotation.is_some()));
        self.shared = None;
    }

    pub fn has_rotation(&self) -> bool {
        self.rotating_count > 0
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Track)> {
        self.by_body.iter().map(|(&body, track)| (body, track))
    }

    /// The records for the next step. Their cost does not depend on the length of a curve.
    pub fn lists(&mut self, settings: &Settings) -> MotionLists {
        let (tracks, bodies) = self.shared.get_or_insert_with(|| share_tracks(&self.by_body));
        let mut pieces = Vec::new();
        let encode = |(motion, start): &Track| {
            encode_motion::curve(motion, self.time - start, settings, &mut pieces)
        };
        let curves = tracks.iter().map(encode).collect();
        MotionLists { bodies: bodies.clone(), curves, pieces }
    }
}

fn share_tracks(by_body: &BTreeMap<u32, Track>) -> (Vec<Track>, Arc<[PrescribedBody]>) {
    let (mut tracks, mut indices) = (Vec::new(), HashMap::new());
    let record = |(&body, track): (&u32, &Track)| {
        let curve = *indices.entry((track.0.identity(), track.1.to_bits())).or_insert_with(|| {
            tracks.push(track.clone());
            tracks.len() as u32 - 1
        });
        PrescribedBody { body, curve }
    };
    let bodies = by_body.iter().map(record).collect();
    (tracks, bodies)
}
