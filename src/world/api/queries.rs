//! Rays, shape casts and overlaps.

use std::ops::Range;

use glam::{Quat, Vec3};

use crate::backend::job::{Job, Work};
use crate::error::Invalid;
use crate::model::{Shape, limits};
use crate::pipeline::buffers::Buffer;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::query::UNFINISHED;
use crate::pipeline::flags::{BodyFlags, Features};
use crate::pipeline::layout::records_in;
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{self, Params, Query};
use crate::world::{BodyHandle, ColliderHandle, World};
use crate::{Collider, Error, Result};

/// Longer lists are cut up, so that their buffers stay small.
const MAX_AT_ONCE: usize = 1 << 17;
/// The room that an overlap first gets for its colliders.
const USUAL_OVERLAPS: u32 = 7;
const FURTHEST: f32 = 1e9;

/// A line from a point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[must_use]
pub struct Ray {
    origin: Vec3,
    direction: Vec3,
    distance: f32,
}

impl Ray {
    /// An endless ray. The direction need not be of unit length.
    pub fn new(origin: impl Into<Vec3>, direction: impl Into<Vec3>) -> Self {
        Self { origin: origin.into(), direction: direction.into(), distance: f32::INFINITY }
    }

    /// How far it reaches.
    pub fn within(self, distance: f32) -> Self {
        Self { distance, ..self }
    }

    pub(crate) fn check(&self) -> limits::Checked {
        limits::vector("origin", self.origin, limits::COORDINATE)?;
        limits::direction("direction", self.direction)?;
        limits::number("distance", self.distance, 0.0..=f32::INFINITY)
    }
}

/// What a query sees. By default that is the solid colliders of every layer.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[must_use]
pub struct QueryFilter {
    layers: u32,
    triggers: bool,
    ignored: Option<BodyHandle>,
}

impl Default for QueryFilter {
    fn default() -> Self {
        Self { layers: u32::MAX, triggers: false, ignored: None }
    }
}

impl QueryFilter {
    /// A mask, with bit n set for layer n.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Whether triggers are seen.
    pub fn triggers(self, triggers: bool) -> Self {
        Self { triggers, ..self }
    }

    /// Leaves out one body, such as the one that asks, with the children that are fixed to it.
    pub fn ignore(self, body: BodyHandle) -> Self {
        Self { ignored: Some(body), ..self }
    }
}

/// The first thing that a cast meets.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The body that was hit.
    pub body: BodyHandle,
    /// Its collider.
    pub collider: ColliderHandle,
    /// How far the cast had come.
    pub distance: f32,
    /// Where they touch, in the world.
    pub point: Vec3,
    /// Out of what was hit.
    pub normal: Vec3,
}

/// Each query waits for the queued steps and edits, and sees them all. As in Unity, a cast does not
/// hit what it starts inside of, nor the back of a mesh.
impl World {
    /// Casts a ray.
    pub fn cast_ray(&mut self, ray: Ray, filter: QueryFilter) -> Result<Option<Hit>> {
        Ok(self.cast_rays(&[ray], filter)?[0])
    }

    /// The same for many rays, in one trip to the device.
    pub fn cast_rays(&mut self, rays: &[Ray], filter: QueryFilter) -> Result<Vec<Option<Hit>>> {
        let query = self.query(None, filter)?;
        self.cast(Pass::CastRays, query, rays)
    }

    /// Moves a convex shape along a ray. Its `at` is measured from the ray's origin.
    pub fn cast_shape(
        &mut self,
        shape: &Collider,
        ray: Ray,
        filter: QueryFilter,
    ) -> Result<Option<Hit>> {
        Ok(self.cast_shapes(shape, &[ray], filter)?[0])
    }

    /// The same along many rays.
    pub fn cast_shapes(
        &mut self,
        shape: &Collider,
        rays: &[Ray],
        filter: QueryFilter,
    ) -> Result<Vec<Option<Hit>>> {
        let query = self.query(Some(shape), filter)?;
        self.cast(Pass::CastShapes, query, rays)
    }

    /// The colliders that a convex shape would overlap at a place, each with its body.
    pub fn overlap(
        &mut self,
        shape: &Collider,
        place: impl Into<Vec3>,
        filter: QueryFilter,
    ) -> Result<Vec<(BodyHandle, ColliderHandle)>> {
        Ok(self.overlaps(shape, &[place.into()], filter)?.remove(0))
    }

    /// The same at many places.
    pub fn overlaps(
        &mut self,
        shape: &Collider,
        places: &[Vec3],
        filter: QueryFilter,
    ) -> Result<Vec<Vec<(BodyHandle, ColliderHandle)>>> {
        places.iter().try_for_each(|&own| limits::vector("place", own, limits::COORDINATE))?;
        let query = Query {
            match_capacity: USUAL_OVERLAPS,
            root_node: 1,
            ..self.query(Some(shape), filter)?
        };
        let at = |&place| Query { origin: query.origin + place, ..query };
        let lists = self.list_overlaps(places.iter().map(at).enumerate().collect())?;
        let named = |mut slots: Vec<u32>| {
            slots.sort_unstable();
            slots.iter().map(|&slot| self.body_set.body_and_collider_handles(slot)).collect()
        };
        Ok(lists.into_iter().map(named).collect())
    }

