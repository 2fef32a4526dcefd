use glam::{UVec4, Vec3, Vec3Swizzles};

use super::slide::Planes;
use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::geometry::raycast::cast_ray;
use crate::backend::cpu::geometry::shape_cast::CastOptions;
use crate::backend::cpu::query::search::{Search, query_from};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::geometry::CAST_TOLERANCE;
use crate::pipeline::constants::links::{
    GLIDING_LEGS, LEG_SHARE, MAX_SLIDE_ITERATIONS, STEP_PROBE,
};
use crate::pipeline::constants::narrowphase::{COS_ALIGNED, COS_COPLANAR};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, CastFlags, CharacterFlags, StateFlags};
use crate::pipeline::math::{quat_from_small_angles, rotate};
use crate::pipeline::records::{Character, CharacterMove, DispatchParams, Hit, Params, Query};

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Phase {
    Sliding,
    Lifting,
    Stepping,
    Riding,
    Gliding,
    Done,
}

struct Walker<'a> {
    memory: &'a Memory,
    own: &'a Character,
    query: Query,
    timestep: f32,
    left: f32,
    phase: Phase,
    planes: Planes,
    lift: f32,
    platform: u32,
    drift: Vec3,
    stride: &'a mut CharacterMove,
}

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut character_moves = std::mem::take(&mut memory.character_moves);
    par_for_each((&memory.characters, &mut character_moves), |_, (own, stride)| {
        *stride = CharacterMove { colliders: UVec4::splat(NONE), ..CharacterMove::default() };
        if own.serial == 0 || memory.bodies[own.body as usize].flags.contains(BodyFlags::LOST) {
            return;
        }
        let capsule = &memory.colliders[memory.bodies[own.body as usize].first_collider as usize];
        let query = Query {
            origin: memory.states[own.body as usize].position,
            half: capsule.half,
            radius: capsule.radius,
            ..query_from(own.body, &memory.bodies, params)
        };
        let (timestep, phase, planes) = (params.timestep, Phase::Sliding, Planes::default());
        Walker {
            memory,
            own,
            query,
            timestep,
            left: 1.0,
            phase,
            planes,
            lift: 0.0,
            platform: NONE,
            drift: Vec3::ZERO,
            stride,
        }
        .walk();
    });
    for (own, stride) in
        memory.characters.iter().zip(&character_moves).filter(|(own, _)| own.serial != 0)
    {
        let state = &mut memory.states[own.body as usize];
        (state.velocity, state.angular_velocity) = (stride.travel / params.timestep, Vec3::ZERO);
        if own.push_force > 0.0 && stride.flags.contains(CharacterFlags::HIT_SIDES) {
            state.flags |= StateFlags::EDITED;
        }
    }
    memory.character_moves = character_moves;
}

