//! Warnings about things that a scene may do, but that are likely to be mistakes.

use super::actions::Action;
use super::assets::Assets;
use super::bodies::BodyGroup;
use crate::model::Shape;
use crate::scene::format::Document;
use crate::scene::format::tables::{BodyTable, WorldTable};
use crate::scene::format::values::LayerPairs;
use crate::{Collider, Settings};

const MAX_WARNINGS_PER_KIND: usize = 10;

/// Warns of each `[[body]]` with a convex hull that had to be simplified.
pub fn simplified_hulls(document: &Document, groups: &[BodyGroup]) -> Vec<String> {
    let is_simplified = |collider: &Collider| match &collider.shape {
        Shape::Convex(hull) => hull.is_simplified(),
        _ => false,
    };
    let warn = |(index, group): (usize, &BodyGroup)| {
        let collider = group.body.colliders.iter().position(is_simplified)?;
        let problem = "has a hull past the limit of 255 triangles, which was simplified";
        Some(document.error_at(&format!("body[{index}].collider[{collider}]"), problem).to_string())
    };
    groups.iter().enumerate().filter_map(warn).take(MAX_WARNINGS_PER_KIND).collect()
}

/// Warns of `hydrodynamics` in a scene whose water is never marine.
pub fn unused_hydrodynamics(
    document: &Document,
    bodies: &[BodyTable],
    settings: &Settings,
    actions: &[Action],
) -> Option<String> {
    let sets_model =
        |action: &Action| action.table.water.as_ref().is_some_and(|water| water.model.is_some());
    let index = bodies.iter().position(|body| body.hydrodynamics.is_some())?;
    let problem = "has no effect, as no water has `model = \"marine\"`";
    (!settings.has_marine_water() && !actions.iter().any(sets_model))
        .then(|| document.error_at(&format!("body[{index}].hydrodynamics"), problem).to_string())
}

/// Warns of each `ignore_layers` that names a layer with no body on it. Such a layer is harmless,
/// but is probably misspelt.
pub fn unused_layers(
    document: &Document,
    assets: &Assets,
    world: &WorldTable,
    actions: &[Action],
) -> Vec<String> {
    let in_actions = actions
        .iter()
        .enumerate()
        .map(|(index, action)| (format!("action[{index}]"), &action.table.ignore_layers));
    let lists = std::iter::once(("world".to_owned(), &world.ignore_layers)).chain(in_actions);
    let warn = |(path, pairs): (String, &Option<LayerPairs>)| {
        let names = pairs.as_ref()?.0.as_flattened();
        let problem = names.iter().find_map(|name| assets.require_layer(name).err())?;
        Some(document.error_at(&format!("{path}.ignore_layers"), problem).to_string())
    };
    lists.filter_map(warn).take(MAX_WARNINGS_PER_KIND).collect()
}
