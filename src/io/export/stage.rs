//! The bodies of an animation as they look, with each distinct shape and colour kept once.

use std::collections::HashMap;
use std::sync::Arc;

use glam::Vec3;

use super::tessellate::{Surface, tessellate};
use crate::model::{Body, Pose, Shape, Solid};

#[derive(Default)]
pub struct Stage {
    /// Each is a body's solid colliders. A body with none has an empty list.
    pub shapes: Vec<Vec<Surface>>,
    pub prototypes: Vec<Prototype>,
    /// The objects that the samples give states for, in their order.
    pub animated: Vec<Object>,
    pub fixed: Vec<Object>,
    shape_indices: HashMap<Vec<u64>, usize>,
    prototype_indices: HashMap<(usize, [u32; 3]), usize>,
}

/// A shape in a colour.
pub struct Prototype {
    pub shape: usize,
    /// In linear RGB, as glTF and USD both have it.
    pub color: Vec3,
}

pub struct Object {
    pub name: String,
    pub prototype: usize,
    /// At the first sample.
    pub pose: Pose,
}

impl Stage {
    /// Adds a body, whose colour is in sRGB.
    pub fn add(&mut self, name: &str, body: &Body, color: Vec3, pose: Pose, is_animated: bool) {
        let visible = body.colliders.iter().filter(|collider| !collider.is_trigger);
        let solids = visible.map(|collider| collider.solid(body.world_scale()));
        let key = solids.clone().flat_map(|solid| key_of(&solid)).collect();
        let shape = *self.shape_indices.entry(key).or_insert_with(|| {
            self.shapes.push(solids.map(|solid| tessellate(&solid)).collect());
            self.shapes.len() - 1
        });
        let key = (shape, color.to_array().map(f32::to_bits));
        let prototype = *self.prototype_indices.entry(key).or_insert_with(|| {
            self.prototypes.push(Prototype { shape, color: color.map(to_linear) });
            self.prototypes.len() - 1
        });
        let objects = if is_animated { &mut self.animated } else { &mut self.fixed };
        objects.push(Object { name: name.to_owned(), prototype, pose });
    }
}

/// Equal for two solids that have the same surface.
fn key_of(solid: &Solid) -> Vec<u64> {
    let kind = match solid.shape {
        Shape::Convex(hull) => Arc::as_ptr(&hull.0).addr(),
        Shape::Mesh { mesh, .. } => Arc::as_ptr(&mesh.0).addr(),
        _ => usize::from(solid.is_cylinder()),
    };
    let vectors = [solid.center, solid.half, solid.scale].map(|vector| vector.to_array());
    let numbers = vectors.into_iter().flatten().chain(solid.rotation.to_array());
    numbers.chain([solid.radius]).map(|x| x.to_bits().into()).chain([kind as u64]).collect()
}

fn to_linear(srgb: f32) -> f32 {
    if srgb <= 0.04045 { srgb / 12.92 } else { ((srgb + 0.055) / 1.055).powf(2.4) }
}
