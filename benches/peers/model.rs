//! A scene in terms that every engine has. It is read from the records that Flotsam would step, so
//! that all engines start from the same state.

use std::collections::HashMap;

use flotsam::glam::{Quat, Vec3};
use flotsam::internals::buffers::{Buffer, Memory};
use flotsam::internals::constants::FAR;
use flotsam::internals::constants::geometry::{CYLINDER, FACE_SHIFT, VERTEX_COUNT_SHIFT};
use flotsam::internals::constants::packing::LAYER_SHIFT;
use flotsam::internals::flags::{BodyFlags, ColliderFlags, Features, JointFlags};
use flotsam::internals::job::Work;
use flotsam::internals::{download, next_step, records};
use flotsam::{Backend, BodyKind, Scene};

use crate::Fallible;
use crate::forces::Forces;

pub struct Model {
    pub gravity: Vec3,
    pub timestep: f32,
    /// Colliders of the same shape share it, as they would in a user's program.
    pub shapes: Vec<Shape>,
    /// In the order of Flotsam's slots. A joint to the world ends on a body with no collider.
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    /// For each layer, a mask of the layers that it collides with.
    pub layer_masks: [u32; 32],
    pub forces: Option<Forces>,
}

#[derive(Clone, Copy)]
pub struct Pose {
    pub position: Vec3,
    pub rotation: Quat,
}

impl Pose {
    /// The pose that `local` has, if it is relative to this one.
    pub fn then(self, local: Self) -> Self {
        let position = self.position + self.rotation * local.position;
        Self { position, rotation: self.rotation * local.rotation }
    }
}

pub struct Body {
    pub kind: BodyKind,
    pub state: records::State,
    pub record: records::Body,
    pub colliders: Vec<Collider>,
}

impl Body {
    pub fn pose(&self) -> Pose {
        Pose { position: self.state.position, rotation: self.state.rotation }
    }

    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic
    }

    pub fn density(&self) -> f32 {
        self.record.mass / self.record.volume.max(1e-9)
    }
}

pub struct Collider {
    /// An index into `Model::shapes`.
    pub shape: usize,
    pub pose: Pose,
    pub friction: f32,
    pub restitution: f32,
    pub layer: usize,
}

/// Capsules and cylinders lie along Y.
pub enum Shape {
    Box {
        half_extents: Vec3,
    },
    Sphere {
        radius: f32,
    },
    Capsule {
        half_segment: f32,
        radius: f32,
    },
    Cylinder {
        half_height: f32,
        radius: f32,
    },
    Hull {
        points: Vec<Vec3>,
    },
    /// Three corners for each triangle.
    Mesh {
        corners: Vec<Vec3>,
    },
}

/// A hinge or a ball joint, which are all that the benchmark's scenes use.
pub struct Joint {
    pub bodies: [usize; 2],
    /// Relative to the bodies' origins. X is the joint's axis.
    pub frames: [Pose; 2],
    pub is_hinge: bool,
    /// The limits of the angle about the axis.
    pub twist_limits: Option<[f32; 2]>,
    pub swing_limit: Option<f32>,
    pub collides: bool,
}

impl Model {
    pub fn new(scene: &Scene) -> Fallible<Self> {
        use Buffer::{Bodies, Colliders, Geometry, Joints, States};
        let mut playback = scene.start(Backend::Cpu)?;
        let memory = download(playback.world(), &[Bodies, States, Colliders, Geometry, Joints])?;
        let job = next_step(playback.world())?;
        let Work::Step { lists, .. } = job.work else { return Err("not a step".into()) };
        let (tables, world) = (&lists.tables, lists.tables.worlds[0]);
        if !tables.pools.is_empty()
            || job.params.features.intersects(Features::FLOW | Features::MOORINGS)
        {
            return Err("pools, air, marine water and moorings are not converted".into());
        } else if job.params.prescribed_count > 0 {
            return Err("prescribed motions are not converted".into());
        }
        let (params, mut shapes) = (job.params, Shapes::default());
        let bodies = memory.bodies.iter().zip(&memory.states);
        let bodies =
            bodies.map(|(record, state)| body(record, state, &memory, &mut shapes)).collect();
        let attractors = lists
            .attractors
            .iter()
            .map(|attractor| (memory.states[attractor.body as usize].position, attractor.constant));
        Ok(Self {
            gravity: world.gravity,
            timestep: params.timestep,
            shapes: shapes.list,
            bodies,
            joints: memory
                .joints
                .iter()
                .map(|record| joint(record, &memory))
                .collect::<Fallible<_>>()?,
            layer_masks: std::array::from_fn(|layer| !tables.ignored_layers[layer]),
            forces: Forces::new(params, world, tables.waves.to_vec(), attractors.collect()),
        })
    }
}

