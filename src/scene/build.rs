//! From a file's tables to the model, with every error traced to its key.

use std::collections::{BTreeMap, HashMap};

use glam::{Quat, Vec3};

use super::document::{Document, unknown};
use super::format::*;
use super::layout::{Grid, Group, Layout, Random};
use super::values::ShapeName;
use super::{Scene, sizing};
use crate::error::Invalid;
use crate::model::limits::{self, Checked, MAX_BODIES};
use crate::model::{Shape, Weight};
use crate::{
    Attractor, Axes, Body, Collider, ConstantForce, Error, Material, Result, Settings, Water,
};

const BUILT_IN_MATERIALS: [(&str, Material); 5] = [
    ("ice", Material::ICE),
    ("rubber", Material::RUBBER),
    ("wood", Material::WOOD),
    ("metal", Material::METAL),
    ("bouncy", Material::BOUNCY),
];

/// Copies each key that a table has to the field of the same name.
macro_rules! overlay {
    ($table:expr => $target:expr; $($key:ident),*) => {
        $(if let Some(value) = &$table.$key { $target.$key = value.to_owned().into(); })*
    };
}

pub fn scene(document: &Document, size: Option<u64>) -> Result<Scene> {
    let file = read(document)?;
    let mut builder = Builder { document, materials: BTreeMap::new() };
    let settings = builder.settings(&file)?;
    let seconds = file.world.as_ref().and_then(|world| world.seconds).unwrap_or(10.0);
    builder.checked("world", limits::number("seconds", seconds as f32, limits::SECONDS))?;
    for (name, table) in file.materials.iter().flatten() {
        builder.add_material(name, table)?;
    }

    let mut seeds = Random(file.world.and_then(|world| world.seed).unwrap_or(0) as u64);
    let tables = file.body.iter().flatten().enumerate();
    let mut groups: Vec<Group> = tables
        .map(|(index, table)| builder.group(index, table, seeds.bits()))
        .collect::<Result<_>>()?;
    match size {
        Some(size) if !(1..=MAX_BODIES as u64).contains(&size) => {
            return Err(document.refusal(format_args!(
                "--bodies is {size}, but the limits are 1 and {MAX_BODIES}"
            )));
        }
        Some(size) if !sizing::resize(&mut groups, size) => {
            return Err(document.refusal(
                "--bodies needs a scene with a repeated body that `grows`, such as `stacks`",
            ));
        }
        _ => {}
    }
    builder.check_groups(&groups)?;
    builder.check_names(&groups)?;
    Ok(Scene { settings, seconds, groups })
}

fn read(document: &Document) -> Result<File> {
    let file = document.deserialize::<File>();
    let version = match &file {
        Ok(file) => file.version,
        Err(_) => document.deserialize::<Header>()?.version,
    };
    match version {
        None | Some(VERSION) => file,
        Some(other) => Err(document.fault(
            "version",
            format_args!("is {other}, but this Flotsam reads version {VERSION}"),
        )),
    }
}

struct Builder<'a> {
    document: &'a Document<'a>,
    materials: BTreeMap<String, Material>,
}

