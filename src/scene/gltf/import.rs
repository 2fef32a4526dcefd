//! Walks a glTF file's nodes, and builds its bodies, colliders, joints and camera.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use glam::{Affine3A, Quat, Vec3, Vec4};

use super::frame::Frame;
use super::joints;
use super::schema::{self, ColliderOrTrigger, CollisionFilter, CombineMode, Motion};
use super::shapes::ShapeCache;
use super::source::{Source, item};
use crate::error::Invalid;
use crate::io::Parsed;
use crate::scene::format::tables::CameraTable;
use crate::scene::format::values::Numbers;
use crate::{Body, BodyKind, Combine, Joint, Material};

/// The mass in kg that stands in for an infinite one.
const INFINITE_MASS: f32 = 1e12;

/// The contents of a glTF file, in the file's coordinates.
#[derive(Default)]
pub struct Import {
    pub bodies: Vec<(String, Body)>,
    pub joints: Vec<ImportedJoint>,
    pub camera: Option<CameraTable>,
    pub warnings: Vec<String>,
    pub checksum: u32,
    /// The file itself, and those of its buffers.
    pub files: Vec<PathBuf>,
}

/// A named joint between two of the imported bodies.
pub struct ImportedJoint {
    pub name: String,
    pub joint: Joint,
    /// The indices of its body and its connected body in `Import::bodies`.
    pub bodies: [usize; 2],
}

/// Gives the collision layer that stands for a filter, or fails if the scene has none left.
type FilterLayer<'a> = &'a mut dyn FnMut(&CollisionFilter) -> Result<u32, Invalid>;

/// Whether the path ends in `.gltf` or `.glb`.
pub fn is_gltf(path: &Path) -> bool {
    matches!(&*crate::io::extension(path), "gltf" | "glb")
}

/// Imports the file at `path`, with all lengths multiplied by `scale`. Fails if it has no bodies.
pub fn import(path: &Path, scale: f32, filter_layer: FilterLayer) -> Parsed<Import> {
    let source = Source::open(path, scale)?;
    let import = Import {
        warnings: source.warnings.clone(),
        checksum: source.checksum,
        files: source.model.files.clone(),
        ..Import::default()
    };
    let mut builder = Builder {
        source: &source,
        scale,
        filter_layer,
        shapes: ShapeCache::default(),
        body_by_owner: HashMap::new(),
        names: HashSet::new(),
        import,
    };
    for index in 0..source.nodes.len() {
        builder.add_node(index).map_err(|problem| source.describe(index, problem))?;
    }
    if builder.import.bodies.is_empty() {
        return Err(format!(
            "it has no physics: no node of its scene uses KHR_physics_rigid_bodies. To use its \
             triangles, give a static body in a TOML scene \
             `collider = {{ shape = \"mesh\", file = {:?} }}`",
            path.file_name().unwrap_or_default()
        ));
    }
    for (name, body) in &builder.import.bodies {
        body.check().map_err(|invalid| format!("`{name}`: {invalid}"))?;
    }
    Ok(Import { camera: camera(&source, &builder.import.bodies), ..builder.import })
}

/// The file's first camera. glTF gives only a direction, so the target is put as far ahead as the
/// bodies' mean position is from the eye.
fn camera(source: &Source, bodies: &[(String, Body)]) -> Option<CameraTable> {
    let (node, fov) = source
        .nodes
        .iter()
        .find_map(|node| Some((node, source.model.cameras.get(&node.number)?)))?;
    let (eye, forward) = (
        Vec3::from(node.to_world.translation),
        node.to_world.transform_vector3(Vec3::NEG_Z).try_normalize()?,
    );
    let middle = bodies.iter().map(|(_, body)| body.position).sum::<Vec3>() / bodies.len() as f32;
    let [position, target] =
        [eye, eye + forward * eye.distance(middle)].map(|point| Some(Numbers(point.to_array())));
    Some(CameraTable {
        position,
        target,
        fov: Some(fov.to_degrees().max(30.0)),
        ..CameraTable::default()
    })
}

struct Builder<'a> {
    source: &'a Source,
    scale: f32,
    filter_layer: FilterLayer<'a>,
    shapes: ShapeCache,
    /// The index in `import.bodies` for each node that owns a body.
    body_by_owner: HashMap<usize, usize>,
    /// The body names that are taken.
    names: HashSet<String>,
    import: Import,
}

