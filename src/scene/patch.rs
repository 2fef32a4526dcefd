//! The keys of a body's table, ready to lay over a new body or a running one.

use glam::{Quat, Vec3};

use super::format::{BodyTable, ColliderTable};
use super::palette::Palette;
use super::values::{ShapeName, overlay};
use crate::error::Invalid;
use crate::model::{Shape, Weight};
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
        } else if table.inertia.is_none() && table.inertia_rotation.is_some() {
            return Err(Invalid::new("inertia_rotation", "needs `inertia`"));
        }
        let one = |(index, table)| {
            collider(table, palette).map_err(|error| Invalid { collider: Some(index), ..error })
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
        overlay!(table => body; kind, scale, drag, angular_drag, use_gravity, buoyancy);
        overlay!(table => body; freeze_position, freeze_rotation, interpolate, events, orient_to_attractor);
        overlay!(self => body; colliders, layer);
        body.weight = table
            .mass
            .map(Weight::Mass)
            .or(table.density.map(Weight::Density))
            .unwrap_or(body.weight);
        body.center_of_mass = table.center_of_mass.map(Into::into).or(body.center_of_mass);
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

fn collider(table: &ColliderTable, palette: &Palette) -> Result<Collider, Invalid> {
    let (radius, height) = (table.radius.unwrap_or(0.5), table.height.unwrap_or(2.0));
    let (shape, keys): (Shape, &[&str]) = match table.shape.0 {
        ShapeName::Box => {
            (Shape::Box { size: table.size.map_or(Vec3::ONE, Into::into) }, &["size"])
        }
        ShapeName::Sphere => (Shape::Sphere { radius }, &["radius"]),
        ShapeName::Capsule => (Shape::Capsule { radius, height }, &["radius", "height"]),
    };
    let given = [
        ("size", table.size.is_some()),
        ("radius", table.radius.is_some()),
        ("height", table.height.is_some()),
    ];
    if let Some((stray, _)) = given.into_iter().find(|(key, given)| *given && !keys.contains(key)) {
        return Err(Invalid::new(
            stray,
            format!("is not for this shape, which takes `{}`", keys.join("` and `")),
        ));
    }
    let mut collider = Collider::new(shape);
    overlay!(table => collider; center, rotation, is_trigger);
    if let Some(name) = &table.material {
        collider.material = palette.material(name)?;
    }
    Ok(collider)
}
