//! The bodies that have a prescribed motion, and the time at which each began it.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::world_set::WorldEntry;
use crate::backend::job::MotionLists;
use crate::model::Motion;
use crate::pipeline::records::PrescribedBody;
use crate::world::upload::encode_motion;

/// A motion that has begun.
#[derive(Clone)]
pub struct Track {
    pub motion: Motion,
    /// The world by whose clock it runs, and the time there at which it began.
    pub world: u32,
    pub start: f64,
}

#[derive(Default)]
pub struct MotionSet {
    by_body: BTreeMap<u32, Track>,
    /// A cache of the distinct tracks, and of the bodies' records that point to them.
    shared: Option<(Vec<Track>, Arc<[PrescribedBody]>)>,
}

impl MotionSet {
    /// Starts a body on a motion, or with `None` ends its motion.
    pub fn set(&mut self, body: u32, track: Option<Track>) {
        match track {
            Some(track) => self.by_body.insert(body, track),
            None => self.by_body.remove(&body),
        };
        self.shared = None;
    }

    pub fn iter(&self) -> impl Iterator<Item = (u32, &Track)> {
        self.by_body.iter().map(|(&body, track)| (body, track))
    }

    /// Call this when clocks have been turned back. A motion that would not have begun yet begins anew.
    pub fn follow_clocks(&mut self, worlds: &[WorldEntry]) {
        for track in self.by_body.values_mut() {
            track.start = track.start.min(worlds[track.world as usize].clock.time);
        }
        self.shared = None;
    }

    /// The records for the next step. Their cost does not depend on the length of a curve.
    pub fn lists(&mut self, worlds: &[WorldEntry]) -> MotionLists {
        let (tracks, bodies) =
            self.shared.get_or_insert_with(|| share_tracks(&self.by_body, worlds));
        let mut pieces = Vec::new();
        let encode = |Track { motion, world, start }: &Track| {
            let WorldEntry { clock, settings, .. } = &worlds[*world as usize];
            encode_motion::curve(motion, clock.time - start, settings, &mut pieces)
        };
        let curves = tracks.iter().map(encode).collect();
        MotionLists { bodies: bodies.clone(), curves, pieces }
    }
}

/// Worlds whose clocks agree go on agreeing until one is reset, and can share a track until then.
fn share_tracks(
    by_body: &BTreeMap<u32, Track>,
    worlds: &[WorldEntry],
) -> (Vec<Track>, Arc<[PrescribedBody]>) {
    let (mut tracks, mut indices) = (Vec::new(), HashMap::new());
    let record = |(&body, track): (&u32, &Track)| {
        let times = [track.start, worlds[track.world as usize].clock.time].map(f64::to_bits);
        let curve = *indices.entry((track.motion.identity(), times)).or_insert_with(|| {
            tracks.push(track.clone());
            tracks.len() as u32 - 1
        });
        PrescribedBody { body, curve }
    };
    let bodies = by_body.iter().map(record).collect();
    (tracks, bodies)
}
