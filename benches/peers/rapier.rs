//! Runs a scene in Rapier, with Rapier's default settings.

use flotsam::BodyKind;
use flotsam::glam::{Quat, Vec3};
use rapier3d::math::{Pose, Rotation, Vector};
use rapier3d::prelude::*;

use crate::Fallible;
use crate::forces::Forces;
use crate::model::{self, Model};
use crate::simulator::Simulator;

pub struct Rapier<'a> {
    model: &'a Model,
    world: PhysicsWorld,
    bodies: Vec<RigidBodyHandle>,
    forces: Option<Forces>,
}

impl<'a> Rapier<'a> {
    pub fn new(model: &'a Model, substeps: Option<u32>) -> Fallible<Self> {
        let mut world = PhysicsWorld::new();
        world.gravity = vector(model.gravity);
        world.integration_parameters.dt = model.timestep;
        if let Some(substeps) = substeps {
            // Rapier calls its substeps solver iterations. The default is 4.
            world.integration_parameters.num_solver_iterations = substeps as usize;
        }
        let shapes = model.shapes.iter().map(shape).collect::<Fallible<Vec<_>>>()?;
        let mut bodies = Vec::new();
        for body in &model.bodies {
            let handle = world.bodies.insert(rigid_body(body));
            for collider in &body.colliders {
                let groups = InteractionGroups::all()
                    .with_memberships(Group::from_bits_retain(1 << collider.layer))
                    .with_filter(Group::from_bits_retain(model.layer_masks[collider.layer]));
                let builder = ColliderBuilder::new(shapes[collider.shape].clone())
                    .position(pose(collider.pose))
                    .density(body.density())
                    .friction(collider.friction)
                    .restitution(collider.restitution)
                    .collision_groups(groups);
                world.colliders.insert_with_parent(builder, handle, &mut world.bodies);
            }
            bodies.push(handle);
        }
        for joint in &model.joints {
            let [a, b] = joint.bodies.map(|body| bodies[body]);
            world.impulse_joints.insert(a, b, generic_joint(joint), true);
        }
        Ok(Self { model, world, bodies, forces: model.forces.clone() })
    }

    fn apply_forces(&mut self) {
        let Some(forces) = &mut self.forces else { return };
        let bodies = self.model.bodies.iter().zip(&self.bodies);
        for (description, &handle) in bodies.filter(|(body, _)| body.is_dynamic()) {
            let body = &mut self.world.bodies[handle];
            let (force, damping) =
                forces.on(&description.record, body.translation().to_array().into());
            if let Some(damping) = damping {
                body.set_linear_damping(damping);
                body.set_angular_damping(damping);
            }
            body.reset_forces(false);
            body.add_force(vector(force), false);
        }
        forces.advance();
    }
}

impl Simulator for Rapier<'_> {
    fn device(&self) -> String {
        format!("rapier3d {}, {} threads", rapier3d::VERSION, rayon::current_num_threads())
    }

    fn advance(&mut self, steps: u32) -> Fallible<()> {
        for _ in 0..steps {
            self.apply_forces();
            self.world.step();
        }
        Ok(())
    }

    fn poses(&mut self) -> Fallible<Vec<model::Pose>> {
        let poses = self.bodies.iter().map(|&handle| self.world.bodies[handle].position());
        let convert = |pose: &Pose| model::Pose {
            position: pose.translation.to_array().into(),
            rotation: Quat::from_array(pose.rotation.to_array()),
        };
        Ok(poses.map(convert).collect())
    }

    fn memory_bytes(&mut self, heap: u64) -> Fallible<Option<u64>> {
        Ok(Some(heap))
    }
}

fn rigid_body(body: &model::Body) -> RigidBodyBuilder {
    let builder = match body.kind {
        BodyKind::Dynamic => RigidBodyBuilder::dynamic(),
        BodyKind::Kinematic => RigidBodyBuilder::kinematic_velocity_based(),
        _ => RigidBodyBuilder::fixed(),
    };
    builder
        .pose(pose(body.pose()))
        .linvel(vector(body.state.velocity))
        .angvel(vector(body.state.angular_velocity))
        .linear_damping(body.record.drag)
        .angular_damping(body.record.angular_drag)
        .can_sleep(false)
}

fn generic_joint(joint: &model::Joint) -> GenericJoint {
    let locks = match joint.is_hinge {
        true => JointAxesMask::LOCKED_REVOLUTE_AXES,
        false => JointAxesMask::LOCKED_SPHERICAL_AXES,
    };
    let mut builder = GenericJointBuilder::new(locks)
        .local_frame1(pose(joint.frames[0]))
        .local_frame2(pose(joint.frames[1]))
        .contacts_enabled(joint.collides);
    if let Some(limits) = joint.twist_limits {
        builder = builder.limits(JointAxis::AngX, limits);
    }
    if let Some(limit) = joint.swing_limit {
        builder = builder
            .coupled_axes(JointAxesMask::ANG_Y | JointAxesMask::ANG_Z)
            .limits(JointAxis::AngY, [0.0, limit]);
    }
    builder.build()
}

pub fn shape(shape: &model::Shape) -> Fallible<SharedShape> {
    use model::Shape::*;
    let vectors = |points: &[Vec3]| Vec::from_iter(points.iter().copied().map(vector));
    Ok(match *shape {
        Box { half_extents: half } => SharedShape::cuboid(half.x, half.y, half.z),
        Sphere { radius } => SharedShape::ball(radius),
        Capsule { half_segment, radius } => SharedShape::capsule_y(half_segment, radius),
        Cylinder { half_height, radius } => SharedShape::cylinder(half_height, radius),
        Hull { ref points } => SharedShape::convex_hull(&vectors(points)).ok_or("a flat hull")?,
        Mesh { ref corners } => {
            let triangles = (0..corners.len() as u32 / 3).map(|k| [3 * k, 3 * k + 1, 3 * k + 2]);
            // This removes ghost contacts, as Flotsam does.
            let flags = TriMeshFlags::FIX_INTERNAL_EDGES;
            SharedShape::trimesh_with_flags(vectors(corners), triangles.collect(), flags)?
        }
    })
}

pub fn pose(pose: model::Pose) -> Pose {
    Pose::from_parts(vector(pose.position), Rotation::from_array(pose.rotation.into()))
}

fn vector(v: Vec3) -> Vector {
    Vector::from_array(v.into())
}