impl Walker<'_> {
    fn walk(mut self) {
        self.recover();
        let (recovered, mut walked) = (self.stride.travel, self.stride.travel);
        for leg in 0..MAX_SLIDE_ITERATIONS + GLIDING_LEGS {
            if self.phase == Phase::Done {
                break;
            } else if self.phase == Phase::Riding
                || self.phase < Phase::Riding && leg + 1 == MAX_SLIDE_ITERATIONS
            {
                walked = self.stride.travel;
                (self.drift, self.planes, self.phase) =
                    (self.ride(), Planes::default(), Phase::Gliding);
            }
            self.take_leg(leg);
        }
        self.stride.platform_delta = self.stride.travel - walked;
        self.stride.blocked_move = self.own.desired_move - (walked - recovered);
        if self.own.desired_move == Vec3::ZERO && self.platform != NONE {
            self.stride.flags |= CharacterFlags::GROUNDED;
        }
    }

    fn where_it_is(&self) -> Query {
        Query { origin: self.query.origin + self.stride.travel, ..self.query }
    }

    fn flags_of(&self, collider: u32) -> BodyFlags {
        self.memory.bodies[self.memory.colliders[collider as usize].body as usize].flags
    }

    fn share_of_room(&self, collider: u32) -> f32 {
        if self.flags_of(collider).contains(BodyFlags::CHARACTER) { 0.5 } else { 1.0 }
    }

    fn is_below(&self, normal: Vec3) -> bool {
        normal.y >= self.own.min_slope_normal_y.min(0.7)
    }

    fn recover(&mut self) {
        let skin = self.own.skin;
        for round in 0..4 {
            let (query, mut way_out, mut nearest) = (self.where_it_is(), Vec3::ZERO, FAR);
            let mut near = Search::of(self.memory).near(&query, 2.0 * skin);
            while let Some(met) = near.next(1.0) {
                let Some(gap) = met.least_gap(2.0 * skin) else { continue };
                let mut normal = -rotate(met.rotation, gap.normal);
                let apart = self.memory.states[met.collider.body as usize]
                    .position
                    .xz()
                    .distance(query.origin.xz());
                if self.flags_of(met.index).contains(BodyFlags::CHARACTER)
                    && normal.y.abs() < 0.7
                    && apart < 1e-4
                {
                    normal = if self.own.body > met.collider.body { Vec3::X } else { Vec3::NEG_X };
                }
                if self.is_below(normal) && gap.width < nearest && round == 0 {
                    (nearest, self.platform) = (gap.width, met.collider.body);
                }
                let depth = (skin - gap.width) * self.share_of_room(met.index);
                let moves_it =
                    self.is_below(normal) || !self.flags_of(met.index).contains(BodyFlags::DYNAMIC);
                let moves_it = moves_it
                    && (round == 0 || !self.flags_of(met.index).contains(BodyFlags::CHARACTER));
                if depth > way_out.length().max(0.02 * skin + 4.0 * CAST_TOLERANCE) && moves_it {
                    way_out = normal * depth;
                }
            }
            self.stride.travel += way_out;
            if way_out == Vec3::ZERO {
                return;
            }
        }
    }

    fn ride(&self) -> Vec3 {
        let platform = self.memory.bodies.get(self.platform as usize);
        if platform.is_none_or(|body| body.flags.contains(BodyFlags::CHARACTER)) {
            return Vec3::ZERO;
        }
        self.motion_of(
            self.platform,
            self.stride.travel - Vec3::Y * (self.query.half.y + self.query.radius),
        )
    }

    fn motion_of(&self, body: u32, point: Vec3) -> Vec3 {
        let (state, center) =
            (&self.memory.states[body as usize], self.memory.bodies[body as usize].center);
        let arm = (self.query.origin - state.position) + point - rotate(state.rotation, center);
        state.velocity * self.timestep
            + (rotate(quat_from_small_angles(state.angular_velocity * self.timestep), arm) - arm)
    }

    fn room_before(&self, hit: &Hit, direction: Vec3) -> f32 {
        match (self.phase, self.flags_of(hit.collider).contains(BodyFlags::CHARACTER)) {
            (Phase::Gliding, true) => FAR,
            (Phase::Gliding, false) => {
                let body = self.memory.colliders[hit.collider as usize].body;
                let approach = self.motion_of(body, hit.point - self.query.origin).dot(hit.normal);
                hit.distance + (approach / direction.dot(hit.normal).min(-1e-6)).max(0.0)
            }
            _ => hit.distance * self.share_of_room(hit.collider),
        }
    }

    fn plan_leg(&self, leg: u32) -> (Vec3, f32) {
        let way = match self.phase {
            Phase::Riding | Phase::Gliding | Phase::Done => {
                return (self.planes.slid(self.drift), 0.0);
            }
            Phase::Lifting => return (Vec3::Y * self.lift, 0.0),
            Phase::Sliding if self.planes.normals[0] == Vec3::ZERO => {
                return (self.own.desired_move * self.left, self.left);
            }
            Phase::Sliding => self.planes.way_among(self.own.desired_move),
            Phase::Stepping => self.own.desired_move.with_y(0.0),
        };
        let share = self.share_of_leg(way, leg);
        (way * share, share)
    }

    fn share_of_leg(&self, way: Vec3, leg: u32) -> f32 {
        let least = self.left / (MAX_SLIDE_ITERATIONS.wrapping_sub(leg) / 4).max(1) as f32;
        (LEG_SHARE * self.query.radius / way.length().max(1e-9)).max(least).min(self.left)
    }

    fn take_leg(&mut self, leg: u32) {
        let (way, share) = self.plan_leg(leg);
        let span = way.length();
        let query = Query {
            direction: way / span.max(1e-20),
            distance: 2.0 * span + 4.0 * CAST_TOLERANCE,
            ignored_platform: if self.phase == Phase::Gliding { self.platform } else { NONE },
            ..self.where_it_is()
        };
        let goals = CastOptions {
            touch: self.own.skin,
            deep: self.own.skin,
            flags: CastFlags::HITS_FROM_INSIDE,
        };
        let hit =
            (span > 1e-7).then(|| Search::of(self.memory).first_in_way(&query, goals)).flatten();
        let reached = hit.map_or(span, |hit| self.room_before(&hit, query.direction).min(span));
        let hit = hit.filter(|_| reached < span);
        self.stride.travel += query.direction * reached;
        self.left -= share * hit.map_or(1.0, |_| reached / span);
        if self.phase == Phase::Gliding {
            self.drift *= 1.0 - reached / span.max(1e-20);
            hit.map_or_else(|| self.phase = Phase::Done, |hit| self.planes.add(hit.normal));
            return;
        } else if reached > 4.0 * CAST_TOLERANCE || hit.is_none() {
            self.planes = Planes::default();
        }
        hit.iter().for_each(|hit| self.note(hit));
        self.phase = match (self.phase, hit) {
            (Phase::Sliding, Some(hit)) => self.meet(&hit, leg),
            (Phase::Lifting, None) => Phase::Stepping,
            (Phase::Lifting, _) => self.give_up_step(reached),
            (Phase::Stepping, _) if reached == 0.0 => self.give_up_step(self.lift),
            (phase, _) if self.left < 1e-6 || span <= 1e-7 && phase == Phase::Sliding => {
                Phase::Riding
            }
            _ => Phase::Sliding,
        };
    }

    fn give_up_step(&mut self, lifted: f32) -> Phase {
        self.stride.travel.y -= lifted;
        self.lift = -1.0;
        Phase::Sliding
    }

    fn meet(&mut self, hit: &Hit, leg: u32) -> Phase {
        let (own, normal, rise) = (self.own, hit.normal, self.rise_of_step(hit));
        let inward = -own.desired_move.xz().dot(normal.xz()) / normal.xz().length().max(1e-6);
        let is_ground = normal.y >= own.min_slope_normal_y || rise.is_some();
        self.stride.flags |=
            if is_ground { CharacterFlags::GROUNDED } else { CharacterFlags::empty() };
        if let Some(rise) = rise.filter(|_| inward > 0.0 && self.lift >= 0.0) {
            let reach = self.query.radius + own.skin;
            let advance = inward * self.share_of_leg(own.desired_move.with_y(0.0), leg + 2);
            let aside = (reach * normal.xz().length() - advance).clamp(0.0, reach);
            self.lift = (rise - reach + (reach * reach - aside * aside).sqrt()).max(0.0)
                + 4.0 * CAST_TOLERANCE;
            return Phase::Lifting;
        }
        if is_ground && normal.y > 0.05 {
            self.planes.ground = normal;
        }
        self.planes.add(normal);
        if normal.y > 0.01 && normal.y < own.min_slope_normal_y {
            self.planes.add(normal.with_y(0.0).normalize());
        }
        Phase::Sliding
    }

    fn rise_of_step(&self, hit: &Hit) -> Option<f32> {
        if !(-0.01..=COS_COPLANAR).contains(&hit.normal.y)
            || self.flags_of(hit.collider).contains(BodyFlags::CHARACTER)
        {
            return None;
        }
        let (own, mut query) = (self.own, self.where_it_is());
        let feet = query.origin.y - (query.half.y + query.radius + own.skin);
        let past = hit.point - hit.normal.with_y(0.0).normalize() * STEP_PROBE;
        query.origin = past.with_y(feet + own.step_offset + 0.1 * STEP_PROBE);
        let met = Search::of(self.memory).encounter(hit.collider, &query);
        let down = rotate(met.rotation.conjugate(), Vec3::NEG_Y);
        let (travel, normal) =
            cast_ray(met.collider, met.geometry, met.origin, down, own.step_offset + STEP_PROBE)?;
        let (normal, height) = (rotate(met.rotation, normal), query.origin.y - travel);
        let is_edge = normal.y >= own.min_slope_normal_y && normal.dot(hit.normal) < COS_ALIGNED;
        (is_edge && height > hit.point.y - STEP_PROBE).then_some(height - feet)
    }

    fn note(&mut self, hit: &Hit) {
        self.stride.flags |= match hit.normal {
            normal if self.is_below(normal) => CharacterFlags::HIT_BELOW,
            normal if normal.y < -0.5 => CharacterFlags::HIT_ABOVE,
            _ => CharacterFlags::HIT_SIDES,
        };
        let CharacterMove { colliders, bodies, normals, points, .. } = self.stride;
        let place = (0..4).find(|&k| [NONE, hit.collider].contains(&colliders[k]));
        if let Some(k) = place.filter(|&k| colliders[k] == NONE) {
            (colliders[k], bodies[k]) =
                (hit.collider, self.memory.colliders[hit.collider as usize].body);
            (normals[k], points[k]) =
                (hit.normal.extend(0.0), (hit.point - self.query.origin).extend(0.0));
        }
    }
}
