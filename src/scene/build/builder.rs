//! From a file's tables to the model, with every error traced to its key.

use std::collections::HashSet;
use std::path::Path;

use super::actions::Action;
use super::document::Document;
use super::format::*;
use super::includes::Include;
use super::joints::Joints;
use super::layout::{Group, Layout};
use super::palette::Palette;
use super::patch::Patch;
use super::probes::Probe;
use super::roster::Roster;
use super::values::{LayerPairs, overlay};
use super::{Scene, SceneCamera, sea, sizing};
use crate::error::Invalid;
use crate::model::limits::{self, MAX_ANCESTORS, MAX_BODIES, MAX_JOINTS};
use crate::model::{Random, Shape};
use crate::{Axes, Body, Error, Result, Settings};

/// `whole` is a glTF file that is the scene itself.
pub fn scene(
    document: &Document,
    folder: &Path,
    whole: Option<&str>,
    size: Option<u64>,
) -> Result<Scene> {
    let File { world, water, camera, materials, body, include, joint, action, query, .. } =
        read(document)?;
    let (world, tables) = (world.unwrap_or_default(), body.unwrap_or_default());
    let mut builder = Builder { document, palette: Palette::new(), origins: Vec::new() };
    builder.palette.shapes.folder = folder.to_owned();
    let settings = builder.settings(&world, water.as_ref())?;
    for (name, table) in materials.iter().flatten() {
        let added = builder.palette.add_material(name, table);
        added.map_err(|invalid| builder.invalid(&format!("materials.{name}"), invalid))?;
    }

    let mut seeds = Random(world.seed.unwrap_or(0) as u64);
    let group = |(index, table)| builder.group(index, table, seeds.bits());
    let mut groups: Vec<Group> = tables.iter().enumerate().map(group).collect::<Result<_>>()?;
    size.map_or(Ok(()), |size| builder.resize(&mut groups, size))?;
    let includes = builder.includes(whole, &include.unwrap_or_default(), &mut seeds)?;
    let in_file = includes.first().filter(|_| whole.is_some()).and_then(|own| own.camera.clone());
    let camera = camera.or(in_file.filter(|own| SceneCamera::new(own).is_ok())).unwrap_or_default();
    let camera_settings =
        SceneCamera::new(&camera).map_err(|invalid| builder.invalid("camera", invalid))?;
    let own_count = groups.iter().map(Group::count).fold(0, u64::saturating_add);
    groups.extend(includes.iter().flat_map(|include| include.groups.iter().cloned()));
    builder.check_groups(&groups)?;
    builder.link_parents(&mut groups, &tables)?;
    let mut joints = builder.joints(&joint.unwrap_or_default(), &groups)?;
    builder.add_included_joints(&mut joints, &includes, own_count)?;
    let actions = builder.actions(&action.unwrap_or_default(), &settings, &groups, &joints)?;
    let followed = camera.follow.map(|name| builder.followed(&name, &groups)).transpose()?;
    let probe = |(index, table)| {
        let probe = Probe::new(index, table, &mut builder.palette);
        probe.map_err(|invalid| builder.invalid(&format!("query[{index}]"), invalid))
    };
    let probes = query.iter().flatten().enumerate().map(probe).collect::<Result<_>>()?;

    let mut warnings = builder.unused_layers(&world, &actions);
    warnings.extend(builder.simplified_hulls(&groups[..tables.len()]));
    warnings.extend(includes.iter().flat_map(|include| include.warnings.iter().cloned()));
    warnings
        .extend(groups.is_empty().then(|| document.refusal("the scene has no bodies").to_string()));
    let settings = builder.palette.ignore(settings, &world.ignore_layers.unwrap_or_default().0);
    Ok(Scene {
        settings,
        seconds: world.seconds.unwrap_or(10.0),
        groups,
        joints,
        actions,
        probes,
        palette: builder.palette,
        camera_settings,
        followed,
        resumes: None,
        origin: document.origin(size, includes.iter().map(|include| include.checksum)),
        warnings,
    })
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
    palette: Palette,
    /// The list and the table that each group comes from.
    origins: Vec<(&'static str, usize)>,
}

impl Builder<'_> {
    fn invalid(&self, path: &str, Invalid { key, problem, item, within, .. }: Invalid) -> Error {
        let item = item.map_or(String::new(), |(list, index)| format!("{list}[{index}]"));
        let parts: Vec<&str> =
            [path, within, &item, key].into_iter().filter(|part| !part.is_empty()).collect();
        self.document.fault(&parts.join("."), problem)
    }

    fn in_body(&self, index: usize, invalid: Invalid) -> Error {
        let (list, table) = self.origins[index];
        self.invalid(&format!("{list}[{table}]"), invalid)
    }

    fn settings(&self, world: &WorldTable, water: Option<&WaterTable>) -> Result<Settings> {
        let mut settings =
            Settings::default().quality(world.quality.map(Into::into).unwrap_or_default());
        overlay!(world => settings; gravity, timestep, substeps, sweeps, bounce_threshold, events);
        overlay!(world => settings; sleep, sleep_velocity, sleep_angular_velocity);
        overlay!(world => settings; recycle_contacts, initial_contacts);
        if let Some(BoundsTable { min, max }) = world.bounds {
            let [lower, upper] = settings.bounds;
            settings.bounds = [min.map_or(lower, Into::into), max.map_or(upper, Into::into)];
        }
        let seconds =
            limits::number("seconds", world.seconds.unwrap_or(0.0) as f32, limits::SECONDS);
        settings.check().and(seconds).map_err(|invalid| self.invalid("world", invalid))?;
        settings.water = water
            .map(sea::water)
            .transpose()
            .map_err(|(path, invalid)| self.invalid(&path, invalid))?;
        Ok(settings)
    }

    fn group(&mut self, index: usize, table: &BodyTable, seed: u64) -> Result<Group> {
        self.origins.push(("body", index));
        let parts = Patch::new(table, &mut self.palette).and_then(|patch| {
            Ok((patch, Layout::new(table.repeat.as_ref(), table.shell.as_ref())?))
        });
        let (patch, layout) = parts.map_err(|invalid| self.in_body(index, invalid))?;
        Ok(Group {
            name: table.name.clone().unwrap_or_else(|| format!("body{index}")),
            body: patch.start(patch.describe(Body::dynamic())),
            layout,
            grows: table.grows.clone().map_or(Axes::NONE, Into::into),
            seed,
            pivot: None,
            parent: None,
            depth: 0,
        })
    }

    fn includes(
        &mut self,
        whole: Option<&str>,
        tables: &[IncludeTable],
        seeds: &mut Random,
    ) -> Result<Vec<Include>> {
        let mut all = Vec::new();
        if let Some(file) = whole {
            let table =
                IncludeTable { file: file.into(), name: Some(String::new()), ..Default::default() };
            all.push(
                Include::new(&table, 0, &mut self.palette)
                    .map_err(|invalid| Error::File(invalid.problem))?,
            );
        }
        for (index, table) in tables.iter().enumerate() {
            let include = Include::new(table, seeds.bits(), &mut self.palette);
            all.push(
                include.map_err(|invalid| self.invalid(&format!("include[{index}]"), invalid))?,
            );
        }
        for (index, include) in all.iter().enumerate() {
            self.origins.extend(include.groups.iter().map(|_| ("include", index)));
        }
        Ok(all)
    }

    fn add_included_joints(
        &self,
        joints: &mut Vec<Joints>,
        includes: &[Include],
        mut first: u64,
    ) -> Result<()> {
        let mut total: u64 = joints.iter().map(|own| own.ends.len() as u64).sum();
        for (index, include) in includes.iter().enumerate() {
            total += include.joint_count();
            if total > MAX_JOINTS as u64 {
                let problem = format!("makes {total} joints, but the limit is {MAX_JOINTS}");
                return Err(self.document.fault(&format!("include[{index}].repeat"), problem));
            }
            joints.extend(include.joints(first as usize));
            first += include.body_count();
        }
        Ok(())
    }

    fn resize(&self, groups: &mut [Group], size: u64) -> Result<()> {
        if !(1..=MAX_BODIES as u64).contains(&size) {
            Err(self
                .document
                .refusal(format_args!("--bodies is {size}, but the limits are 1 and {MAX_BODIES}")))
        } else if !sizing::resize(groups, size) {
            Err(self.document.refusal(
                "--bodies needs a scene with a repeated body that `grows`, such as `stacks`",
            ))
        } else {
            Ok(())
        }
    }

    fn check_groups(&self, groups: &[Group]) -> Result<()> {
        let mut total = 0_u64;
        for (index, group) in groups.iter().enumerate() {
            let fault = |invalid| self.in_body(index, invalid);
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

    fn roster<'g>(&self, groups: &'g [Group]) -> Result<Roster<'g>> {
        Roster::new(groups).map_err(|(index, invalid)| self.in_body(index, invalid))
    }

    fn followed(&self, name: &str, groups: &[Group]) -> Result<usize> {
        let named = self.roster(groups)?.find_one("follow", name);
        Ok(named.map_err(|invalid| self.invalid("camera", invalid))?.bodies.start)
    }

    fn link_parents(&self, groups: &mut [Group], tables: &[BodyTable]) -> Result<()> {
        let roster = self.roster(groups)?;
        let find = |(index, table): (usize, &BodyTable)| {
            let named =
                table.parent.as_ref().map(|name| roster.find_one("parent", name)).transpose();
            Ok(named
                .map_err(|invalid| self.in_body(index, invalid))?
                .map(|named| (named.group, named.copy)))
        };
        let parents: Vec<Option<(usize, usize)>> =
            tables.iter().enumerate().map(find).collect::<Result<_>>()?;
        for index in (0..parents.len()).filter(|&index| parents[index].is_some()) {
            let line = std::iter::successors(Some(index), |&group| Some(parents[group]?.0));
            let line: Vec<usize> = line.take(MAX_ANCESTORS as usize + 2).collect();
            if (1..line.len()).any(|k| line[..k].contains(&line[k])) {
                return Err(
                    self.in_body(index, Invalid::new("parent", "leads into a cycle of parents"))
                );
            }
            let placed = line
                .iter()
                .rev()
                .map(|&group| groups[group].body.clone())
                .reduce(|parent, child| child.under(&parent));
            let check = limits::ancestors(line.len() as u32 - 1)
                .and(placed.iter().try_for_each(Body::check));
            check.map_err(|invalid| self.in_body(index, invalid))?;
            (groups[index].parent, groups[index].depth) = (parents[index], line.len() - 1);
        }
        Ok(())
    }

    fn joints(&self, tables: &[JointTable], groups: &[Group]) -> Result<Vec<Joints>> {
        let (roster, mut names, mut total) = (self.roster(groups)?, HashSet::new(), 0);
        let joints = |(index, table)| {
            let fault = |invalid| self.invalid(&format!("joint[{index}]"), invalid);
            let joints = Joints::new(index, table, groups, &roster).map_err(fault)?;
            total += joints.ends.len();
            if !names.insert(joints.name.clone()) {
                return Err(fault(Invalid::new(
                    "name",
                    format!("`{}` is taken, and names must be unique", joints.name),
                )));
            } else if total > MAX_JOINTS {
                return Err(fault(Invalid::new(
                    "body",
                    format!("makes {total} joints, but the limit is {MAX_JOINTS}"),
                )));
            }
            Ok(joints)
        };
        tables.iter().enumerate().map(joints).collect()
    }

    fn actions(
        &mut self,
        tables: &[ActionTable],
        settings: &Settings,
        groups: &[Group],
        joints: &[Joints],
    ) -> Result<Vec<Action>> {
        let roster = self.roster(groups)?;
        let action = |(index, table)| {
            let action = Action::new(table, settings, groups, joints, &roster, &mut self.palette);
            action.map_err(|invalid| self.invalid(&format!("action[{index}]"), invalid))
        };
        let actions: Vec<Action> = tables.iter().enumerate().map(action).collect::<Result<_>>()?;
        for (index, action) in actions.iter().enumerate() {
            action
                .check_among(&actions)
                .map_err(|invalid| self.invalid(&format!("action[{index}]"), invalid))?;
        }
        Ok(actions)
    }

    fn simplified_hulls(&self, groups: &[Group]) -> Vec<String> {
        let is_simplified =
            |shape: &Shape| matches!(shape, Shape::Convex(hull) if hull.is_simplified());
        let warn = |(index, group): (usize, &Group)| {
            let collider = group.body.colliders.iter().position(|own| is_simplified(&own.shape));
            let problem = "has a hull past the limit of 255 triangles, which was simplified";
            Some(
                self.document
                    .fault(&format!("body[{index}].collider[{}]", collider?), problem)
                    .to_string(),
            )
        };
        groups.iter().enumerate().filter_map(warn).take(10).collect()
    }

    /// Such a layer is harmless, but more likely misspelt.
    fn unused_layers(&self, world: &WorldTable, actions: &[Action]) -> Vec<String> {
        let in_actions = actions
            .iter()
            .enumerate()
            .map(|(index, action)| (format!("action[{index}]"), &action.table.ignore_layers));
        let lists = std::iter::once(("world".to_owned(), &world.ignore_layers)).chain(in_actions);
        let warn = |(path, pairs): (String, &Option<LayerPairs>)| {
            let problem = self.palette.unused_layers(&pairs.as_ref()?.0).next()?;
            Some(self.document.fault(&format!("{path}.ignore_layers"), problem).to_string())
        };
        lists.filter_map(warn).take(10).collect()
    }
}
