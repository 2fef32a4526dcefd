//! Lists the draw calls of a frame: which shaders each layer runs, and over which instances.

use std::ops::{Range, RangeInclusive};

use super::instances::{Instances, Role, ShapeKind};
use super::options::{Layer, RenderOptions};
use super::records::{DrawStyle, LOOP_SEGMENTS};
use crate::pipeline::flags::Features;
use crate::pipeline::records::Params;

// The style of each layer: an sRGB colour with its opacity, and how far its lines show through
// bodies.
const WIRE: DrawStyle = DrawStyle::new([0.05, 0.08, 0.12, 0.9], 0.0);
const WIRE_WITHOUT_BODIES: DrawStyle = DrawStyle::new([0.95, 0.45, 0.1, 0.9], 0.0);
const CUTAWAY: DrawStyle = DrawStyle::new([0.8, 0.85, 0.92, 0.07], 0.0);
const TRIGGER: DrawStyle = DrawStyle::new([0.2, 0.9, 0.45, 0.22], 0.0);
const GHOST: DrawStyle = DrawStyle::new([0.7, 0.95, 1.0, 0.25], 0.0);
const GHOST_WIRE: DrawStyle = DrawStyle::new([0.7, 0.95, 1.0, 0.45], 0.0);
const AABB: DrawStyle = DrawStyle::new([0.1, 0.4, 1.0, 0.9], 0.0);
const STRIP: DrawStyle = DrawStyle::new([1.0, 1.0, 1.0, 0.9], 1.5);
const PAIR: DrawStyle = DrawStyle::new([1.0, 1.0, 0.15, 1.0], 3.0);
const CONTACT: DrawStyle = DrawStyle::new([0.15, 1.0, 0.35, 1.0], 3.0);
const MASS_CENTER: DrawStyle = DrawStyle::new([0.05, 0.05, 0.05, 1.0], 6.0);
const BUOYANCY: DrawStyle = DrawStyle::new([0.1, 1.0, 1.0, 1.0], 6.0);
const JOINT: DrawStyle = DrawStyle::new([1.0, 0.85, 0.1, 1.0], 6.0);
const ROPE: DrawStyle = DrawStyle::new([0.93, 0.86, 0.68, 1.0], 0.0);
const WHEEL: DrawStyle = DrawStyle::new([0.08, 0.08, 0.1, 1.0], 0.1);
const ATTRACTOR: DrawStyle = DrawStyle::new([1.0, 0.35, 1.0, 1.0], 1e9);

/// The render passes of a frame, in order.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    /// Depths as seen from the sun.
    ShadowMap,
    /// The colour, normal and body of the nearest opaque surface.
    GBuffer,
    /// Lighting, and then glass and lines blended over it.
    Composite,
}

/// What a draw rasterises for each instance. There are no vertex buffers: the vertex shaders
/// compute positions from their indices.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Primitive {
    /// The faces of a box that face the eye.
    BoxFrontFaces,
    /// The back faces of a round shape's bounding box, which cover it even if the eye is in the
    /// box.
    BoxBackFaces,
    /// Both sides of the triangles of a hull or a mesh.
    Triangles,
    /// A quad for each line segment or dot.
    Lines,
    /// One triangle that covers the picture.
    FullScreen,
}

/// Everything that determines a render pipeline: a shader file, its entry points, and the fixed
/// state.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct PipelineKey {
    pub stage: Stage,
    pub primitive: Primitive,
    pub file: &'static str,
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
}

/// One instanced draw call.
pub struct Draw {
    pub key: PipelineKey,
    pub instances: Range<u32>,
    /// The triangles or the line segments in each instance.
    pub count: u32,
    pub style: DrawStyle,
    /// The draw uses the reference's poses in place of the world's.
    pub is_ghost: bool,
}

/// How many instances there are to draw. Only the device knows the numbers of pairs and of
/// broadphase entries, so those draws cover their buffers' capacities and the shaders cull the
/// rest.
pub struct DrawCounts<'a> {
    pub instances: &'a Instances,
    pub params: &'a Params,
    pub pair_capacity: u32,
    pub entry_capacity: u32,
}

