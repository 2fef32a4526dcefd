//! Counts what a world holds, so that a step runs only the passes that it needs.

use std::collections::BTreeMap;

use crate::model::{Body, BodyKind};
use crate::pipeline::flags::{Features, flags_where};

/// Leaves a float's exponent and two more bits.
const WIDTH_CLASS_MASK: u32 = !0 << 21;

#[derive(Default)]
pub struct FeatureCounts {
    boxes: isize,
    rounds: isize,
    hulls: isize,
    meshes: isize,
    /// Solid colliders of bodies that are not dynamic.
    grounds: isize,
    continuous: isize,
    bouncy: isize,
    orienting: isize,
    pub listeners: isize,
    /// How many colliders there are of each class of width.
    widths: BTreeMap<u32, isize>,
}

impl FeatureCounts {
    /// `change` is 1 for a body that comes, and −1 for one that goes.
    pub fn count(&mut self, body: &Body, change: isize) {
        self.listeners += change * isize::from(body.events);
        self.orienting += change * isize::from(body.orient_to_attractor);
        self.continuous += change * isize::from(body.is_continuous());
        for (collider, solid) in body.colliders.iter().zip(body.shapes()) {
            *match (solid.hull(), solid.mesh()) {
                (Some(_), _) => &mut self.hulls,
                (_, Some(_)) => &mut self.meshes,
                _ if solid.radius == 0.0 => &mut self.boxes,
                _ => &mut self.rounds,
            } += change;
            self.grounds +=
                change * isize::from(body.kind != BodyKind::Dynamic && !collider.is_trigger);
            self.bouncy += change * isize::from(collider.material.bounciness > 0.0);
            let width = 2.0 * (solid.half.max_element() + solid.radius);
            *self.widths.entry(width.to_bits() & WIDTH_CLASS_MASK).or_default() += change;
        }
    }

    pub fn features(&self) -> Features {
        let counts = [
            (self.boxes, Features::BOXES),
            (self.rounds, Features::ROUND_SHAPES),
            (self.hulls, Features::HULLS),
            (self.meshes, Features::MESHES),
            (self.grounds - 1, Features::GHOST_REMOVAL),
            (self.continuous, Features::CCD),
            (self.bouncy, Features::RESTITUTION),
            (self.orienting, Features::ALIGNMENT),
        ];
        flags_where(counts.map(|(count, feature)| (count > 0, feature)))
    }

    /// The lower quartile. Larger colliders go to coarser levels, but smaller ones would crowd.
    pub fn typical_width(&self) -> f32 {
        let mut seen = 0;
        let class = self.widths.iter().find(|&(_, count)| {
            seen += count;
            4 * seen > self.boxes + self.rounds + self.hulls + self.meshes
        });
        class.map_or(1.0, |(&bits, _)| f32::from_bits(bits))
    }
}
