use glam::Vec3;

use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::query::search::{NO_HIT, Search, query_from};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{DispatchParams, Hit, Params, Query, WheelContact};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut wheel_contacts = std::mem::take(&mut memory.wheel_contacts);
    par_for_each((&memory.wheels, &mut wheel_contacts), |_, (wheel, tread)| {
        if tread.serial != wheel.serial {
            *tread = WheelContact { serial: wheel.serial, ..WheelContact::default() };
        }
        let mut hit = NO_HIT;
        if wheel.serial != 0 {
            let state = &memory.states[wheel.body as usize];
            let query = Query {
                origin: state.position + rotate(state.rotation, wheel.center),
                direction: rotate(state.rotation, Vec3::NEG_Y),
                distance: wheel.travel + wheel.radius,
                ..query_from(wheel.body, &memory.bodies, params)
            };
            hit = Search::of(memory).first_on_ray(&query).unwrap_or(NO_HIT);
            let forward = rotate(state.rotation, Vec3::Y.cross(wheel.heading)).cross(hit.normal);
            tread.forward = forward / forward.length().max(1e-6);
        }
        let Hit { point, collider, normal, distance } = hit;
        let ground = memory.colliders.get(collider as usize).map_or(NONE, |own| own.body);
        *tread = WheelContact { point, collider, normal, distance, ground, ..*tread };
    });
    memory.wheel_contacts = wheel_contacts;
}
