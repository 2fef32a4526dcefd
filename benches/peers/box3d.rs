//! Runs a scene in Box3D, with Box3D's default settings and its own threads.
//!
//! Box3D is a C library, so every call is `unsafe`. The calls are sound for the same reasons
//! throughout: every id belongs to the world that `Box3d` owns and destroys last, every definition
//! starts from Box3D's default, and Box3D copies whatever it is given, except meshes.
#![allow(unsafe_code)]

use std::f32::consts::FRAC_PI_2;
use std::ptr::null_mut;

use box3d_sys::*;
use flotsam::BodyKind;
use flotsam::glam::{Quat, Vec3};

use crate::Fallible;
use crate::forces::Forces;
use crate::model::{Body, Collider, Joint, Model, Pose, Shape};
use crate::simulator::Simulator;

/// What Box3D's manual recommends, and its benchmark uses.
const DEFAULT_SUBSTEPS: u32 = 4;
/// Box3D has no cylinder, so a prism stands in.
const CYLINDER_SIDES: i32 = 16;

pub struct Box3d<'a> {
    model: &'a Model,
    world: b3WorldId,
    bodies: Vec<b3BodyId>,
    /// The world refers to these, so they outlive it.
    meshes: Vec<*mut b3MeshData>,
    forces: Option<Forces>,
    substeps: u32,
}

impl<'a> Box3d<'a> {
    pub fn new(model: &'a Model, substeps: Option<u32>) -> Fallible<Self> {
        // SAFETY: see the module's comment.
        let world = unsafe {
            b3CreateWorld(&b3WorldDef {
                gravity: vector(model.gravity),
                enableSleep: false,
                workerCount: worker_count(),
                ..b3DefaultWorldDef()
            })
        };
        let (forces, substeps) = (model.forces.clone(), substeps.unwrap_or(DEFAULT_SUBSTEPS));
        let mut this =
            Self { model, world, bodies: Vec::new(), meshes: Vec::new(), forces, substeps };
        model.bodies.iter().try_for_each(|body| this.add_body(body))?;
        model.joints.iter().for_each(|joint| this.add_joint(joint));
        Ok(this)
    }

    fn add_body(&mut self, body: &Body) -> Fallible<()> {
        let kind = match body.kind {
            BodyKind::Dynamic => b3BodyType_b3_dynamicBody,
            BodyKind::Kinematic => b3BodyType_b3_kinematicBody,
            _ => b3BodyType_b3_staticBody,
        };
        let b3Transform { p: position, q: rotation } = transform(body.pose());
        // SAFETY: see the module's comment.
        let id = unsafe {
            let definition = b3BodyDef {
                type_: kind,
                position,
                rotation,
                linearVelocity: vector(body.state.velocity),
                angularVelocity: vector(body.state.angular_velocity),
                linearDamping: body.record.drag,
                angularDamping: body.record.angular_drag,
                ..b3DefaultBodyDef()
            };
            b3CreateBody(self.world, &definition)
        };
        self.bodies.push(id);
        body.colliders.iter().try_for_each(|collider| self.add_shape(id, body.density(), collider))
    }

    fn add_shape(&mut self, body: b3BodyId, density: f32, collider: &Collider) -> Fallible<()> {
        // Box3D's shapes have no pose of their own, so the collider's is applied to their points.
        let pose = collider.pose;
        let place = |point: Vec3| vector(pose.position + pose.rotation * point);
        // SAFETY: see the module's comment. Each pointer comes with its length, or is checked.
        unsafe {
            let mut definition = b3ShapeDef { density, ..b3DefaultShapeDef() };
            definition.baseMaterial.friction = collider.friction;
            definition.baseMaterial.restitution = collider.restitution;
            definition.filter.categoryBits = 1 << collider.layer;
            definition.filter.maskBits = self.model.layer_masks[collider.layer].into();
            let add_hull = |hull: *mut b3HullData| -> Fallible<()> {
                if hull.is_null() {
                    return Err("Box3D cannot build a hull".into());
                }
                b3CreateTransformedHullShape(
                    body,
                    &definition,
                    hull,
                    transform(pose),
                    vector(Vec3::ONE),
                );
                b3DestroyHull(hull);
                Ok(())
            };
            match self.model.shapes[collider.shape] {
                Shape::Box { half_extents: half } => {
                    let hull = b3MakeTransformedBoxHull(half.x, half.y, half.z, transform(pose));
                    // The header is followed by its arrays, so the pointer is to the whole.
                    b3CreateHullShape(body, &definition, (&raw const hull).cast());
                }
                Shape::Sphere { radius } => {
                    b3CreateSphereShape(
                        body,
                        &definition,
                        &b3Sphere { center: place(Vec3::ZERO), radius },
                    );
                }
                Shape::Capsule { half_segment, radius } => {
                    let [center1, center2] =
                        [-half_segment, half_segment].map(|y| place(Vec3::Y * y));
                    b3CreateCapsuleShape(
                        body,
                        &definition,
                        &b3Capsule { center1, center2, radius },
                    );
                }
                Shape::Cylinder { half_height: half, radius } => {
                    add_hull(b3CreateCylinder(2.0 * half, radius, -half, CYLINDER_SIDES))?;
                }
                Shape::Hull { ref points } => {
                    let points = Vec::from_iter(points.iter().copied().map(vector));
                    let count = points.len() as i32;
                    add_hull(b3CreateHull(points.as_ptr(), count, count))?;
                }
                Shape::Mesh { ref corners } => {
                    let mesh = create_mesh(corners.iter().copied().map(place).collect())?;
                    self.meshes.push(mesh);
                    b3CreateMeshShape(body, &definition, mesh, vector(Vec3::ONE));
                }
            }
        }
        Ok(())
    }

