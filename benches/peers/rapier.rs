//! A stress scene in Rapier, on its default settings, with the water and the pull in user code.

use std::f32::consts::TAU;

use flotsam::glam::{Quat, Vec3, vec2};
use flotsam::internals::buffers::Buffer;
use flotsam::internals::constants::geometry::{CORNER_COUNT_SHIFT, FACE_SHIFT};
use flotsam::internals::flags::{BodyFlags, ColliderFlags, Features};
use flotsam::internals::job::Work;
use flotsam::internals::{download, next_step, records};
use flotsam::{Backend, Scene};
use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::prelude::*;

use crate::engines::Simulator;
use crate::{Fallible, joints};

/// The water's resistance on a body that is wholly under, in 1/s.
const WATER_DAMPING: f32 = 2.0;

struct Mover {
    handle: RigidBodyHandle,
    volume: f32,
    thickness: f32,
}

pub struct Rapier {
    world: PhysicsWorld,
    movers: Vec<Mover>,
    params: records::Params,
    /// Each attractor's place and constant pull.
    attractors: Vec<(Vector, f32)>,
}

impl Rapier {
    /// Takes the bodies from the very records that Flotsam would step. Each has at most one collider.
    pub fn new(scene: &Scene) -> Fallible<Self> {
        let mut ours = scene.start(Backend::Cpu)?;
        let memory = download(
            ours.world(),
            &[Buffer::Bodies, Buffer::States, Buffer::Colliders, Buffer::Geometry, Buffer::Joints],
        )?;
        let job = next_step(ours.world())?;
        let Work::Step { lists, .. } = job.work else { return Err("not a step".into()) };

        let mut world = PhysicsWorld::new();
        world.gravity = vector(job.params.gravity);
        world.integration_parameters.dt = job.params.timestep;
        let (mut movers, mut handles) = (Vec::new(), Vec::new());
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
                Some(own) => {
                    world.insert(builder, collider(own, &memory.geometry)?.mass(body.mass)).0
                }
                None => world.bodies.insert(builder),
            };
            handles.push(handle);
            movers.extend(dynamic.then_some(Mover {
                handle,
                volume: body.volume,
                thickness: body.thickness,
            }));
        }
        for ours in &memory.joints {
            let [a, b] = [ours.body_a, ours.body_b].map(|body| handles[body as usize]);
            world.impulse_joints.insert(a, b, joints::joint(ours, &memory), true);
        }
        let attractors = lists
            .attractors
            .iter()
            .map(|own| (vector(memory.states[own.body as usize].position), own.constant))
            .collect();
        Ok(Self { world, movers, params: job.params, attractors })
    }

    /// The wet share comes from the centre's height alone, which is far less work than Flotsam does.
    fn apply_forces(&mut self) {
        let params = &self.params;
        for mover in &self.movers {
            let body = &mut self.world.bodies[mover.handle];
            let (place, mass) = (body.translation(), body.mass());
            let mut force: Vector = self
                .attractors
                .iter()
                .map(|&(center, pull)| (center - place).normalize() * pull * mass)
                .sum();
            if params.has(Features::WATER) {
                let waves = params.waves[..params.wave_count as usize].iter().map(|wave| {
                    wave.amplitude
                        * (TAU * (wave.turns_per_metre.dot(vec2(place.x, place.z)) + wave.phase))
                            .sin()
                });
                let wet = (0.5
                    + (params.water_height + waves.sum::<f32>() - place.y) / mover.thickness)
                    .clamp(0.0, 1.0);
                force -= vector(params.gravity) * params.water_density * mover.volume * wet;
                body.set_linear_damping(WATER_DAMPING * wet);
                body.set_angular_damping(WATER_DAMPING * wet);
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
            .movers
            .iter()
            .map(|mover| self.world.bodies[mover.handle].translation().to_array().into())
            .collect())
    }

    /// Measured afresh, as a recycled contact keeps the depth that it was made with.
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
        let gap = |(_, joint): (_, &ImpulseJoint)| {
            let on = |body: RigidBodyHandle, frame: Pose| {
                (self.world.bodies[body].position() * frame).translation
            };
            on(joint.body1(), joint.data.local_frame1)
                .distance(on(joint.body2(), joint.data.local_frame2))
        };
        Ok(self.world.impulse_joints.iter().map(gap).fold(0.0, f32::max))
    }

    fn buffer_bytes(&mut self) -> Fallible<Option<u64>> {
        Ok(None)
    }
}

fn collider(
    record: &records::Collider,
    cells: &[records::GeometryWord],
) -> Fallible<ColliderBuilder> {
    let (half, radius) = (record.half, record.radius);
    let cells = cells.get(record.geometry_offset as usize..).unwrap_or_default();
    let shape = match (radius > 0.0, half.y > 0.0) {
        _ if record.flags.contains(ColliderFlags::HULL) => hull(cells)?,
        _ if record.flags.contains(ColliderFlags::MESH) => mesh(cells, record.scale)?,
        (false, _) => ColliderBuilder::cuboid(half.x, half.y, half.z),
        (true, false) => ColliderBuilder::ball(radius),
        (true, true) => ColliderBuilder::capsule_y(half.y, radius),
    };
    let shape = shape.position(pose(record.center, record.rotation));
    Ok(shape.friction(record.friction.y).restitution(record.bounciness))
}

fn hull(cells: &[records::GeometryWord]) -> Fallible<ColliderBuilder> {
    let faces = (cells[0].link >> FACE_SHIFT) as usize;
    let count =
        |face: &records::GeometryWord| (face.link % (1 << FACE_SHIFT)) >> CORNER_COUNT_SHIFT;
    let corners = &cells[1 + faces..][..cells[1..=faces].iter().map(count).sum::<u32>() as usize];
    let mut points: Vec<Vector> = corners.iter().map(|corner| vector(corner.point)).collect();
    points.sort_by_key(|point| point.to_array().map(f32::to_bits));
    points.dedup();
    Ok(ColliderBuilder::convex_hull(&points).ok_or("a flat hull")?)
}

/// With inner edges that do not bump, as ours.
fn mesh(cells: &[records::GeometryWord], scale: Vec3) -> Fallible<ColliderBuilder> {
    let n = cells[0].link;
    let corners = cells[4 * n as usize..7 * n as usize].iter().map(|own| vector(own.point * scale));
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

fn vector(ours: Vec3) -> Vector {
    Vector::from_array(ours.into())
}
