//! A body together with its repeated copies.

use glam::{Quat, Vec3};

use super::layout::Layout;
use super::patch::BodyPatch;
use crate::error::Invalid;
use crate::model::{Random, fibonacci_point};
use crate::scene::build::assets::Assets;
use crate::scene::format::tables::BodyTable;
use crate::scene::format::values::rotation_from_degrees;
use crate::{Axes, Body};

/// One `[[body]]` table, or one body of an included file. The copies are generated on demand, so
/// a scene of a million bodies is validated without creating them.
#[derive(Debug, Clone)]
pub struct BodyGroup {
    pub name: String,
    /// The template for the copies.
    pub body: Body,
    pub layout: Layout,
    /// The axes along which the group grows when the scene is resized.
    pub grows: Axes,
    /// Seeds the copies' random offsets and rotations.
    pub seed: u64,
    /// The point that a copy's random rotation is about, if not its origin. The bodies of an
    /// included file share a pivot and a seed, so each copy of the file moves as a whole.
    pub pivot: Option<Vec3>,
    /// The parent's group, and which copy of that group it is.
    pub parent: Option<(usize, usize)>,
    /// The number of ancestors.
    pub depth: usize,
}

impl BodyGroup {
    /// The bodies of a `[[body]]` table, as yet without their parent.
    pub fn new(
        name: String,
        table: &BodyTable,
        seed: u64,
        assets: &mut Assets,
    ) -> Result<Self, Invalid> {
        let mut body = BodyPatch::new(table, assets)?.apply(Body::dynamic());
        if table.motion.is_some() && body.motion.is_none() {
            return Err(Invalid::new("motion", "needs an `amplitude`, `keys` or a `file`"));
        }
        let layout = Layout::of_body(table, &mut body)?;
        let grows = table.grows.clone().map_or(Axes::NONE, Into::into);
        Ok(Self { name, body, layout, grows, seed, pivot: None, parent: None, depth: 0 })
    }

    /// The number of bodies.
    pub fn count(&self) -> u64 {
        match self.layout {
            Layout::Single => 1,
            Layout::Grid(grid) => grid.count(),
            Layout::Shell { count, .. } => count.into(),
            Layout::Ring(ring) => u64::from(ring.count) * u64::from(ring.layers),
            Layout::List(ref copies) => copies.count as u64,
        }
    }

    /// Whether `name[index]` is one of the bodies. A body that is not repeated has no copies.
    pub fn has_copy(&self, index: u64) -> bool {
        !matches!(self.layout, Layout::Single) && index < self.count()
    }

    /// Whether resizing the scene changes the number of copies.
    pub fn is_resizable(&self) -> bool {
        self.grows != Axes::NONE && !matches!(self.layout, Layout::Single)
    }

    /// A bound on how far any copy is from the template's position, along each axis.
    pub fn max_offset(&self) -> Vec3 {
        match self.layout {
            // Listed copies have been checked one by one.
            Layout::Single | Layout::List(_) => Vec3::ZERO,
            Layout::Grid(grid) => {
                (grid.size.as_vec3() * grid.spacing).abs() + grid.jitter + grid.stagger.abs()
            }
            Layout::Shell { radius, height, .. } => Vec3::splat(radius + height),
            Layout::Ring(ring) => Vec3::splat(ring.max_offset()),
        }
    }

    /// Generates the bodies with their names. Every call gives the same bodies.
    pub fn bodies(&self) -> Box<dyn Iterator<Item = (String, Body)> + '_> {
        let mut random = Random(self.seed);
        let copy = |(index, (offset, rotation)): (usize, (Vec3, Quat))| {
            let body = self.body.clone();
            let body = match self.pivot {
                Some(pivot) => body.rotated_about(rotation, pivot),
                None => body.rotation(rotation * self.body.rotation),
            };
            (format!("{}[{index}]", self.name), body.translated(offset))
        };
        match self.layout {
            Layout::Single => Box::new(std::iter::once((self.name.clone(), self.body.clone()))),
            Layout::Grid(grid) => {
                let pose = move |offset: Vec3| {
                    let offset = offset + random.within(grid.jitter);
                    (offset, rotation_from_degrees(random.within(grid.rotation_jitter)))
                };
                Box::new(grid.offsets().map(pose).enumerate().map(copy))
            }
            Layout::Shell { count, radius, height } => {
                let pose = move |index| {
                    let distance = radius + 0.5 * height * (1.0 + random.signed());
                    let rotation = rotation_from_degrees(random.within(Vec3::splat(180.0)));
                    (fibonacci_point(index, count) * distance, rotation)
                };
                Box::new((0..count).map(pose).enumerate().map(copy))
            }
            Layout::Ring(ring) => Box::new(ring.poses().enumerate().map(copy)),
            Layout::List(ref copies) => Box::new((0..copies.count).map(|index| {
                (format!("{}[{index}]", self.name), copies.apply(index, self.body.clone()))
            })),
        }
    }
}
