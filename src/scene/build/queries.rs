//! A scene's `[[query]]` tables: ray casts, shape casts and overlap tests.

use glam::Vec3;

use super::assets::Assets;
use super::bodies;
use crate::error::Invalid;
use crate::model::limits;
use crate::scene::format::tables::QueryTable;
use crate::world::check_query_shape;
use crate::{BodyHandle, Collider, Hit, QueryFilter, Ray, Result, World};

/// A validated query, which can be run against a world at any step.
#[derive(Debug, Clone, PartialEq)]
pub struct Query {
    pub name: String,
    kind: QueryKind,
    filter: QueryFilter,
}

#[derive(Debug, Clone, PartialEq)]
enum QueryKind {
    RayCast(Ray),
    ShapeCast(Collider, Ray),
    /// A shape and its position.
    Overlap(Collider, Vec3),
}

/// The result of a query.
pub enum QueryResult {
    /// The closest hit of a ray cast or a shape cast.
    ClosestHit(Option<Hit>),
    /// The bodies that an overlap test found.
    Overlaps(Vec<BodyHandle>),
}

impl Query {
    /// `index` is the table's position in the file, which gives the default name.
    pub fn new(index: usize, table: &QueryTable, assets: &mut Assets) -> Result<Self, Invalid> {
        let origin = Vec3::from(table.origin);
        limits::vector("origin", origin, limits::COORDINATE)?;
        let max_distance = table.distance.unwrap_or(f32::INFINITY);
        let ray = table.direction.map(|direction| Ray::new(origin, direction).within(max_distance));
        ray.iter().try_for_each(Ray::check)?;
        let shape = table.collider.as_ref().map(|table| {
            bodies::collider(table, assets)
                .and_then(|shape| check_query_shape(&shape).map(|()| shape))
                .map_err(|invalid| invalid.inside("collider"))
        });
        let kind = match (shape.transpose()?, ray) {
            (None, Some(ray)) => QueryKind::RayCast(ray),
            (Some(shape), Some(ray)) => QueryKind::ShapeCast(shape, ray),
            (Some(shape), None) if table.distance.is_none() => QueryKind::Overlap(shape, origin),
            _ => return Err(Invalid::new("direction", "is needed")),
        };
        let mut layer_mask = if table.layers.is_some() { 0 } else { u32::MAX };
        for name in table.layers.iter().flatten() {
            let layer = assets.require_layer(name);
            layer_mask |= 1 << layer.map_err(|problem| Invalid::new("layers", problem))?;
        }
        Ok(Self {
            name: table.name.clone().unwrap_or_else(|| format!("query{index}")),
            kind,
            filter: QueryFilter::default()
                .layers(layer_mask)
                .triggers(table.triggers == Some(true)),
        })
    }

    /// The shape is `None` for a ray cast.
    pub fn into_shape_and_filter(self) -> (Option<Collider>, QueryFilter) {
        match self.kind {
            QueryKind::RayCast(_) => (None, self.filter),
            QueryKind::ShapeCast(shape, _) | QueryKind::Overlap(shape, _) => {
                (Some(shape), self.filter)
            }
        }
    }

    /// Runs the query in each of the worlds with these indices.
    pub fn run(&self, batch: &mut World, worlds: &[usize]) -> Result<Vec<QueryResult>> {
        let in_each = |ray: &Ray| Vec::from_iter(worlds.iter().map(|&world| ray.in_world(world)));
        let hits = match &self.kind {
            QueryKind::RayCast(ray) => batch.cast_rays(&in_each(ray), self.filter)?,
            QueryKind::ShapeCast(shape, ray) => {
                batch.cast_shapes(shape, &in_each(ray), self.filter)?
            }
            QueryKind::Overlap(shape, position) => {
                let places = Vec::from_iter(worlds.iter().map(|&world| (world, *position)));
                let overlaps = batch.overlaps_in(shape, &places, self.filter)?.into_iter();
                let bodies =
                    overlaps.map(|found| found.into_iter().map(|(body, _)| body).collect());
                return Ok(bodies.map(QueryResult::Overlaps).collect());
            }
        };
        Ok(hits.into_iter().map(QueryResult::ClosestHit).collect())
    }
}
