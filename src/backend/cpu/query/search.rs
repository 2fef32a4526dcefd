//! Scene queries against the world's BVH, for the user's casts and overlaps and for wheels and
//! characters. The traversal yields candidate colliders, and each is tested in its local frame.
//!
//! The CPU twin of `shaders/query/search.wgsl`.

use glam::{Mat3, Quat, Vec3};

use crate::backend::cpu::geometry::bvh_traverse::BvhTraversal;
use crate::backend::cpu::geometry::convex_shape::{ConvexShape, Core, collider_pose};
use crate::backend::cpu::geometry::gjk::{gjk_separation, initial_axis};
use crate::backend::cpu::geometry::pieces::{Pieces, is_back_facing};
use crate::backend::cpu::geometry::raycast::cast_ray;
use crate::backend::cpu::geometry::refine::Separation;
use crate::backend::cpu::geometry::shape_cast::{CastMotion, CastOptions, ShapeCast};
use crate::backend::cpu::geometry::storage::Hull;
use crate::backend::cpu::hierarchy::ancestors::is_fixed_to;
use crate::pipeline::buffers::Memory;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::geometry::CYLINDER;
use crate::pipeline::flags::BodyFlags;
use crate::pipeline::math::rotate;
use crate::pipeline::records::{
    Aabb, Body, Collider, GeometryWord, Hit, Query, State, WorldParams,
};

/// The result of a cast that misses.
pub const NO_HIT: Hit =
    Hit { point: Vec3::ZERO, collider: NONE, normal: Vec3::ZERO, distance: 0.0 };

/// The buffers that a query reads.
#[derive(Clone, Copy)]
pub struct QueryContext<'a> {
    worlds: &'a [WorldParams],
    bvh: &'a [Aabb],
    bodies: &'a [Body],
    colliders: &'a [Collider],
    states: &'a [State],
    geometry: &'a [GeometryWord],
}

/// A traversal of the BVH, which yields the colliders that a query may touch.
pub struct Candidates<'a> {
    /// Its `bvh` is the tree of the query's world alone.
    search: QueryContext<'a>,
    query: &'a Query,
    pub traversal: BvhTraversal,
}

/// A collider to test, with the query transformed into that collider's local frame.
pub struct Candidate<'a> {
    /// The index of the collider.
    pub index: u32,
    pub collider: &'a Collider,
    pub geometry: &'a [GeometryWord],
    /// From the collider's axes to the world's.
    pub rotation: Quat,
    /// The query's origin, relative to the collider's centre.
    pub origin: Vec3,
    direction: Vec3,
    /// The query's shape, centred on zero.
    shape: ConvexShape<'a>,
}

/// A ray query whose filter accepts what `body` collides with: no triggers, no ignored layers, and
/// not the body itself. The caller sets the origin, the direction and the distance.
pub fn query_for_body(body: u32, memory: &Memory) -> Query {
    let layer = memory.bodies[body as usize].flags.layer() as usize;
    let world = memory.worlds().index_of(body);
    Query {
        world: world as u32,
        layers: !memory.ignored_layers[32 * world + layer],
        rotation: Quat::IDENTITY,
        geometry_offset: NONE,
        excluded_flags: BodyFlags::TRIGGER,
        ignored_body: body,
        ignored_platform: NONE,
        ..Query::default()
    }
}

impl<'a> QueryContext<'a> {
    pub fn of(Memory { worlds, bvh, bodies, colliders, states, geometry, .. }: &'a Memory) -> Self {
        Self { worlds, bvh, bodies, colliders, states, geometry }
    }

    /// Starts a traversal along the query's ray, with every node grown by the shape's AABB and by
    /// `margin`.
    pub fn begin_query(self, query: &'a Query, margin: f32) -> Candidates<'a> {
        let extent =
            Mat3::from_quat(query.rotation).abs() * query.half_extents + (query.radius + margin);
        let leaves = self.worlds[query.world as usize].leaves();
        let traversal =
            BvhTraversal::new(leaves.len() as u32, query.origin, query.direction, extent);
        let bvh = &self.bvh[2 * leaves.start..2 * leaves.end];
        Candidates { search: Self { bvh, ..self }, query, traversal }
    }

    /// Transforms the query into the local frame of collider `index`.
    pub fn load_candidate(self, index: u32, query: &Query) -> Candidate<'a> {
        let Self { colliders, states, geometry, .. } = self;
        let collider = &colliders[index as usize];
        let (offset, rotation) =
            collider_pose(collider, &states[collider.body as usize], query.origin);
        let to_local = rotation.conjugate();
        let shape = ConvexShape {
            center: Vec3::ZERO,
            axes: Mat3::from_quat(to_local * query.rotation),
            half: query.half_extents,
            radius: query.radius,
            core: match query.geometry_offset {
                NONE => Core::Box,
                CYLINDER => Core::Cylinder,
                offset => Core::Hull(Hull(&geometry[offset as usize..])),
            },
        };
        let (origin, direction) = (rotate(to_local, -offset), rotate(to_local, query.direction));
        Candidate { index, collider, geometry, rotation, origin, direction, shape }
    }

