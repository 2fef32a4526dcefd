//! Runs a scene in Jolt, with Jolt's default settings and its own threads.
//!
//! Jolt is reached through a C interface, so every call is `unsafe`. The calls are sound for the
//! same reasons throughout: one thread makes them all, the bodies live as long as the system that
//! `Jolt` owns, and Jolt copies the settings that it is given. Shapes, group filters and constraints
//! count their references, so ours are released once the system holds its own.
#![allow(unsafe_code)]

mod shapes;

use std::collections::HashMap;
use std::f32::consts::PI;
use std::mem::zeroed;
use std::sync::LazyLock;

use flotsam::BodyKind;
use flotsam::glam::{Quat, Vec3};
use oxijolt_sys::*;

use self::shapes::{ShapeRef, combine, create_shape, quaternion, vector};
use crate::Fallible;
use crate::forces::Forces;
use crate::model::{Body, Joint, Model, Pose};
use crate::simulator::Simulator;

/// Jolt's buffers do not grow, so these leave room for a dense pile.
const PAIRS_PER_BODY: u32 = 16;
const CONTACTS_PER_BODY: u32 = 8;
const SCRATCH_BYTES_PER_BODY: u32 = 8 << 10;
/// Each of the model's layers is two of Jolt's: an even one that is static, and one that moves.
const OBJECT_LAYERS: u32 = 64;

// SAFETY: `LazyLock` calls it once, as it must be.
static IS_INITIALISED: LazyLock<bool> = LazyLock::new(|| unsafe { JPH_Init() });

pub struct Jolt<'a> {
    model: &'a Model,
    system: *mut JPH_PhysicsSystem,
    jobs: *mut JPH_JobSystem,
    scratch: *mut JPH_TempAllocator,
    bodies: Vec<*mut JPH_Body>,
    forces: Option<Forces>,
    /// Jolt's substeps each detect collisions. The default is 1.
    collision_steps: u32,
}

impl<'a> Jolt<'a> {
    pub fn new(model: &'a Model, collision_steps: Option<u32>) -> Fallible<Self> {
        if !*IS_INITIALISED {
            return Err("Jolt cannot be initialised".into());
        }
        let capacity = model.bodies.len() as u32 + 1024;
        let pool =
            JobSystemThreadPoolConfig { maxJobs: 0, maxBarriers: 0, numThreads: worker_count() };
        // SAFETY: see the module's comment.
        let (jobs, scratch) = unsafe {
            let bytes = capacity.saturating_mul(SCRATCH_BYTES_PER_BODY).min(1 << 31);
            (JPH_JobSystemThreadPool_Create(&pool), JPH_TempAllocator_Create(bytes))
        };
        let mut this = Self {
            model,
            system: create_system(model, capacity),
            jobs,
            scratch,
            bodies: Vec::new(),
            forces: model.forces.clone(),
            collision_steps: collision_steps.unwrap_or(1),
        };
        let shapes = model.shapes.iter().map(create_shape).collect::<Fallible<Vec<_>>>()?;
        model.bodies.iter().try_for_each(|body| this.add_body(body, &shapes))?;
        model.joints.iter().for_each(|joint| this.add_joint(joint));
        this.filter_jointed_pairs();
        // SAFETY: see the module's comment.
        unsafe { JPH_PhysicsSystem_OptimizeBroadPhase(this.system) };
        Ok(this)
    }

    fn add_body(&mut self, body: &Body, shapes: &[ShapeRef]) -> Fallible<()> {
        let motion = match body.kind {
            BodyKind::Dynamic => JPH_MotionType_Dynamic,
            BodyKind::Kinematic => JPH_MotionType_Kinematic,
            _ => JPH_MotionType_Static,
        };
        let is_at_origin =
            |pose: Pose| pose.position == Vec3::ZERO && pose.rotation == Quat::IDENTITY;
        let combined;
        let shape = match body.colliders.as_slice() {
            [only] if is_at_origin(only.pose) => &shapes[only.shape],
            colliders => {
                combined = combine(colliders, shapes)?;
                &combined
            }
        };
        // In Jolt the material and the layer belong to the body.
        let (friction, restitution, layer) = (body.colliders.first())
            .map_or((0.0, 0.0, 0), |first| (first.friction, first.restitution, first.layer as u32));
        let layer = 2 * layer + u32::from(body.kind != BodyKind::Static);
        let (position, rotation) = (vector(body.state.position), quaternion(body.state.rotation));
        // SAFETY: see the module's comment. Zero is a valid value of every field that is zeroed.
        unsafe {
            let settings =
                JPH_BodyCreationSettings_Create3(shape.0, &position, &rotation, motion, layer);
            JPH_BodyCreationSettings_SetLinearVelocity(settings, &vector(body.state.velocity));
            JPH_BodyCreationSettings_SetAngularVelocity(
                settings,
                &vector(body.state.angular_velocity),
            );
            JPH_BodyCreationSettings_SetLinearDamping(settings, body.record.drag);
            JPH_BodyCreationSettings_SetAngularDamping(settings, body.record.angular_drag);
            JPH_BodyCreationSettings_SetFriction(settings, friction);
            JPH_BodyCreationSettings_SetRestitution(settings, restitution);
            JPH_BodyCreationSettings_SetAllowSleeping(settings, false);
            if body.is_dynamic() {
                let mass = JPH_MassProperties { mass: body.record.mass, ..zeroed() };
                let mode = JPH_OverrideMassProperties_CalculateInertia;
                JPH_BodyCreationSettings_SetOverrideMassProperties(settings, mode);
                JPH_BodyCreationSettings_SetMassPropertiesOverride(settings, &mass);
            }
            let interface = JPH_PhysicsSystem_GetBodyInterface(self.system);
            let created = JPH_BodyInterface_CreateBody(interface, settings);
            JPH_BodyCreationSettings_Destroy(settings);
            if created.is_null() {
                return Err("Jolt has no room for a body".into());
            }
            JPH_BodyInterface_AddBody(interface, JPH_Body_GetID(created), JPH_Activation_Activate);
            self.bodies.push(created);
        }
        Ok(())
    }

