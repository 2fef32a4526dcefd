//! Resizes a scene to about a given number of bodies.

use glam::{BVec3, UVec3, Vec3};

use super::layout::{Grid, Group, Layout};
use crate::Axes;

/// Repeats that grow get more copies, about their middle. Single bodies that grow, such as floors
/// and walls, are stretched as the first repeat is. Returns whether anything grows.
pub fn resize(groups: &mut [Group], wanted: u64) -> bool {
    let total: f64 =
        groups.iter().filter(|group| repeats(group)).map(|group| group.count() as f64).sum();
    let factor = wanted as f64 / total;
    let stretches: Vec<Vec3> =
        groups.iter_mut().filter(|group| repeats(group)).map(|group| grow(group, factor)).collect();
    let Some(&stretch) = stretches.first() else { return false };
    for group in groups.iter_mut().filter(|group| matches!(group.layout, Layout::Single)) {
        // Hills that shrank would turn into spikes.
        let least = f32::from(group.body.shapes().any(|solid| solid.mesh().is_some()));
        let stretch = Vec3::select(mask(group.grows), stretch.max(Vec3::splat(least)), Vec3::ONE);
        group.body.position *= stretch;
        group.body.scale *= stretch;
    }
    true
}

pub fn repeats(group: &Group) -> bool {
    group.grows != Axes::NONE && !matches!(group.layout, Layout::Single)
}

fn mask(axes: Axes) -> BVec3 {
    BVec3::from([Axes::X, Axes::Y, Axes::Z].map(|axis| axes.0 & axis.0 != 0))
}

/// Returns how much room the group needs now, over what it needed before.
fn grow(group: &mut Group, factor: f64) -> Vec3 {
    match &mut group.layout {
        Layout::Single => Vec3::ONE,
        Layout::Shell { count, radius, .. } => {
            let stretch = factor.sqrt() as f32;
            (*count, *radius) = (whole(f64::from(*count) * factor), *radius * stretch);
            Vec3::splat(stretch)
        }
        Layout::Grid(grid) => {
            let old = grid.size.as_vec3();
            grid.size = if grid.taper {
                pyramids(grid, factor)
            } else {
                block(grid.size, mask(group.grows), factor)
            };
            let new = grid.size.as_vec3();
            group.body.position -=
                Vec3::select(mask(group.grows), 0.5 * (new - old) * grid.spacing, Vec3::ZERO);
            (new + 1.0) / (old + 1.0)
        }
    }
}

/// Of the blocks with nearly the same proportions, the one whose count is nearest.
fn block(size: UVec3, grows: BVec3, factor: f64) -> UVec3 {
    let axes: Vec<usize> = (0..3).filter(|&k| grows.test(k)).collect();
    let count = |size: UVec3| size.as_dvec3().element_product();
    let (wanted, stretch) = (count(size) * factor, factor.powf(1.0 / axes.len() as f64));
    let candidate = |percent: i32| {
        let mut new = size;
        for &k in &axes {
            new[k] = whole(f64::from(size[k]) * stretch * (1.0 + f64::from(percent) / 100.0));
        }
        let last = axes[axes.len() - 1];
        new[last] = whole(f64::from(new[last]) * wanted / count(new));
        new
    };
    let miss = |size: &UVec3| (count(*size) - wanted).abs();
    (0..20)
        .flat_map(|percent| [percent, -percent])
        .map(candidate)
        .min_by(|a, b| miss(a).total_cmp(&miss(b)))
        .unwrap_or(size)
}

/// More or fewer pyramids, which shrink only where whole ones would miss the count by over 15%.
fn pyramids(grid: &Grid, factor: f64) -> UVec3 {
    let wanted = f64::from(grid.size.z) * factor;
    if (f64::from(whole(wanted)) / wanted - 1.0).abs() <= 0.15 {
        return grid.size.with_z(whole(wanted));
    }
    let each = grid.count() as f64 * factor / wanted.ceil();
    UVec3::new(whole((2.0 * each + 0.25).sqrt() - 0.5), grid.size.y, whole(wanted.ceil()))
}

fn whole(count: f64) -> u32 {
    (count.round() as u32).max(1)
}
