use glam::{Vec3, Vec3Swizzles, Vec4, vec2, vec3};

use super::displacement::Wet;
use super::hydrodynamics::Hull;
use crate::backend::cpu::common::{colliders_of, par_for_each};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::FAR;
use crate::pipeline::constants::forces::WAVE_MAKING_SPEED;
use crate::pipeline::flags::{BodyFlags, ColliderFlags, StateFlags};
use crate::pipeline::math::waves::sample_water;
use crate::pipeline::math::{rotate, saturate};
use crate::pipeline::records::{Body, BuoyancyState, DispatchParams, Floater, Params, State};

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let Memory { bodies, states, colliders, geometry, floaters, buoyancy_states, .. } = memory;
    let is_stirred = params.wave_count > 0 || params.current != Vec3::ZERO;
    par_for_each((&*bodies, states, buoyancy_states), |i, (body, state, immersion)| {
        let origin =
            (state.position - params.water_height * Vec3::Y) + rotate(state.rotation, body.center);
        let moves = body.flags.intersects(BodyFlags::DYNAMIC | BodyFlags::KINEMATIC);
        let mut in_reach = moves && origin.y - body.radius < params.highest_crest;
        let mut hull = Hull::default();
        if in_reach {
            for collider in colliders_of(body, colliders)
                .filter(|own| !own.flags.intersects(ColliderFlags::TRIGGER | ColliderFlags::MESH))
            {
                hull.add_collider(collider, geometry, body, state, origin, params);
            }
        }

        let mut wet = BuoyancyState {
            own_drag: vec2(body.drag, body.angular_drag),
            ..BuoyancyState::default()
        };
        if hull.wet.volume > 0.0 {
            (wet.submerged_fraction, wet.flags) =
                (saturate(hull.wet.volume / body.volume), BodyFlags::WET);
        }
        if moves && body.flags.contains(BodyFlags::HAS_FLOATERS) {
            let first = |body: usize| floaters.partition_point(|own| (own.body as usize) < body);
            let own = &floaters[first(i)..first(i + 1)];
            in_reach = ride_floaters(&mut wet, own, body, state, origin, params);
        } else if body.flags.contains(BodyFlags::BUOYANT) && hull.wet.volume > 0.0 {
            float_hull(&mut wet, &hull, body, state, params);
        }
        if is_stirred && in_reach && body.flags.contains(BodyFlags::BUOYANT) {
            wet.flags |= BodyFlags::NEVER_SLEEPS;
        }
        wet.shares = shares_of(&wet, body, params.substep);
        if (immersion.flags ^ wet.flags).contains(BodyFlags::WET) {
            state.flags |= if wet.flags.contains(BodyFlags::WET) {
                StateFlags::ENTERED_WATER
            } else {
                StateFlags::LEFT_WATER
            };
        }
        *immersion = wet;
    });
}

fn float_hull(wet: &mut BuoyancyState, hull: &Hull, body: &Body, state: &State, params: &Params) {
    take_integrals(wet, &hull.wet, hull.swell, -params.water_density * params.gravity, body.volume);
    wet.surge = params.water_density * hull.surge;
    wet.surge_torque = params.water_density * hull.surge_moment;
    wet.flow = hull.flow / hull.wet.volume;
    let resistance = params.water_drag
        * params.water_density
        * (WAVE_MAKING_SPEED + 0.5 * state.velocity.distance(wet.flow));
    wet.resistance_diagonal = resistance * hull.area_diagonal;
    wet.resistance_off_diagonal = resistance * hull.area_off_diagonal;
    wet.turning_diagonal = resistance * hull.sweep_diagonal;
    wet.turning_off_diagonal = resistance * hull.sweep_off_diagonal;
}

fn ride_floaters(
    wet: &mut BuoyancyState,
    floaters: &[Floater],
    body: &Body,
    state: &State,
    origin: Vec3,
    params: &Params,
) -> bool {
    let (mut posts, mut swell, mut in_reach) = (Wet::default(), Vec3::ZERO, false);
    for floater in floaters {
        let arm = rotate(state.rotation, floater.offset);
        let sea = sample_water(origin.xz() + arm.xz(), 0.0, Vec3::ZERO, params);
        let depth = sea.height - origin.y - arm.y;
        in_reach |= origin.y + arm.y < params.highest_crest;
        wet.wet_floaters += u32::from(depth > 0.0);
        if depth > 0.0 && body.flags.contains(BodyFlags::BUOYANT) {
            let post = Wet {
                volume: floater.power * depth,
                plane: floater.power * Vec3::X,
                ..Wet::default()
            };
            posts.add_shifted(&post, arm);
            swell += floater.power
                * vec3(1.0, arm.x, arm.z)
                * (sea.rise + sea.slope.dot(state.velocity.xz()));
            (wet.own_drag, wet.drift) = (floater.drag, params.current);
        }
    }
    wet.flags = if wet.wet_floaters > 0 { BodyFlags::WET } else { BodyFlags::empty() };
    take_integrals(wet, &posts, swell, Vec3::Y, FAR);

    let Wet { plane, inertia, .. } = posts;
    let stiffness =
        (plane.x / body.mass).max((inertia.x + inertia.z) * body.inverse_moments.max_element());
    let damping = params.timestep * (stiffness.sqrt() * params.timestep).min(1.0);
    wet.resistance_diagonal = Vec3::Y * (damping * plane.x);
    wet.turning_diagonal = damping * vec3(inertia.z, 0.0, inertia.x);
    wet.turning_off_diagonal = Vec3::Y * (-damping * inertia.y);
    wet.flow = Vec3::Y * (swell.x / plane.x.max(1e-20));
    in_reach
}

fn take_integrals(wet: &mut BuoyancyState, sums: &Wet, swell: Vec3, lift: Vec3, most_volume: f32) {
    let &Wet { volume, moment, plane: waterplane, inertia: waterplane_inertia } = sums;
    *wet = BuoyancyState {
        volume,
        moment,
        waterplane,
        waterplane_inertia,
        swell,
        lift,
        max_volume: most_volume,
        ..*wet
    };
}

fn shares_of(wet: &BuoyancyState, body: &Body, h: f32) -> Vec4 {
    if wet.volume <= 0.0 {
        return Vec4::ONE;
    }
    let spring = 0.5 * h * h * wet.lift.abs();
    let coupling = wet.resistance_off_diagonal.abs();
    let damper = 2.0 * h * (wet.resistance_diagonal + coupling.yzx() + coupling.zxy());
    let arm = wet.moment / wet.volume;
    let righting = wet.waterplane_inertia.x + wet.waterplane_inertia.z + wet.moment.length();
    let turning = (2.0 * h * wet.turning_diagonal
        + damper * (arm.yzx() * arm.yzx() + arm.zxy() * arm.zxy()))
    .element_sum();
    let roll = (turning + spring.length() * righting) * body.inverse_moments.max_element();
    1.0 / (1.0 + ((damper + spring * wet.waterplane.x) / body.mass).extend(roll))
}