    /// A query whose list did not fit is asked again with more room, and one that was too long for
    /// a thread is asked of each part of its branch.
    fn list_overlaps(&mut self, mut open: Vec<(usize, Query)>) -> Result<Vec<Vec<u32>>> {
        let mut lists = vec![Vec::new(); open.len()];
        while !open.is_empty() {
            let (owners, mut queries): (Vec<usize>, Vec<Query>) =
                open.drain(open.len().saturating_sub(MAX_AT_ONCE)..).unzip();
            let mut end = 0;
            for query in &mut queries {
                query.match_offset = end;
                end += 1 + query.match_capacity;
            }
            let words = self.ask(Pass::FindOverlaps, &queries, (Buffer::Matches, end))?;
            let leaves = self.flush()?.collider_count;
            for (owner, query) in owners.into_iter().zip(queries) {
                match words[query.match_offset as usize] {
                    UNFINISHED => {
                        let parts = parts_of(query.root_node, leaves).ok_or_else(cut_short)?;
                        open.extend(
                            parts.map(|branch| (owner, Query { root_node: branch, ..query })),
                        );
                    }
                    room if room > query.match_capacity => {
                        open.push((owner, Query { match_capacity: room, ..query }))
                    }
                    count => lists[owner]
                        .extend(&words[query.match_offset as usize + 1..][..count as usize]),
                }
            }
        }
        Ok(lists)
    }

    /// All that the queries of one call share.
    fn query(&mut self, shape: Option<&Collider>, filter: QueryFilter) -> Result<Query> {
        let mut query = Query {
            layers: filter.layers,
            excluded_flags: if filter.triggers { BodyFlags::empty() } else { BodyFlags::TRIGGER },
            ignored_body: filter.ignored.map_or(Ok(NONE), |body| self.body_set.slot_of(body))?,
            rotation: Quat::IDENTITY,
            geometry_offset: NONE,
            ignored_platform: NONE,
            ..Query::default()
        };
        if let Some(shape) = shape {
            check_probe(shape)?;
            let solid = shape.solid(Vec3::ONE);
            (query.origin, query.rotation) = (solid.center, solid.rotation);
            (query.half, query.radius) = (solid.half, solid.radius);
            query.geometry_offset = self.body_set.geometry_pool.acquire(&solid);
            self.body_set.geometry_pool.release(query.geometry_offset);
        }
        Ok(query)
    }

    fn cast(&mut self, pass: Pass, query: Query, rays: &[Ray]) -> Result<Vec<Option<Hit>>> {
        for (index, ray) in rays.iter().enumerate() {
            ray.check().map_err(|error| error.of(format_args!("ray {index}")))?;
        }
        let along = |ray: &Ray| Query {
            origin: query.origin + ray.origin,
            direction: ray.direction.normalize(),
            distance: ray.distance.min(FURTHEST),
            ..query
        };
        let mut hits = Vec::with_capacity(rays.len());
        for rays in rays.chunks(MAX_AT_ONCE) {
            let queries: Vec<Query> = rays.iter().map(along).collect();
            let words = self.ask(pass, &queries, (Buffer::Hits, rays.len() as u32))?;
            for hit in records_in::<records::Hit>(&words) {
                if hit.collider == UNFINISHED {
                    return Err(cut_short());
                }
                hits.push(self.hit_of(&hit));
            }
        }
        Ok(hits)
    }

    pub(in crate::world) fn hit_of(&self, hit: &records::Hit) -> Option<Hit> {
        let &records::Hit { point, collider, normal, distance } = hit;
        let (body, collider) =
            (collider != NONE).then(|| self.body_set.body_and_collider_handles(collider))?;
        Some(Hit { body, collider, distance, point, normal })
    }

    fn ask(
        &mut self,
        pass: Pass,
        queries: &[Query],
        (buffer, count): (Buffer, u32),
    ) -> Result<Vec<u32>> {
        self.body_set.lasting_features |= Features::BVH;
        let params = self.flush()?;
        if !std::mem::replace(&mut self.bvh_is_current, true) {
            self.engine.submit(Job { params, work: Work::BuildBvh })?;
        }
        let match_count = if buffer == Buffer::Matches { count } else { 0 };
        let params = Params { query_count: queries.len() as u32, match_count, ..params };
        self.engine.submit(Job { params, work: Work::Query { pass, queries: queries.into() } })?;
        self.engine.read(buffer, std::slice::from_ref(&(0..count as usize)))
    }
}

pub(crate) fn check_probe(shape: &Collider) -> limits::Checked {
    if let Shape::Mesh { .. } = shape.shape {
        return Err(Invalid::new("shape", "is a mesh, but a query needs a convex shape"));
    }
    shape.check()
}

/// The inner nodes up to four levels under a node of a tree with so many leaves.
fn parts_of(branch: u32, leaves: u32) -> Option<Range<u32>> {
    (1..=4)
        .rev()
        .map(|levels| branch << levels..(branch + 1) << levels)
        .find(|own| own.end <= leaves)
}

fn cut_short() -> Error {
    Error::Limit(
        "a query passes so many colliders or triangles that the driver cut it short, as old \
         versions of lavapipe do. Update Mesa, or ask with a smaller shape"
            .into(),
    )
}
