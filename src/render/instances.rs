//! Which colliders each draw takes. The host knows every shape, so nothing is read back for this.

use std::collections::BTreeMap;
use std::ops::{Range, RangeInclusive};

use crate::model::MassProperties;
use crate::{BodyKind, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Box,
    /// A sphere is a capsule with no length.
    Round,
    /// With room for so many facets.
    Hull(u32),
    Mesh(u32),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Moving,
    Static,
    Trigger,
}

/// The medians of the dynamic bodies, which marks, ripples and thrown balls are sized by.
#[derive(Debug, Clone, Copy)]
pub struct Typical {
    pub size: f32,
    pub mass: f32,
}

impl Typical {
    const SAMPLES: usize = 255;

    pub fn of(world: &World) -> Self {
        let dynamic = || world.descriptions().filter(|body| body.kind == BodyKind::Dynamic);
        let sample = dynamic().step_by(dynamic().count() / Self::SAMPLES + 1);
        let (sizes, masses) =
            sample.map(MassProperties::of).map(|own| (own.volume.cbrt(), own.mass)).unzip();
        let median = |mut values: Vec<f32>| {
            values.sort_by(f32::total_cmp);
            values.get(values.len().saturating_sub(1) / 2).copied().unwrap_or(1.0)
        };
        Self { size: median(sizes), mass: median(masses) }
    }
}

pub struct Instances {
    /// Colliders by form, and within a form by role.
    pub slots: Vec<u32>,
    lists: Vec<(Form, Role, Range<u32>)>,
    pub typical: Typical,
}

impl Instances {
    pub fn of(world: &World, typical: Typical) -> Self {
        let mut sorted: BTreeMap<(Form, Role), Vec<u32>> = BTreeMap::new();
        for (slot, body, collider) in world.all_colliders() {
            let solid = collider.solid(body.world_scale());
            let form = match (solid.hull(), solid.mesh()) {
                (Some(hull), _) => Form::Hull(
                    (hull.faces.iter().map(Vec::len).sum::<usize>() as u32).next_multiple_of(24),
                ),
                (_, Some(mesh)) => Form::Mesh(mesh.triangles.len() as u32),
                _ if solid.radius == 0.0 => Form::Box,
                _ => Form::Round,
            };
            let role = match body.kind {
                _ if collider.is_trigger => Role::Trigger,
                BodyKind::Static => Role::Static,
                _ => Role::Moving,
            };
            sorted.entry((form, role)).or_default().push(slot);
        }
        let mut all = Self { slots: Vec::new(), lists: Vec::new(), typical };
        for ((form, role), slots) in sorted {
            let start = all.slots.len() as u32;
            all.slots.extend(slots);
            all.lists.push((form, role, start..all.slots.len() as u32));
        }
        all
    }

    /// The instances of each form that have one of these roles.
    pub fn ranges(&self, roles: RangeInclusive<Role>) -> impl Iterator<Item = (Form, Range<u32>)> {
        self.lists.chunk_by(|a, b| a.0 == b.0).filter_map(move |lists| {
            let mut wanted = lists.iter().filter(|list| roles.contains(&list.1));
            let (form, _, first) = wanted.next()?;
            Some((*form, first.start..wanted.next_back().map_or(first.end, |last| last.2.end)))
        })
    }
}
