use std::collections::{BTreeSet, HashMap};

use super::Scene;
use super::actions::Action;
use super::bookmark::Bookmark;
use super::origin::Origin;
use super::palette::Palette;
use super::probes::{Answer, Probe};
use crate::{BodyHandle, BodyKind, Error, EventKind, JointHandle, Result, Snapshot, World};

/// A scene that runs in a world, with its actions.
pub struct Playback {
    world: World,
    /// Both in the scene's order.
    names: Vec<String>,
    handles: Vec<BodyHandle>,
    numbers: HashMap<BodyHandle, usize>,
    /// Table by table.
    joints: Vec<Vec<JointHandle>>,
    joint_names: HashMap<JointHandle, String>,
    /// The bodies that were hit in the last step, if an action asks.
    struck: BTreeSet<BodyHandle>,
    /// Each with its place in the file. The first to begin is last.
    timeline: Vec<(usize, Action)>,
    /// Those of them that have not begun.
    waiting: Vec<(usize, Action)>,
    running: Vec<(usize, Action)>,
    probes: Vec<Probe>,
    palette: Palette,
    followed: Option<BodyHandle>,
    origin: Origin,
    steps: u64,
}

impl std::fmt::Debug for Playback {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Playback").field("world", &self.world).finish_non_exhaustive()
    }
}

impl Playback {
    pub(super) fn new(scene: &Scene, mut world: World) -> Result<Self> {
        let mut added: Vec<Vec<(String, BodyHandle)>> = vec![Vec::new(); scene.groups.len()];
        let mut order: Vec<usize> = (0..scene.groups.len()).collect();
        order.sort_by_key(|&index| scene.groups[index].depth);
        for index in order {
            let parent = scene.groups[index].parent.map(|(group, copy)| added[group][copy].1);
            for (name, body) in scene.groups[index].bodies() {
                let handle = match parent {
                    Some(parent) => world.add_child(parent, body)?,
                    None => world.add(body)?,
                };
                added[index].push((name, handle));
            }
        }
        let (names, handles): (Vec<String>, Vec<BodyHandle>) = added.into_iter().flatten().unzip();
        let numbers = handles.iter().copied().zip(0..).collect();
        let (joints, joint_names) = add_joints(scene, &handles, &mut world)?;
        let mut waiting: Vec<_> = scene.actions.iter().cloned().enumerate().collect();
        waiting.sort_by_key(|(_, action)| std::cmp::Reverse(action.steps.start));
        let mut playback = Self {
            world,
            followed: scene.followed.map(|number| handles[number]),
            names,
            handles,
            numbers,
            joints,
            joint_names,
            struck: BTreeSet::new(),
            timeline: waiting.clone(),
            waiting,
            running: Vec::new(),
            probes: scene.probes.clone(),
            palette: scene.palette.clone(),
            origin: scene.origin.clone(),
            steps: 0,
        };
        playback.listen_for_hits().map(|()| playback)
    }

    fn listen_for_hits(&mut self) -> Result<()> {
        for (_, action) in self.timeline.iter().filter(|(_, action)| action.waits_for_hit()) {
            let named = self.handles[action.bodies.clone()]
                .iter()
                .filter(|&&body| self.world.contains(body));
            for body in
                named.flat_map(|&body| self.world.assembly_of(body)).collect::<BTreeSet<_>>()
            {
                self.world.body(body)?.set_events(true)?;
            }
        }
        Ok(())
    }

    /// Performs the actions that are due, in the file's order, and queues one step.
    pub fn step(&mut self) -> Result<()> {
        let step = self.steps;
        self.running.extend(std::iter::from_fn(|| {
            self.waiting.pop_if(|(_, action)| action.steps.start <= step)
        }));
        self.running.retain(|(_, action)| action.steps.contains(&step));
        self.running.sort_by_key(|&(index, _)| index);
        for (index, action) in &self.running {
            let is_named = |body: &BodyHandle| {
                self.numbers.get(body).is_some_and(|own| action.bodies.contains(own))
            };
            let targets = match action.waits_for_hit() {
                false => self.handles[action.bodies.clone()].to_vec(),
                true => {
                    let struck = self.struck.iter().map(|&body| self.world.assembly_of(body));
                    Vec::from_iter(
                        struck
                            .filter(|all| all.iter().any(is_named))
                            .flatten()
                            .collect::<BTreeSet<_>>(),
                    )
                }
            };
            let joints = action.joints.map_or(&[][..], |table| &self.joints[table]);
            let outcome =
                action.perform(step, &mut self.world, &targets, &self.handles, &self.palette);
            outcome.and_then(|()| action.perform_on_joints(&mut self.world, joints)).map_err(
                |error| match error {
                    Error::Invalid(_) | Error::StaleHandle(_) => {
                        let name = action.table.body.as_deref().unwrap_or("the world");
                        Error::Scene(format!(
                            "action[{index}] on `{name}`, before step {}: {error}",
                            step + 1
                        ))
                    }
                    other => other,
                },
            )?;
        }
        let silences = |(_, action): &(usize, Action)| {
            action.table.set.as_ref().is_some_and(|set| set.events == Some(false))
        };
        if self.running.iter().any(silences) {
            self.listen_for_hits()?;
        }
        self.steps += 1;
        self.world.step()?;
        self.struck.clear();
        if self.running.iter().any(|(_, action)| action.waits_for_hit()) {
            let hits = self
                .world
                .last_events()?
                .iter()
                .filter(|event| event.kind == EventKind::CollisionEnter);
            self.struck.extend(hits.flat_map(|event| [event.body].into_iter().chain(event.other)));
        }
        Ok(())
    }

