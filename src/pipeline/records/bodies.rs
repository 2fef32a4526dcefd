use glam::{Quat, Vec2, Vec3, Vec4};

use crate::pipeline::constants::{ASLEEP, DEPTH_SHIFT, DISTURBED, NONE};
use crate::pipeline::layout::records;

records! {
    /// What only an edit changes.
    struct Body {
        /// The centre of mass, in the body's frame.
        center: Vec3 as Exact,
        mass: f32 as Exact,
        inverse_moments: Vec3 as Exact,
        flags: u32 as Exact,
        principal_axes: Quat as Exact,
        drag: f32 as Exact,
        angular_drag: f32 as Exact,
        /// How far its colliders reach from the centre of mass.
        radius: f32 as Exact,
        thickness: f32 as Exact,
        volume: f32 as Exact,
        first_collider: u32 as Exact,
        /// Its parent, and above `DEPTH_SHIFT` how many ancestors it has.
        lineage: u32 as Exact,
        gravity_scale: f32 as Exact,
    }

    /// What a step changes.
    struct State {
        position: Vec3 as Position,
        flags: u32 as Exact,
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
        flags: u32 as Exact,
        /// The body's next collider.
        next: u32 as Exact,
        bounding_radius: f32 as Exact,
        /// The first cell of a hull or a mesh, which lies within the box. Otherwise `NONE`.
        geometry: u32 as Exact,
        /// Of a mesh: its stretch, and its triangles per m².
        scale: Vec3 as Exact,
        fineness: f32 as Exact,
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
        carry_velocity: Vec3 as Speed,
        _pad6: u32 as Private,
        carry_spin: Vec3 as Speed,
        _pad7: u32 as Private,
    }

    /// Where a child that is not dynamic is held, in its parent's frame.
    struct Tether {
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

    struct Attractor {
        /// From its body's centre of mass, in that body's frame.
        offset: Vec3 as Exact,
        body: u32 as Exact,
        /// It pulls with `constant` + `inverse_square` / distance².
        constant: f32 as Exact,
        inverse_square: f32 as Exact,
        range: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A point that holds its body up in water. The list is sorted by body.
    struct Floater {
        /// From its body's centre of mass, in that body's frame.
        offset: Vec3 as Exact,
        body: u32 as Exact,
        /// Linear and angular, under water.
        drag: Vec2 as Exact,
        power: f32 as Exact,
        _pad: u32 as Private,
    }

    /// A body's wet part when the step began. Moments are about its centre of mass.
    struct Immersion {
        /// ∫ r dV
        moment: Vec3 as Integral,
        volume: f32 as Integral,
        /// ∫ (1, x, z) dA over the cut that the surface makes
        waterplane: Vec3 as Integral,
        most_volume: f32 as Exact,
        /// ∫ (x², x z, z²) dA
        waterplane_inertia: Vec3 as Integral,
        /// `WET`, and `NEVER_SLEEPS` within reach of moving water.
        flags: u32 as Exact,
        /// How fast the surface's own motion changes ∫ (1, x, z) dV.
        swell: Vec3 as Integral,
        wet_floaters: u32 as Exact,
        /// The force on each m³.
        lift: Vec3 as Exact,
        wet_share: f32 as Unit,
        /// What the water's own acceleration adds to the lift.
        surge: Vec3 as WaterForce,
        _pad0: u32 as Private,
        surge_torque: Vec3 as WaterForce,
        _pad1: u32 as Private,
        /// The force on the wet part for each m/s against `flow`: xx, yy, zz, and yz, zx, xy.
        resistance_diagonal: Vec3 as WaterForce,
        _pad2: u32 as Private,
        resistance_off_diagonal: Vec3 as WaterForce,
        _pad3: u32 as Private,
        /// The same for the torque against its spin.
        turning_diagonal: Vec3 as WaterForce,
        _pad4: u32 as Private,
        turning_off_diagonal: Vec3 as WaterForce,
        _pad5: u32 as Private,
        flow: Vec3 as Speed,
        _pad6: u32 as Private,
        /// The velocity that `own_drag` slows it to.
        drift: Vec3 as Exact,
        _pad7: u32 as Private,
        /// The body's drag and angular drag, or its floaters'.
        own_drag: Vec2 as Exact,
        _pad8: Vec2 as Private,
        /// Its mass over the mass that the step gives it along each axis, and the same for its inertia.
        shares: Vec4 as Unit,
    }

    /// How a body answers an impulse during this step. All zeros unless it is dynamic.
    struct Mobility {
        inverse_mass: Vec3 as Mobility,
        /// What drag leaves of its velocity after a substep.
        linear_decay: f32 as Unit,
        /// The inverse inertia in world axes: xx, yy, zz.
        diagonal: Vec3 as Mobility,
        angular_decay: f32 as Unit,
        /// yz, zx, xy
        off_diagonal: Vec3 as Mobility,
        /// The sum of its contacts' shares.
        load: u32 as Exact,
        mass: f32 as Exact,
        /// The body's flags, or none if it does not move in this step.
        flags: u32 as Exact,
        gravity_scale: f32 as Exact,
        _pad: u32 as Private,
    }

    struct Velocity {
        linear: Vec3 as Speed,
        /// Only in `unhindered`: it has passed `RUNAWAY`, and been stopped.
        has_run_away: u32 as Private,
        angular: Vec3 as Speed,
        _pad: u32 as Private,
    }

    /// How far a body has come in this step. Kept apart from its position, which is too coarse
    /// far from the origin to take a substep's move.
    struct Progress {
        translation: Vec3 as Length,
        /// It has contacts or joints.
        is_held: u32 as Exact,
        /// ∫ ω dt
        turn: Vec3 as Length,
        has_run_away: u32 as Exact,
        rotation: Quat as Unit,
        /// What turns its spin into the true one. See `solver/gyroscopic.wgsl`.
        swing: Quat as Unit,
        /// Its centre of mass when the step began.
        start: Vec3 as Position,
        _pad: u32 as Private,
    }
}

impl Body {
    pub fn depth(&self) -> u32 {
        self.lineage >> DEPTH_SHIFT
    }

    pub fn parent(&self) -> u32 {
        if self.lineage == 0 { NONE } else { self.lineage % (1 << DEPTH_SHIFT) }
    }
}

impl State {
    /// A sleeper that has been edited wakes as the next step begins.
    pub fn is_asleep(&self) -> bool {
        self.flags & (ASLEEP | DISTURBED) == ASLEEP
    }
}
