//! The list of draws that make a picture.

use std::ops::{Range, RangeInclusive};

use super::instances::{Form, Instances, Role};
use super::records::{Ink, LOOP_SEGMENTS};
use super::{Layer, Look};
use crate::pipeline::flags::Features;
use crate::pipeline::records::Params;

const WIRE: Ink = Ink::new([0.05, 0.08, 0.12, 0.9], 0.0);
const BARE_WIRE: Ink = Ink::new([0.95, 0.45, 0.1, 0.9], 0.0);
const WALL: Ink = Ink::new([0.8, 0.85, 0.92, 0.07], 0.0);
const TRIGGER: Ink = Ink::new([0.2, 0.9, 0.45, 0.22], 0.0);
const GHOST: Ink = Ink::new([0.7, 0.95, 1.0, 0.25], 0.0);
const GHOST_WIRE: Ink = Ink::new([0.7, 0.95, 1.0, 0.45], 0.0);
const BOUNDS: Ink = Ink::new([0.1, 0.4, 1.0, 0.9], 0.0);
const STRIP: Ink = Ink::new([1.0, 1.0, 1.0, 0.9], 1.5);
const PAIR: Ink = Ink::new([1.0, 1.0, 0.15, 1.0], 3.0);
const CONTACT: Ink = Ink::new([0.15, 1.0, 0.35, 1.0], 3.0);
const MASS: Ink = Ink::new([0.05, 0.05, 0.05, 1.0], 6.0);
const BUOYANCY: Ink = Ink::new([0.1, 1.0, 1.0, 1.0], 6.0);
const JOINT: Ink = Ink::new([1.0, 0.85, 0.1, 1.0], 6.0);
const TYRE: Ink = Ink::new([0.08, 0.08, 0.1, 1.0], 0.1);
const ATTRACTOR: Ink = Ink::new([1.0, 0.35, 1.0, 1.0], 1e9);

/// A render pass.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Stage {
    Shadows,
    Surfaces,
    Picture,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Mesh {
    /// The faces of a box that look toward the eye.
    NearFaces,
    /// Those that look away, which still show when the eye is inside.
    FarFaces,
    /// Both sides of the triangles of a hull or a mesh.
    Facets,
    Strokes,
    Screen,
}

/// All that decides a pipeline.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Program {
    pub stage: Stage,
    pub mesh: Mesh,
    pub file: &'static str,
    pub vertex: &'static str,
    pub fragment: Option<&'static str>,
}

pub struct Draw {
    pub program: Program,
    pub instances: Range<u32>,
    /// Of facets or of strokes, in each instance.
    pub count: u32,
    pub ink: Ink,
    /// It takes the reference's poses.
    pub is_ghost: bool,
}

/// Pairs and entries are counted on the device, so their draws cover all the room that they have.
pub struct Counts<'a> {
    pub instances: &'a Instances,
    pub params: &'a Params,
    pub pairs: u32,
    pub entries: u32,
}

