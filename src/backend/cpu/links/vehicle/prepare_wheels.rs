//! Computes each grounded wheel's inverse effective mass K, and warm starts the wheel. The twin of
//! `shaders/links/vehicle/prepare_wheels.wgsl`.

use glam::{Mat3A, Vec3};

use super::contact_patch::ContactPatch;
use crate::backend::cpu::links::parallel::par_for_each_wheel;
use crate::backend::cpu::links::soft_constraint::{angular_jacobian, split_inverse_inertia};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::math::{inverse_mass_of, off_diagonal_of};
use crate::pipeline::records::{DispatchParams, Params, SolverBody};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let Memory {
        joints,
        wheels,
        link_constraints,
        solver_bodies,
        body_deltas,
        wheel_contacts,
        world_impulses,
        ..
    } = memory;
    let (first, links) = (joints.len(), link_constraints);
    par_for_each_wheel(wheel_contacts, first, links, None, world_impulses, |i, link, contact| {
        let wheel = &wheels[i];
        if link.constraint == NONE {
            // A wheel in the air loses its impulses. A sleeping one keeps them for when it wakes.
            contact.impulse *= f32::from(contact.collider != NONE);
            return None;
        }
        let tyre = ContactPatch::new(wheel, contact, body_deltas);
        let [k_ground, k_chassis] = [0, 1].map(|side| {
            let body = &solver_bodies[tyre.bodies[side]];
            body_k(tyre.axes.into(), tyre.arms[side], body, link.split_factors[side])
        });
        let k = k_ground + k_chassis;
        // The floor keeps the solver from dividing by zero along an axis that is frozen.
        contact.k_diagonal =
            Vec3::from(k.diagonal()).max(Vec3::splat(1e-4 * k.diagonal().max_element() + 1e-20));
        contact.k_off_diagonal = off_diagonal_of(&k);
        Some(tyre.world_impulse(contact.impulse))
    });
}

/// One body's term of K, along `axes`.
fn body_k(axes: Mat3A, arm: Vec3, body: &SolverBody, split_factor: f32) -> Mat3A {
    let angular = angular_jacobian(arm, &axes);
    axes.transpose() * (inverse_mass_of(body) * split_factor) * axes
        + angular.transpose() * (split_inverse_inertia(body, split_factor) * angular)
}
