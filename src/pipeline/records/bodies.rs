//! Records of bodies and their colliders.

use glam::{Quat, Vec3, Vec4};

use crate::pipeline::constants::NONE;
use crate::pipeline::constants::packing::DEPTH_SHIFT;
use crate::pipeline::flags::{BodyFlags, ColliderFlags, StateFlags};
use crate::pipeline::layout::records;

records! {
    /// What only an edit changes.
    struct Body {
        /// The centre of mass, in the body's frame.
        center: Vec3 as Exact,
        mass: f32 as Exact,
        inverse_moments: Vec3 as Exact,
        flags: BodyFlags as Exact,
        principal_axes: Quat as Exact,
        drag: f32 as Exact,
        angular_drag: f32 as Exact,
        /// How far its colliders reach from the centre of mass.
        radius: f32 as Exact,
        thickness: f32 as Exact,
        volume: f32 as Exact,
        first_collider: u32 as Exact,
        /// Its parent, and above `DEPTH_SHIFT` how many ancestors it has.
        hierarchy: u32 as Exact,
        gravity_scale: f32 as Exact,
    }

    /// What a step changes.
    struct State {
        position: Vec3 as Position,
        flags: StateFlags as Exact,
        rotation: Quat as Unit,
        velocity: Vec3 as Speed,
        /// For how many steps it has been slow enough to sleep.
        still_steps: u32 as Exact,
        angular_velocity: Vec3 as Speed,
        /// While it sleeps: the lowest body of its island.
        island: u32 as Exact,
    }

    /// Every point within `radius` of a box, on a body. A free slot has no body.
    struct Collider {
        center: Vec3 as Exact,
        body: u32 as Exact,
        rotation: Quat as Exact,
        half: Vec3 as Exact,
        radius: f32 as Exact,
        /// Static and dynamic friction along `friction_direction`, then the two across it.
        friction: Vec4 as Exact,
        /// In the body's frame.
        friction_direction: Vec3 as Exact,
        bounciness: f32 as Exact,
        flags: ColliderFlags as Exact,
        /// The body's next collider.
        next: u32 as Exact,
        bounding_radius: f32 as Exact,
        /// The first cell of a hull or a mesh, which lies within the box. Otherwise `NONE`.
        geometry_offset: u32 as Exact,
        /// Of a mesh: its stretch, and its triangles per m².
        scale: Vec3 as Exact,
        triangle_density: f32 as Exact,
    }

    struct Forces {
        force: Vec3 as Exact,
        _pad0: u32 as Private,
        relative_force: Vec3 as Exact,
        _pad1: u32 as Private,
        torque: Vec3 as Exact,
        _pad2: u32 as Private,
        relative_torque: Vec3 as Exact,
        _pad3: u32 as Private,
        /// For the next step only.
        step_force: Vec3 as Force,
        _pad4: u32 as Private,
        step_torque: Vec3 as Force,
        _pad5: u32 as Private,
        /// The part of its velocities that comes from its parent.
        inherited_velocity: Vec3 as Speed,
        _pad6: u32 as Private,
        inherited_angular_velocity: Vec3 as Speed,
        _pad7: u32 as Private,
    }

    /// Where a child that is not dynamic is held, in its parent's frame.
    struct LocalPose {
        /// Between the two centres of mass.
        offset: Vec3 as Length,
        _pad: u32 as Private,
        rotation: Quat as Unit,
    }

    /// Where a renderer draws a body.
    struct Pose {
        position: Vec3 as Position,
        _pad: u32 as Private,
        rotation: Quat as Unit,
    }
}

impl Body {
    pub fn depth(&self) -> u32 {
        self.hierarchy >> DEPTH_SHIFT
    }

    pub fn parent(&self) -> u32 {
        if self.hierarchy == 0 { NONE } else { self.hierarchy % (1 << DEPTH_SHIFT) }
    }
}

impl State {
    /// A sleeper that has been edited wakes as the next step begins.
    pub fn is_asleep(&self) -> bool {
        self.flags & (StateFlags::ASLEEP | StateFlags::EDITED) == StateFlags::ASLEEP
    }
}
