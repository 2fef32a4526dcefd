//! Builds a scene from its document, table by table, and traces every error to its key.

use std::collections::HashSet;
use std::path::Path;

use super::actions::{Action, Timeline, check_joint_changes, resolve_weather};
use super::assets::Assets;
use super::bodies::{self, BodyGroup, BodyNames};
use super::includes::Include;
use super::joints::JointGroup;
use super::key_error::KeyError;
use super::queries::Query;
use super::scene_data::SceneData;
use super::{warnings, water};
use crate::error::Invalid;
use crate::model::Framing;
use crate::model::Random;
use crate::model::limits::{self, MAX_ANCESTORS, MAX_BODIES, MAX_JOINTS};
use crate::scene::format::tables::{
    ActionTable, BodyTable, BoundsTable, Header, IncludeTable, JointTable, QueryTable, RootTable,
    VERSION, WorldTable,
};
use crate::scene::format::values::overlay;
use crate::scene::format::{Document, SceneInputs};
use crate::{Body, Error, Result, Settings};

/// Builds and validates the scene that `document` describes.
///
/// Paths in the document are relative to `folder`. `gltf_file` is given if a glTF file is opened
/// as the scene itself, and `body_count` if the scene is to be resized.
pub fn build_scene(
    document: &Document,
    folder: &Path,
    gltf_file: Option<&str>,
    body_count: Option<u64>,
) -> Result<SceneData> {
    let mut root = read_root(document)?;
    let (world, body_tables) =
        (root.world.take().unwrap_or_default(), root.body.take().unwrap_or_default());
    let mut builder = Builder { document, assets: Assets::new(folder), group_tables: Vec::new() };
    let settings = water::with_fluids(builder.settings(&world)?, &root)
        .map_err(|KeyError { path, problem }| document.error_at(&path, problem))?;
    for (name, table) in root.materials.iter().flatten() {
        let added = builder.assets.add_material(name, table);
        added.map_err(|invalid| builder.error(&format!("materials.{name}"), invalid))?;
    }

    // Each `[[body]]` and each `[[include]]` draws one seed, in that order.
    let (seed, include_tables) = (world.seed.unwrap_or(0), root.include.unwrap_or_default());
    let mut seeds = Random(seed as u64);
    let group = |(index, table)| builder.body_group(index, table, seeds.bits());
    let mut groups: Vec<_> = body_tables.iter().enumerate().map(group).collect::<Result<_>>()?;
    if let Some(body_count) = body_count {
        builder.resize(&mut groups, body_count)?;
    }
    let includes = builder.includes(gltf_file, &include_tables, &mut seeds)?;

    // A glTF file's camera is used only if that file is the scene itself, and the camera is valid.
    let gltf_camera = gltf_file.and_then(|_| includes[0].camera.clone());
    let gltf_camera = gltf_camera.filter(|table| Framing::from_table(table).is_ok());
    let camera_table = root.camera.or(gltf_camera).unwrap_or_default();
    let camera =
        Framing::from_table(&camera_table).map_err(|invalid| builder.error("camera", invalid))?;

    let first_included_body = groups.iter().map(BodyGroup::count).fold(0, u64::saturating_add);
    groups.extend(includes.iter().flat_map(|include| include.groups.iter().cloned()));
    builder.check_groups(&groups)?;
    builder.link_parents(&mut groups, &body_tables)?;

    let mut joints = builder.joints(&root.joint.unwrap_or_default(), &groups)?;
    builder.add_included_joints(&mut joints, &includes, first_included_body)?;
    let actions = builder.actions(&root.action.unwrap_or_default(), &settings, &groups, &joints)?;
    let followed_body =
        camera_table.follow.map(|name| builder.followed_body(&name, &groups)).transpose()?;
    let queries = builder.queries(&root.query.unwrap_or_default())?;

    let assets = builder.assets;
    let mut warnings = warnings::unused_layers(document, &assets, &world, &actions);
    warnings.extend(warnings::simplified_hulls(document, &groups[..body_tables.len()]));
    warnings.extend(warnings::incomplete_hulls(document, &groups[..body_tables.len()]));
    warnings.extend(warnings::short_lines(document, &groups, &joints));
    warnings.extend(warnings::unused_hydrodynamics(document, &body_tables, &settings, &actions));
    warnings.extend(includes.iter().flat_map(|include| include.warnings.iter().cloned()));
    warnings.extend(assets.warnings.iter().cloned());
    if groups.is_empty() {
        warnings.push(document.error("the scene has no bodies").to_string());
    }
    let checksums = includes.iter().map(|include| include.checksum).collect();
    let inputs = SceneInputs::new(document, body_count, checksums, assets.motion_checksums.clone());
    Ok(SceneData {
        // The collision matrix comes last, when every layer has its number.
        settings: assets.with_ignored_layers(settings, &world.ignore_layers.unwrap_or_default().0),
        seed,
        seed_count: body_tables.len() + include_tables.len(),
        seconds: world.seconds.unwrap_or(10.0),
        groups,
        joints,
        actions,
        queries,
        assets,
        camera,
        followed_body,
        inputs,
        warnings,
    })
}