fn body(
    record: &records::Body,
    state: &records::State,
    memory: &Memory,
    shapes: &mut Shapes,
) -> Body {
    let kind = match record.flags {
        flags if flags.contains(BodyFlags::DYNAMIC) => BodyKind::Dynamic,
        flags if flags.contains(BodyFlags::KINEMATIC) => BodyKind::Kinematic,
        _ => BodyKind::Static,
    };
    let collider_at = |index: u32| memory.colliders.get(index as usize);
    let list = std::iter::successors(collider_at(record.first_collider), |at| collider_at(at.next));
    let colliders = list.map(|collider| Collider {
        shape: shapes.index_of(collider, &memory.geometry),
        pose: Pose { position: collider.center, rotation: collider.rotation },
        friction: collider.friction.y,
        restitution: collider.restitution,
        layer: (collider.flags.bits() >> LAYER_SHIFT) as usize,
    });
    Body { kind, state: *state, record: *record, colliders: colliders.collect() }
}

fn joint(record: &records::Joint, memory: &Memory) -> Fallible<Joint> {
    // The low six flags mark the locked axes: three linear, and then three angular.
    let is_hinge = match record.flags.bits() & 0b111_111 {
        0b110_111 => true,
        0b000_111 => false,
        _ => return Err("only hinges and ball joints are converted".into()),
    };
    let bodies = [record.body_a, record.body_b].map(|body| body as usize);
    // The record's anchors are relative to the centres of mass.
    let frame = |body: usize, anchor: Vec3, rotation: Quat| Pose {
        position: anchor + memory.bodies[body].center_of_mass,
        rotation,
    };
    let (twist, swing) = (record.axes[3].limits, record.axes[4].limits);
    let has_twist_limits = record.flags.contains(JointFlags::active(3)) && twist.y < FAR;
    Ok(Joint {
        bodies,
        frames: [
            frame(bodies[0], record.anchor_a, record.frame_a),
            frame(bodies[1], record.anchor_b, record.frame_b),
        ],
        is_hinge,
        twist_limits: has_twist_limits.then_some([twist.x.max(-3.0), twist.y]),
        swing_limit: record.flags.contains(JointFlags::CONE_LIMIT).then_some(swing.y),
        collides: !record.flags.contains(JointFlags::DISABLES_COLLISION),
    })
}

/// The distinct shapes, by the bits that define them.
#[derive(Default)]
struct Shapes {
    list: Vec<Shape>,
    indices: HashMap<(u32, [u32; 7]), usize>,
}

impl Shapes {
    fn index_of(&mut self, record: &records::Collider, words: &[records::GeometryWord]) -> usize {
        let (half, scale) = (record.half_extents, record.scale);
        let size = [half.x, half.y, half.z, scale.x, scale.y, scale.z, record.radius];
        *self.indices.entry((record.geometry_offset, size.map(f32::to_bits))).or_insert_with(|| {
            self.list.push(shape(record, words));
            self.list.len() - 1
        })
    }
}

/// `words` is the geometry buffer, which holds the hulls and meshes.
fn shape(record: &records::Collider, words: &[records::GeometryWord]) -> Shape {
    let (half, radius) = (record.half_extents, record.radius);
    let words = words.get(record.geometry_offset as usize..).unwrap_or_default();
    match (radius > 0.0, half.y > 0.0) {
        _ if record.geometry_offset == CYLINDER => {
            Shape::Cylinder { half_height: half.y, radius: half.x }
        }
        _ if record.flags.contains(ColliderFlags::HULL) => hull(words),
        _ if record.flags.contains(ColliderFlags::MESH) => {
            // The corners of n triangles are words 4 n to 7 n.
            let n = words[0].link as usize;
            let corners = words[4 * n..7 * n].iter().map(|word| word.point * record.scale);
            Shape::Mesh { corners: corners.collect() }
        }
        (false, _) => Shape::Box { half_extents: half },
        (true, false) => Shape::Sphere { radius },
        (true, true) => Shape::Capsule { half_segment: half.y, radius },
    }
}

/// Reads a hull from its geometry words: a header, a word per face, and then each face's corners.
fn hull(words: &[records::GeometryWord]) -> Shape {
    let faces = (words[0].link >> FACE_SHIFT) as usize;
    let count =
        |face: &records::GeometryWord| (face.link % (1 << FACE_SHIFT)) >> VERTEX_COUNT_SHIFT;
    let corners = &words[1 + faces..][..words[1..=faces].iter().map(count).sum::<u32>() as usize];
    let mut points: Vec<Vec3> = corners.iter().map(|corner| corner.point).collect();
    points.sort_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup();
    Shape::Hull { points }
}
