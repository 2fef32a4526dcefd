//! The forces of marine water apart from buoyancy and drag: added mass, radiation damping,
//! diffraction and slamming.
//!
//! The CPU twin of `shaders/water/marine.wgsl`, which has the equations.

use glam::{Mat3, Vec3, Vec3Swizzles, vec3};

use super::added_mass::{AddedMass, WetShape};
use super::drag::{Damper, moment_about_origin};
use crate::backend::cpu::common::symmetric_matrices::{tensor, trace, unpack};
use crate::backend::cpu::solver::inertia::{inverse_inertia_with, inverse_mass_with};
use crate::pipeline::flags::GivenFlags;
use crate::pipeline::math::{outer, saturate};
use crate::pipeline::records::{Body, GivenCoefficients, HydroSums, Params, State, WorldParams};

/// A body that is wet with marine water of this density.
pub struct MarineBody<'a> {
    pub body: &'a Body,
    pub state: &'a State,
    pub given: GivenCoefficients,
    pub density: f32,
    pub last_heave_added_mass: f32,
}

impl MarineBody<'_> {
    /// Adds the forces to the sums' drag, and returns the added mass about the centre of mass.
    pub fn add_forces(
        &self,
        sums: &mut HydroSums,
        world: &WorldParams,
        params: &Params,
    ) -> AddedMass {
        let &Self { body, state, given, density, .. } = self;
        let shape = WetShape::of(sums, body.radius);
        let wetness = saturate(2.0 * shape.volume / (body.mass / density).min(body.volume));
        let if_given = |flag: GivenFlags, values: Vec3| {
            given
                .flags
                .contains(flag)
                .then(|| tensor(Mat3::from_quat(state.rotation), wetness * values))
        };
        let estimate = shape.added_mass(unpack(sums.area_diagonal, sums.area_off_diagonal));
        let mass =
            if_given(GivenFlags::ADDED_MASS, given.added_mass).unwrap_or(estimate.linear * density);
        let coupling = heave_coupling(mass, shape.nearness);
        let factors = vec3(coupling, 1.0, coupling);
        let mass = Mat3::from_cols(
            mass.x_axis * factors.yxy(),
            mass.y_axis * factors,
            mass.z_axis * factors.yxy(),
        );
        let dry_inverse =
            tensor(Mat3::from_quat(state.rotation * body.principal_axes), body.inverse_moments);
        let axis = shape.roll_axis(dry_inverse);
        let across = Vec3::Y.cross(axis);
        let (inertia, from_offset) = match if_given(GivenFlags::ADDED_INERTIA, given.added_inertia)
        {
            Some(inertia) => (inertia, Mat3::ZERO),
            None => (
                estimate.angular * density,
                moment_about_origin(
                    Mat3::from_diagonal(Vec3::Y * mass.y_axis.y),
                    shape.pressure_center,
                ) + swaying_inertia(&shape, axis, mass, body.mass)
                    + swaying_inertia(&shape, across, mass, body.mass),
            ),
        };
        let added = AddedMass { linear: mass, angular: inertia + from_offset };

        let bottom_decay =
            (-(0.5 * sums.wavenumber / shape.volume * shape.thickness * shape.nearness).min(40.0))
                .exp();
        let [acceleration, spin_up] =
            fit_motion(&shape, sums.acceleration, sums.acceleration_moment, bottom_decay);
        let [velocity, spin] =
            fit_motion(&shape, sums.velocity, sums.velocity_moment, bottom_decay);
        let diffraction = mass * acceleration;
        sums.drag_force += diffraction;
        sums.drag_torque +=
            shape.pressure_center.cross(Vec3::Y * diffraction.y) + inertia * spin_up;

        let gravity = world.gravity.length();
        let heave = shape.heave_damping(shape.volume + mass.y_axis.y.max(0.0) / density, gravity);
        let roll = |e: Vec3| {
            let inertia = shape.volume / (body.mass * e.dot(dry_inverse * e))
                + e.dot(added.angular * e).max(0.0) / density;
            outer(e, e) * shape.roll_damping(e, inertia.max(1e-30), gravity)
        };
        let (arm, linear) = if_given(GivenFlags::DAMPING, given.damping)
            .map_or((shape.area_center, Mat3::from_diagonal(Vec3::Y * heave) * density), |given| {
                (Vec3::ZERO, given)
            });
        let angular = if_given(GivenFlags::ANGULAR_DAMPING, given.angular_damping)
            .unwrap_or_else(|| (roll(axis) + roll(across)) * density);
        let flow = velocity - state.velocity - state.angular_velocity.cross(arm);
        sums.add_damper(&Damper { arm, linear, angular }, flow, spin - state.angular_velocity, 1.0);
        sums.drag_force += coupling
            * turning_force(
                &shape,
                mass,
                state.velocity - velocity,
                state.angular_velocity,
                params.timestep,
            );
        if mass.y_axis.y > self.last_heave_added_mass {
            let (kept, timestep) = (self.last_heave_added_mass / mass.y_axis.y, params.timestep);
            self.add_slamming(sums, shape.pressure_center, added, 1.0 - kept, velocity, timestep);
            let gained_inertia = inertia * (shape.nearness * (1.0 - kept * kept));
            sums.drag_torque += gained_inertia * (spin - state.angular_velocity) / timestep;
        }
        added
    }

    /// The body shares its momentum with the water that has joined it since the last step.
    fn add_slamming(
        &self,
        sums: &mut HydroSums,
        arm: Vec3,
        added: AddedMass,
        gained_fraction: f32,
        flow: Vec3,
        timestep: f32,
    ) {
        let &Self { body, state, .. } = self;
        let normal = bottom_normal(added.linear);
        let speed = (flow - state.velocity - state.angular_velocity.cross(arm)).dot(normal);
        if speed > 0.0 {
            let gained_mass = normal.dot(added.linear * normal) * gained_fraction;
            let lever = arm.cross(normal);
            let mobility = normal.dot(inverse_mass_with(body, added.linear) * normal)
                + lever.dot(inverse_inertia_with(body, state.rotation, added.angular) * lever);
            let force = speed * gained_mass / ((gained_mass * mobility).max(1.0) * timestep);
            sums.drag_force += normal * force;
            sums.drag_torque += lever * force;
        }
    }
}

