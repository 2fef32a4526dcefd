//! The fields that a pass reads and writes, where that is not what its row in the table implies.
//!
//! Each entry follows the path that a typical item takes through the shader. It leaves out what
//! only a few items touch, such as the pose of a spinning top or the rows of a joint's motor.

use crate::pipeline::buffers::Buffer;
use crate::pipeline::passes::Pass;
use crate::pipeline::schedule::Stage;
use Fields::{All, EveryOtherRecord, Only};

/// A part of each record of a buffer.
#[derive(Debug, Clone, Copy)]
pub enum Fields {
    All,
    /// One of each constraint's two iterates.
    EveryOtherRecord,
    Only(&'static [&'static str]),
}

const NOTHING: Fields = Only(&[]);
const FLAGS: Fields = Only(&["flags"]);
const BODY_IDS: Fields = Only(&["body_a", "body_b"]);
const CENTER_OF_MASS: Fields = Only(&["center_of_mass"]);
const POSE: Fields = Only(&["position", "rotation"]);
const MOTION: Fields = Only(&["translation", "angular_displacement", "rotation"]);
const POINT_BLOCK: Fields =
    Only(&["arm_a", "gyro_rotation_a", "point_mass_diagonal", "point_bias"]);
const IMPULSES: Fields = Only(&[
    "flags",
    "tangent_impulse",
    "twist_impulse",
    "separation",
    "normal_impulse",
    "total_friction",
]);

/// The fields that a stage reads for a one-point contact, if those are fewer than for any other.
pub fn one_point_fields(stage: &Stage, buffer: Buffer) -> Option<Fields> {
    let fields: &[&str] = match stage.dispatch.iteration {
        0 => &["normal", "arm_a", "normal_mass", "flags", "separation"],
        _ => &["normal", "arm_a", "normal_mass", "flags"],
    };
    ((stage.pass, buffer) == (Pass::SolveContacts, Buffer::ContactConstraints))
        .then_some(Only(fields))
}

