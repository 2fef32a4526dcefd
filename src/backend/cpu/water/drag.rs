//! The quadratic drag of marine water and of air on one piece, and linear dampers.
//!
//! The CPU twin of `shaders/water/drag.wgsl`, which has the equations.

use glam::{Mat3, Vec3, Vec3Swizzles};

use super::immersion::{PlacedPiece, is_circular_cylinder};
use crate::backend::cpu::common::symmetric_matrices::{accumulate, tensor};
use crate::pipeline::constants::water::{SKIN_FRICTION, SPIN_SPEED_FACTOR};
use crate::pipeline::records::{HydroSums, State};

/// The part of a piece that one fluid surrounds.
pub struct DragPart {
    /// Its centre, from the centre of mass.
    pub arm: Vec3,
    /// The drag coefficient and the frontal area, along each of its shape's axes.
    pub coefficient: Vec3,
    pub area: Vec3,
    /// The variance of its points along those axes.
    pub variance: Vec3,
    /// The speed below which its horizontal drag is linear.
    pub coasting_speed: f32,
}

pub struct Damper {
    /// Where the linear part acts, from the centre of mass.
    pub arm: Vec3,
    pub linear: Mat3,
    pub angular: Mat3,
}

impl HydroSums {
    /// Adds the drag of a fluid that has the velocity `flow`.
    pub(super) fn add_drag(
        &mut self,
        placed: &PlacedPiece,
        part: DragPart,
        density: f32,
        flow: Vec3,
        state: &State,
    ) {
        let &PlacedPiece { piece, axes, .. } = placed;
        let DragPart { arm, coefficient, area, variance: mut levers, coasting_speed } = part;
        let arm = placed.pressure_center(arm);
        let drag_area = coefficient * (area + 2.0 * SKIN_FRICTION * (area.yzx() + area.zxy()));
        // About its core, a round surface meets only skin friction.
        let (core, mut spin_weights) = (piece.half_extents.y, Vec3::ONE);
        if piece.radius > 0.0 {
            levers = SKIN_FRICTION * levers + Vec3::Y * levers.y.min(core * core / 3.0);
        } else if is_circular_cylinder(piece) {
            spin_weights.y = SKIN_FRICTION;
        }
        let velocity = flow - state.velocity - state.angular_velocity.cross(arm);
        let spin = axes.transpose() * state.angular_velocity;
        let spin_speed_squared =
            SPIN_SPEED_FACTOR * (spin * spin).dot((levers.yzx() + levers.zxy()) * spin_weights);
        let speed = (velocity.length_squared() + spin_speed_squared).sqrt();
        let per_speed = drag_area * (0.5 * density);
        let (damping, t) = (per_speed * speed, tensor(axes, per_speed));
        let horizontal = Mat3::from_cols(t.x_axis.with_y(0.0), Vec3::ZERO, t.z_axis.with_y(0.0));
        let linear = t * speed + horizontal * (coasting_speed - speed).max(0.0);
        let moments = (damping.yzx() * levers.zxy() + damping.zxy() * levers.yzx()) * spin_weights;
        let damper = Damper { arm, linear, angular: tensor(axes, moments) };
        self.add_damper(&damper, velocity, -state.angular_velocity, 2.0);
    }

    /// `velocity` and `spin` are the fluid's, relative to the body at the damper. The force grows
    /// with them to the power `exponent`.
    pub(super) fn add_damper(
        &mut self,
        damper: &Damper,
        velocity: Vec3,
        spin: Vec3,
        exponent: f32,
    ) {
        let &Damper { arm, linear, angular } = damper;
        let force = linear * velocity;
        self.drag_force += force;
        self.drag_torque += arm.cross(force) + angular * spin;
        accumulate(&mut self.damping_diagonal, &mut self.damping_off_diagonal, linear * exponent);
        let angular = (angular + moment_about_origin(linear, arm)) * exponent;
        accumulate(
            &mut self.angular_damping_diagonal,
            &mut self.angular_damping_off_diagonal,
            angular,
        );
    }
}

/// The angular tensor that a linear one makes at the lever arm `r`.
pub fn moment_about_origin(linear: Mat3, r: Vec3) -> Mat3 {
    let skew = Mat3::from_cols_array(&[0.0, r.z, -r.y, -r.z, 0.0, r.x, r.y, -r.x, 0.0]);
    skew * linear * skew.transpose()
}