impl Builder<'_> {
    fn add_node(&mut self, index: usize) -> Parsed<()> {
        let physics = &self.source.nodes[index].physics;
        if physics.motion.is_some() {
            self.body_of(index);
        }
        for (volume, is_trigger) in [(&physics.collider, false), (&physics.trigger, true)] {
            volume.iter().try_for_each(|volume| self.add_collider(index, volume, is_trigger))?;
        }
        physics.joint.iter().try_for_each(|joint| self.add_joint(index, joint))
    }

    /// The index of the body that a node is part of, and the node's transform in that body's frame.
    /// Creates the body on first use.
    fn body_of(&mut self, index: usize) -> (usize, Affine3A) {
        let node = &self.source.nodes[index];
        let owner = &self.source.nodes[node.owner];
        let frame = Frame::new(&owner.to_world);
        let body_index = *self.body_by_owner.entry(node.owner).or_insert(self.import.bodies.len());
        if body_index == self.import.bodies.len() {
            let body = owner
                .physics
                .motion
                .as_ref()
                .map_or(Body::fixed(), |motion| moving_body(motion, &frame));
            let mut name = owner.name.clone();
            while !self.names.insert(name.clone()) {
                name = format!("{name}#{}", owner.number);
            }
            self.import.bodies.push((name, body.at(frame.origin).rotation(frame.rotation)));
        }
        let body_to_world = Affine3A::from_rotation_translation(frame.rotation, frame.origin);
        (body_index, body_to_world.inverse() * node.to_world)
    }

    fn add_collider(
        &mut self,
        index: usize,
        volume: &ColliderOrTrigger,
        is_trigger: bool,
    ) -> Parsed<()> {
        let (body_index, local_transform) = self.body_of(index);
        // A compound trigger has no geometry: the nodes that are its parts add theirs.
        let Some(geometry) = &volume.geometry else {
            let is_compound = is_trigger && !volume.nodes.is_empty();
            return is_compound.then_some(()).ok_or("it needs a `geometry`".into());
        };
        if local_transform.matrix3 == glam::Mat3A::ZERO {
            self.warn(index, "its scale is zero, which turns its shape off");
            return Ok(());
        }
        let is_dynamic = self.import.bodies[body_index].1.kind == BodyKind::Dynamic;
        let frame = Frame::new(&local_transform);
        let (colliders, warnings) =
            self.shapes.colliders(self.source, geometry, &frame, is_dynamic)?;
        warnings.into_iter().for_each(|warning| self.warn(index, warning));

        let physics = &self.source.physics;
        for collider in colliders {
            let center = frame.origin + frame.rotation * collider.center;
            let mut collider = collider.at(center).rotation(frame.rotation).trigger(is_trigger);
            if let Some(number) = volume.physics_material {
                collider.material = material(item(&physics.physics_materials, number, "material")?);
            }
            if let Some(number) = volume.collision_filter {
                let layer =
                    (self.filter_layer)(item(&physics.collision_filters, number, "filter")?);
                collider.layer =
                    Some(layer.map_err(|invalid| format!("its filter {}", invalid.problem))?);
            }
            self.import.bodies[body_index].1.colliders.push(collider);
        }
        Ok(())
    }

    /// glTF measures the connected node relative to the node that has the joint, and Flotsam
    /// measures `body` relative to `connected_body`. So the connected node becomes `body`.
    fn add_joint(&mut self, index: usize, node_joint: &schema::Joint) -> Parsed<()> {
        let (Some(connected), Some(number)) = (node_joint.connected_node, node_joint.joint) else {
            return Err("its joint needs `connectedNode` and `joint`".into());
        };
        let description = item(&self.source.physics.physics_joints, number, "joint")?;
        self.source
            .model
            .document
            .nodes()
            .nth(connected)
            .ok_or(format!("there is no node {connected}"))?;
        let Ok(connected) = self.source.index_of(connected) else {
            self.warn(index, "its joint leads out of the scene, and is left out");
            return Ok(());
        };
        let ends = [connected, index].map(|node| self.body_of(node));
        let bodies = ends.map(|(body_index, _)| body_index);
        if bodies[0] == bodies[1] {
            self.warn(index, "its joint has both ends on one body, and is left out");
            return Ok(());
        }
        let (joint, warnings) = joints::joint(
            description,
            ends.map(|(_, local_transform)| Frame::new(&local_transform)),
            self.scale,
        )?;
        warnings.into_iter().for_each(|warning| self.warn(index, warning));
        let node = &self.source.nodes[index];
        let name = format!("{}#{}", node.name, node.number);
        let joint = joint.collide(node_joint.enable_collision);
        self.import.joints.push(ImportedJoint { name, joint, bodies });
        Ok(())
    }

    fn warn(&mut self, index: usize, warning: &str) {
        self.import.warnings.push(self.source.describe(index, warning));
    }
}

/// The body for a node with `motion`. In glTF, a mass or a moment of inertia of zero means
/// infinity, and bodies have no drag.
fn moving_body(motion: &Motion, frame: &Frame) -> Body {
    let mut body = if motion.is_kinematic { Body::kinematic() } else { Body::dynamic() }
        .velocity(frame.rotation * (frame.linear_signs() * motion.linear_velocity))
        .angular_velocity(frame.rotation * (frame.angular_signs() * motion.angular_velocity))
        .angular_drag(0.0)
        .gravity_scale(motion.gravity_factor.unwrap_or(1.0));
    body.center_of_mass = motion.center_of_mass.map(|center| frame.stretch * center);
    body.inertia = motion.inertia_diagonal.map(|moments| {
        let moments = Vec3::select(moments.cmpeq(Vec3::ZERO), Vec3::INFINITY, moments);
        let axes = Vec4::from(motion.inertia_orientation.unwrap_or(Quat::IDENTITY));
        (moments, Quat::from_vec4(axes * frame.angular_signs().extend(1.0)))
    });
    match motion.mass {
        Some(0.0) => body.mass(INFINITE_MASS).use_gravity(false),
        Some(mass) => body.mass(mass),
        None => body,
    }
}

fn material(imported: &schema::Material) -> Material {
    let modes = [imported.friction_combine, imported.restitution_combine];
    let [friction_combine, bounce_combine] = modes.map(|mode| match mode {
        None | Some(CombineMode::Average) => Combine::Average,
        Some(CombineMode::Minimum) => Combine::Min,
        Some(CombineMode::Maximum) => Combine::Max,
        Some(CombineMode::Multiply) => Combine::Multiply,
    });
    let defaults = Material::default();
    Material {
        static_friction: imported.static_friction.unwrap_or(defaults.static_friction),
        dynamic_friction: imported.dynamic_friction.unwrap_or(defaults.dynamic_friction),
        bounciness: imported.restitution,
        friction_combine,
        bounce_combine,
        // glTF has another priority among the modes. A mode that is left out ranks lowest.
        combine_priorities: modes.map(|mode| mode.map_or(0, |mode| 1 + mode as u8)),
        ..defaults
    }
}