/// Deserializes the document. A file of another version is refused for its version, and not for
/// the unknown keys that it may have.
fn read_root(document: &Document) -> Result<RootTable> {
    let root = document.deserialize::<RootTable>();
    let version = match &root {
        Ok(root) => root.version,
        Err(_) => document.deserialize::<Header>()?.version,
    };
    match version {
        None | Some(VERSION) => root,
        Some(other) => Err(document.error_at(
            "version",
            format_args!("is {other}, but this Flotsam reads version {VERSION}"),
        )),
    }
}

struct Builder<'a> {
    document: &'a Document<'a>,
    assets: Assets,
    /// The table that each body group comes from, such as `("include", 2)`.
    group_tables: Vec<(&'static str, usize)>,
}

impl Builder<'_> {
    /// Locates an error from the table at `path` in the document.
    fn error(&self, path: &str, error: impl Into<KeyError>) -> Error {
        let KeyError { path, problem } = KeyError::inside(path, error);
        self.document.error_at(&path, problem)
    }

    /// Locates an error about a body group in the table that the group comes from.
    fn group_error(&self, group: usize, invalid: Invalid) -> Error {
        let (list, index) = self.group_tables[group];
        self.error(&format!("{list}[{index}]"), invalid)
    }

    fn settings(&self, world: &WorldTable) -> Result<Settings> {
        let mut settings =
            Settings::default().quality(world.quality.map(Into::into).unwrap_or_default());
        overlay!(world => settings; gravity, timestep, substeps, sweeps, bounce_threshold, events);
        overlay!(world => settings; sleep, sleep_velocity, sleep_angular_velocity);
        settings.adaptive = world.substeps.is_none() && world.sweeps.is_none();
        overlay!(world => settings; recycle_contacts, initial_contacts, memory_budget, fuse_islands);
        if let Some(BoundsTable { min, max }) = world.bounds {
            let [lower, upper] = settings.bounds;
            settings.bounds = [min.map_or(lower, Into::into), max.map_or(upper, Into::into)];
        }
        let seconds =
            limits::number("seconds", world.seconds.unwrap_or(0.0) as f32, limits::SECONDS);
        settings.check().and(seconds).map_err(|invalid| self.error("world", invalid))?;
        Ok(settings)
    }

    fn body_group(&mut self, index: usize, table: &BodyTable, seed: u64) -> Result<BodyGroup> {
        self.group_tables.push(("body", index));
        let name = table.name.clone().unwrap_or_else(|| format!("body{index}"));
        BodyGroup::new(name, table, seed, &mut self.assets)
            .map_err(|invalid| self.group_error(index, invalid))
    }

    /// Imports `gltf_file`, if there is one, and then the file of each table.
    fn includes(
        &mut self,
        gltf_file: Option<&str>,
        tables: &[IncludeTable],
        seeds: &mut Random,
    ) -> Result<Vec<Include>> {
        let mut includes = Vec::new();
        if let Some(file) = gltf_file {
            // With an empty name, the bodies' names get no prefix.
            let table =
                IncludeTable { file: file.into(), name: Some(String::new()), ..Default::default() };
            let include = Include::new(&table, 0, &mut self.assets);
            includes.push(include.map_err(|invalid| Error::File(invalid.problem))?);
        }
        for (index, table) in tables.iter().enumerate() {
            let include = Include::new(table, seeds.bits(), &mut self.assets)
                .map_err(|invalid| self.error(&format!("include[{index}]"), invalid))?;
            includes.push(include);
        }
        for (index, include) in includes.iter().enumerate() {
            self.group_tables.extend(include.groups.iter().map(|_| ("include", index)));
        }
        Ok(includes)
    }

    /// `first_body` is the index of the first body of the first include.
    fn add_included_joints(
        &self,
        joints: &mut Vec<JointGroup>,
        includes: &[Include],
        mut first_body: u64,
    ) -> Result<()> {
        let mut total: u64 = joints.iter().map(|group| group.ends.len() as u64).sum();
        for (index, include) in includes.iter().enumerate() {
            total += include.joint_count();
            if total > MAX_JOINTS as u64 {
                let problem = format!("makes {total} joints, but the limit is {MAX_JOINTS}");
                return Err(self.document.error_at(&format!("include[{index}].repeat"), problem));
            }
            joints.extend(include.joint_groups(first_body as usize));
            first_body += include.body_count();
        }
        Ok(())
    }

    fn resize(&self, groups: &mut [BodyGroup], body_count: u64) -> Result<()> {
        if !(1..=MAX_BODIES as u64).contains(&body_count) {
            Err(self.document.error(format_args!(
                "--bodies is {body_count}, but the limits are 1 and {MAX_BODIES}"
            )))
        } else if !bodies::resize(groups, body_count) {
            Err(self.document.error(
                "--bodies needs a scene with a repeated body that `grows`, such as `stacks`",
            ))
        } else {
            Ok(())
        }
    }

    /// Checks each group's body, and that its copies are neither too many nor too far away.
    fn check_groups(&self, groups: &[BodyGroup]) -> Result<()> {
        let mut total = 0_u64;
        for (index, group) in groups.iter().enumerate() {
            let error = |invalid| self.group_error(index, invalid);
            group.body.check().map_err(error)?;
            let key = group.layout.key();
            total = total.saturating_add(group.count());
            if total > MAX_BODIES as u64 {
                let problem = format!("makes {total} bodies, but the limit is {MAX_BODIES}");
                return Err(error(Invalid::new(key, problem)));
            }
            let limit = *limits::COORDINATE.end();
            if (group.body.position.abs() + group.max_offset()).max_element() > limit {
                let problem = format!("reaches past the limit of {limit} m");
                return Err(error(Invalid::new(key, problem)));
            }
        }
        Ok(())
    }

    fn body_names<'g>(&self, groups: &'g [BodyGroup]) -> Result<BodyNames<'g>> {
        BodyNames::new(groups).map_err(|(group, invalid)| self.group_error(group, invalid))
    }

    fn followed_body(&self, name: &str, groups: &[BodyGroup]) -> Result<usize> {
        let selection = self.body_names(groups)?.find_one("follow", name);
        Ok(selection.map_err(|invalid| self.error("camera", invalid))?.bodies.start)
    }

    /// Resolves each table's `parent`, and sets its group's `parent` and `depth`.
    fn link_parents(&self, groups: &mut [BodyGroup], tables: &[BodyTable]) -> Result<()> {
        let names = self.body_names(groups)?;
        let mut parents = vec![None; groups.len()];
        for (index, table) in tables.iter().enumerate() {
            let Some(name) = &table.parent else { continue };
            let parent = names
                .find_one("parent", name)
                .map_err(|invalid| self.group_error(index, invalid))?;
            parents[index] = Some((parent.group, parent.first_copy));
        }
        for index in (0..parents.len()).filter(|&index| parents[index].is_some()) {
            // The group and its ancestors, cut off at one more than the limit allows.
            let chain = std::iter::successors(Some(index), |&group| Some(parents[group]?.0));
            let chain: Vec<usize> = chain.take(MAX_ANCESTORS as usize + 2).collect();
            if (1..chain.len()).any(|i| chain[..i].contains(&chain[i])) {
                let invalid = Invalid::new("parent", "leads into a cycle of parents");
                return Err(self.group_error(index, invalid));
            }
            // The scale that the body inherits may take its colliders past the limits.
            let scaled_body = chain
                .iter()
                .rev()
                .map(|&group| groups[group].body.clone())
                .reduce(|parent, child| child.with_parent_scale(&parent));
            limits::ancestors(chain.len() as u32 - 1)
                .and(scaled_body.iter().try_for_each(Body::check))
                .map_err(|invalid| self.group_error(index, invalid))?;
            (groups[index].parent, groups[index].depth) = (parents[index], chain.len() - 1);
        }
        Ok(())
    }

    fn joints(&self, tables: &[JointTable], groups: &[BodyGroup]) -> Result<Vec<JointGroup>> {
        let body_names = self.body_names(groups)?;
        let (mut joint_names, mut total) = (HashSet::new(), 0);
        let build = |(index, table)| {
            let error = |error: KeyError| self.error(&format!("joint[{index}]"), error);
            let joints = JointGroup::new(index, table, groups, &body_names).map_err(error)?;
            total += joints.ends.len();
            if !joint_names.insert(joints.name.clone()) {
                let problem = format!("`{}` is taken, and names must be unique", joints.name);
                return Err(error(Invalid::new("name", problem).into()));
            } else if total > MAX_JOINTS {
                let problem = format!("makes {total} joints, but the limit is {MAX_JOINTS}");
                return Err(error(Invalid::new("body", problem).into()));
            }
            Ok(joints)
        };
        tables.iter().enumerate().map(build).collect()
    }

    fn actions(
        &mut self,
        tables: &[ActionTable],
        settings: &Settings,
        groups: &[BodyGroup],
        joints: &[JointGroup],
    ) -> Result<Vec<Action>> {
        let names = self.body_names(groups)?;
        // Of two groups with one name, the first is meant.
        let joint_names = joints.iter().enumerate().rev();
        let joint_names = joint_names.map(|(index, group)| (group.name.as_str(), index)).collect();
        let build = |(index, table)| {
            Action::new(table, settings, groups, &joint_names, &names, &mut self.assets)
                .map_err(|invalid| self.error(&format!("action[{index}]"), invalid))
        };
        let mut actions: Vec<Action> =
            tables.iter().enumerate().map(build).collect::<Result<_>>()?;
        let timeline = Timeline::new(&actions);
        for (index, action) in actions.iter().enumerate() {
            action
                .check_in_timeline(&timeline)
                .map_err(|invalid| self.error(&format!("action[{index}]"), invalid))?;
        }
        check_joint_changes(&actions, joints)
            .and_then(|()| resolve_weather(&mut actions, settings))
            .map_err(|(index, error)| self.error(&format!("action[{index}]"), error))?;
        Ok(actions)
    }

    fn queries(&mut self, tables: &[QueryTable]) -> Result<Vec<Query>> {
        let build = |(index, table)| {
            Query::new(index, table, &mut self.assets)
                .map_err(|invalid| self.error(&format!("query[{index}]"), invalid))
        };
        tables.iter().enumerate().map(build).collect()
    }
}
