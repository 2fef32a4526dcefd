//! Adds a scene's bodies and joints to a world.

use std::collections::HashMap;

use crate::scene::build::SceneData;
use crate::{BodyHandle, JointHandle, Result, World};

/// Adds the bodies, parents before their children. Returns their names and handles by body index.
pub fn add_bodies(
    scene: &SceneData,
    world: &mut World,
    world_index: usize,
) -> Result<(Vec<String>, Vec<BodyHandle>)> {
    let mut by_group: Vec<Vec<(String, BodyHandle)>> = vec![Vec::new(); scene.groups.len()];
    let mut order: Vec<usize> = (0..scene.groups.len()).collect();
    order.sort_by_key(|&index| scene.groups[index].depth);
    for index in order {
        let parent = scene.groups[index].parent.map(|(group, copy)| by_group[group][copy].1);
        for (name, body) in scene.groups[index].bodies() {
            let handle = match parent {
                Some(parent) => world.add_child(parent, body)?,
                None => world.add_bodies_in(world_index, [body])?[0],
            };
            by_group[index].push((name, handle));
        }
    }
    Ok(by_group.into_iter().flatten().unzip())
}

/// The handles of each joint group, and the name of each joint.
pub type AddedJoints = (Vec<Vec<JointHandle>>, HashMap<JointHandle, String>);

/// Adds the joints of all worlds, in one call. Each scene comes with the handle for each body index.
pub fn add_joints<'a>(
    scenes: impl Iterator<Item = (&'a SceneData, &'a [BodyHandle])> + Clone,
    world: &mut World,
) -> Result<Vec<AddedJoints>> {
    let groups = scenes
        .clone()
        .flat_map(|(scene, bodies)| scene.joints.iter().map(move |group| (group, bodies)));
    let handles = world.add_joints(groups.flat_map(|(group, bodies)| {
        group.ends.iter().map(|&(body, connected)| {
            (bodies[body], connected.map(|index| bodies[index]), group.joint.clone())
        })
    }))?;
    let mut rest = handles.into_iter();
    let joints_of = |(scene, _): (&SceneData, _)| {
        let groups = &scene.joints;
        let by_group: Vec<Vec<_>> =
            groups.iter().map(|group| rest.by_ref().take(group.ends.len()).collect()).collect();
        let names = groups.iter().flat_map(|group| (0..group.ends.len()).map(|i| group.name_of(i)));
        let names = by_group.iter().flatten().copied().zip(names).collect();
        (by_group, names)
    };
    Ok(scenes.map(joints_of).collect())
}