/// The fields that a stage reads and those that it writes, in one of its pass's buffers.
pub fn touched_fields(stage: &Stage, buffer: Buffer) -> (Fields, Fields) {
    use {Buffer::*, Pass::*};
    let begins_substep = stage.dispatch.iteration == 0;
    let read = |fields| (fields, NOTHING);
    let updated = |fields| (fields, fields);
    let untouched = (NOTHING, NOTHING);
    match (stage.pass, buffer) {
        (ListLinks, Joints) => read(Only(&["body_a", "flags"])),
        (ListLinks, JointSims) => read(Only(&["serial"])),

        (ComputeAabbs, Bodies) => read(CENTER_OF_MASS),
        (ComputeAabbs, Forces) => untouched,
        (FattenAabbs, Colliders) => untouched,
        (FattenAabbs, FatAabbs) => read(All),
        (SweepPairs, Colliders) => read(FLAGS),
        (SortPairsByBody, Bodies) => read(FLAGS),
        (FilterJointedPairs, NewPairs) => read(All),
        (ExitEvents, Manifolds | Bodies) => read(FLAGS),
        (CommitPairs, NewPairs | Pairs) => updated(All),
        (CommitPairs, Manifolds) => untouched,

        (Narrowphase, Manifolds) => (All, Only(&["separation"])),
        (CastSpeculativeContacts, Manifolds) => read(Only(&["flags", "separation"])),
        (CastSpeculativeContacts, States) => read(Only(&["angular_velocity"])),
        (CastSpeculativeContacts, Colliders | Bodies) => untouched,
        (RemoveGhostContacts, Bodies) => read(FLAGS),
        (RemoveGhostContacts, Pairs) => read(All),
        (RemoveGhostContacts, _) => untouched,
        (MarkWakeIslands, Manifolds | States) | (WakeIslands, States) => read(FLAGS),
        (MarkWakeIslands, Bodies | WakeFlags) | (WakeIslands, WakeFlags) => untouched,

        (BuildAdjacency, Manifolds) => read(Only(&["flags", "built_separation"])),
        (BuildAdjacency, Bodies) => read(FLAGS),
        (BuildAdjacency, States) => untouched,
        (Buoyancy, States) => read(All),
        (PrepareBodies, BuoyancyStates) => read(Only(&["flags", "drag", "inverse_mass_scale"])),
        (PrepareContacts, Manifolds) => {
            read(Only(&["normal", "arm_a", "u", "v", "separation", "normal_impulse"]))
        }
        (PrepareContacts, BodyDeltas) => read(Only(&["rotation", "is_driven"])),
        (WarmStart, Manifolds) => {
            read(Only(&["normal", "arm_a", "twist_impulse", "u", "v", "normal_impulse"]))
        }
        (PrepareLinks, Joints) => read(Only(&["body_a", "serial"])),
        (PrepareLinks, JointSims) => read(Only(&["force"])),
        (PrepareLinks, ContactConstraints) => (NOTHING, Only(&["body_a", "demand"])),
        (ChooseEffort, SolverBodies) => updated(FLAGS),
        (ChooseEffort, ContactConstraints) => (Only(&["body_a", "flags", "demand"]), FLAGS),
        (ChooseEffort, ConstraintPairs | AdjacencyRanges | LinkConstraints) => untouched,

        (IntegrateVelocities, FreeVelocities | Velocities) => updated(All),
        (IntegrateVelocities, BodyDeltas) => untouched,
        (GeometricStiffness, Joints) => read(Only(&["anchor_a", "serial"])),
        (GeometricStiffness, JointSims) => read(Only(&["serial", "impulses"])),
        (GeometricStiffness, BodyDeltas) => read(Only(&["rotation"])),
        (GeometricStiffness, SolverBodies) => read(All),
        (GeometricStiffness, FreeVelocities) => untouched,
        (PrepareJoints, Joints) => read(Only(&["anchor_a", "frame_a", "flags"])),
        (PrepareJoints, JointSims) => updated(All),
        (PrepareJoints, JointConstraints) => (NOTHING, POINT_BLOCK),

        (SolveContacts, BodyDeltas) if begins_substep => read(Only(&["translation"])),
        (SolveContacts, ContactBiases) if begins_substep => updated(All),
        (SolveContacts, ContactImpulses) if begins_substep => updated(EveryOtherRecord),
        (SolveContacts, BodyDeltas | States) => untouched,
        (SolveContacts | SolveRestitution, ContactBiases) => read(Only(&["bias"])),
        (SolveContacts, ContactImpulses) => (All, EveryOtherRecord),
        (SolveJoints, Joints) => untouched,
        (SolveJoints, JointSims) => updated(Only(&["force", "impulses"])),
        (SolveJoints, JointConstraints) => (POINT_BLOCK, Only(&["point_previous_impulse"])),
        (PrepareWheels | SolveWheels, WheelContacts) => updated(All),

        (IntegratePositions, SolverBodies) => read(FLAGS),
        (IntegratePositions, FreeVelocities | Velocities) => read(All),
        (IntegratePositions, BodyDeltas) => updated(MOTION),
        (IntegratePositions, _) => untouched,

        (SolveIslands, SolverBodies) => (All, FLAGS),
        (SolveIslands, FreeVelocities | Velocities | BodyDeltas) => updated(All),
        (SolveIslands, ContactImpulses) => updated(EveryOtherRecord),
        (SolveIslands, Bodies | States) => untouched,

        (PrepareRestitution | SolveRestitution, ContactImpulses) => updated(EveryOtherRecord),
        (PrepareRestitution, ContactBiases) => updated(All),
        (StoreImpulses, ContactConstraints) => read(FLAGS),
        (StoreImpulses, ContactImpulses) => read(EveryOtherRecord),
        (StoreImpulses, States | Velocities) => untouched,
        (StoreImpulses, Manifolds) => (Only(&["flags", "separation"]), IMPULSES),
        (FinalizeLinks, Joints) => read(Only(&["break_limits"])),
        (FinalizeLinks, JointSims) => read(Only(&["force"])),
        (FinalizeLinks, Bodies | Pairs | Manifolds | SolverBodies | BodyDeltas | Velocities) => {
            untouched
        }
        (CcdTimeOfImpact | CcdClamp, Bodies) => read(FLAGS),
        (CcdTimeOfImpact, Colliders | States | BodyDeltas) | (CcdClamp, _) => untouched,
        (InheritVelocity | UpdateChildPoses, Bodies) => read(Only(&["hierarchy"])),
        (InheritVelocity | UpdateChildPoses, _) => untouched,

        (FindPoorResults, ContactConstraints) => read(FLAGS),
        (FindPoorResults, Joints) => read(Only(&["body_a", "flags"])),
        (FindPoorResults, JointSims) => read(Only(&["offset"])),
        (FindPoorResults, Bodies | States | Forces | SolverBodies) => untouched,
        (SleepIslands, ContactConstraints) => read(BODY_IDS),
        (SleepIslands, SolverBodies) => read(FLAGS),
        (SleepIslands, Bodies | Colliders | Pairs) => untouched,
        (SleepIslands, States) => (All, Only(&["still_steps"])),
        (WriteEvents, Bodies | States | Manifolds) => read(FLAGS),
        (WriteEvents, BodyDeltas) => untouched,
        (FinalizeBodies, SolverBodies) => read(FLAGS),
        (FinalizeBodies, Bodies) => read(CENTER_OF_MASS),
        (FinalizeBodies, States) => (POSE, All),
        (FinalizeBodies, Forces) => untouched,

        _ if stage.pass.info().writes.contains(&buffer) => (NOTHING, All),
        _ => read(All),
    }
}
