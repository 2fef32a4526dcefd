//! Computes each joint's Jacobian, effective mass and biases for a substep, and warm starts it. The
//! twin of `shaders/links/joints/prepare_joints.wgsl`, which explains the rows.

use glam::{BVec4A, Quat, Vec3, Vec4};

use super::axes::twist_swing;
use super::effective_mass::{joint_k, point_k};
use super::jacobian::{Anchors, Axes, point_impulse};
use super::rows::{JointPose, prepare_rows, update_pose};
use crate::backend::cpu::common::tasks::{Items, Window};
use crate::backend::cpu::links::parallel::impulses_by_link;
use crate::backend::cpu::links::soft_constraint::bias_rate;
use crate::backend::cpu::simd::motion::{Motion, MotionW};
use crate::backend::cpu::simd::{Batch, LANES, MaskW, Mat3W, Vec3W, par_for_each_batch};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::links::{MAX_JOINT_BIAS_SPEED, MIN_POINT_DETERMINANT};
use crate::pipeline::flags::JointFlags;
use crate::pipeline::math::{masked, rotate};
use crate::pipeline::records::{
    DispatchParams, Joint, JointConstraint, JointSim, Params, Velocity,
};

pub fn run(memory: &mut Memory, params: &Params, dispatch: &DispatchParams) {
    let mut sims = std::mem::take(&mut memory.joint_sims);
    let mut constraints = std::mem::take(&mut memory.joint_constraints);
    let mut world_impulses = std::mem::take(&mut memory.world_impulses);
    let links = &memory.link_constraints;
    par_for_each_batch(
        Items::all(memory.joints.len()),
        (
            Window::new(&mut sims),
            Window::new(&mut constraints),
            impulses_by_link(&mut world_impulses, links),
        ),
        |i, _| links[i].constraint != NONE,
        |batch, (sims, constraints, world_impulses)| {
            let joints = JointBatch::new(batch, memory, params);
            joints.store_anchors(sims, constraints);
            let is_point = joints.try_prepare_points(constraints);
            // The fast path does not use the joint's coordinates. They are computed for users.
            if dispatch.substep + 1 == params.substeps {
                joints.measure_points(is_point, sims);
            }
            let mut impulse =
                MotionW { linear: point_impulse(batch.of(sims)), angular: Vec3W::ZERO };
            if !is_point.all() {
                let general = joints.prepare_general(!is_point, sims, constraints);
                impulse.linear = is_point.select(impulse.linear, general.linear);
                impulse.angular = is_point.select(impulse.angular, general.angular);
            }
            joints.anchors.to_world_impulse(impulse).store(batch, |i, impulse| {
                if let Some(entry) = world_impulses.get_mut(i) {
                    *entry = impulse;
                }
            });
        },
    );
    (memory.joint_sims, memory.joint_constraints) = (sims, constraints);
    memory.world_impulses = world_impulses;
}

/// A batch of joints at the start of a substep.
struct JointBatch<'a> {
    batch: &'a Batch,
    memory: &'a Memory,
    params: &'a Params,
    anchors: Anchors,
    /// From A's anchor to B's.
    separation: Vec3W,
}

impl<'a> JointBatch<'a> {
    #[inline(always)]
    fn new(batch: &'a Batch, memory: &'a Memory, params: &'a Params) -> Self {
        let joints = batch.of(&memory.joints);
        let a = joints.look_up(&memory.body_deltas, |joint| joint.body_a);
        let b = joints.look_up(&memory.body_deltas, |joint| joint.body_b);
        let arm_b = b.load(|d| &d.rotation).rotate(joints.load(|joint| &joint.anchor_b));
        let to_anchor_b = (b.load(|d| &d.start_center) - a.load(|d| &d.start_center))
            + (b.load(|d| &d.translation) - a.load(|d| &d.translation))
            + arm_b;
        let to_anchor_a = a.load(|d| &d.rotation).rotate(joints.load(|joint| &joint.anchor_a));
        // Only where B may slide does A's arm reach to B's anchor. A mooring pulls on both.
        let is_pinned = joints.mask(|joint| {
            joint.flags.contains(JointFlags::POINT_CONSTRAINT)
                || joint.flags.contains(JointFlags::MOORING)
        });
        let anchors = Anchors {
            arm_a: is_pinned.select(to_anchor_a, to_anchor_b),
            arm_b,
            gyro_rotation_a: a.load(|d| &d.gyro_rotation),
            gyro_rotation_b: b.load(|d| &d.gyro_rotation),
        };
        Self { batch, memory, params, anchors, separation: to_anchor_b - to_anchor_a }
    }

    #[inline(always)]
    fn store_anchors(&self, sims: &mut Window<JointSim>, out: &mut Window<JointConstraint>) {
        let (arm_a, arm_b) = (self.anchors.arm_a.to_lanes(), self.anchors.arm_b.to_lanes());
        let deltas = &self.memory.body_deltas;
        for (lane, i) in self.batch.items() {
            let (joint, constraint) = (&self.memory.joints[i], &mut out[i]);
            // A new joint must not inherit the state of an earlier one in its slot.
            if sims[i].serial != joint.serial {
                sims[i] = JointSim { serial: joint.serial, ..JointSim::default() };
            }
            (constraint.body_a, constraint.body_b) = (joint.body_a, joint.body_b);
            (constraint.arm_a, constraint.arm_b) = (arm_a[lane].into(), arm_b[lane].into());
            constraint.gyro_rotation_a = deltas[joint.body_a as usize].gyro_rotation;
            constraint.gyro_rotation_b = deltas[joint.body_b as usize].gyro_rotation;
        }
    }