    fn add_joint(&mut self, joint: &Joint) {
        // A joint's axis is Z in Box3D, and X in the model.
        let z_to_x = Pose { position: Vec3::ZERO, rotation: Quat::from_rotation_y(FRAC_PI_2) };
        let connect = |default: b3JointDef| b3JointDef {
            bodyIdA: self.bodies[joint.bodies[0]],
            bodyIdB: self.bodies[joint.bodies[1]],
            localFrameA: transform(joint.frames[0].then(z_to_x)),
            localFrameB: transform(joint.frames[1].then(z_to_x)),
            collideConnected: joint.collides,
            ..default
        };
        let [lower, upper] = joint.twist_limits.unwrap_or_default();
        // SAFETY: see the module's comment.
        unsafe {
            if joint.is_hinge {
                let mut definition = b3DefaultRevoluteJointDef();
                definition.base = connect(definition.base);
                definition.enableLimit = joint.twist_limits.is_some();
                (definition.lowerAngle, definition.upperAngle) = (lower, upper);
                b3CreateRevoluteJoint(self.world, &definition);
            } else {
                let mut definition = b3DefaultSphericalJointDef();
                definition.base = connect(definition.base);
                definition.enableTwistLimit = joint.twist_limits.is_some();
                (definition.lowerTwistAngle, definition.upperTwistAngle) = (lower, upper);
                definition.enableConeLimit = joint.swing_limit.is_some();
                definition.coneAngle = joint.swing_limit.unwrap_or_default();
                b3CreateSphericalJoint(self.world, &definition);
            }
        }
    }

    fn apply_forces(&mut self) {
        let Some(forces) = &mut self.forces else { return };
        let bodies = self.model.bodies.iter().zip(&self.bodies);
        for (body, &id) in bodies.filter(|(body, _)| body.is_dynamic()) {
            // SAFETY: see the module's comment.
            unsafe {
                let b3Vec3 { x, y, z } = b3Body_GetPosition(id);
                let (force, damping) = forces.on(&body.record, Vec3::new(x, y, z));
                if let Some(damping) = damping {
                    b3Body_SetLinearDamping(id, damping);
                    b3Body_SetAngularDamping(id, damping);
                }
                b3Body_ApplyForceToCenter(id, vector(force), false);
            }
        }
        forces.advance();
    }
}

impl Simulator for Box3d<'_> {
    fn device(&self) -> String {
        // SAFETY: it returns a constant.
        let b3Version { major, minor, revision } = unsafe { b3GetVersion() };
        format!("Box3D {major}.{minor}.{revision}, {} threads", worker_count())
    }

    fn advance(&mut self, steps: u32) -> Fallible<()> {
        for _ in 0..steps {
            self.apply_forces();
            // SAFETY: see the module's comment.
            unsafe { b3World_Step(self.world, self.model.timestep, self.substeps as i32) };
        }
        Ok(())
    }

    fn poses(&mut self) -> Fallible<Vec<Pose>> {
        let pose = |&id: &b3BodyId| {
            // SAFETY: see the module's comment.
            let b3Transform { p, q: b3Quat { v, s } } = unsafe { b3Body_GetTransform(id) };
            Pose { position: Vec3::new(p.x, p.y, p.z), rotation: Quat::from_xyzw(v.x, v.y, v.z, s) }
        };
        Ok(self.bodies.iter().map(pose).collect())
    }

    /// Box3D counts all its worlds together, but only one exists at a time. The count is an `int`,
    /// which a million bodies overflow.
    fn memory_bytes(&mut self, _heap: u64) -> Fallible<Option<u64>> {
        // SAFETY: it reads an atomic counter.
        let bytes = u64::try_from(unsafe { b3GetByteCount() }).ok();
        Ok(bytes.filter(|_| self.bodies.len() < 500_000))
    }
}

impl Drop for Box3d<'_> {
    fn drop(&mut self) {
        // SAFETY: each is destroyed once, and the meshes after the world that refers to them.
        unsafe {
            b3DestroyWorld(self.world);
            self.meshes.iter().for_each(|&mesh| b3DestroyMesh(mesh));
        }
    }
}

/// As many as the other engines have, counting the calling thread.
fn worker_count() -> u32 {
    (rayon::current_num_threads() as u32).min(B3_MAX_WORKERS)
}

/// Welding lets Box3D find the internal edges, and so remove ghost contacts, as Flotsam does.
fn create_mesh(mut corners: Vec<b3Vec3>) -> Fallible<*mut b3MeshData> {
    let mut indices = Vec::from_iter(0..corners.len() as i32);
    let definition = b3MeshDef {
        vertices: corners.as_mut_ptr(),
        vertexCount: corners.len() as i32,
        indices: indices.as_mut_ptr(),
        triangleCount: indices.len() as i32 / 3,
        weldVertices: true,
        weldTolerance: 1e-3,
        identifyEdges: true,
        ..Default::default()
    };
    // SAFETY: both arrays outlive the call, and have the lengths that the definition gives.
    let mesh = unsafe { b3CreateMesh(&definition, null_mut(), 0) };
    if mesh.is_null() { Err("Box3D cannot build a mesh".into()) } else { Ok(mesh) }
}

fn transform(Pose { position, rotation }: Pose) -> b3Transform {
    b3Transform { p: vector(position), q: b3Quat { v: vector(rotation.xyz()), s: rotation.w } }
}

fn vector(v: Vec3) -> b3Vec3 {
    b3Vec3 { x: v.x, y: v.y, z: v.z }
}
