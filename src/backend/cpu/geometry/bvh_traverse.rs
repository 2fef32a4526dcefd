use glam::{Vec3, Vec3A};

use crate::pipeline::constants::FAR;
use crate::pipeline::math::signs_nonzero;

pub struct Walk {
    node: u32,
    trail: u32,
    leaves: u32,
    origin: Vec3A,
    pace: Vec3A,
    reach: Vec3A,
    /// Which share of the branches it takes, of so many.
    pub crew: [u32; 2],
}

impl Walk {
    pub fn new(leaves: u32, origin: Vec3, direction: Vec3, reach: Vec3) -> Self {
        Self {
            node: leaves.min(1),
            trail: 0,
            leaves,
            origin: origin.into(),
            pace: (signs_nonzero(direction) / direction.abs().max(Vec3::splat(1e-18))).into(),
            reach: (reach + 1e-6 * (origin.abs() + 1.0)).into(),
            crew: [0, 1],
        }
    }

    /// Leaves out all but what lies under one node.
    pub fn keep_to(&mut self, branch: u32) {
        self.node = if self.leaves == 0 { 0 } else { branch };
    }

    /// The number of the next leaf that the line meets within `limit`.
    pub fn next_leaf(&mut self, limit: f32, box_of: impl Fn(u32) -> [Vec3; 2]) -> Option<u32> {
        let branches = (self.leaves / 16).max(1);
        while let node @ 1.. = self.node {
            if (branches..2 * branches).contains(&node) && node % self.crew[1] != self.crew[0] {
                self.backtrack();
            } else if node >= self.leaves {
                self.backtrack();
                return Some(node - self.leaves);
            } else {
                let [left, right] = [0, 1].map(|k| self.entry_into(box_of(2 * node + k), limit));
                self.descend(left, right);
            }
        }
        None
    }

    #[inline]
    fn entry_into(&self, [low, high]: [Vec3; 2], limit: f32) -> f32 {
        let at_low = (Vec3A::from(low) - self.origin - self.reach) * self.pace;
        let at_high = (Vec3A::from(high) - self.origin + self.reach) * self.pace;
        let backward = self.pace.cmplt(Vec3A::ZERO);
        let entry = Vec3A::select(backward, at_high, at_low).max_element().max(0.0);
        let exit = Vec3A::select(backward, at_low, at_high).min_element().min(limit);
        if entry <= 1.000_001 * exit { entry } else { FAR }
    }

    fn descend(&mut self, left: f32, right: f32) {
        if left.min(right) == FAR {
            return self.backtrack();
        }
        self.node = 2 * self.node + u32::from(right < left);
        self.trail = 2 * self.trail + u32::from(left.max(right) < FAR);
    }

    fn backtrack(&mut self) {
        (self.node, self.trail) = match self.trail.trailing_zeros() {
            u32::BITS => (0, 0),
            levels => (self.node >> levels ^ 1, self.trail >> levels ^ 1),
        };
    }
}
