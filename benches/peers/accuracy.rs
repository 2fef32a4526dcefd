//! Measures an engine's result from its poses alone, so that every engine is held to one measure.

use std::collections::HashSet;

use flotsam::glam::{Vec3, Vec3Swizzles};
use rapier3d::parry::partitioning::{Bvh, BvhBuildStrategy};
use rapier3d::parry::query::contact;
use rayon::prelude::*;
use serde::Serialize;

use crate::model::{Joint, Model, Pose};
use crate::{Fallible, rapier};

#[derive(Serialize)]
pub struct Accuracy {
    /// The farthest that any dynamic body has moved down from its start.
    pub sink_mm: f32,
    /// The farthest that any has moved horizontally.
    pub drift_mm: f32,
    /// The deepest overlap of two colliders.
    pub penetration_mm: f32,
    /// The largest distance between the two anchors of a joint.
    pub stretch_mm: f32,
}

impl Accuracy {
    /// `poses` has one for each of the model's bodies.
    pub fn of(model: &Model, poses: &[Pose]) -> Fallible<Self> {
        if !poses.iter().all(|pose| pose.position.is_finite() && pose.rotation.is_finite()) {
            return Err("a body's pose is not finite".into());
        }
        let dynamic = model.bodies.iter().zip(poses).filter(|(body, _)| body.is_dynamic());
        let (sink, drift) =
            max_sink_and_drift(dynamic.map(|(body, pose)| pose.position - body.state.position));
        let stretch = |joint: &Joint| {
            let [a, b] = [0, 1].map(|end| poses[joint.bodies[end]].then(joint.frames[end]));
            a.position.distance(b.position)
        };
        Ok(Self {
            sink_mm: 1e3 * sink,
            drift_mm: 1e3 * drift,
            penetration_mm: 1e3 * max_penetration(model, poses)?,
            stretch_mm: 1e3 * model.joints.iter().map(stretch).fold(0.0, f32::max),
        })
    }
}

/// The deepest overlap of a dynamic body with anything that it should collide with, by Parry.
fn max_penetration(model: &Model, poses: &[Pose]) -> Fallible<f32> {
    let shapes = model.shapes.iter().map(rapier::shape).collect::<Fallible<Vec<_>>>()?;
    let colliders = Vec::from_iter(model.bodies.iter().enumerate().flat_map(|(index, body)| {
        body.colliders
            .iter()
            .map(move |collider| (index, collider, rapier::pose(poses[index].then(collider.pose))))
    }));
    let aabbs = colliders.iter().map(|(_, collider, at)| shapes[collider.shape].compute_aabb(at));
    let aabbs = Vec::from_iter(aabbs);
    let bvh = Bvh::from_leaves(BvhBuildStrategy::default(), &aabbs);
    let joined = model.joints.iter().filter(|joint| !joint.collides).map(|joint| joint.bodies);
    let joined: HashSet<_> = joined.flat_map(|[a, b]| [(a, b), (b, a)]).collect();

    let depth = |first: usize, second: usize| {
        let [(body_a, a, pose_a), (body_b, b, pose_b)] = [&colliders[first], &colliders[second]];
        // Of two dynamic bodies, the first takes the pair.
        let collides = (body_a < body_b || !model.bodies[*body_b].is_dynamic())
            && model.layer_masks[a.layer] & 1 << b.layer != 0
            && !joined.contains(&(*body_a, *body_b));
        let a = collides.then(|| (pose_a, &*shapes[a.shape]))?;
        let b = (pose_b, &*shapes[b.shape]);
        // Parry now and then gives two resting hulls a far too deep overlap, so ask it both ways.
        let [forth, back] = [(a, b), (b, a)]
            .map(|(a, b)| contact(a.0, a.1, b.0, b.1, 0.0).ok().flatten().map(|found| -found.dist));
        Some(forth?.min(back?))
    };
    let deepest = |first: usize| {
        let others = bvh.intersect_aabb(&aabbs[first]);
        others.filter_map(|second| depth(first, second as usize)).fold(0.0, f32::max)
    };
    let is_dynamic = |&index: &usize| model.bodies[colliders[index].0].is_dynamic();
    Ok((0..colliders.len())
        .into_par_iter()
        .filter(is_dynamic)
        .map(deepest)
        .reduce(|| 0.0, f32::max))
}

/// The farthest that any of the displacements goes down, and the farthest sideways.
fn max_sink_and_drift(displacements: impl Iterator<Item = Vec3>) -> (f32, f32) {
    displacements.fold((0.0, 0.0), |(sink, drift), displacement| {
        // Negating a zero would give −0, which prints with a sign.
        (sink.max(0.0 - displacement.y), drift.max(displacement.xz().length()))
    })
}
