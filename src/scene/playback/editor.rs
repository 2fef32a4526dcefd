//! [`Editor`]: changes a playback by tables that are written as in a scene file.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};

use super::perform::{self, Failure};
use super::player::Playback;
use crate::error::Invalid;
use crate::model::Random;
use crate::model::limits::MAX_BODIES;
use crate::scene::build::edits::{self, EnvironmentTable, refusal};
use crate::scene::build::{Action, Assets, BodyGroup, change_joint, check_joint, joint};
use crate::scene::format::tables::{BodyTable, JointTable};
use crate::{BodyHandle, Collider, Error, JointHandle, QueryFilter, Result, World};

/// Each call takes its table as TOML, and validates it for all of its targets before it changes any.
pub struct Editor {
    /// Neighbouring worlds with the same materials and layers share one, and so share new meshes.
    assets: Vec<Assets>,
    /// For each world, its place in `assets`.
    assets_of: Vec<usize>,
}

impl Editor {
    /// An editor for this playback only.
    pub fn new(playback: &Playback) -> Self {
        let (mut assets, mut assets_of) = (Vec::<Assets>::new(), Vec::new());
        for script in &playback.scripts {
            if !assets.last().is_some_and(|last| last.has_names_of(&script.scene.assets)) {
                assets.push(script.scene.assets.clone());
            }
            assets_of.push(assets.len() - 1);
        }
        Self { assets, assets_of }
    }

    fn assets(&mut self, world: usize) -> &mut Assets {
        &mut self.assets[self.assets_of[world]]
    }

    /// Adds the bodies of a `[[body]]` table to each of these worlds. Returns them world by world.
    pub fn add_bodies(
        &mut self,
        playback: &mut Playback,
        worlds: &[usize],
        text: &str,
    ) -> Result<Vec<BodyHandle>> {
        let table: BodyTable = edits::read(text, &[])?;
        let name = table.name.clone().unwrap_or_default();
        let mut planned = Vec::new();
        for &world in worlds {
            playback.world.world_settings(world)?;
            check_name(&name, playback.bodies_matching(world, &name).len())?;
            let parent = table.parent.as_deref().map(|name| find_parent(playback, world, name));
            // As for the scene's own bodies, each world has other jitter.
            let seed = playback.scripts[world].scene.seed as u64;
            let seed = Random(seed ^ (u64::from(crc32fast::hash(name.as_bytes())) << 32)).bits();
            let group = BodyGroup::new(name.clone(), &table, seed, self.assets(world));
            let group =
                group.and_then(|group| group.body.check().map(|()| group)).map_err(refusal)?;
            if group.count().saturating_mul(worlds.len() as u64) > MAX_BODIES as u64 {
                return Err(Error::Limit(format!("the limit for a batch is {MAX_BODIES} bodies")));
            }
            planned.push((world, parent.transpose()?, group));
        }

        let (mut handles, mut names) = (Vec::new(), Vec::new());
        for (world, parent, group) in planned {
            for (name, body) in group.bodies() {
                let added = match parent {
                    Some(parent) => playback.world.add_child(parent, body),
                    None => playback.world.add_bodies_in(world, [body]).map(|added| added[0]),
                };
                handles.push(added.inspect_err(|_| _ = playback.world.remove_bodies(&handles))?);
                names.push((world, name));
            }
        }
        for &world in worlds {
            playback.scripts[world].added_bodies.retain(|body| playback.world.contains(body));
        }
        for ((world, name), &handle) in names.into_iter().zip(&handles) {
            playback.scripts[world].added_bodies.push(name, handle);
        }
        Ok(handles)
    }

    /// Adds the joint of a `[[joint]]` table between each pair of bodies. The table names no bodies.
    pub fn add_joints(
        &self,
        playback: &mut Playback,
        ends: &[(BodyHandle, Option<BodyHandle>)],
        text: &str,
    ) -> Result<Vec<JointHandle>> {
        let table: JointTable = edits::read(text, &[])?;
        if !table.body.is_empty() || table.connected_body.is_some() || table.chain.is_some() {
            let problem = "`body`, `connected_body` and `chain` are only for a scene's own joints";
            return Err(Error::Scene(problem.into()));
        }
        let description = joint(&table).map_err(refusal)?;
        let mut by_world = BTreeMap::<usize, Vec<usize>>::new();
        for (index, &(body, _)) in ends.iter().enumerate() {
            by_world.entry(playback.world.world_of_live(body)?).or_default().push(index);
        }
        let name = table.name.unwrap_or_else(|| {
            let counts = by_world.keys().map(|&world| playback.scripts[world].added_joints.count());
            format!("added{}", counts.max().unwrap_or(0))
        });
        for &world in by_world.keys() {
            check_name(&name, playback.joints_matching(world, &name).len())?;
        }

        let joints = ends.iter().map(|&(body, connected)| (body, connected, description.clone()));
        let handles = playback.world.add_joints(joints)?;
        for (world, indices) in by_world {
            let added = &mut playback.scripts[world].added_joints;
            added.retain(|joint| playback.world.joint(joint).is_ok());
            for (copy, &index) in indices.iter().enumerate() {
                let name =
                    if indices.len() == 1 { name.clone() } else { format!("{name}[{copy}]") };
                added.push(name, handles[index]);
            }
        }
        Ok(handles)
    }

