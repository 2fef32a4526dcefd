//! Runs a stress scene in Rapier, with Rapier's default settings. Rapier has no water or
//! attractors, so their forces are applied here, as a user would apply them.

use std::f32::consts::TAU;

use flotsam::glam::{Quat, Vec3, vec2};
use flotsam::internals::buffers::Buffer;
use flotsam::internals::constants::geometry::{CYLINDER, FACE_SHIFT, VERTEX_COUNT_SHIFT};
use flotsam::internals::flags::{BodyFlags, ColliderFlags, Features};
use flotsam::internals::job::Work;
use flotsam::internals::{download, next_step, records};
use flotsam::{Backend, Scene};
use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::prelude::*;

use crate::engines::Simulator;
use crate::{Fallible, joints};

/// The linear and angular damping of a fully submerged body, in 1/s.
const WATER_DAMPING: f32 = 2.0;

/// A dynamic body, with the dimensions that its buoyancy needs.
struct DynamicBody {
    handle: RigidBodyHandle,
    volume: f32,
    thickness: f32,
}

/// A scene that runs in Rapier.
pub struct Rapier {
    world: PhysicsWorld,
    dynamic_bodies: Vec<DynamicBody>,
    params: records::Params,
    /// Each attractor's position and constant acceleration.
    attractors: Vec<(Vector, f32)>,
}

impl Rapier {
    /// Rapier calls its substeps solver iterations. The default is 4.
    pub fn with_substeps(mut self, substeps: usize) -> Self {
        self.world.integration_parameters.num_solver_iterations = substeps;
        self
    }

    /// Builds the world from the records that Flotsam would step, so that both engines start from
    /// the same state. Each body must have at most one collider.
    pub fn new(scene: &Scene) -> Fallible<Self> {
        let mut playback = scene.start(Backend::Cpu)?;
        let memory = download(
            playback.world(),
            &[Buffer::Bodies, Buffer::States, Buffer::Colliders, Buffer::Geometry, Buffer::Joints],
        )?;
        let job = next_step(playback.world())?;
        let Work::Step { lists, .. } = job.work else { return Err("not a step".into()) };

        let mut world = PhysicsWorld::new();
        world.gravity = vector(job.params.gravity);
        world.integration_parameters.dt = job.params.timestep;
        let (mut dynamic_bodies, mut handles) = (Vec::new(), Vec::new());
        for (body, state) in memory.bodies.iter().zip(&memory.states) {
            let dynamic = body.flags.contains(BodyFlags::DYNAMIC);
            let builder =
                if dynamic { RigidBodyBuilder::dynamic() } else { RigidBodyBuilder::fixed() };
            let builder = builder
                .pose(pose(state.position, state.rotation))
                .linvel(vector(state.velocity))
                .angular_damping(body.angular_drag)
                .can_sleep(false);
            let handle = match memory.colliders.get(body.first_collider as usize) {
                Some(record) => {
                    world.insert(builder, collider(record, &memory.geometry)?.mass(body.mass)).0
                }
                None => world.bodies.insert(builder),
            };
            handles.push(handle);
            dynamic_bodies.extend(dynamic.then_some(DynamicBody {
                handle,
                volume: body.volume,
                thickness: body.thickness,
            }));
        }
        for joint in &memory.joints {
            let [a, b] = [joint.body_a, joint.body_b].map(|body| handles[body as usize]);
            world.impulse_joints.insert(a, b, joints::joint(joint, &memory), true);
        }
        let attractors = lists
            .attractors
            .iter()
            .map(|attractor| {
                (vector(memory.states[attractor.body as usize].position), attractor.constant)
            })
            .collect();
        Ok(Self { world, dynamic_bodies, params: job.params, attractors })
    }

    /// Applies attraction and buoyancy, and advances the waves. The submerged fraction is estimated
    /// from the height of a body's centre alone, which is far less work than Flotsam does.
    fn apply_forces(&mut self) {
        let params = &self.params;
        for dynamic_body in &self.dynamic_bodies {
            let body = &mut self.world.bodies[dynamic_body.handle];
            let (position, mass) = (body.translation(), body.mass());
            let mut force: Vector = self
                .attractors
                .iter()
                .map(|&(center, acceleration)| {
                    (center - position).normalize() * acceleration * mass
                })
                .sum();
            if params.has(Features::WATER) {
                let waves = params.waves[..params.wave_count as usize].iter().map(|wave| {
                    wave.amplitude
                        * (TAU
                            * (wave.turns_per_metre.dot(vec2(position.x, position.z)) + wave.phase))
                            .sin()
                });
                let submerged = (0.5
                    + (params.water_height + waves.sum::<f32>() - position.y)
                        / dynamic_body.thickness)
                    .clamp(0.0, 1.0);
                force -=
                    vector(params.gravity) * params.water_density * dynamic_body.volume * submerged;
                body.set_linear_damping(WATER_DAMPING * submerged);
                body.set_angular_damping(WATER_DAMPING * submerged);
            }
            body.reset_forces(false);
            body.add_force(force, false);
        }
        let (gravity, timestep) = (params.gravity.length(), params.timestep);
        for wave in &mut self.params.waves {
            wave.phase -= (gravity * wave.turns_per_metre.length() / TAU).sqrt() * timestep;
        }
    }
}

