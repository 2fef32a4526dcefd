//! Records of bodies and their colliders.

use glam::{Quat, Vec3, Vec4};

use crate::pipeline::constants::NONE;
use crate::pipeline::constants::packing::DEPTH_SHIFT;
use crate::pipeline::flags::{BodyFlags, ColliderFlags, StateFlags};
use crate::pipeline::layout::records;

records! {
    /// A body's mass properties and settings. Only edits change them, except that a step can mark
    /// the body as lost.
    struct Body {
        /// The centre of mass, in the body's frame.
        center_of_mass: Vec3 as Exact,
        /// In kg.
        mass: f32 as Exact,
        /// The inverse of the moment of inertia about each principal axis, in 1 / (kg m²).
        inverse_moments: Vec3 as Exact,
        flags: BodyFlags as Exact,
        /// The rotation from the principal axes of inertia to the body's frame.
        principal_axes: Quat as Exact,
        /// Linear damping, in 1/s.
        drag: f32 as Exact,
        /// Angular damping, in 1/s.
        angular_drag: f32 as Exact,
        /// The radius of a sphere about the centre of mass that contains all the body's shapes.
        radius: f32 as Exact,
        /// The thickness of the body's thinnest collider, which sets the thresholds of CCD.
        thickness: f32 as Exact,
        /// The volume that it displaces when it is under water, in m³.
        volume: f32 as Exact,
        /// The head of the list that `Collider::next` links, or `NONE`.
        first_collider: u32 as Exact,
        /// The parent's index, and above `DEPTH_SHIFT` the number of ancestors. Zero for no parent.
        hierarchy: u32 as Exact,
        gravity_scale: f32 as Exact,
    }

    /// A body's pose, velocity and sleep state, in world space. Every step updates them.
    struct State {
        /// The origin of the body's frame, which need not be its centre of mass.
        position: Vec3 as Position,
        flags: StateFlags as Exact,
        rotation: Quat as Unit,
        /// The velocity of the centre of mass.
        velocity: Vec3 as Speed,
        /// The sleep timer: for how many steps in a row the body has been at rest. A lost body has
        /// no timer, and keeps here the `BodyFlags` that a reset gives back to it.
        still_steps: u32 as Exact,
        angular_velocity: Vec3 as AngularSpeed,
        /// While the body sleeps: the lowest body index in its island, which identifies the island.
        island: u32 as Exact,
    }

    /// A shape on a body, with its material.
    ///
    /// Every primitive is a rounded box: all points within `radius` of a core box. A sphere's core
    /// is a point, a capsule's is a segment, and a box has no radius. A hull or a mesh lies within
    /// its box.
    struct Collider {
        /// The centre of the box, in the body's frame.
        center: Vec3 as Exact,
        /// `NONE` for a free slot.
        body: u32 as Exact,
        /// From the collider's axes to the body's.
        rotation: Quat as Exact,
        /// The half extents of the core box.
        half_extents: Vec3 as Exact,
        radius: f32 as Exact,
        /// The static and dynamic coefficients along `friction_direction`, then the two across it.
        friction: Vec4 as Exact,
        /// The axis of anisotropic friction, in the body's frame.
        friction_direction: Vec3 as Exact,
        /// The coefficient of restitution.
        restitution: f32 as Exact,
        flags: ColliderFlags as Exact,
        /// The body's next collider, or `NONE`. A free slot holds the body that it was on.
        next: u32 as Exact,
        /// The radius of a sphere about `center` that contains the shape.
        bounding_radius: f32 as Exact,
        /// Where a hull or a mesh starts in the geometry buffer. `NONE` for a primitive.
        geometry_offset: u32 as Exact,
        /// Only for a mesh: the scale of its vertices along each axis.
        scale: Vec3 as Exact,
        /// Only for a mesh: its triangles per m².
        triangle_density: f32 as Exact,
    }

    /// The user's forces on a body, and the velocity that it inherits from its parent.
    struct Forces {
        /// A constant force in world axes, in N.
        force: Vec3 as Exact,
        _pad0: u32 as Private,
        /// A constant force in the body's axes.
        relative_force: Vec3 as Exact,
        _pad1: u32 as Private,
        /// A constant torque in world axes, in N m.
        torque: Vec3 as Exact,
        _pad2: u32 as Private,
        /// A constant torque in the body's axes.
        relative_torque: Vec3 as Exact,
        _pad3: u32 as Private,
        /// This force and `step_torque` are in world axes, and act for the next step only.
        step_force: Vec3 as Force,
        _pad4: u32 as Private,
        step_torque: Vec3 as Force,
        _pad5: u32 as Private,
        /// The part of `State::velocity` that comes from the parent.
        inherited_velocity: Vec3 as Speed,
        _pad6: u32 as Private,
        inherited_angular_velocity: Vec3 as AngularSpeed,
        _pad7: u32 as Private,
    }

    /// The pose at which a static or kinematic child is held, in its parent's axes.
    struct LocalPose {
        /// From the parent's centre of mass to the child's.
        offset: Vec3 as Length,
        _pad: u32 as Private,
        rotation: Quat as Unit,
    }

    /// The pose at which to draw a body, interpolated or extrapolated between steps.
    struct Pose {
        position: Vec3 as Position,
        _pad: u32 as Private,
        rotation: Quat as Unit,
    }
}

impl Body {
    /// The number of the body's ancestors.
    pub fn depth(&self) -> u32 {
        self.hierarchy >> DEPTH_SHIFT
    }

    /// The index of the body's parent, or `NONE`.
    pub fn parent(&self) -> u32 {
        if self.hierarchy == 0 { NONE } else { self.hierarchy % (1 << DEPTH_SHIFT) }
    }
}

impl State {
    /// A sleeping body that has been edited does not count, because it wakes in the next step.
    pub fn is_asleep(&self) -> bool {
        self.flags & (StateFlags::ASLEEP | StateFlags::EDITED) == StateFlags::ASLEEP
    }
}
