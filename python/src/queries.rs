//! Events, casts, overlaps and the water's height, as columns.
//!
//! A list of rays or points has the same number for each world, world by world.

use flotsam::cli::embed::event_name;
use flotsam::glam::Vec3;
use flotsam::{BodyHandle, Contact, Event, Playback, Ray, World};

use crate::arrays::{Floats, items};
use crate::columns::{Columns, Rows};
use crate::errors::{Result, value_error};
use crate::session::State;

/// Ends a table with the column `world`.
pub fn world_column<Row>(
    rows: Rows<Row>,
    playback: &mut Playback,
    body: impl Fn(&Row) -> BodyHandle,
) -> Columns {
    let world = playback.world();
    rows.number("world", |row| world.world_of(body(row)).map_or(-1, |index| index as i64)).finish()
}

pub fn events(playback: &mut Playback) -> Result<Columns> {
    let events = playback.world().take_events()?;
    // As in the command's file of events, a joint comes before its body.
    let names = |event: &Event| match event.joint {
        Some(joint) => [playback.joint_name(joint), playback.body_name(event.body)],
        None => [Some(event.body), event.other].map(|body| playback.body_name(body?)),
    };
    let of_contact =
        |of: fn(Contact) -> Vec3| move |event: &Event| event.contact.map_or(Vec3::NAN, of);
    let rows = Rows::new(&events)
        .number("step", |event| event.step as i64)
        .text("event", |event| Some(event_name(event.kind)))
        .text("a", |event| names(event)[0])
        .text("b", |event| names(event)[1])
        .number("impulse", |event| event.contact.map_or(f32::NAN, |contact| contact.impulse))
        .vector(
            "point",
            of_contact(|at| at.points().iter().sum::<Vec3>() / at.points().len() as f32),
        )
        .vector("normal", of_contact(|contact| contact.normal))
        .vector("velocity", of_contact(|contact| contact.relative_velocity));
    Ok(world_column(rows, playback, |event| event.body))
}

pub fn points(array: &Floats) -> Result<Vec<Vec3>> {
    items(array, Vec3::from)
}

pub fn rays(origins: &Floats, directions: &Floats, distances: &Floats) -> Result<Vec<Ray>> {
    let rays = points(origins)?.into_iter().zip(points(directions)?);
    let rays = rays.map(|(origin, direction)| Ray::new(origin, direction));
    Ok(rays.zip(items(distances, |[x]| x)?).map(|(ray, distance)| ray.within(distance)).collect())
}

/// Each item with the index of its world.
fn by_world<T>(items: Vec<T>, world: &World) -> impl Iterator<Item = (usize, T)> + use<T> {
    let per_world = items.len().div_ceil(world.world_count());
    items.into_iter().enumerate().map(move |(index, item)| (index / per_world, item))
}

pub fn cast(
    State { playback, editor, .. }: &mut State,
    rays: Vec<Ray>,
    text: &str,
) -> Result<Columns> {
    let ((shape, filter), world) = (editor.query(text)?, playback.world());
    let rays = Vec::from_iter(by_world(rays, world).map(|(index, ray)| ray.in_world(index)));
    let hits = match shape {
        Some(shape) => world.cast_shapes(&shape, &rays, filter)?,
        None => world.cast_rays(&rays, filter)?,
    };
    Ok(Rows::new(&hits)
        .number("hit", Option::is_some)
        .text("body", |hit| playback.body_name(hit.as_ref()?.body))
        .number("distance", |hit| hit.map_or(f32::INFINITY, |hit| hit.distance))
        .vector("point", |hit| hit.map_or(Vec3::NAN, |hit| hit.point))
        .vector("normal", |hit| hit.map_or(Vec3::NAN, |hit| hit.normal))
        .finish())
}

pub fn overlaps(state: &mut State, positions: Vec<Vec3>, text: &str) -> Result<Columns> {
    let State { playback, editor, .. } = state;
    let ((shape, filter), world) = (editor.query(text)?, playback.world());
    let shape = shape.ok_or_else(|| value_error("an overlap test needs a `collider`"))?;
    let places = Vec::from_iter(by_world(positions, world));
    let per_world = places.len().div_ceil(world.world_count());
    let mut found = Vec::new();
    for (index, colliders) in world.overlaps_in(&shape, &places, filter)?.into_iter().enumerate() {
        found.extend(colliders.into_iter().map(|(body, _)| (index % per_world, body)));
    }
    let rows = Rows::new(&found)
        .number("index", |&(index, _)| index as i64)
        .text("body", |&(_, body)| playback.body_name(body));
    Ok(world_column(rows, playback, |&(_, body)| body))
}

pub fn water_heights(state: &mut State, points: Vec<Vec3>) -> Result<Vec<[f32; 1]>> {
    if !points.iter().all(|point| point.is_finite()) {
        return Err(value_error("`point` must be finite"));
    }
    let world = state.playback.world();
    let height = |(index, point)| [world.water_height_in(index, point).unwrap_or(f32::NAN)];
    Ok(by_world(points, world).map(height).collect())
}
