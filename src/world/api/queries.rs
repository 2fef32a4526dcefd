//! Scene queries: ray casts, shape casts and overlaps.

use glam::{Quat, Vec3};

use crate::backend::job::{Job, Work};
use crate::model::limits;
use crate::pipeline::constants::NONE;
use crate::pipeline::constants::query::UNFINISHED;
use crate::pipeline::flags::{BodyFlags, Features};
use crate::pipeline::passes::Pass;
use crate::pipeline::records::{self, Params, Query};
use crate::world::query::{Hit, QueryFilter, Ray, check_query_shape};
use crate::world::query_jobs::{self, MAX_QUERIES_PER_JOB, OverlapSearch, cut_short};
use crate::world::{BodyHandle, ColliderHandle, Request, World};
use crate::{Collider, Result};

/// How many colliders an overlap query has room for in its first round.
const INITIAL_MATCH_CAPACITY: u32 = 7;
/// Stands in for the length of an unlimited ray, in metres.
const MAX_CAST_DISTANCE: f32 = 1e9;

/// The colliders that a shape overlaps, each with its body.
type Overlaps = Vec<(BodyHandle, ColliderHandle)>;

/// A query sees every step and edit that was queued before it. As in Unity, a cast does not hit a
/// collider that it starts inside of, nor the back of a mesh.
impl World {
    /// Waits, and returns the first hit of a ray.
    #[doc(alias = "raycast")]
    pub fn cast_ray(&mut self, ray: Ray, filter: QueryFilter) -> Result<Option<Hit>> {
        Ok(self.cast_rays(&[ray], filter)?[0])
    }

    /// The same for many rays, in one trip to the device.
    pub fn cast_rays(&mut self, rays: &[Ray], filter: QueryFilter) -> Result<Vec<Option<Hit>>> {
        self.block_on(|world| world.request_cast_rays(rays, filter))
    }

    /// Asks for what [`cast_rays`](Self::cast_rays) would return now, without waiting.
    pub fn request_cast_rays(
        &mut self,
        rays: &[Ray],
        filter: QueryFilter,
    ) -> Result<Request<Vec<Option<Hit>>>> {
        let template = self.query_template(None, filter)?;
        self.request_casts(Pass::CastRays, template, rays)
    }

    /// Waits, and returns the first hit of a convex shape that moves along a ray without turning.
    /// The shape's offset, [`Collider::at`], is measured from the ray's origin.
    #[doc(alias = "sweep", alias = "sphere_cast")]
    pub fn cast_shape(
        &mut self,
        shape: &Collider,
        ray: Ray,
        filter: QueryFilter,
    ) -> Result<Option<Hit>> {
        Ok(self.cast_shapes(shape, &[ray], filter)?[0])
    }

    /// The same along many rays, in one trip to the device.
    pub fn cast_shapes(
        &mut self,
        shape: &Collider,
        rays: &[Ray],
        filter: QueryFilter,
    ) -> Result<Vec<Option<Hit>>> {
        self.block_on(|world| world.request_cast_shapes(shape, rays, filter))
    }

    /// Asks for what [`cast_shapes`](Self::cast_shapes) would return now, without waiting.
    pub fn request_cast_shapes(
        &mut self,
        shape: &Collider,
        rays: &[Ray],
        filter: QueryFilter,
    ) -> Result<Request<Vec<Option<Hit>>>> {
        let template = self.query_template(Some(shape), filter)?;
        self.request_casts(Pass::CastShapes, template, rays)
    }

    /// Waits, and returns the colliders that a convex shape overlaps at a position, each with its body.
    pub fn overlap(
        &mut self,
        shape: &Collider,
        place: impl Into<Vec3>,
        filter: QueryFilter,
    ) -> Result<Overlaps> {
        Ok(self.overlaps(shape, &[place.into()], filter)?.remove(0))
    }

    /// The same at many positions.
    pub fn overlaps(
        &mut self,
        shape: &Collider,
        places: &[Vec3],
        filter: QueryFilter,
    ) -> Result<Vec<Overlaps>> {
        self.block_on(|world| world.request_overlaps(shape, places, filter))
    }

    /// Asks for what [`overlaps`](Self::overlaps) would return now, without waiting.
    ///
    /// The device starts no later step until the host has seen whether the results fit their buffer,
    /// so call [`poll`](Self::poll) soon, and ask for many positions in one call.
    pub fn request_overlaps(
        &mut self,
        shape: &Collider,
        places: &[Vec3],
        filter: QueryFilter,
    ) -> Result<Request<Vec<Overlaps>>> {
        self.request_overlaps_in(
            shape,
            &Vec::from_iter(places.iter().map(|&place| (0, place))),
            filter,
        )
    }

