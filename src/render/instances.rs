//! Sorts the colliders into ranges that one instanced draw can take. The host knows every shape, so
//! nothing is read back for this.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use super::palette::packed_color;
use crate::model::MassProperties;
use crate::{BodyKind, World};

/// Colliders of the same kind share their shaders and their vertex count.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ShapeKind {
    Box,
    /// A sphere, a capsule or a cylinder.
    Round,
    /// A convex hull that is drawn with this many triangles: one for each edge of each face. The
    /// count is rounded up, so that hulls of similar sizes share a draw.
    Hull(u32),
    /// A mesh with this many triangles.
    Mesh(u32),
}

/// Decides which layers draw a collider. The order matters, as draws take ranges of roles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Moving,
    Static,
    Trigger,
}

/// The median size and mass of the dynamic bodies. Debug markers, ripples and thrown balls are
/// scaled by these, so that they suit a scene of any scale.
#[derive(Debug, Clone, Copy)]
pub struct TypicalBody {
    /// The cube root of the volume, in metres.
    pub size: f32,
    pub mass: f32,
}

impl TypicalBody {
    const SAMPLES: usize = 255;

    /// Estimates the medians from evenly spaced bodies. With no dynamic bodies both are 1.
    pub fn of(world: &World) -> Self {
        let dynamic = || world.descriptions().filter(|body| body.kind == BodyKind::Dynamic);
        let sample = dynamic().step_by(dynamic().count() / Self::SAMPLES + 1);
        let (sizes, masses) = sample
            .map(MassProperties::of)
            .map(|properties| (properties.volume.cbrt(), properties.mass))
            .unzip();
        let median = |mut values: Vec<f32>| {
            values.sort_by(f32::total_cmp);
            values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(1.0)
        };
        Self { size: median(sizes), mass: median(masses) }
    }
}

/// The instance list of a world, which stays valid until its bodies change.
pub struct Instances {
    /// Each collider's slot and its body's colour, sorted by shape and then by role.
    pub slots: Vec<[u32; 2]>,
    /// The range of `slots` for each combination that occurs, in the same order.
    groups: Vec<(ShapeKind, Role, Range<u32>)>,
    pub typical: TypicalBody,
}

impl Instances {
    pub fn of(world: &World, typical: TypicalBody) -> Self {
        let mut sorted: BTreeMap<(ShapeKind, Role), Vec<[u32; 2]>> = BTreeMap::new();
        for ([slot, body_slot], body, collider) in world.all_colliders() {
            let solid = collider.solid(body.world_scale());
            let shape = match (solid.hull(), solid.mesh()) {
                (Some(hull), _) => ShapeKind::Hull(
                    (hull.faces.iter().map(Vec::len).sum::<usize>() as u32).next_multiple_of(24),
                ),
                (_, Some(mesh)) => ShapeKind::Mesh(mesh.triangles.len() as u32),
                _ if solid.radius == 0.0 && !solid.is_cylinder() => ShapeKind::Box,
                _ => ShapeKind::Round,
            };
            let role = match body.kind {
                _ if collider.is_trigger => Role::Trigger,
                BodyKind::Static => Role::Static,
                _ => Role::Moving,
            };
            sorted.entry((shape, role)).or_default().push([slot, packed_color(body_slot, body)]);
        }
        let mut instances = Self { slots: Vec::new(), groups: Vec::new(), typical };
        for ((shape, role), slots) in sorted {
            let start = instances.slots.len() as u32;
            instances.slots.extend(slots);
            instances.groups.push((shape, role, start..instances.slots.len() as u32));
        }
        instances
    }

    /// For each kind of shape, the range of instances that have one of these roles.
    pub fn ranges(
        &self,
        roles: RangeInclusive<Role>,
    ) -> impl Iterator<Item = (ShapeKind, Range<u32>)> {
        self.groups.chunk_by(|a, b| a.0 == b.0).filter_map(move |groups| {
            let mut wanted = groups.iter().filter(|group| roles.contains(&group.1));
            let (shape, _, first) = wanted.next()?;
            Some((*shape, first.start..wanted.next_back().map_or(first.end, |last| last.2.end)))
        })
    }
}
