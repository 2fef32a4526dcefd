//! The volume that a shape displaces below a horizontal water level, with its moments and its
//! waterplane. Throughout, `level` is the height of the water above the shape's centre.
//!
//! The CPU twin of `shaders/water/displacement.wgsl`, which has the equations.

use std::f32::consts::PI;

use glam::{Mat3, Mat3A, Vec2, Vec2Swizzles, Vec3, Vec3A, Vec3Swizzles, Vec4, vec2, vec3, vec4};

use super::clipped_triangles::{ClippedTriangles, Displacement, both_outers, wet_fraction};
use crate::backend::cpu::common::symmetric_matrices::tensor;
use crate::backend::cpu::geometry::storage::Hull;
use crate::pipeline::flags::PieceKind;
use crate::pipeline::math::{outer, sign_nonzero};
use crate::pipeline::records::{GeometryWord, ShapePiece};

/// The nodes of four-point Gauss–Legendre quadrature on [0, 1].
const GAUSS_POINTS: Vec4 = vec4(0.069_431_84, 0.330_009_5, 0.669_990_5, 0.930_568_16);
/// The weights of those nodes.
const GAUSS_WEIGHTS: Vec4 = vec4(0.173_927_42, 0.326_072_58, 0.326_072_58, 0.173_927_42);

/// The submerged part of a piece whose shape has these `axes`. A piece of a capsule is taken about
/// the capsule's centre, and any other about its own.
///
/// For triangles it also returns half the area of the wet skin, projected along each of those axes.
pub fn clip_piece(
    piece: &ShapePiece,
    geometry: &[GeometryWord],
    axes: &Mat3,
    level: f32,
) -> (Displacement, Vec3) {
    let (half, near_level) = (piece.piece_half, level.min(piece.piece_radius));
    let words = || &geometry[piece.geometry_offset as usize..];
    let displacement = match piece.kind {
        PieceKind::BOX => box_displacement(&axes.mul_diagonal_scale(half), half, level),
        PieceKind::SPHERE => sphere_displacement(piece.radius, level),
        PieceKind::CYLINDER => cylinder_displacement(&axes.mul_diagonal_scale(half), half, level),
        PieceKind::CAPSULE => {
            let span = piece.piece_center.y * sign_nonzero(axes.y_axis.y) + vec2(-half.y, half.y);
            capsule_displacement(axes.y_axis, piece.half_extents.y, piece.radius, level, span)
        }
        PieceKind::HULL => hull_displacement(Hull(words()), axes, near_level),
        _ => return clip_triangles(piece, words(), axes, near_level),
    };
    (displacement, Vec3::ZERO)
}

fn clip_triangles(
    piece: &ShapePiece,
    words: &[GeometryWord],
    axes: &Mat3,
    level: f32,
) -> (Displacement, Vec3) {
    let (axes, mut triangles, mut skin_area) =
        (Mat3A::from(*axes), ClippedTriangles::default(), Vec3A::ZERO);
    for (k, words) in (0..piece.triangle_count).zip(words.as_chunks::<3>().0) {
        let [a, b, c] = words.map(|word| Vec3A::from(word.point));
        let corners = [a, b, c].map(|corner| axes * corner - level * Vec3A::Y);
        triangles.add(corners);
        if k < piece.skin_count {
            skin_area += (b - a).cross(c - a).abs() * (0.25 * wet_fraction(corners));
        }
    }
    (triangles.about_center(level), skin_area.into())
}

/// The submerged part of a sphere is a spherical cap of the height `draft`.
fn sphere_displacement(r: f32, level: f32) -> Displacement {
    let draft = (level + r).clamp(0.0, 2.0 * r);
    let area = PI * draft * (2.0 * r - draft);
    let second_moment = area * area / (4.0 * PI);
    let volume = PI * draft * draft * (r - draft / 3.0);
    let across = PI * draft * draft * draft * (r * r / 3.0 - draft * (r / 4.0 - draft / 20.0));
    Displacement {
        volume,
        second_moment: Mat3::from_diagonal(vec3(across, r * r * volume - 4.0 * across, across)),
        moment: -second_moment * Vec3::Y,
        waterplane: area * Vec3::X,
        waterplane_inertia: vec3(second_moment, 0.0, second_moment),
    }
}

/// Sums over the box's 12 triangles. The columns of `half_axes` lead from its centre to three
/// faces.
fn box_displacement(half_axes: &Mat3, half: Vec3, level: f32) -> Displacement {
    let half_height = half_axes.row(1).abs().element_sum();
    let mut sum = Displacement::default();
    if level >= half_height {
        sum.volume = 8.0 * half.element_product();
        sum.second_moment = tensor(*half_axes, Vec3::splat(sum.volume / 3.0));
    } else if level > -half_height {
        let [x, y, z] = [half_axes.x_axis, half_axes.y_axis, half_axes.z_axis].map(Vec3A::from);
        let mut triangles = ClippedTriangles::default();
        for (normal, u, v) in [(x, y, z), (y, z, x), (z, x, y)] {
            for (flip, side) in [(-1.0, -1.0), (-1.0, 1.0), (1.0, -1.0), (1.0, 1.0)] {
                let face_center = normal * side - level * Vec3A::Y;
                let (u, v) = (u * flip, v * (flip * side));
                triangles.add([face_center + u + v, face_center - u + v, face_center - u - v]);
            }
        }
        sum = triangles.about_center(level);
    }
    sum
}