    /// Saves the world, and how far the actions have come.
    pub fn snapshot(&mut self) -> Result<Snapshot> {
        self.world.snapshot_with(Some(Bookmark {
            scene: self.origin.fingerprint()?,
            steps: self.steps,
            bodies: self.handles.clone(),
            joints: self.joints.clone(),
            struck: self.struck.clone(),
        }))
    }

    /// Goes on from a snapshot that a playback of the same scene has taken.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<()> {
        let Bookmark { steps, bodies, joints, struck, .. } =
            Bookmark::read(snapshot, &self.origin)?;
        let has_joints = joints.iter().map(Vec::len).eq(self.joints.iter().map(Vec::len));
        if bodies.len() != self.handles.len() || !has_joints || steps >> 62 != 0 {
            return Err(snapshot.refusal("it has other bodies or joints than this scene"));
        }
        let reports_all = self.world.settings().events;
        self.world.restore(snapshot)?;
        if reports_all {
            self.world.report_all_events();
        }
        let renamed = self.joints.iter().flatten().zip(joints.iter().flatten());
        self.joint_names =
            renamed.filter_map(|(old, &new)| Some((new, self.joint_names.remove(old)?))).collect();
        self.followed = self.followed.map(|body| bodies[self.numbers[&body]]);
        self.numbers = bodies.iter().copied().zip(0..).collect();
        (self.handles, self.joints, self.struck, self.steps) = (bodies, joints, struck, steps);
        (self.waiting, self.running) = (self.timeline.clone(), Vec::new());
        Ok(())
    }

    /// The world, to read or to change. Its own `step` performs no actions.
    pub fn world(&mut self) -> &mut World {
        &mut self.world
    }

    /// The world, with no more actions to come.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The body that has this name in the scene.
    pub fn body(&self, name: &str) -> Option<BodyHandle> {
        self.names.iter().position(|own| own == name).map(|number| self.handles[number])
    }

    /// The name that a body has in the scene, even once it has been removed.
    pub fn body_name(&self, body: BodyHandle) -> Option<&str> {
        self.numbers.get(&body).map(|&number| self.names[number].as_str())
    }

    /// The joint that has this name in the scene.
    pub fn joint(&self, name: &str) -> Option<JointHandle> {
        self.joint_names.iter().find(|(_, own)| *own == name).map(|(&joint, _)| joint)
    }

    /// The name that a joint has in the scene.
    pub fn joint_name(&self, joint: JointHandle) -> Option<&str> {
        self.joint_names.get(&joint).map(String::as_str)
    }

    /// The number of the layer that has this name in the scene.
    pub fn layer(&self, name: &str) -> Option<u32> {
        self.palette.layer(name)
    }

    /// Whether any action has yet to move or drive this body.
    pub(crate) fn is_steering(&self, body: BodyHandle) -> bool {
        self.waiting
            .iter()
            .chain(&self.running)
            .any(|(_, action)| action.steers(self.numbers[&body]))
    }

    pub(crate) fn stop_steering(&mut self, body: BodyHandle) {
        for list in [&mut self.waiting, &mut self.running] {
            list.retain(|(_, action)| !action.steers(self.numbers[&body]));
        }
    }

    /// Each with the name of its query.
    pub(crate) fn answers(&mut self) -> Result<Vec<(String, Answer)>> {
        self.probes
            .iter()
            .map(|probe| Ok((probe.name.clone(), probe.ask(&mut self.world)?)))
            .collect()
    }

    /// The body that the scene's camera follows.
    pub(crate) fn followed(&self) -> Option<BodyHandle> {
        self.followed
    }

    /// The scene's bodies that are in the world and not static.
    pub(crate) fn moving_bodies(&self) -> Vec<BodyHandle> {
        let moves =
            |&body: &BodyHandle| self.world.kind(body).is_ok_and(|kind| kind != BodyKind::Static);
        self.handles.iter().copied().filter(moves).collect()
    }

    pub(crate) fn name_of_slot(&self, slot: u32) -> Option<&str> {
        self.body_name(*self.handles.iter().find(|body| body.slot() == slot)?)
    }
}

type AddedJoints = (Vec<Vec<JointHandle>>, HashMap<JointHandle, String>);

fn add_joints(scene: &Scene, bodies: &[BodyHandle], world: &mut World) -> Result<AddedJoints> {
    let all = scene.joints.iter().flat_map(|own| {
        own.ends.iter().map(|&(body, other)| {
            (bodies[body], other.map(|other| bodies[other]), own.joint.clone())
        })
    });
    let added = world.add_joints(all)?;
    let names =
        scene.joints.iter().flat_map(|own| (0..own.ends.len()).map(|copy| own.name_of(copy)));
    let mut rest = added.iter().copied();
    let tables =
        scene.joints.iter().map(|own| rest.by_ref().take(own.ends.len()).collect()).collect();
    Ok((tables, added.into_iter().zip(names).collect()))
}