impl Builder<'_> {
    fn checked(&self, path: &str, check: Checked) -> Result<()> {
        check.map_err(|invalid| self.invalid(path, invalid))
    }

    fn invalid(&self, path: &str, Invalid { key, problem, collider, .. }: Invalid) -> Error {
        let collider = collider.map_or(String::new(), |index| format!(".collider[{index}]"));
        self.document.fault(&format!("{path}{collider}.{key}"), problem)
    }

    fn settings(&self, file: &File) -> Result<Settings> {
        let mut settings = Settings::default();
        if let Some(world) = &file.world {
            settings = settings.quality(world.quality.map(Into::into).unwrap_or_default());
            overlay!(world => settings; gravity, timestep, substeps, sweeps, sleep, bounce_threshold);
            overlay!(world => settings; recycle_contacts, initial_contacts);
            self.checked("world", settings.check())?;
        }
        if let Some(table) = &file.water {
            let water = settings.water.insert(Water::at(0.0));
            overlay!(table => water; height, density, drag);
            self.checked("water", water.check())?;
        }
        Ok(settings)
    }

    /// A table under a built-in name changes that material.
    fn add_material(&mut self, name: &str, table: &MaterialTable) -> Result<()> {
        let mut material = self.material(name).unwrap_or_default();
        overlay!(table => material; static_friction, dynamic_friction, bounciness, friction_combine);
        overlay!(table => material; bounce_combine, friction_direction2, static_friction2, dynamic_friction2);
        self.checked(&format!("materials.{name}"), material.check())?;
        self.materials.insert(name.to_owned(), material);
        Ok(())
    }

    fn material(&self, name: &str) -> Result<Material, Invalid> {
        let built_in = BUILT_IN_MATERIALS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name));
        let changed = built_in.map(|(own, material)| self.materials.get(*own).unwrap_or(material));
        self.materials.get(name).or(changed).copied().ok_or_else(|| {
            let known = self
                .materials
                .keys()
                .map(String::as_str)
                .chain(BUILT_IN_MATERIALS.map(|(name, _)| name));
            Invalid::new("material", unknown("material", name, known))
        })
    }

    fn group(&self, index: usize, table: &BodyTable, seed: u64) -> Result<Group> {
        let parts = self.body(table).and_then(|body| Ok((body, layout(table)?)));
        let (body, layout) =
            parts.map_err(|invalid| self.invalid(&format!("body[{index}]"), invalid))?;
        let name = table.name.clone().unwrap_or_else(|| format!("body{index}"));
        Ok(Group {
            name,
            body,
            layout,
            grows: table.grows.clone().map_or(Axes::NONE, Into::into),
            seed,
        })
    }

    fn body(&self, table: &BodyTable) -> Result<Body, Invalid> {
        let mut body = Body::dynamic();
        overlay!(table => body; kind, position, rotation, scale, velocity, angular_velocity, drag);
        overlay!(table => body; angular_drag, use_gravity, buoyancy, freeze_position, freeze_rotation);
        body.weight = match (table.mass, table.density) {
            (Some(_), Some(_)) => {
                return Err(Invalid::new("density", "cannot be given as well as `mass`"));
            }
            (None, Some(density)) => Weight::Density(density),
            (mass, None) => mass.map_or(body.weight, Weight::Mass),
        };
        body.center_of_mass = table.center_of_mass.map(Into::into);
        body.inertia = match (table.inertia, table.inertia_rotation) {
            (None, Some(_)) => return Err(Invalid::new("inertia_rotation", "needs `inertia`")),
            (moments, axes) => {
                moments.map(|moments| (moments.into(), axes.map_or(Quat::IDENTITY, Into::into)))
            }
        };
        body.constant_force = table.constant_force.as_ref().map(constant_force).unwrap_or_default();
        body.attractor = table.attractor.as_ref().map(attractor);
        for (index, table) in table.collider.iter().flat_map(|list| list.as_slice()).enumerate() {
            body.colliders.push(
                self.collider(table).map_err(|error| Invalid { collider: Some(index), ..error })?,
            );
        }
        Ok(body)
    }

    fn collider(&self, table: &ColliderTable) -> Result<Collider, Invalid> {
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
        if let Some((stray, _)) =
            given.into_iter().find(|(key, given)| *given && !keys.contains(key))
        {
            return Err(Invalid::new(
                stray,
                format!("is not for this shape, which takes `{}`", keys.join("` and `")),
            ));
        }
        let mut collider = Collider::new(shape);
        overlay!(table => collider; center, rotation);
        if let Some(name) = &table.material {
            collider.material = self.material(name)?;
        }
        Ok(collider)
    }

    fn check_groups(&self, groups: &[Group]) -> Result<()> {
        let mut total = 0_u64;
        for (index, group) in groups.iter().enumerate() {
            let fault = |invalid| self.invalid(&format!("body[{index}]"), invalid);
            group.body.check().map_err(fault)?;
            let key = if let Layout::Shell { .. } = group.layout { "shell" } else { "repeat" };
            total = total.saturating_add(group.count());
            if total > MAX_BODIES as u64 {
                return Err(fault(Invalid::new(
                    key,
                    format!("makes {total} bodies, but the limit is {MAX_BODIES}"),
                )));
            }
            let limit = *limits::COORDINATE.end();
            if (group.body.position.abs() + group.reach()).max_element() > limit {
                return Err(fault(Invalid::new(
                    key,
                    format!("reaches past the limit of {limit} m"),
                )));
            }
        }
        Ok(())
    }

    fn check_names(&self, groups: &[Group]) -> Result<()> {
        let mut seen = HashMap::new();
        let taken = |index: usize, other: usize| {
            let problem = format!(
                "`{}` is taken by body[{other}], and names must be unique",
                groups[index].name
            );
            Err(self.document.fault(&format!("body[{index}].name"), problem))
        };
        for (index, group) in groups.iter().enumerate() {
            if group.name.is_empty() {
                return Err(self
                    .document
                    .fault(&format!("body[{index}].name"), "must not be empty"));
            } else if let Some(other) = seen.insert(group.name.as_str(), index) {
                return taken(index, other);
            }
        }
        for (index, group) in groups.iter().enumerate() {
            let copy =
                split_copy(&group.name).and_then(|(stem, copy)| Some((*seen.get(stem)?, copy)));
            if let Some((other, _)) = copy.filter(|&(other, copy)| groups[other].has_copy(copy)) {
                return taken(index, other);
            }
        }
        Ok(())
    }
}

