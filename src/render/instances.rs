//! Which colliders each draw takes. The host knows every shape, so nothing is read back for this.

use std::ops::{Range, RangeInclusive};

use crate::model::MassProperties;
use crate::{BodyKind, World};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Box,
    /// A sphere is a capsule with no length.
    Round,
}

#[derive(Debug, Clone, Copy)]
pub enum Role {
    Moving,
    Static,
    Trigger,
}

const ROLES: usize = 3;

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
    starts: Vec<u32>,
    pub typical: Typical,
}

impl Instances {
    pub fn of(world: &World, typical: Typical) -> Self {
        let mut lists: [Vec<u32>; 2 * ROLES] = Default::default();
        for (slot, body, collider) in world.colliders() {
            let is_box = collider.solid(body.world_scale()).radius == 0.0;
            let role = match body.kind {
                _ if collider.is_trigger => Role::Trigger,
                BodyKind::Static => Role::Static,
                _ => Role::Moving,
            };
            lists[list_of(if is_box { Form::Box } else { Form::Round }, role)].push(slot);
        }
        let starts =
            (0..=lists.len()).map(|k| lists[..k].iter().map(Vec::len).sum::<usize>() as u32);
        Self { starts: starts.collect(), slots: lists.concat(), typical }
    }

    pub fn range(&self, form: Form, roles: RangeInclusive<Role>) -> Range<u32> {
        self.starts[list_of(form, *roles.start())]..self.starts[list_of(form, *roles.end()) + 1]
    }
}

fn list_of(form: Form, role: Role) -> usize {
    form as usize * ROLES + role as usize
}
