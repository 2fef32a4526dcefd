//! The kinematic character controller: depenetration, collide and slide with stair climbing, and
//! riding a platform. The twin of `shaders/links/character/character_move.wgsl`, which explains the
//! method.

use glam::{UVec4, Vec3, Vec3Swizzles};

use super::slide::Planes;
use crate::backend::cpu::common::par_for_each;
use crate::backend::cpu::geometry::raycast::cast_ray;
use crate::backend::cpu::geometry::shape_cast::CastOptions;
use crate::backend::cpu::query::search::{QueryContext, query_for_body};
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::geometry::CAST_TOLERANCE;
use crate::pipeline::constants::links::{
    MAX_SLIDE_ITERATIONS, PLATFORM_SLIDE_ITERATIONS, SLIDE_LENGTH_FRACTION, STAIR_PROBE_DISTANCE,
};
use crate::pipeline::constants::narrowphase::{COS_ALIGNED, COS_COPLANAR};
use crate::pipeline::constants::{FAR, NONE};
use crate::pipeline::flags::{BodyFlags, CastFlags, CharacterFlags, StateFlags};
use crate::pipeline::math::{quat_from_small_angles, rotate};
use crate::pipeline::records::{Character, CharacterMove, DispatchParams, Hit, Params, Query};

/// The order matters: walking comes before the platform.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Phase {
    /// Follows the desired move, along any planes that the capsule touches.
    Slide,
    /// Rises in front of a stair.
    StairUp,
    /// Moves horizontally over the stair's edge.
    StairForward,
    /// The walk has ended, and the platform's motion is still to be computed.
    PlatformStart,
    /// Follows the platform's motion.
    PlatformSlide,
    Done,
}

/// The state of one character's move.
struct Mover<'a> {
    memory: &'a Memory,
    character: &'a Character,
    /// The capsule, at its position before the move.
    capsule: Query,
    timestep: f32,
    /// The fraction of the desired move that is still to be made.
    remaining: f32,
    phase: Phase,
    planes: Planes,
    /// How far to go up for the current stair, or −1 once climbing a stair has failed.
    stair_lift: f32,
    /// The body that the character stands on, or `NONE`.
    platform: u32,
    /// The part of the platform's motion that is still to be made.
    platform_move: Vec3,
    result: &'a mut CharacterMove,
}

pub fn run(memory: &mut Memory, params: &Params, _: &DispatchParams) {
    let mut character_moves = std::mem::take(&mut memory.character_moves);
    par_for_each((&memory.characters, &mut character_moves), |_, (character, result)| {
        *result = CharacterMove { colliders: UVec4::splat(NONE), ..CharacterMove::default() };
        if character.serial == 0
            || memory.bodies[character.body as usize].flags.contains(BodyFlags::LOST)
        {
            return;
        }
        let collider =
            &memory.colliders[memory.bodies[character.body as usize].first_collider as usize];
        let capsule = Query {
            origin: memory.states[character.body as usize].position,
            half_extents: collider.half_extents,
            radius: collider.radius,
            ..query_for_body(character.body, memory)
        };
        Mover {
            memory,
            character,
            capsule,
            timestep: params.timestep,
            remaining: 1.0,
            phase: Phase::Slide,
            planes: Planes::default(),
            stair_lift: 0.0,
            platform: NONE,
            platform_move: Vec3::ZERO,
            result,
        }
        .collide_and_slide();
    });
    for (character, result) in memory
        .characters
        .iter()
        .zip(&character_moves)
        .filter(|(character, _)| character.serial != 0)
    {
        let state = &mut memory.states[character.body as usize];
        (state.velocity, state.angular_velocity) =
            (result.translation / params.timestep, Vec3::ZERO);
        // Counting as edited wakes the body that the character pushes, even if that body blocks it.
        if character.push_force > 0.0 && result.flags.contains(CharacterFlags::HIT_SIDES) {
            state.flags |= StateFlags::EDITED;
        }
    }
    memory.character_moves = character_moves;
}

