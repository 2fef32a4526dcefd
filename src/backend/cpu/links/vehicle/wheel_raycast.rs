//! Finds the ground under each wheel, by a ray along its suspension. The twin of
//! `shaders/links/vehicle/wheel_raycast.wgsl`.

use glam::Vec3;

use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::query::search::{NO_HIT, QueryContext, query_for_body};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{DispatchParams, Hit, Params, Query, WheelContact};

pub fn run(memory: &mut Memory, _: &Params, _: &DispatchParams) {
    let mut wheel_contacts = std::mem::take(&mut memory.wheel_contacts);
    par_for_each((&memory.wheels, &mut wheel_contacts), |_, (wheel, contact)| {
        // A new wheel must not inherit the state of an earlier one in its slot.
        if contact.serial != wheel.serial {
            *contact = WheelContact { serial: wheel.serial, ..WheelContact::default() };
        }
        let mut hit = NO_HIT;
        if wheel.serial != 0 {
            let state = &memory.states[wheel.body as usize];
            let query = Query {
                origin: state.position + rotate(state.rotation, wheel.center),
                direction: rotate(state.rotation, Vec3::NEG_Y),
                distance: wheel.rest_length + wheel.radius,
                ..query_for_body(wheel.body, memory)
            };
            hit = QueryContext::of(memory).closest_ray_hit(&query).unwrap_or(NO_HIT);
            let axle = rotate(state.rotation, Vec3::Y.cross(wheel.heading));
            let forward = axle.cross(hit.normal);
            contact.forward = forward / forward.length().max(1e-6);
        }
        let Hit { point, collider, normal, distance } = hit;
        let ground = memory.colliders.get(collider as usize).map_or(NONE, |collider| collider.body);
        *contact =
            WheelContact { point, collider, normal, distance, ground_body: ground, ..*contact };
    });
    memory.wheel_contacts = wheel_contacts;
}