/// Sums over the convex hull's faces, each as a fan of triangles.
fn hull_displacement(hull: Hull, axes: &Mat3, level: f32) -> Displacement {
    let (axes, mut triangles) = (Mat3A::from(*axes), ClippedTriangles::default());
    let place = |corner: GeometryWord| axes * Vec3A::from(corner.point) - level * Vec3A::Y;
    for corners in hull.faces().iter().map(|face| hull.linked(face)) {
        let apex = place(corners[0]);
        for edge in corners[1..].windows(2) {
            triangles.add([apex, place(edge[0]), place(edge[1])]);
        }
    }
    triangles.about_center(level)
}

/// The columns of `half_axes` are the cylinder's semi-axes, with its half axis in the middle. It is
/// integrated in strips, at q along `uphill`, that are wet up to s along `axis`.
fn cylinder_displacement(half_axes: &Mat3, half: Vec3, level: f32) -> Displacement {
    let axis = half_axes.y_axis * sign_nonzero(half_axes.y_axis.y);
    let gradient = half_axes.row(1).xz();
    // The heights that a unit of q and a unit of s gain.
    let rise = vec2(gradient.length(), axis.y).max(Vec2::splat(1e-7 * half.min_element()));
    let unit_volume = half.element_product();
    let mut sum = Displacement::default();
    if level.abs() >= rise.element_sum() {
        sum.volume = if level > 0.0 { 2.0 * PI * unit_volume } else { 0.0 };
        sum.second_moment = tensor(*half_axes, sum.volume / vec3(4.0, 3.0, 4.0));
        return sum;
    }
    let steepest = if gradient.length() >= rise.x { gradient / rise.x } else { Vec2::X };
    let uphill = half_axes.x_axis * steepest.x + half_axes.z_axis * steepest.y;
    let across = half_axes.z_axis * steepest.x - half_axes.x_axis * steepest.y;
    // The (q, s) at which the level enters the square and leaves it.
    let [entry, exit] = [rise.perp(), -rise.perp()]
        .map(|offset| ((level + offset) / rise).clamp(Vec2::NEG_ONE, Vec2::ONE));
    let unit_area = across.cross(uphill * (exit.x - entry.x) + axis * (exit.y - entry.y)).length();

    // Two panels for the strips that are wet throughout, and two for those that the level cuts.
    let parts = [(vec2(-1.0, 1.0), vec2(entry.x, 1.0), 0.0), (entry, exit, unit_area)];
    for (start, end, unit_area) in parts {
        for panel in [0.0, 1.0] {
            let x = 0.5 * (GAUSS_POINTS + panel);
            let (t, dt) = (x * x * (3.0 - 2.0 * x), 3.0 * x * (1.0 - x) * GAUSS_WEIGHTS);
            let change = end - start;
            let (q, s) = (start.x + change.x * t, start.y + change.y * t);
            let half_width_squared = ((1.0 - q) * (1.0 + q)).max(Vec4::ZERO);
            let width = 2.0 * half_width_squared.sqrt() * dt;
            let volume = width * (s + 1.0) * (change.x * unit_volume);
            sum.volume += volume.element_sum();
            sum.moment += uphill * volume.dot(q) + axis * volume.dot(0.5 * (s - 1.0));
            let squares = [q * q, (s * (s - 1.0) + 1.0) / 3.0, half_width_squared / 3.0];
            let squares = Vec3::from(squares.map(|square| volume.dot(square)));
            sum.second_moment += tensor(Mat3::from_cols(uphill, axis, across), squares)
                + both_outers(uphill, axis) * volume.dot(0.5 * q * (s - 1.0));

            let area = width * unit_area;
            let (strip_x, strip_z) = (q * uphill.x + s * axis.x, q * uphill.z + s * axis.z);
            let over_waterplane =
                |integrands: [Vec4; 3]| Vec3::from(integrands.map(|f| area.dot(f)));
            sum.waterplane += over_waterplane([Vec4::ONE, strip_x, strip_z]);
            sum.waterplane_inertia +=
                over_waterplane([strip_x * strip_x, strip_x * strip_z, strip_z * strip_z])
                    + across.xxz() * across.xzz() * (area.dot(half_width_squared) / 3.0);
        }
    }
    sum
}

