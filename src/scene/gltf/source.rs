//! Reads a glTF file's physics extensions, and works out which body each node belongs to.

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

/// A glTF file with its physics extensions parsed.
///
/// A node has a *number*, by which the file refers to it, and an *index* into `nodes`.
pub struct Source {
    pub model: Model,
    pub physics: schema::Physics,
    pub shapes: Vec<schema::Shape>,
    /// The nodes of the file's default scene, parents first.
    pub nodes: Vec<Node>,
    /// The index for each node number.
    index_by_number: HashMap<usize, usize>,
    pub warnings: Vec<String>,
    /// A CRC-32 of the file's JSON, for the scene's fingerprint.
    pub checksum: u32,
}

/// A node of the file's default scene.
pub struct Node {
    /// The node's position in the file's list of nodes.
    pub number: usize,
    pub name: String,
    pub to_world: Affine3A,
    pub physics: schema::Node,
    /// The index of the node whose body this node is part of: the nearest node with `motion`,
    /// starting at this one and going up. If there is none, the node is a static body by itself,
    /// except that a node with no shape joins the collider above it, and a part of a compound
    /// trigger joins that trigger.
    pub owner: usize,
}

impl Source {
    /// Reads the file, and scales its scene by `scale`.
    pub fn open(path: &Path, scale: f32) -> Parsed<Self> {
        let bytes = io::read(path).map_err(|error| io::describe(&error))?;
        let (model, mut warnings) = (Model::parse(&bytes, path)?, Vec::new());
        let root = |name| model.document.extension_value(name);
        let physics = read_extension(root(RIGID_BODIES), RIGID_BODIES, &mut warnings)?;
        let schema::Shapes { shapes } =
            read_extension(root(IMPLICIT_SHAPES), IMPLICIT_SHAPES, &mut warnings)?;
        let mut nodes: Vec<Node> = Vec::new();
        for placed in model.nodes()? {
            let (number, name) = (placed.node.index(), placed.node.name().unwrap_or(""));
            let name = if name.is_empty() { format!("node{number}") } else { name.to_owned() };
            let extension = placed.node.extension_value(RIGID_BODIES);
            let physics: schema::Node =
                read_extension(extension, &format!("node `{name}`"), &mut warnings)?;
            let is_part_of = |&owner: &usize| {
                let above = &nodes[owner].physics;
                let is_shapeless = physics.collider.is_none() && physics.trigger.is_none();
                physics.motion.is_none()
                    && (above.motion.is_some() || is_shapeless && above.collider.is_some())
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
        let index_by_number: HashMap<_, _> =
            nodes.iter().map(|node| node.number).zip(0..).collect();
        let is_left_out = |node: &gltf::Node| {
            node.extension_value(RIGID_BODIES).is_some()
                && !index_by_number.contains_key(&node.index())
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
        let mut source =
            Self { model, physics, shapes, nodes, index_by_number, warnings, checksum };
        for index in 0..source.nodes.len() {
            source
                .merge_compound_trigger(index)
                .map_err(|problem| source.describe(index, problem))?;
        }
        Ok(source)
    }

    /// If the node is a compound trigger, gives its parts its filter, and puts them on its body
    /// unless they are on another.
    fn merge_compound_trigger(&mut self, index: usize) -> Parsed<()> {
        let Some(compound) = self.nodes[index].physics.trigger.clone() else { return Ok(()) };
        let owner = self.nodes[index].owner;
        for number in compound.nodes {
            let part_index = self.index_of(number)?;
            let Node { physics, owner: part_owner, .. } = &mut self.nodes[part_index];
            let part = physics
                .trigger
                .as_mut()
                .ok_or(format!("its part, node {number}, is no trigger"))?;
            part.collision_filter = part.collision_filter.or(compound.collision_filter);
            if *part_owner == part_index && physics.motion.is_none() && physics.collider.is_none() {
                *part_owner = owner;
            }
        }
        Ok(())
    }

    /// The index of the node that has this number.
    pub fn index_of(&self, number: usize) -> Parsed<usize> {
        let index = self.index_by_number.get(&number).copied();
        index.ok_or_else(|| format!("it names node {number}, which is not in the scene"))
    }

    /// A message about a node, with the node's name in front.
    pub fn describe(&self, index: usize, problem: impl Display) -> String {
        format!("node `{}`: {problem}", self.nodes[index].name)
    }
}

/// Follows an index in the file. `noun` says what the list holds, for the error.
pub fn item<'a, T>(list: &'a [T], index: usize, noun: &str) -> Parsed<&'a T> {
    list.get(index).ok_or_else(|| format!("it names {noun} {index}, but there are {}", list.len()))
}

/// Deserializes an extension object, which may be absent, and warns of its unknown properties.
fn read_extension<T: DeserializeOwned + Default>(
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
