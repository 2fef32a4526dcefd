use glam::Mat3;

use super::displacement::{Wet, displace};
use crate::cpu::math::rotate;
use crate::cpu::{each, has};
use crate::step::buffers::Memory;
use crate::step::constants::{DYNAMIC, FLOATS, TRIGGER, WAVE_MAKING_SPEED};
use crate::step::records::{Body, Immersion, Params, State};

pub fn run(memory: &mut Memory, params: &Params) {
    let Memory { bodies, states, colliders, immersions, .. } = memory;
    each((&*bodies, &*states, immersions), |_, (body, state, immersion)| {
        let level =
            (params.water_height - state.position.y) - rotate(state.rotation, body.center).y;
        let mut wet = Wet::default();
        if has(body.flags, DYNAMIC) && has(body.flags, FLOATS) && level > -body.radius {
            let first = colliders.get(body.first_collider as usize);
            let own =
                std::iter::successors(first, |collider| colliders.get(collider.next as usize));
            for collider in own.filter(|collider| !has(collider.flags, TRIGGER)) {
                let center = rotate(state.rotation, collider.center - body.center);
                let axes = Mat3::from_quat(state.rotation * collider.rotation);
                wet.add_shifted(&displace(collider, &axes, level - center.y), center);
            }
        }
        *immersion = immersion_of(&wet, body, state, params);
    });
}

fn immersion_of(wet: &Wet, body: &Body, state: &State, params: &Params) -> Immersion {
    if wet.volume <= 0.0 {
        return Immersion { linear_share: 1.0, angular_share: 1.0, ..Immersion::default() };
    }
    let h = params.substep;
    let resistance = 0.25
        * wet.area
        * params.water_density
        * (WAVE_MAKING_SPEED + 0.5 * state.velocity.length());
    let drag = params.water_drag * resistance / body.mass;
    let spring = 0.5 * h * h * params.water_density * params.gravity.length();
    let heave = spring * wet.plane.x / body.mass;
    let roll = spring
        * (wet.inertia.x + wet.inertia.z + wet.moment.length())
        * body.inverse_moments.max_element();
    Immersion {
        moment: wet.moment,
        volume: wet.volume,
        waterplane: wet.plane,
        drag,
        waterplane_inertia: wet.inertia,
        linear_share: 1.0 / (1.0 + h * drag + heave),
        angular_share: 1.0 / (1.0 + h * drag + roll),
        ..Immersion::default()
    }
}