    /// The fast path for a point constraint, which inverts a 3 × 3 K. Returns the joints that take
    /// it, which one with a nearly singular K does not.
    #[inline(always)]
    fn try_prepare_points(&self, out: &mut Window<JointConstraint>) -> MaskW {
        let &Self { batch, memory, params, .. } = self;
        let (joints, links) = (batch.of(&memory.joints), batch.of(&memory.link_constraints));
        let is_point = joints.mask(|j| j.flags & JointFlags::AXES == JointFlags::POINT_CONSTRAINT);
        if !is_point.any() {
            return is_point;
        }
        let a = joints.look_up(&memory.solver_bodies, |joint| joint.body_a);
        let b = joints.look_up(&memory.solver_bodies, |joint| joint.body_b);
        let k = point_k(&self.anchors, [a, b], links);
        // Scaling K makes the test of its determinant independent of the bodies' masses.
        let scale = 1.0 / k.diagonal().max_element().max(1e-30);
        let Mat3W { x_axis: x, y_axis: y, z_axis: z } = k * scale;
        let cofactors = Mat3W::from_cols(y.cross(z), z.cross(x), x.cross(y));
        let det = x.dot(cofactors.x_axis);
        let is_point = is_point & !det.lt(MIN_POINT_DETERMINANT);
        let negated_mass = cofactors * (-scale / det);
        let bias = links.float(|link| bias_rate(link, params)) * self.separation;

        let bias = bias.max(-MAX_JOINT_BIAS_SPEED).min(MAX_JOINT_BIAS_SPEED).to_lanes();
        let diagonal = negated_mass.diagonal().to_lanes();
        let off_diagonal = negated_mass.off_diagonal().to_lanes();
        for (lane, i) in batch.items().filter(|&(lane, _)| is_point.lane(lane)) {
            let constraint = &mut out[i];
            constraint.point_mass_diagonal = diagonal[lane].into();
            constraint.point_mass_off_diagonal = off_diagonal[lane].into();
            constraint.point_bias = bias[lane].into();
            constraint.rows = JointFlags::FAST_PATH;
        }
        is_point
    }

    /// Stores the coordinates of the joints in `mask`.
    fn measure_points(&self, mask: MaskW, sims: &mut Window<JointSim>) {
        let separation = self.separation.to_lanes();
        for (lane, i) in self.batch.items().filter(|&(lane, _)| mask.lane(lane)) {
            let [frame_a, frame_b] = self.frames(&self.memory.joints[i]);
            sims[i].offset = rotate(frame_a.conjugate(), separation[lane].into());
            sims[i].angles = twist_swing(frame_a.conjugate() * frame_b).0;
        }
    }

    /// Prepares the six axes of the joints in `mask`, which differ too much to share lanes. Returns
    /// the impulses that they start from, in world axes.
    fn prepare_general(
        &self,
        mask: MaskW,
        sims: &mut Window<JointSim>,
        constraints: &mut Window<JointConstraint>,
    ) -> MotionW {
        let &Self { batch, memory, params, .. } = self;
        let items = || batch.items().filter(|&(lane, _)| mask.lane(lane));
        let (separation, mut poses) = (self.separation.to_lanes(), [JointPose::default(); LANES]);
        for (lane, i) in items() {
            let (joint, separation) = (&memory.joints[i], Vec3::from(separation[lane]));
            poses[lane] = update_pose(
                joint,
                separation,
                self.frames(joint),
                &mut sims[i],
                &mut constraints[i],
            );
        }
        let (axes, joints) = (Axes::of(batch.of(constraints)), batch.of(&memory.joints));
        let velocity = axes.project(self.anchors.relative_velocity(
            Velocity::load(joints.look_up(&memory.velocities, |joint| joint.body_a)),
            Velocity::load(joints.look_up(&memory.velocities, |joint| joint.body_b)),
        ));
        for (lane, i) in items() {
            let (joint, link) = (&memory.joints[i], &memory.link_constraints[i]);
            let bodies = [joint.body_a, joint.body_b].map(|i| &memory.solver_bodies[i as usize]);
            let (constraint, velocity) = (&mut constraints[i], velocity.map(|v| v.lane(lane)));
            let k = joint_k(constraint, bodies, link.split_factors);
            prepare_rows(joint, link, &poses[lane], k, velocity, constraint, params);
            clear_unused_impulses(&mut sims[i], constraint);
        }
        let sims = batch.of(sims);
        axes.to_world(std::array::from_fn(|n| sims.load(|sim| &sim.impulses[n]).element_sum()))
    }

    /// The rotations of the joint's two frames in the world.
    fn frames(&self, joint: &Joint) -> [Quat; 2] {
        let rotation = |body: u32| self.memory.body_deltas[body as usize].rotation;
        [rotation(joint.body_a) * joint.frame_a, rotation(joint.body_b) * joint.frame_b]
    }
}

/// Only the rows that are on are warm started.
fn clear_unused_impulses(sim: &mut JointSim, constraint: &JointConstraint) {
    for (n, impulse) in sim.impulses.iter_mut().enumerate() {
        let is_locked = constraint.rows.contains(JointFlags::locked(n));
        let is_on =
            BVec4A::new(is_locked, false, false, false) | constraint.dampings[n].cmpgt(Vec4::ZERO);
        *impulse = masked(is_on, *impulse);
    }
}