impl Mover<'_> {
    fn collide_and_slide(mut self) {
        self.depenetrate();
        let (walk_start, mut walk_end) = (self.result.translation, self.result.translation);
        for iteration in 0..MAX_SLIDE_ITERATIONS + PLATFORM_SLIDE_ITERATIONS {
            if self.phase == Phase::Done {
                break;
            }
            let must_end_walk =
                self.phase < Phase::PlatformStart && iteration + 1 == MAX_SLIDE_ITERATIONS;
            if self.phase == Phase::PlatformStart || must_end_walk {
                walk_end = self.result.translation;
                self.platform_move = self.platform_displacement();
                self.planes = Planes::default();
                self.phase = Phase::PlatformSlide;
            }
            self.cast_and_advance(iteration);
        }
        self.result.platform_delta = self.result.translation - walk_end;
        self.result.blocked_move = self.character.desired_move - (walk_end - walk_start);
        // A character that stands still hits nothing, but is grounded all the same.
        if self.character.desired_move == Vec3::ZERO && self.platform != NONE {
            self.result.flags |= CharacterFlags::GROUNDED;
        }
    }

    /// The capsule, displaced by the move so far.
    fn current_capsule(&self) -> Query {
        Query { origin: self.capsule.origin + self.result.translation, ..self.capsule }
    }

    /// The flags of a collider's body.
    fn body_flags(&self, collider: u32) -> BodyFlags {
        self.memory.bodies[self.memory.colliders[collider as usize].body as usize].flags
    }

    /// Another character may be approaching as fast, so each takes half the gap between them.
    fn share_of_gap(&self, collider: u32) -> f32 {
        if self.body_flags(collider).contains(BodyFlags::CHARACTER) { 0.5 } else { 1.0 }
    }

    /// Whether a surface is walkable, or within about 45° of level.
    fn is_below(&self, normal: Vec3) -> bool {
        normal.y >= self.character.min_slope_normal_y.min(0.7)
    }

    /// Pushes the capsule out of its deepest overlap, up to four times, and finds its platform.
    fn depenetrate(&mut self) {
        let skin = self.character.skin;
        for attempt in 0..4 {
            let (query, mut correction, mut platform_distance) =
                (self.current_capsule(), Vec3::ZERO, FAR);
            let mut candidates = QueryContext::of(self.memory).begin_query(&query, 2.0 * skin);
            while let Some(obstacle) = candidates.next(1.0) {
                let Some(gap) = obstacle.min_separation(2.0 * skin) else { continue };
                let mut normal = -rotate(obstacle.rotation, gap.normal);
                let axis_distance = self.memory.states[obstacle.collider.body as usize]
                    .position
                    .xz()
                    .distance(query.origin.xz());
                let flags = self.body_flags(obstacle.index);
                // Two characters on one vertical line would both escape in the same direction.
                if flags.contains(BodyFlags::CHARACTER)
                    && normal.y.abs() < 0.7
                    && axis_distance < 1e-4
                {
                    normal = if self.character.body > obstacle.collider.body {
                        Vec3::X
                    } else {
                        Vec3::NEG_X
                    };
                }
                if self.is_below(normal) && gap.distance < platform_distance && attempt == 0 {
                    (platform_distance, self.platform) = (gap.distance, obstacle.collider.body);
                }
                let depth = (skin - gap.distance) * self.share_of_gap(obstacle.index);
                // A dynamic body pushes only from below, and another character only once.
                let pushes = (self.is_below(normal) || !flags.contains(BodyFlags::DYNAMIC))
                    && (attempt == 0 || !flags.contains(BodyFlags::CHARACTER));
                if depth > correction.length().max(0.02 * skin + 4.0 * CAST_TOLERANCE) && pushes {
                    correction = normal * depth;
                }
            }
            self.result.translation += correction;
            if correction == Vec3::ZERO {
                return;
            }
        }
    }

    /// How far the platform moves in this step, under the capsule.
    fn platform_displacement(&self) -> Vec3 {
        let platform = self.memory.bodies.get(self.platform as usize);
        if platform.is_none_or(|body| body.flags.contains(BodyFlags::CHARACTER)) {
            return Vec3::ZERO;
        }
        self.point_displacement(
            self.platform,
            self.result.translation - Vec3::Y * (self.capsule.half_extents.y + self.capsule.radius),
        )
    }

    /// How far a point of a body moves in this step. `point` is relative to the capsule's position
    /// before the move.
    fn point_displacement(&self, body: u32, point: Vec3) -> Vec3 {
        let (state, center) =
            (&self.memory.states[body as usize], self.memory.bodies[body as usize].center_of_mass);
        let arm = (self.capsule.origin - state.position) + point - rotate(state.rotation, center);
        state.velocity * self.timestep
            + (rotate(quat_from_small_angles(state.angular_velocity * self.timestep), arm) - arm)
    }

    /// How far the capsule may advance toward a hit. On a platform, the obstacle may be moving too.
    fn free_distance(&self, hit: &Hit, direction: Vec3) -> f32 {
        match (self.phase, self.body_flags(hit.collider).contains(BodyFlags::CHARACTER)) {
            (Phase::PlatformSlide, true) => FAR,
            (Phase::PlatformSlide, false) => {
                let body = self.memory.colliders[hit.collider as usize].body;
                let approach =
                    self.point_displacement(body, hit.point - self.capsule.origin).dot(hit.normal);
                hit.distance + (approach / direction.dot(hit.normal).min(-1e-6)).max(0.0)
            }
            _ => hit.distance * self.share_of_gap(hit.collider),
        }
    }

    /// The displacement that an iteration attempts, and the fraction of the desired move that it
    /// uses up.
    fn plan_iteration(&self, iteration: u32) -> (Vec3, f32) {
        let full_move = match self.phase {
            Phase::PlatformStart | Phase::PlatformSlide | Phase::Done => {
                return (self.planes.clip_move(self.platform_move), 0.0);
            }
            Phase::StairUp => return (Vec3::Y * self.stair_lift, 0.0),
            Phase::Slide if self.planes.normals[0] == Vec3::ZERO => {
                return (self.character.desired_move * self.remaining, self.remaining);
            }
            Phase::Slide => self.planes.clip_walk(self.character.desired_move),
            Phase::StairForward => self.character.desired_move.with_y(0.0),
        };
        let fraction = self.slide_fraction(full_move, iteration);
        (full_move * fraction, fraction)
    }

    /// The fraction of `full_move` to make in one iteration along a surface.
    fn slide_fraction(&self, full_move: Vec3, iteration: u32) -> f32 {
        let min_fraction =
            self.remaining / (MAX_SLIDE_ITERATIONS.wrapping_sub(iteration) / 4).max(1) as f32;
        (SLIDE_LENGTH_FRACTION * self.capsule.radius / full_move.length().max(1e-9))
            .max(min_fraction)
            .min(self.remaining)
    }

    /// One iteration: casts the capsule, advances it as far as it can go, and picks the next phase.
    fn cast_and_advance(&mut self, iteration: u32) {
        let (displacement, fraction) = self.plan_iteration(iteration);
        let planned = displacement.length();
        let query = Query {
            direction: displacement / planned.max(1e-20),
            distance: 2.0 * planned + 4.0 * CAST_TOLERANCE,
            ignored_platform: if self.phase == Phase::PlatformSlide { self.platform } else { NONE },
            ..self.current_capsule()
        };
        let options = CastOptions {
            contact_distance: self.character.skin,
            hit_distance: self.character.skin,
            flags: CastFlags::HITS_FROM_INSIDE,
        };
        let hit = (planned > 1e-7)
            .then(|| QueryContext::of(self.memory).closest_shape_hit(&query, options))
            .flatten();
        let advanced =
            hit.map_or(planned, |hit| self.free_distance(&hit, query.direction).min(planned));
        let hit = hit.filter(|_| advanced < planned);
        self.result.translation += query.direction * advanced;
        self.remaining -= fraction * hit.map_or(1.0, |_| advanced / planned);
        if self.phase == Phase::PlatformSlide {
            self.platform_move *= 1.0 - advanced / planned.max(1e-20);
            match hit {
                Some(hit) => self.planes.add(hit.normal),
                None => self.phase = Phase::Done,
            }
            return;
        } else if advanced > 4.0 * CAST_TOLERANCE || hit.is_none() {
            // The capsule has moved on, so it may no longer touch the old planes.
            self.planes = Planes::default();
        }
        if let Some(hit) = &hit {
            self.record_hit(hit);
        }
        self.phase = match (self.phase, hit) {
            (Phase::Slide, Some(hit)) => self.climb_or_slide(&hit, iteration),
            (Phase::StairUp, None) => Phase::StairForward,
            (Phase::StairUp, _) => self.abandon_stair(advanced),
            (Phase::StairForward, _) if advanced == 0.0 => self.abandon_stair(self.stair_lift),
            (phase, _) if self.remaining < 1e-6 || planned <= 1e-7 && phase == Phase::Slide => {
                Phase::PlatformStart
            }
            _ => Phase::Slide,
        };
    }

    /// Lowers the capsule from a stair on which it does not fit. It climbs no more in this move.
    fn abandon_stair(&mut self, lifted: f32) -> Phase {
        self.result.translation.y -= lifted;
        self.stair_lift = -1.0;
        Phase::Slide
    }

    /// Starts to climb a hit if it is a stair, and otherwise adds its plane to slide along.
    fn climb_or_slide(&mut self, hit: &Hit, iteration: u32) -> Phase {
        let (character, normal, height) = (self.character, hit.normal, self.stair_height(hit));
        let approach =
            -character.desired_move.xz().dot(normal.xz()) / normal.xz().length().max(1e-6);
        let is_ground = normal.y >= character.min_slope_normal_y || height.is_some();
        self.result.flags |=
            if is_ground { CharacterFlags::GROUNDED } else { CharacterFlags::empty() };
        if let Some(height) = height.filter(|_| approach > 0.0 && self.stair_lift >= 0.0) {
            // Go up just enough for the capsule's end, of radius r, to clear an edge that will be d
            // from its axis.
            let r = self.capsule.radius + character.skin;
            let advance =
                approach * self.slide_fraction(character.desired_move.with_y(0.0), iteration + 2);
            let d = (r * normal.xz().length() - advance).clamp(0.0, r);
            self.stair_lift = (height - r + (r * r - d * d).sqrt()).max(0.0) + 4.0 * CAST_TOLERANCE;
            return Phase::StairUp;
        }
        if is_ground && normal.y > 0.05 {
            self.planes.ground_normal = normal;
        }
        self.planes.add(normal);
        // A slope that is too steep also acts as a vertical wall, so that sliding cannot climb it.
        if normal.y > 0.01 && normal.y < character.min_slope_normal_y {
            self.planes.add(normal.with_y(0.0).normalize());
        }
        Phase::Slide
    }

    /// How far a stair's top is above the capsule's bottom, if the hit is a climbable stair.
    fn stair_height(&self, hit: &Hit) -> Option<f32> {
        if !(-0.01..=COS_COPLANAR).contains(&hit.normal.y)
            || self.body_flags(hit.collider).contains(BodyFlags::CHARACTER)
        {
            return None;
        }
        let (character, mut query) = (self.character, self.current_capsule());
        let feet_y = query.origin.y - (query.half_extents.y + query.radius + character.skin);
        let probe = hit.point - hit.normal.with_y(0.0).normalize() * STAIR_PROBE_DISTANCE;
        query.origin = probe.with_y(feet_y + character.step_offset + 0.1 * STAIR_PROBE_DISTANCE);
        let obstacle = QueryContext::of(self.memory).load_candidate(hit.collider, &query);
        let down = rotate(obstacle.rotation.conjugate(), Vec3::NEG_Y);
        let (distance, normal) = cast_ray(
            obstacle.collider,
            obstacle.geometry,
            obstacle.origin,
            down,
            character.step_offset + STAIR_PROBE_DISTANCE,
        )?;
        let (normal, top_y) = (rotate(obstacle.rotation, normal), query.origin.y - distance);
        let is_edge =
            normal.y >= character.min_slope_normal_y && normal.dot(hit.normal) < COS_ALIGNED;
        (is_edge && top_y > hit.point.y - STAIR_PROBE_DISTANCE).then_some(top_y - feet_y)
    }

    /// Flags the side that was hit, and stores the first hit on each of up to four colliders.
    fn record_hit(&mut self, hit: &Hit) {
        self.result.flags |= match hit.normal {
            normal if self.is_below(normal) => CharacterFlags::HIT_BELOW,
            normal if normal.y < -0.5 => CharacterFlags::HIT_ABOVE,
            _ => CharacterFlags::HIT_SIDES,
        };
        let CharacterMove { colliders, bodies, normals, points, .. } = self.result;
        let slot = (0..4).find(|&k| [NONE, hit.collider].contains(&colliders[k]));
        if let Some(k) = slot.filter(|&k| colliders[k] == NONE) {
            (colliders[k], bodies[k]) =
                (hit.collider, self.memory.colliders[hit.collider as usize].body);
            (normals[k], points[k]) =
                (hit.normal.extend(0.0), (hit.point - self.capsule.origin).extend(0.0));
        }
    }
}
