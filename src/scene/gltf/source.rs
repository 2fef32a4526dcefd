//! A file's nodes and lists, with their extensions read.

use std::collections::HashMap;
use std::fmt::Display;
use std::path::Path;

use glam::{Affine3A, Vec3};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema;
use crate::io::gltf::Model;
use crate::io::{self, Parsed};

const RIGID_BODIES: &str = "KHR_physics_rigid_bodies";
const IMPLICIT_SHAPES: &str = "KHR_implicit_shapes";

pub struct Source {
    pub model: Model,
    pub physics: schema::Physics,
    pub shapes: Vec<schema::Shape>,
    /// Those of its scene, parents first.
    pub nodes: Vec<Node>,
    places: HashMap<usize, usize>,
    pub warnings: Vec<String>,
    pub checksum: u32,
}

pub struct Node {
    /// In the file.
    pub number: usize,
    pub name: String,
    pub to_world: Affine3A,
    pub physics: schema::Node,
    /// The node whose body it is part of: the nearest that moves, or else itself. On static ground,
    /// a bare node is part of the collider above it, and a trigger part of its compound.
    pub owner: usize,
}

impl Source {
    pub fn open(path: &Path, scale: f32) -> Parsed<Self> {
        let bytes = io::read(path).map_err(|error| io::describe(&error))?;
        let (model, mut warnings) = (Model::parse(&bytes, path)?, Vec::new());
        let root = |name| model.document.extension_value(name);
        let physics = read(root(RIGID_BODIES), RIGID_BODIES, &mut warnings)?;
        let schema::Shapes { shapes } =
            read(root(IMPLICIT_SHAPES), IMPLICIT_SHAPES, &mut warnings)?;
        let mut nodes: Vec<Node> = Vec::new();
        for placed in model.nodes()? {
            let (number, name) = (placed.node.index(), placed.node.name().unwrap_or(""));
            let name = if name.is_empty() { format!("node{number}") } else { name.to_owned() };
            let extension = placed.node.extension_value(RIGID_BODIES);
            let physics: schema::Node = read(extension, &format!("node `{name}`"), &mut warnings)?;
            let is_part_of = |&owner: &usize| {
                let (above, is_bare) = (
                    &nodes[owner].physics,
                    physics.collider.is_none() && physics.trigger.is_none(),
                );
                physics.motion.is_none()
                    && (above.motion.is_some() || is_bare && above.collider.is_some())
            };
            let owner = placed.parent.map(|parent| nodes[parent].owner).filter(is_part_of);
            if extension.is_some()
                && placed.node.extension_value("EXT_mesh_gpu_instancing").is_some()
            {
                warnings.push(format!(
                    "node `{name}`: its instances are left out, and it is there once"
                ));
            }
            let to_world = Affine3A::from_scale(Vec3::splat(scale)) * placed.to_world;
            nodes.push(Node {
                number,
                name,
                to_world,
                physics,
                owner: owner.unwrap_or(nodes.len()),
            });
        }
        let places: HashMap<_, _> = nodes.iter().map(|node| node.number).zip(0..).collect();
        let is_left_out = |node: &gltf::Node| {
            node.extension_value(RIGID_BODIES).is_some() && !places.contains_key(&node.index())
        };
        if let Some(node) = model.document.nodes().find(is_left_out) {
            warnings.push(format!(
                "nodes outside its default scene, such as node {}, are left out",
                node.index()
            ));
        }
        warnings.extend(model.is_animated.then(|| "its animations are not played".into()));
        let checksum =
            crc32fast::hash(model.document.as_json().to_string().unwrap_or_default().as_bytes());
        let mut source = Self { model, physics, shapes, nodes, places, warnings, checksum };
        for index in 0..source.nodes.len() {
            source.join_triggers(index).map_err(|problem| source.about(index, problem))?;
        }
        Ok(source)
    }

    fn join_triggers(&mut self, index: usize) -> Parsed<()> {
        let Some(whole) = self.nodes[index].physics.trigger.clone() else { return Ok(()) };
        let owner = self.nodes[index].owner;
        for number in whole.nodes {
            let place = self.place_of(number)?;
            let Node { physics, owner: own, .. } = &mut self.nodes[place];
            let part = physics
                .trigger
                .as_mut()
                .ok_or(format!("its part, node {number}, is no trigger"))?;
            part.collision_filter = part.collision_filter.or(whole.collision_filter);
            if *own == place && physics.motion.is_none() && physics.collider.is_none() {
                *own = owner;
            }
        }
        Ok(())
    }

    /// The place in `nodes` of the file's node of this number.
    pub fn place_of(&self, number: usize) -> Parsed<usize> {
        let place = self.places.get(&number).copied();
        place.ok_or_else(|| format!("it names node {number}, which is not in the scene"))
    }

    pub fn about(&self, index: usize, problem: impl Display) -> String {
        format!("node `{}`: {problem}", self.nodes[index].name)
    }
}

pub fn item<'a, T>(list: &'a [T], index: usize, what: &str) -> Parsed<&'a T> {
    list.get(index).ok_or_else(|| format!("it names {what} {index}, but there are {}", list.len()))
}

fn read<T: DeserializeOwned + Default>(
    value: Option<&Value>,
    subject: &str,
    warnings: &mut Vec<String>,
) -> Parsed<T> {
    let Some(value) = value else { return Ok(T::default()) };
    let mut warn = |path: serde_ignored::Path| {
        let path = path.to_string().replace(".?", "");
        if !matches!(path.rsplit('.').next(), Some("name" | "extras")) {
            warnings.push(format!("{subject}: `{path}` is not known, and is left out"));
        }
    };
    serde_path_to_error::deserialize(serde_ignored::Deserializer::new(value, &mut warn))
        .map_err(|error| format!("{subject}: {error}"))
}
