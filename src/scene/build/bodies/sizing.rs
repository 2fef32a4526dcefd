//! Resizes a scene to about a given number of bodies, for `--bodies`.

use glam::{BVec3, UVec3, Vec3};

use super::group::BodyGroup;
use super::layout::{Grid, Layout};
use crate::Axes;

/// Scales the groups that have the key `grows`, until the repeated ones have about `body_count`
/// bodies in all. Returns false, and changes nothing, if no repeated group grows.
///
/// A repeated group gains or loses copies, and keeps its centre. A single body, such as a floor
/// or a wall, is stretched by the same ratio as the first repeated group.
pub fn resize(groups: &mut [BodyGroup], body_count: u64) -> bool {
    let resizable = groups.iter().filter(|group| group.is_resizable());
    let factor = body_count as f64 / resizable.map(|group| group.count() as f64).sum::<f64>();
    let resizable = groups.iter_mut().filter(|group| group.is_resizable());
    let stretches: Vec<Vec3> = resizable.map(|group| resize_group(group, factor)).collect();
    let Some(&stretch) = stretches.first() else { return false };
    for group in groups.iter_mut().filter(|group| matches!(group.layout, Layout::Single)) {
        // A mesh never shrinks, because terrain that keeps its height would turn into spikes.
        let has_mesh = group.body.shapes().any(|shape| shape.mesh().is_some());
        let min_stretch = if has_mesh { Vec3::ONE } else { Vec3::ZERO };
        let stretch = Vec3::select(axis_mask(group.grows), stretch.max(min_stretch), Vec3::ONE);
        group.body.position *= stretch;
        group.body.scale *= stretch;
    }
    true
}

fn axis_mask(axes: Axes) -> BVec3 {
    BVec3::from([Axes::X, Axes::Y, Axes::Z].map(|axis| axes.0 & axis.0 != 0))
}

/// Multiplies the number of copies by about `factor`. Returns the ratio of the group's new extent
/// to its old extent, along each axis.
fn resize_group(group: &mut BodyGroup, factor: f64) -> Vec3 {
    match &mut group.layout {
        Layout::Single | Layout::List(_) => Vec3::ONE,
        Layout::Shell { count, radius, .. } => {
            // The sphere's area grows with the count.
            let stretch = factor.sqrt() as f32;
            (*count, *radius) = (round_count(f64::from(*count) * factor), *radius * stretch);
            Vec3::splat(stretch)
        }
        Layout::Ring(ring) => {
            ring.layers = round_count(f64::from(ring.layers) * factor);
            Vec3::ONE
        }
        Layout::Grid(grid) => {
            let (old, grows) = (grid.size.as_vec3(), axis_mask(group.grows));
            grid.size = match grid.taper.to_array() {
                [0, _, 0] => resize_block(grid.size, grows, factor),
                [_, _, 0] => resize_pyramids(grid, factor),
                _ => grid.size.map(|copies| round_count(f64::from(copies) * factor.cbrt())),
            };
            let new = grid.size.as_vec3();
            group.body.position -=
                Vec3::select(grows, 0.5 * (new - old) * grid.spacing, Vec3::ZERO);
            (new + 1.0) / (old + 1.0)
        }
    }
}

/// The new size of a full grid. Sizes are whole numbers, so this tries proportions up to 19% off
/// the old ones, and takes those whose count is nearest to the target.
fn resize_block(size: UVec3, grows: BVec3, factor: f64) -> UVec3 {
    let axes: Vec<usize> = (0..3).filter(|&axis| grows.test(axis)).collect();
    let count = |size: UVec3| size.as_dvec3().element_product();
    let (target, stretch) = (count(size) * factor, factor.powf(1.0 / axes.len() as f64));
    let candidate = |percent: i32| {
        let mut new = size;
        let deviation = 1.0 + f64::from(percent) / 100.0;
        for &axis in &axes {
            new[axis] = round_count(f64::from(size[axis]) * stretch * deviation);
        }
        // The last axis makes up for the others.
        let last = axes[axes.len() - 1];
        new[last] = round_count(f64::from(new[last]) * target / count(new));
        new
    };
    let error = |size: &UVec3| (count(*size) - target).abs();
    (0..20)
        .flat_map(|percent| [percent, -percent])
        .map(candidate)
        .min_by(|a, b| error(a).total_cmp(&error(b)))
        .unwrap_or(size)
}

/// The new size of a tapered grid, which is a row of `size.z` pyramids. The number of pyramids
/// changes. Their base changes too only if the count would otherwise be off by more than 15%.
fn resize_pyramids(grid: &Grid, factor: f64) -> UVec3 {
    let pyramids = f64::from(grid.size.z) * factor;
    if (f64::from(round_count(pyramids)) / pyramids - 1.0).abs() <= 0.15 {
        return grid.size.with_z(round_count(pyramids));
    }
    // Solves base (base + 1) / 2 = bodies_each.
    let bodies_each = grid.count() as f64 * factor / pyramids.ceil();
    let base = (2.0 * bodies_each + 0.25).sqrt() - 0.5;
    UVec3::new(round_count(base), grid.size.y, round_count(pyramids.ceil()))
}

/// The nearest whole number that is at least 1.
fn round_count(count: f64) -> u32 {
    (count.round() as u32).max(1)
}
