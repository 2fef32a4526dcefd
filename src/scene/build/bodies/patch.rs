//! Applies the keys of a body's table to a body: to a new one for `[[body]]`, or to one in the
//! world for an action's `set`.

use glam::{Quat, Vec3};

use super::character::character;
use super::colliders::{colliders, displacement};
use super::motion::motion;
use super::vehicle::wheel;
use crate::error::Invalid;
use crate::model::MassSource;
use crate::scene::build::assets::Assets;
use crate::scene::format::tables::BodyTable;
use crate::scene::format::values::overlay;
use crate::{Attractor, Body, Character, Collider, ConstantForce, Floaters, Hydrodynamics, Motion};

/// A body's table, with its colliders built and its layer resolved. Keys that the table leaves out
/// keep the body's values.
#[derive(Debug, Clone)]
pub struct BodyPatch {
    pub table: BodyTable,
    colliders: Option<Vec<Collider>>,
    displacement: Option<Vec<Collider>>,
    layer: Option<u32>,
    /// `Some(None)` ends the body's motion.
    motion: Option<Option<Motion>>,
}

impl BodyPatch {
    pub fn new(table: &BodyTable, assets: &mut Assets) -> Result<Self, Invalid> {
        let has_parent = table.parent.as_ref().is_some_and(|name| !name.is_empty());
        if table.mass.is_some() && table.density.is_some() {
            return Err(Invalid::new("density", "cannot be given as well as `mass`"));
        } else if table.character.is_some() && has_parent {
            return Err(Character::parent_error());
        } else if table.inertia.is_none() && table.inertia_rotation.is_some() {
            return Err(Invalid::new("inertia_rotation", "needs `inertia`"));
        }
        // Checked here, because on a character the capsule shifts the colliders' indices.
        let colliders = table
            .collider
            .as_ref()
            .map(|list| colliders("collider", list.as_slice(), assets))
            .transpose()?;
        let displacement = table
            .displacement
            .as_ref()
            .map(|list| displacement(list.as_slice(), assets))
            .transpose()?;
        let layer = table.layer.as_ref().map(|name| assets.add_layer(name)).transpose()?;
        let motion = table.motion.as_ref().map(|keys| motion(keys, table.velocity, assets));
        let (motion, mut table) = (motion.transpose()?, table.clone());
        if let Some(Some(_)) = motion {
            if table.angular_velocity.is_some() {
                return Err(Invalid::new(
                    "angular_velocity",
                    "cannot be given as well as `motion`",
                ));
            }
            // The motion has taken it over.
            table.velocity = None;
        }
        Ok(Self { table, colliders, displacement, layer, motion })
    }

    /// Applies the properties, and also the initial pose, the velocities, the colour and the user data.
    pub fn apply(&self, body: Body) -> Body {
        let mut body = self.apply_properties(body);
        overlay!(self.table => body; position, rotation, velocity, angular_velocity, user_data);
        body.color = self.table.color.map(|color| color.0).or(body.color);
        body
    }

    /// Applies all but the pose, the velocities, the colour, the user data and the parent, which a
    /// body in the world changes through `BodyMut`.
    pub fn apply_properties(&self, mut body: Body) -> Body {
        let table = &self.table;
        overlay!(table => body; kind, scale, drag, angular_drag, use_gravity, gravity_scale);
        overlay!(table => body; freeze_position, freeze_rotation, interpolate, events);
        overlay!(table => body; buoyancy, collision_detection, orient_to_attractor);
        overlay!(self => body; layer, motion, displacement);
        if let Some(colliders) = &self.colliders {
            // A character's capsule stays its first collider, whether or not the list repeats it.
            let capsule = body.character.as_ref().map(Character::capsule);
            let capsule = capsule.filter(|capsule| colliders.first() != Some(capsule));
            body.colliders = capsule.into_iter().chain(colliders.iter().cloned()).collect();
        }
        body.mass_source = table
            .mass
            .map(MassSource::Mass)
            .or(table.density.map(MassSource::Density))
            .unwrap_or(body.mass_source);
        body.center_of_mass = table.center_of_mass.map(Into::into).or(body.center_of_mass);
        if let Some(character_table) = &table.character {
            let character = character(character_table, body.character);
            body = body.with_character(character);
            // `with_character` makes the body kinematic. Another `kind` must fail the body's check.
            overlay!(table => body; kind);
            // That check also needs the body upright, which `rotation` may be about to make it.
            overlay!(table => body; rotation);
        }
        if let Some(wheels) = &table.wheels {
            body.wheels = wheels.iter().map(wheel).collect();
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
        if let Some(table) = &table.hydrodynamics {
            body.hydrodynamics = Some(Box::new(Hydrodynamics {
                added_mass: table.added_mass.map(Into::into),
                added_inertia: table.added_inertia.map(Into::into),
                damping: table.damping.map(Into::into),
                angular_damping: table.angular_damping.map(Into::into),
                drag_coefficient: table.drag_coefficient.map(Into::into),
            }));
        }
        if let Some(table) = &table.floaters {
            let mut floaters = body.floaters.unwrap_or_else(|| Floaters::new([Vec3::ZERO]).into());
            if let Some(points) = &table.points {
                floaters.points = points.iter().map(|&point| point.into()).collect();
            }
            overlay!(table => floaters; power, underwater_drag, underwater_angular_drag);
            body.floaters = Some(floaters).filter(|floaters| !floaters.points.is_empty());
        }
        body
    }
}