/// The draws for the layers that are on. Within a stage they are blended in this order.
pub fn list(options: &RenderOptions, counts: &DrawCounts) -> Vec<Draw> {
    use Role::{Moving, Static, Trigger};
    let &DrawCounts { instances, params, pair_capacity, entry_capacity } = counts;
    let collider_draws = |stage, vertex, roles| collider_draws(instances, stage, vertex, roles);
    let glass = |vertex, role, style| {
        collider_draws(Stage::Composite, vertex, role..=role)
            .map(move |draw| Draw { style, ..draw })
    };
    let wireframes = |roles: RangeInclusive<Role>, style| {
        instances.ranges(roles).map(move |(shape, range)| match shape {
            ShapeKind::Box => line_draw(DEBUG_BODIES, "wireframe", 12, range, style),
            ShapeKind::Round => {
                line_draw(DEBUG_BODIES, "wireframe", 4 * LOOP_SEGMENTS, range, style)
            }
            ShapeKind::Hull(triangles) => {
                line_draw(DEBUG_BODIES, "triangle_edge", triangles, range, style)
            }
            ShapeKind::Mesh(triangles) => {
                line_draw(DEBUG_BODIES, "triangle_edge", 3 * triangles, range, style)
            }
        })
    };
    let lines =
        |file, vertex, segments, count, style| [line_draw(file, vertex, segments, 0..count, style)];
    let buoyancy_count = params.body_count * u32::from(params.has(Features::WATER));
    let shows_bodies = options.shows(Layer::Bodies);

    let mut draws = vec![lighting_draw()];
    let mut add = |layer: Layer, layer_draws: &mut dyn Iterator<Item = Draw>| {
        draws.extend(layer_draws.filter(|draw| options.shows(layer) && !draw.instances.is_empty()));
    };
    // A row adds its draws if its layer is on. The arguments of `lines` are the shader file, its
    // entry point, the segments per instance, the number of instances and the style.
    macro_rules! layers {
        ($($layer:ident $(if $condition:expr)? => $draws:expr,)*) => {
            $(add(Layer::$layer, &mut $draws.into_iter()$(.filter(|_| $condition))?);)*
        };
    }
    layers! {
        Shadows if shows_bodies => collider_draws(Stage::ShadowMap, "shadow_box", Moving..=Static),
        Bodies => collider_draws(Stage::GBuffer, "opaque_box", Moving..=Static),
        Bodies => lines(DEBUG_LINKS, "hanging_line", LOOP_SEGMENTS, params.joint_count, ROPE),
        Cutaway if shows_bodies => glass("cutaway_box", Static, CUTAWAY),
        Triggers => glass("glass_box", Trigger, TRIGGER),
        Ghosts => glass("glass_box", Moving, GHOST).map(Draw::into_ghosts),
        Ghosts => wireframes(Moving..=Moving, GHOST_WIRE).map(Draw::into_ghosts),
        Wireframe => wireframes(Moving..=Trigger, if shows_bodies { WIRE } else { WIRE_WITHOUT_BODIES }),
        Aabbs => lines(DEBUG_BROADPHASE, "swept_aabb", 12, params.collider_count, AABB),
        Strips => lines(DEBUG_BROADPHASE, "strip_section", 12, entry_capacity, STRIP),
        Pairs => lines(DEBUG_BROADPHASE, "pair", 2, pair_capacity, PAIR),
        Contacts => lines(DEBUG_BODIES, "contact", 8, pair_capacity, CONTACT),
        Buoyancy => lines(DEBUG_BODIES, "buoyancy_center", 2, buoyancy_count, BUOYANCY),
        Floaters => lines(DEBUG_BODIES, "floater", 1, params.floater_count, BUOYANCY),
        Centers => lines(DEBUG_BODIES, "mass_center", 1, params.body_count, MASS_CENTER),
        Joints => lines(DEBUG_LINKS, "joint_anchors", 5, params.joint_count, JOINT),
        Wheels => lines(DEBUG_LINKS, "wheel_outline", LOOP_SEGMENTS + 3, params.wheel_count, WHEEL),
        Moves => lines(DEBUG_LINKS, "desired_move", 3, params.character_count, CONTACT),
        Attractors => lines(DEBUG_BODIES, "attractor_range", 3 * LOOP_SEGMENTS + 1, params.attractor_count, ATTRACTOR),
    }
    draws
}

const DEBUG_BODIES: &str = "render/debug_bodies";
const DEBUG_LINKS: &str = "render/debug_links";
const DEBUG_BROADPHASE: &str = "render/debug_broadphase";

impl Draw {
    fn new(key: PipelineKey, instances: Range<u32>) -> Self {
        Self { key, instances, count: 1, style: DrawStyle::default(), is_ghost: false }
    }

    fn into_ghosts(self) -> Self {
        Self { is_ghost: true, ..self }
    }
}

/// One draw for each kind of shape. `vertex` names the shader for boxes and round shapes, and hulls
/// and meshes get the one that corresponds to it.
fn collider_draws(
    instances: &Instances,
    stage: Stage,
    vertex: &'static str,
    roles: RangeInclusive<Role>,
) -> impl Iterator<Item = Draw> {
    let [box_fragment, round_fragment, triangle_fragment] = match stage {
        Stage::ShadowMap => [None, Some("round_shadow"), None],
        Stage::GBuffer => ["box_gbuffer", "round_gbuffer", "triangle_gbuffer"].map(Some),
        Stage::Composite => ["box_glass", "round_glass", "triangle_glass"].map(Some),
    };
    let triangle_vertex = match vertex {
        "shadow_box" => Some("shadow_triangle"),
        // Only boxes are cut away.
        "cutaway_box" => None,
        _ => Some("colored_triangle"),
    };
    instances.ranges(roles).filter_map(move |(shape, range)| {
        let (primitive, vertex, fragment, count) = match shape {
            ShapeKind::Box => (Primitive::BoxFrontFaces, vertex, box_fragment, 1),
            ShapeKind::Round => (Primitive::BoxBackFaces, vertex, round_fragment, 1),
            ShapeKind::Hull(count) | ShapeKind::Mesh(count) => {
                (Primitive::Triangles, triangle_vertex?, triangle_fragment, count)
            }
        };
        let key = PipelineKey { stage, primitive, file: "render/colliders", vertex, fragment };
        Some(Draw { count, ..Draw::new(key, range) })
    })
}

fn line_draw(
    file: &'static str,
    vertex: &'static str,
    segments: u32,
    instances: Range<u32>,
    style: DrawStyle,
) -> Draw {
    let (stage, primitive) = (Stage::Composite, Primitive::Lines);
    let key = PipelineKey { stage, primitive, file, vertex, fragment: Some("line_color") };
    Draw { count: segments, style, ..Draw::new(key, instances) }
}

fn lighting_draw() -> Draw {
    let key = PipelineKey {
        stage: Stage::Composite,
        primitive: Primitive::FullScreen,
        file: "render/lighting",
        vertex: "full_screen",
        fragment: Some("lighting"),
    };
    Draw::new(key, 0..1)
}