    /// The closest hit of a ray. Each hit shortens the ray, which prunes the rest of the traversal.
    pub fn closest_ray_hit(self, query: &Query) -> Option<Hit> {
        let (mut candidates, mut max_distance, mut closest) =
            (self.begin_query(query, 0.0), query.distance, None);
        while let Some(candidate) = candidates.next(max_distance) {
            let hit = cast_ray(
                candidate.collider,
                self.geometry,
                candidate.origin,
                candidate.direction,
                max_distance,
            );
            if let Some((distance, normal)) = hit.filter(|&(distance, _)| distance < max_distance) {
                let (point, normal) =
                    (query.origin + query.direction * distance, rotate(candidate.rotation, normal));
                (max_distance, closest) =
                    (distance, Some(Hit { point, collider: candidate.index, normal, distance }));
            }
        }
        closest
    }

    /// The first hit of a convex shape that moves along the query's ray, without rotating. Hits are
    /// ordered by where the shape gets as deep as `options` requires, but report the distance at
    /// which it touched.
    pub fn closest_shape_hit(self, query: &Query, options: CastOptions) -> Option<Hit> {
        let (mut candidates, mut max_distance, mut closest) =
            (self.begin_query(query, options.contact_distance), query.distance, None);
        while let Some(candidate) = candidates.next(max_distance) {
            let motion = CastMotion { translation: candidate.direction, ..CastMotion::default() };
            let hit = ShapeCast { shape: candidate.shape, motion, options }.against(
                candidate.collider,
                self.geometry,
                candidate.origin,
                max_distance,
            );
            if let Some(hit) = hit.filter(|hit| hit.hit_time < max_distance) {
                let Separation { normal, distance: width, point } = hit.closest;
                max_distance = hit.hit_time;
                closest = Some(Hit {
                    point: query.origin
                        + rotate(candidate.rotation, point + normal * (query.radius + width)),
                    collider: candidate.index,
                    normal: -rotate(candidate.rotation, normal),
                    distance: hit.contact_time,
                });
            }
        }
        closest
    }
}

impl<'a> Candidates<'a> {
    /// The next collider that passes the filter, and whose AABB the ray enters within
    /// `max_distance`.
    pub fn next(&mut self, max_distance: f32) -> Option<Candidate<'a>> {
        let (QueryContext { bvh, bodies, colliders, .. }, query) = (self.search, self.query);
        let node_bounds = |node: u32| [bvh[node as usize].min, bvh[node as usize].max];
        let leaves = std::iter::from_fn(|| self.traversal.next_leaf(max_distance, node_bounds));
        // A leaf's `body` holds the index of its collider.
        let &Aabb { body: index, .. } =
            leaves.map(|leaf| &bvh[bvh.len() / 2 + leaf as usize]).find(|leaf| {
                query.layers & 1 << leaf.flags.layer() != 0
                    && !leaf.flags.intersects(query.excluded_flags)
                    && ![query.ignored_platform, NONE].contains(&colliders[leaf.body as usize].body)
                    && !is_fixed_to(colliders[leaf.body as usize].body, query.ignored_body, bodies)
            })?;
        Some(self.search.load_candidate(index, query))
    }
}

impl Candidate<'_> {
    /// The smallest separation of the query's shape from the collider, in the collider's axes, if
    /// any is below `max_distance`. Triangles that face away are skipped.
    pub fn min_separation(&self, max_distance: f32) -> Option<Separation> {
        self.gaps_within(max_distance, |piece| !is_back_facing(piece))
            .min_by(|a, b| a.distance.total_cmp(&b.distance))
    }

    /// Whether the query's shape penetrates the collider, or for a mesh any of its triangles.
    pub fn intersects_any_piece(&self) -> bool {
        self.gaps_within(0.0, |_| true).next().is_some()
    }

    /// The separations below `max_distance`, by GJK, from each convex piece that `accepts` passes.
    fn gaps_within(
        &self,
        max_distance: f32,
        accepts: fn(&ConvexShape) -> bool,
    ) -> impl Iterator<Item = Separation> {
        let Self { collider, geometry, origin, shape, .. } = self;
        let mut pieces = Pieces::near(
            collider,
            geometry,
            *origin,
            Vec3::ZERO,
            shape.aabb_half_extents() + max_distance,
        );
        std::iter::from_fn(move || pieces.next(1.0))
            .filter(move |(_, piece)| accepts(piece))
            .map(move |(_, piece)| {
                gjk_separation(shape, &piece, initial_axis(shape, &piece), max_distance, 0.0)
            })
            .filter(move |gap| gap.distance < max_distance)
    }
}
