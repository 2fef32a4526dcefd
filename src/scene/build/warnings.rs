//! Warnings about things that a scene may do, but that are likely to be mistakes.

use std::collections::HashMap;
use std::mem::replace;

use glam::Vec3;

use super::actions::Action;
use super::assets::Assets;
use super::bodies::{BodyGroup, Layout};
use super::joints::JointGroup;
use crate::model::Shape;
use crate::scene::format::Document;
use crate::scene::format::tables::{BodyTable, WorldTable};
use crate::scene::format::values::LayerPairs;
use crate::{BodyKind, Collider, Settings};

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

/// Warns of each `[[body]]` whose `displacement` or `hydrodynamics` will not do what it seems to.
pub fn incomplete_hulls(document: &Document, groups: &[BodyGroup]) -> Vec<String> {
    let warn = |(index, BodyGroup { body, .. }): (usize, &BodyGroup)| {
        let has_no_solid = body.kind == BodyKind::Dynamic && body.solids().next().is_none();
        let has_given_masses = body.get_inertia().is_some() && body.get_density().is_none();
        let (key, problem) = if body.get_floaters().is_some() && body.hydrodynamics.is_some() {
            ("hydrodynamics", "has no effect on a body with `floaters`")
        } else if !body.displacement.is_empty() && has_no_solid && !has_given_masses {
            (
                "displacement",
                "has no mass, so the body has that of a 1 m cube, and its inertia. Give it a `collider`, or `mass` and `inertia`",
            )
        } else {
            return None;
        };
        Some(document.error_at(&format!("body[{index}].{key}"), problem).to_string())
    };
    groups.iter().enumerate().filter_map(warn).take(MAX_WARNINGS_PER_KIND).collect()
}

/// Warns of each line that cannot stretch, and is too short for where its bodies start. Those of
/// repeated bodies and of children are not checked.
pub fn short_lines(
    document: &Document,
    groups: &[BodyGroup],
    joints: &[JointGroup],
) -> Vec<String> {
    let starts =
        groups.iter().scan(0, |next, group| Some(replace(next, *next + group.count() as usize)));
    let is_plain = |(_, group): &(usize, &BodyGroup)| {
        matches!(group.layout, Layout::Single) && group.parent.is_none()
    };
    let plain_groups: HashMap<_, _> = starts.zip(groups).filter(is_plain).collect();
    let in_world = |index: usize, anchor: Vec3| {
        let body = &plain_groups.get(&index)?.body;
        Some(body.position + body.rotation * (body.scale * anchor))
    };
    let warn = |(index, JointGroup { joint, ends, .. }): (usize, &JointGroup)| {
        let length = joint.get_length().filter(|_| joint.get_stiffness().is_infinite())?;
        let (&(body, other), far_anchor) = (ends.first()?, joint.connected_anchor?);
        let far_end = other.map_or(Some(far_anchor), |other| in_world(other, far_anchor))?;
        let span = in_world(body, joint.anchor)?.distance(far_end);
        let problem = format!(
            "is {length}, but the anchors start {span:.3} m apart. The line will jerk them together"
        );
        (span > 1.01 * length)
            .then(|| document.error_at(&format!("joint[{index}].length"), problem).to_string())
    };
    joints.iter().enumerate().filter_map(warn).take(MAX_WARNINGS_PER_KIND).collect()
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
