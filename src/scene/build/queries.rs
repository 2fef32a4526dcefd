//! A scene's `[[query]]`.

use glam::Vec3;

use super::document::suggestion;
use super::format::QueryTable;
use super::palette::Palette;
use super::shapes;
use crate::error::Invalid;
use crate::model::limits;
use crate::world::check_probe;
use crate::{BodyHandle, Collider, Hit, QueryFilter, Ray, Result, World};

#[derive(Debug, Clone)]
pub struct Probe {
    pub name: String,
    question: Question,
    filter: QueryFilter,
}

#[derive(Debug, Clone)]
enum Question {
    Ray(Ray),
    Cast(Collider, Ray),
    Overlap(Collider, Vec3),
}

pub enum Answer {
    First(Option<Hit>),
    All(Vec<BodyHandle>),
}

impl Probe {
    pub fn new(index: usize, table: &QueryTable, palette: &mut Palette) -> Result<Self, Invalid> {
        let origin = Vec3::from(table.origin);
        limits::vector("origin", origin, limits::COORDINATE)?;
        let ray = table
            .direction
            .map(|own| Ray::new(origin, own).within(table.distance.unwrap_or(f32::INFINITY)));
        ray.iter().try_for_each(Ray::check)?;
        let shape = table.collider.as_ref().map(|own| {
            let shape = shapes::collider(own, palette)
                .and_then(|shape| check_probe(&shape).map(|()| shape));
            shape.map_err(|invalid| Invalid { within: "collider", ..invalid })
        });
        let question = match (shape.transpose()?, ray) {
            (None, Some(ray)) => Question::Ray(ray),
            (Some(shape), Some(ray)) => Question::Cast(shape, ray),
            (Some(shape), None) if table.distance.is_none() => Question::Overlap(shape, origin),
            _ => return Err(Invalid::new("direction", "is needed")),
        };
        let bit = |mask: u32, name: &String| {
            let hint = || suggestion(name, palette.layer_names());
            let missing =
                || Invalid::new("layers", format!("no body is on the layer `{name}`{}", hint()));
            Ok(mask | 1 << palette.layer(name).ok_or_else(missing)?)
        };
        let layers =
            table.layers.as_ref().map_or(Ok(u32::MAX), |names| names.iter().try_fold(0, bit))?;
        Ok(Self {
            name: table.name.clone().unwrap_or_else(|| format!("query{index}")),
            question,
            filter: QueryFilter::default().layers(layers).triggers(table.triggers == Some(true)),
        })
    }

    pub fn ask(&self, world: &mut World) -> Result<Answer> {
        Ok(match &self.question {
            Question::Ray(ray) => Answer::First(world.cast_ray(*ray, self.filter)?),
            Question::Cast(shape, ray) => {
                Answer::First(world.cast_shape(shape, *ray, self.filter)?)
            }
            Question::Overlap(shape, place) => Answer::All(
                world.overlap(shape, *place, self.filter)?.into_iter().map(|own| own.0).collect(),
            ),
        })
    }
}