    fn add_joint(&mut self, joint: &Joint) {
        // Jolt's settings are in world space by default.
        let frames =
            [0, 1].map(|end| self.model.bodies[joint.bodies[end]].pose().then(joint.frames[end]));
        let points = frames.map(|frame| vector(frame.position));
        let [axes, normals] =
            [Vec3::X, Vec3::Y].map(|axis| frames.map(|frame| vector(frame.rotation * axis)));
        let [a, b] = joint.bodies.map(|body| self.bodies[body]);
        let twist_limits = joint.twist_limits.unwrap_or([-PI, PI]);
        // SAFETY: see the module's comment. `Init` fills the zeroed settings with Jolt's defaults.
        unsafe {
            let constraint: *mut JPH_Constraint = if joint.is_hinge {
                let mut settings: JPH_HingeConstraintSettings = zeroed();
                JPH_HingeConstraintSettings_Init(&mut settings);
                [settings.point1, settings.point2] = points;
                [settings.hingeAxis1, settings.hingeAxis2] = axes;
                [settings.normalAxis1, settings.normalAxis2] = normals;
                [settings.limitsMin, settings.limitsMax] = twist_limits;
                JPH_HingeConstraint_Create(&settings, a, b).cast()
            } else if joint.twist_limits.is_some() || joint.swing_limit.is_some() {
                let mut settings: JPH_SwingTwistConstraintSettings = zeroed();
                JPH_SwingTwistConstraintSettings_Init(&mut settings);
                [settings.position1, settings.position2] = points;
                [settings.twistAxis1, settings.twistAxis2] = axes;
                [settings.planeAxis1, settings.planeAxis2] = normals;
                [settings.twistMinAngle, settings.twistMaxAngle] = twist_limits;
                settings.normalHalfConeAngle = joint.swing_limit.unwrap_or(PI);
                settings.planeHalfConeAngle = settings.normalHalfConeAngle;
                JPH_SwingTwistConstraint_Create(&settings, a, b).cast()
            } else {
                let mut settings: JPH_PointConstraintSettings = zeroed();
                JPH_PointConstraintSettings_Init(&mut settings);
                [settings.point1, settings.point2] = points;
                JPH_PointConstraint_Create(&settings, a, b).cast()
            };
            JPH_PhysicsSystem_AddConstraint(self.system, constraint);
            JPH_Constraint_Destroy(constraint);
        }
    }

    /// Jolt's joints do not disable collisions. As in its own ragdolls, each assembly of bodies is a
    /// group, with a table of the pairs that do not collide.
    fn filter_jointed_pairs(&mut self) {
        for (group, pairs) in jointed_pairs_by_assembly(self.model) {
            let mut members = pairs.concat();
            members.sort_unstable();
            members.dedup();
            let subgroup = |body: usize| members.partition_point(|&member| member < body) as u32;
            // SAFETY: see the module's comment. Each subgroup is below the table's size.
            unsafe {
                let table = JPH_GroupFilterTable_Create(members.len() as u32);
                for [a, b] in pairs {
                    JPH_GroupFilterTable_DisableCollision(table, subgroup(a), subgroup(b));
                }
                for &body in &members {
                    let group = JPH_CollisionGroup {
                        groupFilter: table.cast(),
                        groupID: group as u32,
                        subGroupID: subgroup(body),
                    };
                    JPH_Body_SetCollisionGroup(self.bodies[body], &group);
                }
                JPH_GroupFilter_Destroy(table.cast());
            }
        }
    }

    fn apply_forces(&mut self) {
        let Some(forces) = &mut self.forces else { return };
        let bodies = self.model.bodies.iter().zip(&self.bodies);
        for (description, &body) in bodies.filter(|(body, _)| body.is_dynamic()) {
            // SAFETY: see the module's comment. A dynamic body has motion properties.
            unsafe {
                let mut at = vector(Vec3::ZERO);
                JPH_Body_GetPosition(body, &mut at);
                let (force, damping) = forces.on(&description.record, Vec3::new(at.x, at.y, at.z));
                if let Some(damping) = damping {
                    let motion = JPH_Body_GetMotionProperties(body);
                    JPH_MotionProperties_SetLinearDamping(motion, damping);
                    JPH_MotionProperties_SetAngularDamping(motion, damping);
                }
                JPH_Body_AddForce(body, &vector(force));
            }
        }
        forces.advance();
    }
}

