//! The bodies and joints of a glTF file with `KHR_physics_rigid_bodies`.

mod joints;
mod schema;
mod shapes;
mod source;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use glam::{Affine3A, Quat, Vec3, Vec4};
pub use schema::Filter;

use self::schema::{Mode, Motion, Volume};
use self::shapes::{Frame, Shapes};
use self::source::{Source, item};
use super::format::CameraTable;
use super::palette::Palette;
use super::values::Numbers;
use crate::io::Parsed;
use crate::{Body, BodyKind, Combine, Joint, Material};

/// Stands for an infinite mass.
const IMMOVABLE: f32 = 1e12;

/// In the file's own space.
#[derive(Default)]
pub struct Import {
    pub bodies: Vec<(String, Body)>,
    /// Each with the numbers of its body and its connected body.
    pub joints: Vec<(String, Joint, [usize; 2])>,
    pub camera: Option<CameraTable>,
    pub warnings: Vec<String>,
    pub checksum: u32,
}

pub fn is_gltf(path: &Path) -> bool {
    matches!(&*crate::io::extension(path), "gltf" | "glb")
}

/// `scale` enlarges the whole of it.
pub fn import(path: &Path, scale: f32, palette: &mut Palette) -> Parsed<Import> {
    let source = Source::open(path, scale)?;
    let import = Import {
        warnings: source.warnings.clone(),
        checksum: source.checksum,
        ..Import::default()
    };
    let mut builder = Builder {
        source: &source,
        scale,
        palette,
        shapes: Shapes::default(),
        owners: HashMap::new(),
        names: HashSet::new(),
        import,
    };
    for index in 0..source.nodes.len() {
        builder.add_node(index).map_err(|problem| source.about(index, problem))?;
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

/// The file's first camera, aimed as far ahead as the bodies are.
fn camera(source: &Source, bodies: &[(String, Body)]) -> Option<CameraTable> {
    let (node, fov) = source
        .nodes
        .iter()
        .find_map(|node| Some((node, source.model.cameras.get(&node.number)?)))?;
    let (eye, ahead) = (
        Vec3::from(node.to_world.translation),
        node.to_world.transform_vector3(Vec3::NEG_Z).try_normalize()?,
    );
    let middle = bodies.iter().map(|(_, body)| body.position).sum::<Vec3>() / bodies.len() as f32;
    let [position, target] =
        [eye, eye + ahead * eye.distance(middle)].map(|own| Some(Numbers(own.to_array())));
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
    palette: &'a mut Palette,
    shapes: Shapes,
    /// The number of each node's body, for the nodes that are one.
    owners: HashMap<usize, usize>,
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

    /// The number of the body that a node is part of, and the node's place on that body.
    fn body_of(&mut self, index: usize) -> (usize, Affine3A) {
        let node = &self.source.nodes[index];
        let owner = &self.source.nodes[node.owner];
        let frame = Frame::of(&owner.to_world);
        let number = *self.owners.entry(node.owner).or_insert(self.import.bodies.len());
        if number == self.import.bodies.len() {
            let body =
                owner.physics.motion.as_ref().map_or(Body::fixed(), |own| moving(own, &frame));
            let mut name = owner.name.clone();
            while !self.names.insert(name.clone()) {
                name = format!("{name}#{}", owner.number);
            }
            self.import.bodies.push((name, body.at(frame.origin).rotation(frame.rotation)));
        }
        let rigid = Affine3A::from_rotation_translation(frame.rotation, frame.origin);
        (number, rigid.inverse() * node.to_world)
    }

    fn add_collider(&mut self, index: usize, volume: &Volume, is_trigger: bool) -> Parsed<()> {
        let (number, place) = self.body_of(index);
        let Some(geometry) = &volume.geometry else {
            let is_compound = is_trigger && !volume.nodes.is_empty();
            return is_compound.then_some(()).ok_or("it needs a `geometry`".into());
        };
        if place.matrix3 == glam::Mat3A::ZERO {
            self.warn(index, "its scale is zero, which turns its shape off");
            return Ok(());
        }
        let is_dynamic = self.import.bodies[number].1.kind == BodyKind::Dynamic;
        let frame = Frame::of(&place);
        let (collider, caveats) = self.shapes.fit(self.source, geometry, &frame, is_dynamic)?;
        caveats.into_iter().for_each(|caveat| self.warn(index, caveat));

        let center = frame.origin + frame.rotation * collider.center;
        let mut collider = collider.at(center).rotation(frame.rotation).trigger(is_trigger);
        let physics = &self.source.physics;
        if let Some(own) = volume.physics_material {
            collider.material = material(item(&physics.physics_materials, own, "material")?);
        }
        if let Some(own) = volume.collision_filter {
            let layer = self.palette.add_filter(item(&physics.collision_filters, own, "filter")?);
            collider.layer =
                Some(layer.map_err(|invalid| format!("its filter {}", invalid.problem))?);
        }
        self.import.bodies[number].1.colliders.push(collider);
        Ok(())
    }

    /// glTF measures the connected node against the joint's, so that node is our `body`.
    fn add_joint(&mut self, index: usize, own: &schema::Joint) -> Parsed<()> {
        let (Some(connected), Some(kind)) = (own.connected_node, own.joint) else {
            return Err("its joint needs `connectedNode` and `joint`".into());
        };
        let kind = item(&self.source.physics.physics_joints, kind, "joint")?;
        self.source
            .model
            .document
            .nodes()
            .nth(connected)
            .ok_or(format!("there is no node {connected}"))?;
        let Ok(connected) = self.source.place_of(connected) else {
            self.warn(index, "its joint leads out of the scene, and is left out");
            return Ok(());
        };
        let ends = [connected, index].map(|node| self.body_of(node));
        let bodies = ends.map(|(number, _)| number);
        if bodies[0] == bodies[1] {
            self.warn(index, "its joint has both ends on one body, and is left out");
            return Ok(());
        }
        let (joint, caveats) =
            joints::joint(kind, ends.map(|(_, place)| Frame::of(&place)), self.scale)?;
        caveats.into_iter().for_each(|caveat| self.warn(index, caveat));
        let node = &self.source.nodes[index];
        let name = format!("{}#{}", node.name, node.number);
        self.import.joints.push((name, joint.collide(own.enable_collision), bodies));
        Ok(())
    }

    fn warn(&mut self, index: usize, caveat: &str) {
        self.import.warnings.push(self.source.about(index, caveat));
    }
}

/// In glTF a zero stands for infinity, and nothing has drag.
fn moving(motion: &Motion, frame: &Frame) -> Body {
    let mut body = if motion.is_kinematic { Body::kinematic() } else { Body::dynamic() }
        .velocity(frame.rotation * (frame.signs() * motion.linear_velocity))
        .angular_velocity(frame.rotation * (frame.turning_signs() * motion.angular_velocity))
        .angular_drag(0.0)
        .gravity_scale(motion.gravity_factor.unwrap_or(1.0));
    body.center_of_mass = motion.center_of_mass.map(|center| frame.stretch * center);
    body.inertia = motion.inertia_diagonal.map(|moments| {
        let moments = Vec3::select(moments.cmpeq(Vec3::ZERO), Vec3::INFINITY, moments);
        let axes = Vec4::from(motion.inertia_orientation.unwrap_or(Quat::IDENTITY));
        (moments, Quat::from_vec4(axes * frame.turning_signs().extend(1.0)))
    });
    match motion.mass {
        Some(0.0) => body.mass(IMMOVABLE).use_gravity(false),
        Some(mass) => body.mass(mass),
        None => body,
    }
}

fn material(own: &schema::Material) -> Material {
    let modes = [own.friction_combine, own.restitution_combine];
    let [friction_combine, bounce_combine] = modes.map(|mode| match mode {
        None | Some(Mode::Average) => Combine::Average,
        Some(Mode::Minimum) => Combine::Min,
        Some(Mode::Maximum) => Combine::Max,
        Some(Mode::Multiply) => Combine::Multiply,
    });
    let usual = Material::default();
    Material {
        static_friction: own.static_friction.unwrap_or(usual.static_friction),
        dynamic_friction: own.dynamic_friction.unwrap_or(usual.dynamic_friction),
        bounciness: own.restitution,
        friction_combine,
        bounce_combine,
        ranks: modes.map(|mode| mode.map_or(0, |mode| 1 + mode as u8)),
        ..usual
    }
}
