//! Counts what a world holds, so that a step runs only the passes that it needs.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use glam::{Mat3, Vec3};

use crate::model::{Body, BodyKind};
use crate::pipeline::flags::{Features, flags_where};
use crate::pipeline::math::separation::min_large_radius;

/// Keeps a float's exponent and two bits of its mantissa, which gives four size classes per octave.
const WIDTH_CLASS_MASK: u32 = !0 << 21;

/// Up to this many attractors with a range, visiting them all is cheaper than building a BVH.
const FEW_ATTRACTORS: isize = 64;

/// How many colliders or bodies use each optional feature.
#[derive(Default)]
pub struct FeatureCounts {
    boxes: isize,
    /// Colliders with a radius, such as spheres and capsules.
    round_shapes: isize,
    /// Convex hulls and cylinders.
    hulls: isize,
    meshes: isize,
    /// Solid colliders of bodies that are not dynamic. Ghost contacts need a seam between two.
    non_dynamic_colliders: isize,
    ccd_bodies: isize,
    bouncy_colliders: isize,
    aligning_bodies: isize,
    pub attractors: isize,
    /// Bodies whose prescribed motion has a rotation.
    rotating_bodies: isize,
    /// Attractors whose range is finite.
    ranged_attractors: isize,
    /// Bodies that have events enabled.
    pub reporting_bodies: isize,
    /// A histogram of the colliders' widths, keyed by the masked bits of the width.
    widths: BTreeMap<u32, isize>,
    /// The same for their widths along each world axis, in the poses that they were added in.
    axis_widths: [BTreeMap<u32, isize>; 3],
    /// Histograms of the colliders' radii, and of the radii above which a round shape is large for
    /// them. The keys are the floats' bits, which sort as the floats do.
    radii: BTreeMap<u32, isize>,
    min_large_radii: BTreeMap<u32, isize>,
    /// A cache, as every step asks for it.
    summary: OnceLock<CountSummary>,
}

/// What follows from the counts.
#[derive(Clone, Copy)]
pub struct CountSummary {
    pub features: Features,
    /// The lower quartile of the colliders' widths, which sizes the broadphase's strips. A low
    /// quantile is the safe choice: larger colliders move to coarser levels, but smaller ones would
    /// crowd a strip.
    pub typical_width: f32,
    /// The same, or less along an axis on which nearly all colliders are thin. Otherwise thousands of
    /// the pipes in a rack would share a strip.
    pub typical_widths: Vec3,
}

impl FeatureCounts {
    /// Counts a body in, with a `change` of 1, or out, with −1.
    pub fn count(&mut self, body: &Body, change: isize) {
        self.summary.take();
        self.attractors += change * isize::from(body.attractor.is_some());
        self.rotating_bodies += change
            * isize::from(body.motion.as_ref().is_some_and(|motion| motion.rotation.is_some()));
        self.reporting_bodies += change * isize::from(body.events);
        self.aligning_bodies += change * isize::from(body.orient_to_attractor);
        self.ranged_attractors += change
            * isize::from(body.attractor.is_some_and(|attractor| attractor.range.is_finite()));
        self.ccd_bodies += change * isize::from(body.is_continuous());
        for (collider, solid) in body.colliders.iter().zip(body.shapes()) {
            *match (solid.hull(), solid.mesh()) {
                (Some(_), _) => &mut self.hulls,
                _ if solid.is_cylinder() => &mut self.hulls,
                (_, Some(_)) => &mut self.meshes,
                _ if solid.radius == 0.0 => &mut self.boxes,
                _ => &mut self.round_shapes,
            } += change;
            self.non_dynamic_colliders +=
                change * isize::from(body.kind != BodyKind::Dynamic && !collider.is_trigger);
            self.bouncy_colliders += change * isize::from(collider.material.bounciness > 0.0);
            let width = 2.0 * (solid.half.max_element() + solid.radius);
            *self.widths.entry(width.to_bits() & WIDTH_CLASS_MASK).or_default() += change;
            let axes = Mat3::from_quat(body.rotation.normalize() * solid.rotation);
            let widths = 2.0 * (axes.abs() * solid.half + solid.radius);
            for (histogram, width) in self.axis_widths.iter_mut().zip(widths.to_array()) {
                *histogram.entry(width.to_bits() & WIDTH_CLASS_MASK).or_default() += change;
            }
            tally(&mut self.radii, solid.radius, change);
            let min_large_radius = min_large_radius(solid.half, solid.bounding_radius());
            tally(&mut self.min_large_radii, min_large_radius, change);
        }
    }

    pub fn summary(&self) -> CountSummary {
        *self.summary.get_or_init(|| {
            let typical_width = self.quantile(&self.widths, 0.25);
            let widest = self.axis_widths.each_ref().map(|widths| self.quantile(widths, 0.9));
            let typical_widths = (4.0 * Vec3::from(widest)).min(Vec3::splat(typical_width));
            CountSummary { features: self.features(), typical_width, typical_widths }
        })
    }

    fn features(&self) -> Features {
        // A pair with a large round shape goes to the kernel for hulls.
        let has_large_round_shape = (self.radii.keys().next_back())
            .zip(self.min_large_radii.keys().next())
            .is_some_and(|(largest, threshold)| largest > threshold);
        let counts = [
            (self.boxes, Features::BOXES),
            (self.round_shapes, Features::ROUND_SHAPES),
            (self.hulls + isize::from(has_large_round_shape), Features::HULLS),
            (self.meshes, Features::MESHES),
            (self.non_dynamic_colliders - 1, Features::GHOST_REMOVAL),
            (self.ccd_bodies, Features::CCD),
            (self.bouncy_colliders, Features::RESTITUTION),
            (self.rotating_bodies, Features::TILTING_DECKS),
            (self.aligning_bodies, Features::ALIGNMENT),
            (self.ranged_attractors - FEW_ATTRACTORS, Features::ATTRACTOR_BVH),
        ];
        flags_where(counts.map(|(count, feature)| (count > 0, feature)))
    }

    /// The width below which this fraction of the colliders lie.
    fn quantile(&self, histogram: &BTreeMap<u32, isize>, fraction: f64) -> f32 {
        let total = self.boxes + self.round_shapes + self.hulls + self.meshes;
        let mut cumulative = 0;
        let class = histogram.iter().find(|&(_, count)| {
            cumulative += count;
            cumulative as f64 > fraction * total as f64
        });
        class.map_or(1.0, |(&bits, _)| f32::from_bits(bits))
    }
}

/// Changes the count of a value that is not negative, and forgets the value when that is zero.
fn tally(histogram: &mut BTreeMap<u32, isize>, value: f32, change: isize) {
    let count = histogram.entry(value.to_bits()).or_default();
    *count += change;
    if *count == 0 {
        histogram.remove(&value.to_bits());
    }
}
