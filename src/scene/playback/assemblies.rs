//! The assemblies that `on_hit` actions work on: sets of bodies that joints connect.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::ops::Range;

use crate::{BodyHandle, World};

/// The assemblies of some bodies, each found once.
pub struct Assemblies {
    members: Vec<Vec<BodyHandle>>,
    /// For each member that the scene has, by its body index: its place in `members`.
    by_body_index: BTreeMap<usize, usize>,
}

impl Assemblies {
    pub fn of(
        bodies: impl IntoIterator<Item = BodyHandle>,
        world: &World,
        body_indices: &HashMap<BodyHandle, usize>,
    ) -> Self {
        let (mut members, mut by_body_index, mut seen) =
            (Vec::new(), BTreeMap::new(), HashSet::new());
        for body in bodies {
            if world.contains(body) && !seen.contains(&body) {
                let assembly = world.assembly_of(body);
                let indices = assembly.iter().filter_map(|member| body_indices.get(member));
                by_body_index.extend(indices.map(|&index| (index, members.len())));
                seen.extend(assembly.iter().copied());
                members.push(assembly);
            }
        }
        Self { members, by_body_index }
    }

    /// All members, in order.
    pub fn all(&self) -> BTreeSet<BodyHandle> {
        self.members.iter().flatten().copied().collect()
    }

    /// All members of the assemblies that contain a body with one of these indices, in order.
    pub fn containing(&self, body_indices: Range<usize>) -> Vec<BodyHandle> {
        let chosen: BTreeSet<usize> =
            self.by_body_index.range(body_indices).map(|(_, &k)| k).collect();
        let mut bodies = Vec::from_iter(chosen.into_iter().flat_map(|k| &self.members[k]).copied());
        bodies.sort_unstable();
        bodies
    }
}