impl Simulator for Rapier {
    fn device(&self) -> String {
        format!("rapier3d {}, {} threads", rapier3d::VERSION, rayon::current_num_threads())
    }

    fn advance(&mut self, steps: u32) -> Fallible<()> {
        for _ in 0..steps {
            if self.params.has(Features::WATER) || !self.attractors.is_empty() {
                self.apply_forces();
            }
            self.world.step();
        }
        Ok(())
    }

    fn positions(&mut self) -> Fallible<Vec<Vec3>> {
        Ok(self
            .dynamic_bodies
            .iter()
            .map(|dynamic_body| {
                self.world.bodies[dynamic_body.handle].translation().to_array().into()
            })
            .collect())
    }

    /// Recomputes each pair's depth, because a recycled contact keeps the depth that it was created
    /// with.
    fn penetration(&mut self) -> Fallible<f32> {
        let depth = |pair: &ContactPair| {
            let [a, b] =
                [pair.collider1, pair.collider2].map(|handle| &self.world.colliders[handle]);
            let contact = rapier3d::parry::query::contact(
                a.position(),
                a.shape(),
                b.position(),
                b.shape(),
                0.0,
            );
            Some(-contact.ok()??.dist)
        };
        Ok(self.world.contact_pairs().filter_map(depth).fold(0.0, f32::max))
    }

    fn stretch(&mut self) -> Fallible<f32> {
        let anchor_distance = |(_, joint): (_, &ImpulseJoint)| {
            let to_world = |body: RigidBodyHandle, frame: Pose| {
                (self.world.bodies[body].position() * frame).translation
            };
            to_world(joint.body1(), joint.data.local_frame1)
                .distance(to_world(joint.body2(), joint.data.local_frame2))
        };
        Ok(self.world.impulse_joints.iter().map(anchor_distance).fold(0.0, f32::max))
    }

    fn buffer_bytes(&mut self) -> Fallible<Option<u64>> {
        Ok(None)
    }
}

/// Converts a collider record. `words` is the geometry buffer, which holds the hulls and meshes.
fn collider(
    record: &records::Collider,
    words: &[records::GeometryWord],
) -> Fallible<ColliderBuilder> {
    let (half, radius) = (record.half_extents, record.radius);
    let words = words.get(record.geometry_offset as usize..).unwrap_or_default();
    let shape = match (radius > 0.0, half.y > 0.0) {
        _ if record.geometry_offset == CYLINDER => ColliderBuilder::cylinder(half.y, half.x),
        _ if record.flags.contains(ColliderFlags::HULL) => hull(words)?,
        _ if record.flags.contains(ColliderFlags::MESH) => mesh(words, record.scale)?,
        (false, _) => ColliderBuilder::cuboid(half.x, half.y, half.z),
        (true, false) => ColliderBuilder::ball(radius),
        (true, true) => ColliderBuilder::capsule_y(half.y, radius),
    };
    let shape = shape.position(pose(record.center, record.rotation));
    Ok(shape.friction(record.friction.y).restitution(record.restitution))
}

/// Rebuilds a hull from its geometry words: a header, a word per face, and then each face's
/// corners.
fn hull(words: &[records::GeometryWord]) -> Fallible<ColliderBuilder> {
    let faces = (words[0].link >> FACE_SHIFT) as usize;
    let count =
        |face: &records::GeometryWord| (face.link % (1 << FACE_SHIFT)) >> VERTEX_COUNT_SHIFT;
    let corners = &words[1 + faces..][..words[1..=faces].iter().map(count).sum::<u32>() as usize];
    let mut points: Vec<Vector> = corners.iter().map(|corner| vector(corner.point)).collect();
    points.sort_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup();
    Ok(ColliderBuilder::convex_hull(&points).ok_or("a flat hull")?)
}

/// Rebuilds a mesh of n triangles, whose corners are words 4 n to 7 n. `FIX_INTERNAL_EDGES` removes
/// ghost contacts, as Flotsam does.
fn mesh(words: &[records::GeometryWord], scale: Vec3) -> Fallible<ColliderBuilder> {
    let n = words[0].link;
    let corners =
        words[4 * n as usize..7 * n as usize].iter().map(|word| vector(word.point * scale));
    let triangles = (0..n).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]).collect();
    Ok(ColliderBuilder::trimesh_with_flags(
        corners.collect(),
        triangles,
        TriMeshFlags::FIX_INTERNAL_EDGES,
    )?)
}

pub fn pose(position: Vec3, rotation: Quat) -> Pose {
    Pose::from_parts(vector(position), Rotation::from_array(rotation.into()))
}

fn vector(v: Vec3) -> Vector {
    Vector::from_array(v.into())
}
