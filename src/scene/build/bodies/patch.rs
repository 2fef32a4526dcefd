//! The keys of a body's table, ready to lay over a new body or a running one.

use glam::{Quat, Vec3};

use super::format::BodyTable;
use super::palette::Palette;
use super::shapes::collider;
use super::travellers;
use super::values::overlay;
use crate::error::Invalid;
use crate::model::Weight;
use crate::{Attractor, Body, Collider, ConstantForce, Floaters};

#[derive(Debug, Clone)]
pub struct Patch {
    pub table: BodyTable,
    colliders: Option<Vec<Collider>>,
    layer: Option<u32>,
}

impl Patch {
    pub fn new(table: &BodyTable, palette: &mut Palette) -> Result<Self, Invalid> {
        if table.mass.is_some() && table.density.is_some() {
            return Err(Invalid::new("density", "cannot be given as well as `mass`"));
        } else if table.character.is_some() && table.parent.is_some() {
            return Err(Invalid::parented_character());
        } else if table.inertia.is_none() && table.inertia_rotation.is_some() {
            return Err(Invalid::new("inertia_rotation", "needs `inertia`"));
        }
        let one = |(index, table)| {
            collider(table, palette)
                .map_err(|error| Invalid { item: Some(("collider", index)), ..error })
        };
        let colliders = table
            .collider
            .as_ref()
            .map(|list| list.as_slice().iter().enumerate().map(one).collect())
            .transpose()?;
        let layer = table.layer.as_ref().map(|name| palette.add_layer(name)).transpose()?;
        Ok(Self { table: table.clone(), colliders, layer })
    }

    /// Sets the pose and the velocities that a body starts with.
    pub fn start(&self, mut body: Body) -> Body {
        overlay!(self.table => body; position, rotation, velocity, angular_velocity);
        body
    }

    /// Sets all the rest.
    pub fn describe(&self, mut body: Body) -> Body {
        let table = &self.table;
        overlay!(table => body; kind, scale, drag, angular_drag, use_gravity, buoyancy, collision_detection);
        overlay!(table => body; freeze_position, freeze_rotation, interpolate, events, orient_to_attractor);
        overlay!(table => body; gravity_scale);
        overlay!(self => body; colliders, layer);
        body.weight = table
            .mass
            .map(Weight::Mass)
            .or(table.density.map(Weight::Density))
            .unwrap_or(body.weight);
        body.center_of_mass = table.center_of_mass.map(Into::into).or(body.center_of_mass);
        if let Some(own) = &table.character {
            let character = travellers::character(own, body.character);
            body = body.with_character(character);
            overlay!(table => body; kind);
        }
        if let Some(wheels) = &table.wheels {
            body.wheels = wheels.iter().map(travellers::wheel).collect();
        }
        if let Some(moments) = table.inertia {
            body.inertia =
                Some((moments.into(), table.inertia_rotation.map_or(Quat::IDENTITY, Into::into)));
        }
        if let Some(table) = &table.constant_force {
            body.constant_force = ConstantForce::default();
            overlay!(table => body.constant_force; force, relative_force, torque, relative_torque);
        }
        if let Some(table) = &table.attractor {
            let attractor = body.attractor.insert(Attractor::new(9.8));
            overlay!(table => attractor; constant, center, falloff, range);
        }
        if let Some(table) = &table.floaters {
            let mut floaters = body.floaters.unwrap_or_else(|| Floaters::new([Vec3::ZERO]).into());
            if let Some(points) = &table.points {
                floaters.points = points.iter().map(|&point| point.into()).collect();
            }
            overlay!(table => floaters; power, underwater_drag, underwater_angular_drag);
            body.floaters = Some(floaters).filter(|own| !own.points.is_empty());
        }
        body
    }
}