impl Simulator for Jolt<'_> {
    fn device(&self) -> String {
        format!("Jolt, {} threads", worker_count() + 1)
    }

    fn advance(&mut self, steps: u32) -> Fallible<()> {
        for _ in 0..steps {
            self.apply_forces();
            let (timestep, substeps) = (self.model.timestep, self.collision_steps as i32);
            // SAFETY: see the module's comment.
            let error = unsafe {
                JPH_PhysicsSystem_Update2(self.system, timestep, substeps, self.scratch, self.jobs)
            };
            if error != JPH_PhysicsUpdateError_None {
                return Err("Jolt's buffers are full, and it has dropped contacts".into());
            }
        }
        Ok(())
    }

    fn poses(&mut self) -> Fallible<Vec<Pose>> {
        let pose = |&body: &*mut JPH_Body| {
            let (mut p, mut q) = (vector(Vec3::ZERO), quaternion(Quat::IDENTITY));
            // SAFETY: see the module's comment.
            unsafe {
                JPH_Body_GetPosition(body, &mut p);
                JPH_Body_GetRotation(body, &mut q);
            }
            Pose {
                position: Vec3::new(p.x, p.y, p.z),
                rotation: Quat::from_xyzw(q.x, q.y, q.z, q.w),
            }
        };
        Ok(self.bodies.iter().map(pose).collect())
    }

    /// Most of Jolt's memory is the capacities that are chosen here, so it says little.
    fn memory_bytes(&mut self, _heap: u64) -> Fallible<Option<u64>> {
        Ok(None)
    }
}

impl Drop for Jolt<'_> {
    fn drop(&mut self) {
        // SAFETY: each is destroyed once. The system takes its bodies and layer tables with it.
        unsafe {
            JPH_PhysicsSystem_Destroy(self.system);
            JPH_JobSystem_Destroy(self.jobs);
            JPH_TempAllocator_Destroy(self.scratch);
        }
    }
}

/// The calling thread works too. Zero would mean one for every core.
fn worker_count() -> i32 {
    (rayon::current_num_threads() as i32 - 1).max(1)
}

/// The pairs that a joint keeps from colliding, by a body that stands for their assembly.
fn jointed_pairs_by_assembly(model: &Model) -> HashMap<usize, Vec<[usize; 2]>> {
    fn find(parents: &mut [usize], mut body: usize) -> usize {
        while parents[body] != body {
            parents[body] = parents[parents[body]];
            body = parents[body];
        }
        body
    }
    let can_touch =
        |pair: &[usize; 2]| pair.iter().all(|&body| !model.bodies[body].colliders.is_empty());
    let pairs = model
        .joints
        .iter()
        .filter(|joint| !joint.collides)
        .map(|joint| joint.bodies)
        .filter(can_touch);
    let mut parents = Vec::from_iter(0..model.bodies.len());
    for pair in pairs.clone() {
        let [a, b] = pair.map(|body| find(&mut parents, body));
        parents[a] = b;
    }
    let mut assemblies: HashMap<_, Vec<_>> = HashMap::new();
    pairs.for_each(|pair| assemblies.entry(find(&mut parents, pair[0])).or_default().push(pair));
    assemblies
}

fn create_system(model: &Model, capacity: u32) -> *mut JPH_PhysicsSystem {
    // SAFETY: see the module's comment. Every layer is below the size of its table.
    unsafe {
        let pairs = JPH_ObjectLayerPairFilterTable_Create(OBJECT_LAYERS);
        let trees = JPH_BroadPhaseLayerInterfaceTable_Create(OBJECT_LAYERS, 2);
        for layer in 0..OBJECT_LAYERS {
            JPH_BroadPhaseLayerInterfaceTable_MapObjectToBroadPhaseLayer(
                trees,
                layer,
                layer as u8 % 2,
            );
            let mask = model.layer_masks[layer as usize / 2];
            for moving in
                (1..OBJECT_LAYERS).step_by(2).filter(|moving| mask >> (moving / 2) & 1 == 1)
            {
                JPH_ObjectLayerPairFilterTable_EnableCollision(pairs, layer, moving);
            }
        }
        let system = JPH_PhysicsSystem_Create(&JPH_PhysicsSystemSettings {
            maxBodies: capacity,
            maxBodyPairs: PAIRS_PER_BODY * capacity,
            maxContactConstraints: CONTACTS_PER_BODY * capacity,
            broadPhaseLayerInterface: trees,
            objectLayerPairFilter: pairs,
            objectVsBroadPhaseLayerFilter: JPH_ObjectVsBroadPhaseLayerFilterTable_Create(
                trees,
                2,
                pairs,
                OBJECT_LAYERS,
            ),
            ..zeroed()
        });
        JPH_PhysicsSystem_SetGravity(system, &vector(model.gravity));
        system
    }
}