    /// Performs the actions in the list `item` now: one on all of the bodies, or one on each.
    pub fn act_on_bodies(
        &mut self,
        playback: &mut Playback,
        bodies: &[BodyHandle],
        text: &str,
    ) -> Result<()> {
        let tables = edits::action_tables(text, bodies.len())?;
        let (mut actions, mut parents) = (HashMap::<_, Action>::new(), HashMap::new());
        let mut planned = Vec::new();
        for (index, &body) in bodies.iter().enumerate() {
            let (world, item) = (playback.world.world_of_live(body)?, index % tables.len());
            let key = (item, self.assets_of[world]);
            if let Entry::Vacant(entry) = actions.entry(key) {
                entry.insert(edits::body_action(&tables[item], self.assets(world))?);
            }
            let action = &actions[&key];
            let parent = match action.parent_name() {
                None => playback.world.parent(body)?,
                Some("") => None,
                Some(name) => Some(match parents.get(&(item, world)) {
                    Some(&parent) => parent,
                    None => {
                        *parents.entry((item, world)).or_insert(find_parent(playback, world, name)?)
                    }
                }),
            };
            let mut ancestors =
                std::iter::successors(parent, |&of| playback.world.parent(of).ok()?);
            if ancestors.any(|ancestor| ancestor == body) {
                return Err(refusal(Invalid::new("parent", "would make a body its own ancestor")));
            }
            action
                .check_on(playback.world.body_description(body)?, parent.is_some())
                .map_err(refusal)?;
            planned.push((body, key, parent));
        }
        for (body, key, parent) in planned {
            perform::on_bodies(&actions[&key], &mut playback.world, &[body], parent.as_slice())
                .map_err(into_error)?;
        }
        Ok(())
    }

    /// The same for joints.
    pub fn act_on_joints(
        &mut self,
        world: &mut World,
        joints: &[JointHandle],
        text: &str,
    ) -> Result<()> {
        let tables = edits::action_tables(text, joints.len())?;
        let action = |table| edits::joint_action(table, self.assets(0));
        let actions: Vec<_> = tables.into_iter().map(action).collect::<Result<_>>()?;
        for (&handle, action) in joints.iter().zip(actions.iter().cycle()) {
            let changed =
                change_joint(world.joint(handle)?.clone(), &action.table).map_err(refusal)?;
            check_joint(&changed).map_err(refusal)?;
        }
        let mut planned = joints.iter().zip(actions.iter().cycle());
        planned.try_for_each(|(&joint, action)| {
            perform::on_joints(action, world, &[joint]).map_err(into_error)
        })
    }

    /// Changes the `gravity`, `ignore_layers`, `water`, `air` or `pool` of these worlds.
    pub fn change_worlds(&mut self, batch: &mut World, worlds: &[usize], text: &str) -> Result<()> {
        let table: EnvironmentTable = edits::read(text, &[])?;
        let changed = |&world: &usize| {
            table.apply(batch.world_settings(world)?.clone(), self.assets(world)).map_err(refusal)
        };
        let changed: Vec<_> = worlds.iter().map(changed).collect::<Result<_>>()?;
        let mut planned = worlds.iter().zip(changed);
        planned.try_for_each(|(&world, settings)| batch.set_world_settings(world, settings))
    }

    /// The `collider`, and the filter by `layers` and `triggers`, of a query in any world.
    pub fn query(&mut self, text: &str) -> Result<(Option<Collider>, QueryFilter)> {
        let (shape, filter) = edits::query(text, self.assets(0))?;
        if filter.get_layers() != u32::MAX {
            for assets in &mut self.assets[1..] {
                if edits::query(text, assets)?.1 != filter {
                    return Err(refusal(Invalid::new("layers", "are not the same in all worlds")));
                }
            }
        }
        Ok((shape, filter))
    }
}

/// `namesakes` is how many things the name selects already.
fn check_name(name: &str, namesakes: usize) -> Result<()> {
    let problem = match namesakes {
        _ if name.is_empty() || name.contains('*') => "must not be empty, or have a `*`".into(),
        0 => return Ok(()),
        _ => format!("`{name}` is taken, and names must be unique"),
    };
    Err(refusal(Invalid::new("name", problem)))
}

fn find_parent(playback: &Playback, world: usize, name: &str) -> Result<BodyHandle> {
    match playback.bodies_matching(world, name)[..] {
        [(_, parent)] => Ok(parent),
        ref found => {
            let problem = format!("needs one body, but `{name}` selects {}", found.len());
            Err(refusal(Invalid::new("parent", problem)))
        }
    }
}

fn into_error(failure: Failure) -> Error {
    match failure {
        Failure::Refused(error) => refusal(error),
        Failure::Other(error) => error,
    }
}