/// A capsule, seen as a stack of discs along its axis.
struct DiscStack {
    /// The capsule's axis, pointing upward.
    axis: Vec3,
    /// The direction of steepest ascent within a disc.
    uphill: Vec3,
    /// The height gained for each metre along `uphill`.
    slope: f32,
    half_length: f32,
    radius: f32,
    level: f32,
}

/// The displacement of the part of a capsule between the two positions `piece_span` on its upward
/// axis.
fn capsule_displacement(
    direction: Vec3,
    half_length: f32,
    r: f32,
    level: f32,
    piece_span: Vec2,
) -> Displacement {
    let axis = direction * sign_nonzero(direction.y);
    let slope = axis.xz().length().max(0.01);
    let discs = DiscStack {
        axis,
        uphill: (Vec3::Y - axis * axis.y) / slope,
        slope,
        half_length,
        radius: r,
        level,
    };
    // For each section, the span that it covers on the axis, and the span in which the level cuts
    // its discs. Integrating between those ends keeps kinks out of the quadrature.
    let cap = |section: f32| {
        let center = section * half_length;
        let height = (level - center * axis.y).clamp(-r, r);
        let cut_span = center
            + height * axis.y
            + vec2(-slope, slope) * (r * r - height * height).max(0.0).sqrt();
        (center + r * vec2(section.min(0.0), section.max(0.0)), cut_span)
    };
    let cylinder =
        (vec2(-half_length, half_length), (level + vec2(-r, r) * slope) / axis.y.max(1e-6));

    let mut sum = Displacement::default();
    for (span, cut_span) in [cap(-1.0), cylinder, cap(1.0)] {
        let span: Vec2 = span.clamp(piece_span.xx(), piece_span.yy());
        let cut_span: Vec2 = cut_span.clamp(span.xx(), span.yy());
        for (start, end) in [(span.x, cut_span.x), (cut_span.x, cut_span.y), (cut_span.y, span.y)] {
            if end > start {
                sum.add_discs(&discs, start, end);
            }
        }
    }
    sum
}

impl Displacement {
    /// Integrates the discs from `start` to `end` along the axis. Each vector component is one
    /// disc, whose submerged part is a circular segment with its chord at `q` uphill of the centre.
    fn add_discs(&mut self, discs: &DiscStack, start: f32, end: f32) {
        let s = start + (end - start) * GAUSS_POINTS;
        let ds = (end - start) * GAUSS_WEIGHTS;
        let into_cap = (s.abs() - discs.half_length).max(Vec4::ZERO);
        let r = (discs.radius * discs.radius - into_cap * into_cap).max(Vec4::splat(1e-12)).sqrt();
        let q_over_r =
            ((discs.level - s * discs.axis.y) / (discs.slope * r)).clamp(Vec4::NEG_ONE, Vec4::ONE);
        let q = q_over_r * r;
        let half_chord = r * ((1.0 - q_over_r) * (1.0 + q_over_r)).sqrt();
        let angle = arc_cosine(-q_over_r);
        let volume = (r * r * angle + q * half_chord) * ds;
        let chord_cubed = half_chord * half_chord * half_chord;
        let downhill_moment = 2.0 / 3.0 * chord_cubed.dot(ds);
        let skew = (q * chord_cubed).dot(ds);
        let across = 0.25 * volume.dot(r * r) + skew / 6.0;
        self.second_moment += Mat3::IDENTITY * across
            + outer(discs.axis, discs.axis) * (volume.dot(s * s) - across)
            - outer(discs.uphill, discs.uphill) * (2.0 / 3.0 * skew)
            - both_outers(discs.axis, discs.uphill) * (2.0 / 3.0 * (s * chord_cubed).dot(ds));

        // Each chord is a strip of the waterplane.
        let strip_area = 2.0 * half_chord * ds / discs.slope;
        let (strip_x, strip_z) =
            (s * discs.axis.x + q * discs.uphill.x, s * discs.axis.z + q * discs.uphill.z);
        let over_waterplane =
            |integrands: [Vec4; 3]| Vec3::from(integrands.map(|f| strip_area.dot(f)));
        let chord_direction = discs.axis.cross(discs.uphill).xz();
        self.volume += volume.element_sum();
        self.moment += discs.axis * volume.dot(s) - discs.uphill * downhill_moment;
        self.waterplane += over_waterplane([Vec4::ONE, strip_x, strip_z]);
        self.waterplane_inertia +=
            over_waterplane([strip_x * strip_x, strip_x * strip_z, strip_z * strip_z])
                + chord_direction.xxy() * chord_direction.xyy() * (downhill_moment / discs.slope);
    }
}

/// The shader's approximation of acos, after Abramowitz and Stegun, 4.4.45.
fn arc_cosine(x: Vec4) -> Vec4 {
    let a = x.abs();
    let angle =
        (1.0 - a).sqrt() * (0.5 * PI + a * (-0.212_114_4 + a * (0.074_261 - 0.018_729_3 * a)));
    Vec4::select(x.cmplt(Vec4::ZERO), PI - angle, angle)
}