pub fn list(look: &Look, counts: &Counts) -> Vec<Draw> {
    use Role::{Moving, Static, Trigger};
    let &Counts { instances, params, pairs, entries } = counts;
    let solids = |stage, vertex, roles| solids(instances, stage, vertex, roles);
    let glass = |vertex, role, ink| {
        solids(Stage::Picture, vertex, role..=role).map(move |draw| Draw { ink, ..draw })
    };
    let wires = |roles: RangeInclusive<Role>, ink| {
        instances.ranges(roles).map(move |(form, range)| match form {
            Form::Box => strokes(BODY_MARKS, "wireframe", 12, range, ink),
            Form::Round => strokes(BODY_MARKS, "wireframe", 4 * LOOP_SEGMENTS, range, ink),
            Form::Hull(facets) => strokes(BODY_MARKS, "facet_edge", facets, range, ink),
            Form::Mesh(facets) => strokes(BODY_MARKS, "facet_edge", 3 * facets, range, ink),
        })
    };
    let marks =
        |file, vertex, segments, count, ink| [strokes(file, vertex, segments, 0..count, ink)];
    let immersed = params.body_count * u32::from(params.has(Features::WATER));
    let has_bodies = look.shows(Layer::Bodies);

    let mut draws = vec![light()];
    let mut add = |layer: Layer, more: &mut dyn Iterator<Item = Draw>| {
        draws.extend(more.filter(|draw| look.shows(layer) && !draw.instances.is_empty()));
    };
    macro_rules! layers {
        ($($layer:ident $(if $condition:expr)? => $draws:expr,)*) => {
            $(add(Layer::$layer, &mut $draws.into_iter()$(.filter(|_| $condition))?);)*
        };
    }
    layers! {
        Shadows if has_bodies => solids(Stage::Shadows, "from_sun", Moving..=Static),
        Bodies => solids(Stage::Surfaces, "opaque", Moving..=Static),
        Cutaway if has_bodies => glass("cut_away", Static, WALL),
        Triggers => glass("glass", Trigger, TRIGGER),
        Ghosts => glass("glass", Moving, GHOST).map(Draw::of_ghosts),
        Ghosts => wires(Moving..=Moving, GHOST_WIRE).map(Draw::of_ghosts),
        Wireframe => wires(Moving..=Trigger, if has_bodies { WIRE } else { BARE_WIRE }),
        Bounds => marks(BROADPHASE_MARKS, "swept_bounds", 12, params.collider_count, BOUNDS),
        Strips => marks(BROADPHASE_MARKS, "strip", 12, entries, STRIP),
        Pairs => marks(BROADPHASE_MARKS, "pair", 2, pairs, PAIR),
        Contacts => marks(BODY_MARKS, "contact", 8, pairs, CONTACT),
        Buoyancy => marks(BODY_MARKS, "buoyancy_center", 2, immersed, BUOYANCY),
        Floaters => marks(BODY_MARKS, "floater", 1, params.floater_count, BUOYANCY),
        Centers => marks(BODY_MARKS, "mass_center", 1, params.body_count, MASS),
        Joints => marks(LINK_MARKS, "joint", 5, params.joint_count, JOINT),
        Wheels => marks(LINK_MARKS, "wheel", LOOP_SEGMENTS + 3, params.wheel_count, TYRE),
        Moves => marks(LINK_MARKS, "wish", 3, params.character_count, CONTACT),
        Attractors => marks(BODY_MARKS, "attractor", 3 * LOOP_SEGMENTS + 1, params.attractor_count, ATTRACTOR),
    }
    draws
}

const BODY_MARKS: &str = "render/body_marks";
const LINK_MARKS: &str = "render/link_marks";
const BROADPHASE_MARKS: &str = "render/broadphase_marks";

impl Draw {
    fn new(program: Program, instances: Range<u32>) -> Self {
        Self { program, instances, count: 1, ink: Ink::default(), is_ghost: false }
    }

    fn of_ghosts(self) -> Self {
        Self { is_ghost: true, ..self }
    }
}

/// One draw for each form.
fn solids(
    instances: &Instances,
    stage: Stage,
    vertex: &'static str,
    roles: RangeInclusive<Role>,
) -> impl Iterator<Item = Draw> {
    let [of_box, of_round, of_facet] = match stage {
        Stage::Shadows => [None, Some("round_shadow"), None],
        Stage::Surfaces => ["box_surface", "round_surface", "facet_surface"].map(Some),
        Stage::Picture => ["box_glass", "round_glass", "facet_glass"].map(Some),
    };
    let for_facets = match vertex {
        "from_sun" => Some("facet_from_sun"),
        "cut_away" => None,
        _ => Some("facet"),
    };
    instances.ranges(roles).filter_map(move |(form, range)| {
        let (mesh, vertex, fragment, count) = match form {
            Form::Box => (Mesh::NearFaces, vertex, of_box, 1),
            Form::Round => (Mesh::FarFaces, vertex, of_round, 1),
            Form::Hull(count) | Form::Mesh(count) => (Mesh::Facets, for_facets?, of_facet, count),
        };
        let program = Program { stage, mesh, file: "render/solids", vertex, fragment };
        Some(Draw { count, ..Draw::new(program, range) })
    })
}

fn strokes(
    file: &'static str,
    vertex: &'static str,
    segments: u32,
    instances: Range<u32>,
    ink: Ink,
) -> Draw {
    let (stage, mesh) = (Stage::Picture, Mesh::Strokes);
    Draw {
        count: segments,
        ink,
        ..Draw::new(Program { stage, mesh, file, vertex, fragment: Some("paint") }, instances)
    }
}

fn light() -> Draw {
    let (file, vertex, fragment) = ("render/light", "whole_screen", Some("light"));
    Draw::new(Program { stage: Stage::Picture, mesh: Mesh::Screen, file, vertex, fragment }, 0..1)
}