/// `crate[3]` is copy 3 of `crate`.
fn split_copy(name: &str) -> Option<(&str, u64)> {
    let (stem, index) = name.strip_suffix(']')?.rsplit_once('[')?;
    Some((stem, index.parse().ok()?))
}

fn layout(table: &BodyTable) -> Result<Layout, Invalid> {
    const DISTANCE: limits::Range = 0.0..=*limits::COORDINATE.end();
    match (&table.repeat, &table.shell) {
        (None, None) => Ok(Layout::Single),
        (Some(_), Some(_)) => Err(Invalid::new("shell", "cannot be given as well as `repeat`")),
        (Some(repeat), None) => {
            let grid = Grid {
                size: repeat.grid.0.into(),
                spacing: repeat.spacing.into(),
                jitter: repeat.jitter.unwrap_or_default().into(),
                rotation_jitter: repeat.rotation_jitter.unwrap_or_default().into(),
                taper: repeat.taper.unwrap_or(false),
            };
            repeat.grid.0.iter().try_for_each(|&count| {
                limits::count("repeat.grid", count, 1..=MAX_BODIES as u32)
            })?;
            limits::vector("repeat.spacing", grid.spacing, limits::COORDINATE)?;
            limits::vector("repeat.jitter", grid.jitter, DISTANCE)?;
            limits::vector("repeat.rotation_jitter", grid.rotation_jitter, 0.0..=360.0)?;
            Ok(Layout::Grid(grid))
        }
        (None, &Some(ShellTable { count, radius, height })) => {
            let height = height.unwrap_or(0.0);
            limits::count("shell.count", count, 1..=MAX_BODIES as u32)?;
            limits::number("shell.radius", radius, DISTANCE)?;
            limits::number("shell.height", height, DISTANCE)?;
            Ok(Layout::Shell { count, radius, height })
        }
    }
}

fn constant_force(table: &ConstantForceTable) -> ConstantForce {
    let mut forces = ConstantForce::default();
    overlay!(table => forces; force, relative_force, torque, relative_torque);
    forces
}

fn attractor(table: &AttractorTable) -> Attractor {
    let mut attractor = Attractor::new(9.8);
    overlay!(table => attractor; constant, center, falloff, range);
    attractor
}
