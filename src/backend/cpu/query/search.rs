use glam::{Mat3, Quat, Vec3};

use crate::backend::cpu::geometry::bvh_traverse::Walk;
use crate::backend::cpu::geometry::gjk::{Gap, first_guess, gap_between};
use crate::backend::cpu::geometry::pieces::{Pieces, faces_away};
use crate::backend::cpu::geometry::raycast::cast_ray;
use crate::backend::cpu::geometry::shape_cast::{Cast, CastOptions, Motion};
use crate::backend::cpu::geometry::solid::{Core, Solid, stance_of};
use crate::backend::cpu::geometry::storage::Hull;
use crate::backend::cpu::hierarchy::ancestors::is_fixed_to;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{Aabb, Body, Collider, GeometryWord, Hit, Params, Query, State};

pub const NO_HIT: Hit =
    Hit { point: Vec3::ZERO, collider: NONE, normal: Vec3::ZERO, distance: 0.0 };

#[derive(Clone, Copy)]
pub struct Search<'a> {
    bvh: &'a [Aabb],
    bodies: &'a [Body],
    colliders: &'a [Collider],
    states: &'a [State],
    geometry: &'a [GeometryWord],
}

/// The colliders that a query may meet.
pub struct Near<'a> {
    search: Search<'a>,
    query: &'a Query,
    pub walk: Walk,
}

/// A collider, and a query in its axes.
pub struct Encounter<'a> {
    pub index: u32,
    pub collider: &'a Collider,
    pub geometry: &'a [GeometryWord],
    pub rotation: Quat,
    pub origin: Vec3,
    direction: Vec3,
    solid: Solid<'a>,
}

pub fn query_from(body: u32, bodies: &[Body], params: &Params) -> Query {
    let layer = bodies[body as usize].flags.layer() as usize;
    Query {
        layers: !params.ignored_layers[layer / 4][layer % 4],
        rotation: Quat::IDENTITY,
        geometry_offset: NONE,
        excluded_flags: BodyFlags::TRIGGER,
        ignored_body: body,
        ignored_platform: NONE,
        ..Query::default()
    }
}

impl<'a> Search<'a> {
    pub fn of(Memory { bvh, bodies, colliders, states, geometry, .. }: &'a Memory) -> Self {
        Self { bvh, bodies, colliders, states, geometry }
    }

    pub fn near(self, query: &'a Query, more: f32) -> Near<'a> {
        let extent = Mat3::from_quat(query.rotation).abs() * query.half + (query.radius + more);
        let walk = Walk::new(self.colliders.len() as u32, query.origin, query.direction, extent);
        Near { search: self, query, walk }
    }

    pub fn encounter(self, index: u32, query: &Query) -> Encounter<'a> {
        let Self { colliders, states, geometry, .. } = self;
        let collider = &colliders[index as usize];
        let (offset, rotation) = stance_of(collider, &states[collider.body as usize], query.origin);
        let back = rotation.conjugate();
        let solid = Solid {
            center: Vec3::ZERO,
            axes: Mat3::from_quat(back * query.rotation),
            half: query.half,
            radius: query.radius,
            core: geometry
                .get(query.geometry_offset as usize..)
                .map_or(Core::Box, |own| Core::Hull(Hull(own))),
        };
        let (origin, direction) = (rotate(back, -offset), rotate(back, query.direction));
        Encounter { index, collider, geometry, rotation, origin, direction, solid }
    }

    pub fn first_on_ray(self, query: &Query) -> Option<Hit> {
        let (mut near, mut limit, mut first) = (self.near(query, 0.0), query.distance, None);
        while let Some(met) = near.next(limit) {
            let hit = cast_ray(met.collider, self.geometry, met.origin, met.direction, limit);
            if let Some((distance, normal)) = hit.filter(|&(distance, _)| distance < limit) {
                let (point, normal) =
                    (query.origin + query.direction * distance, rotate(met.rotation, normal));
                (limit, first) =
                    (distance, Some(Hit { point, collider: met.index, normal, distance }));
            }
        }
        first
    }

    pub fn first_in_way(self, query: &Query, goals: CastOptions) -> Option<Hit> {
        let (mut near, mut limit, mut first) =
            (self.near(query, goals.touch), query.distance, None);
        while let Some(met) = near.next(limit) {
            let motion = Motion { travel: met.direction, ..Motion::default() };
            let stop = Cast { solid: met.solid, motion, goals }.against(
                met.collider,
                self.geometry,
                met.origin,
                limit,
            );
            if let Some(stop) = stop.filter(|stop| stop.sunk < limit) {
                let Gap { normal, width, point } = stop.gap;
                limit = stop.sunk;
                first = Some(Hit {
                    point: query.origin
                        + rotate(met.rotation, point + normal * (query.radius + width)),
                    collider: met.index,
                    normal: -rotate(met.rotation, normal),
                    distance: stop.touched,
                });
            }
        }
        first
    }
}

impl<'a> Near<'a> {
    pub fn next(&mut self, limit: f32) -> Option<Encounter<'a>> {
        let (Search { bvh, bodies, colliders, .. }, query) = (self.search, self.query);
        let box_of = |node: u32| [bvh[node as usize].min, bvh[node as usize].max];
        let leaves = std::iter::from_fn(|| self.walk.next_leaf(limit, box_of));
        let &Aabb { body: index, .. } =
            leaves.map(|leaf| &bvh[colliders.len() + leaf as usize]).find(|leaf| {
                query.layers & 1 << leaf.flags.layer() != 0
                    && !leaf.flags.intersects(query.excluded_flags)
                    && ![query.ignored_platform, NONE].contains(&colliders[leaf.body as usize].body)
                    && !is_fixed_to(colliders[leaf.body as usize].body, query.ignored_body, bodies)
            })?;
        Some(self.search.encounter(index, query))
    }
}

impl Encounter<'_> {
    pub fn least_gap(&self, reach: f32) -> Option<Gap> {
        self.gaps_within(reach, |piece| !faces_away(piece))
            .min_by(|a, b| a.width.total_cmp(&b.width))
    }

    pub fn cuts_a_piece(&self) -> bool {
        self.gaps_within(0.0, |_| true).next().is_some()
    }

    fn gaps_within(&self, reach: f32, counts: fn(&Solid) -> bool) -> impl Iterator<Item = Gap> {
        let Self { collider, geometry, origin, solid, .. } = self;
        let mut pieces =
            Pieces::near(collider, geometry, *origin, Vec3::ZERO, solid.extent() + reach);
        std::iter::from_fn(move || pieces.next(1.0))
            .filter(move |(_, piece)| counts(piece))
            .map(move |(_, piece)| {
                gap_between(solid, &piece, first_guess(solid, &piece), reach, 0.0)
            })
            .filter(move |gap| gap.width < reach)
    }
}