/// The share of the added mass's coupling between heave and sway that is kept.
fn heave_coupling(added: Mat3, nearness: f32) -> f32 {
    let tilt = added.y_axis.xz().length() / trace(added).max(1e-30);
    1.0 - nearness * saturate((0.25 - tilt) / 0.15)
}

/// The direction of the slamming force.
fn bottom_normal(added: Mat3) -> Vec3 {
    (added.y_axis * (1.0 / trace(added).max(1e-30)) + 1e-3 * Vec3::Y).normalize()
}

/// The force that bends the path of a body whose added mass turns with it.
fn turning_force(shape: &WetShape, added: Mat3, velocity: Vec3, spin: Vec3, timestep: f32) -> Vec3 {
    let e = shape.lengths.recip();
    let shares = e / (e.yzx() + e.zxy());
    let isotropic = trace(added) * shares.min_element() / shares.element_sum();
    let weight = saturate(1.0 - shape.ball_share) / (1.0 + (spin * timestep).length_squared());
    let turn = spin.cross(velocity) * weight;
    added * turn - isotropic * turn
}

/// The linear and angular parts of the rigid motion that best fits a field over the displaced
/// water, from the field's integral and its moment about the centre of mass.
fn fit_motion(shape: &WetShape, integral: Vec3, moment: Vec3, vertical_factor: f32) -> [Vec3; 2] {
    let Vec3 { x, y, z } = shape.lengths * shape.lengths * (shape.volume / 12.0);
    let about_centroid = shape.axes.transpose() * (moment - shape.centroid.cross(integral));
    [
        integral / shape.volume * vec3(1.0, vertical_factor, 1.0),
        shape.axes * (about_centroid / vec3(y + z, z + x, x + y).max(Vec3::splat(1e-30))),
    ]
}

/// The inertia from the added mass that sways across `axis`, away from the centre of mass.
fn swaying_inertia(shape: &WetShape, axis: Vec3, added: Mat3, mass: f32) -> Mat3 {
    let sway = Vec3::Y.cross(axis);
    let swaying_mass = sway.dot(added * sway).max(0.0);
    let beam = (12.0 * sway.dot(shape.covariance * sway)).sqrt();
    let rise = shape.nearness * (1.0 - shape.rolling_share) * shape.depth * beam
        / (beam + shape.thickness);
    let lever = (shape.pressure_center + Vec3::Y * rise).cross(sway);
    outer(lever, lever) * (swaying_mass * (mass / (mass + swaying_mass)))
}