    /// Like [`overlaps`](Self::overlaps), but each position comes with its world in a batch.
    pub fn overlaps_in(
        &mut self,
        shape: &Collider,
        places: &[(usize, Vec3)],
        filter: QueryFilter,
    ) -> Result<Vec<Overlaps>> {
        self.block_on(|world| world.request_overlaps_in(shape, places, filter))
    }

    /// Asks for what [`overlaps_in`](Self::overlaps_in) would return now, without waiting.
    pub fn request_overlaps_in(
        &mut self,
        shape: &Collider,
        places: &[(usize, Vec3)],
        filter: QueryFilter,
    ) -> Result<Request<Vec<Overlaps>>> {
        for &(world, place) in places {
            self.checked_world(world)?;
            limits::vector("place", place, limits::COORDINATE)?;
        }
        let template = Query {
            match_capacity: INITIAL_MATCH_CAPACITY,
            root_node: 1,
            ..self.query_template(Some(shape), filter)?
        };
        let queries = places.iter().map(|&(world, place)| Query {
            origin: template.origin + place,
            world: world as u32,
            ..template
        });
        let params = self.update_bvh()?;
        let (jobs, result) =
            OverlapSearch::start(queries, params, self.tables.tables.worlds.clone());
        jobs.into_iter().try_for_each(|job| self.engine.submit(job))?;

        Ok(self.open_requests.open(&self.body_set, move |body_set, _| {
            let handles = |mut slots: Vec<u32>| {
                slots.sort_unstable();
                slots.into_iter().map(|slot| body_set.body_and_collider_handles(slot)).collect()
            };
            Some(result.get()?.clone().map(|lists| lists.into_iter().map(handles).collect()))
        }))
    }

    /// The fields that all queries of one call share.
    fn query_template(&mut self, shape: Option<&Collider>, filter: QueryFilter) -> Result<Query> {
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
            check_query_shape(shape)?;
            let solid = shape.solid(Vec3::ONE);
            (query.origin, query.rotation) = (solid.center, solid.rotation);
            (query.half_extents, query.radius) = (solid.half, solid.radius);
            // A released hull stays in the geometry buffer until the next step has been queued.
            query.geometry_offset = self.body_set.geometry_pool.acquire(&solid);
            self.body_set.geometry_pool.release(query.geometry_offset);
        }
        Ok(query)
    }

    fn request_casts(
        &mut self,
        pass: Pass,
        template: Query,
        rays: &[Ray],
    ) -> Result<Request<Vec<Option<Hit>>>> {
        for (index, ray) in rays.iter().enumerate() {
            self.checked_world(ray.world)
                .and(ray.check())
                .map_err(|error| error.of(format_args!("ray {index}")))?;
        }
        let query_along = |ray: &Ray| Query {
            origin: template.origin + ray.origin,
            direction: ray.direction.normalize(),
            distance: ray.distance.min(MAX_CAST_DISTANCE),
            world: ray.world as u32,
            ..template
        };
        let mut readbacks = Vec::new();
        for rays in rays.chunks(MAX_QUERIES_PER_JOB) {
            let queries = Vec::from_iter(rays.iter().map(query_along));
            let (jobs, readback) = query_jobs::casts(pass, &queries, self.update_bvh()?);
            jobs.into_iter().try_for_each(|job| self.engine.submit(job))?;
            readbacks.push(readback);
        }

        Ok(self.open_requests.open(&self.body_set, move |body_set, _| {
            let decode = |hit: records::Hit| match hit.collider {
                UNFINISHED => Err(cut_short()),
                _ => Ok(Hit::of(hit, body_set)),
            };
            let hits = readbacks.iter().flat_map(|readback| readback.records(0));
            readbacks
                .iter()
                .all(|readback| readback.is_answered())
                .then(|| hits.map(decode).collect())
        }))
    }

    /// Flushes the edits, and rebuilds the BVH if anything has changed since the last query.
    fn update_bvh(&mut self) -> Result<Params> {
        self.body_set.sticky_features |= Features::BVH;
        let params = self.flush_with_tables()?;
        if !std::mem::replace(&mut self.bvh_is_current, true) {
            self.engine.submit(Job { params, work: Work::BuildBvh })?;
        }
        Ok(params)
    }
}
