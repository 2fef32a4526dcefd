//! An animation as USD text: one point instancer for the bodies that move, and one for the rest.
//!
//! A time code is a step, counted from the first sample's.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use glam::{Quat, Vec3};

use super::samples::{Sample, SampleWriter, Spill};
use super::stage::{Object, Stage};
use super::tessellate::Surface;

pub struct Usd {
    stage: Stage,
    steps_per_second: f64,
    /// Of the first sample and of the latest.
    steps: Option<[u64; 2]>,
    positions: Spill,
    orientations: Spill,
    invisible_ids: Spill,
    invisible_count: Option<usize>,
}

impl Usd {
    /// The animation plays `steps_per_second` steps in a second.
    pub fn new(path: &Path, stage: Stage, steps_per_second: f64) -> io::Result<Self> {
        Ok(Self {
            stage,
            steps_per_second,
            steps: None,
            positions: Spill::beside(path)?,
            orientations: Spill::beside(path)?,
            invisible_ids: Spill::beside(path)?,
            invisible_count: None,
        })
    }
}

impl SampleWriter for Usd {
    fn add(&mut self, sample: &Sample) -> io::Result<()> {
        let [first, last] = self.steps.get_or_insert([sample.step; 2]);
        *last = sample.step;
        let head = format!("            {}: ", sample.step - *first);
        // A body that has been removed stays where it was last.
        for (object, state) in self.stage.animated.iter_mut().zip(sample.states) {
            if let Some(state) = state {
                (object.pose.position, object.pose.rotation) = (state.position, state.rotation);
            }
        }
        let poses = self.stage.animated.iter().map(|object| object.pose);
        write_list(&mut self.positions.0, &head, poses.clone().map(|p| vector(p.position)), ",")?;
        write_list(&mut self.orientations.0, &head, poses.map(|p| quaternion(p.rotation)), ",")?;
        let removed = (0..sample.states.len()).filter(|&id| sample.states[id].is_none());
        if self.invisible_count.replace(removed.clone().count()) != self.invisible_count {
            write_list(&mut self.invisible_ids.0, &head, removed, ",")?;
        }
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut BufWriter<File>) -> io::Result<()> {
        let Self { stage, steps_per_second: rate, .. } = &*self;
        let end = self.steps.map_or(0, |[first, last]| last - first);
        writeln!(out, "#usda 1.0\n(\n    defaultPrim = \"World\"\n    upAxis = \"Y\"")?;
        writeln!(out, "    metersPerUnit = 1\n    startTimeCode = 0\n    endTimeCode = {end}")?;
        writeln!(out, "    timeCodesPerSecond = {rate}\n    framesPerSecond = {rate}\n)\n")?;
        writeln!(out, "def Xform \"World\"\n{{")?;
        write_materials(out, stage)?;
        if !stage.fixed.is_empty() {
            let poses = stage.fixed.iter().map(|object| object.pose);
            begin_instancer(out, "Static", stage, &stage.fixed)?;
            let positions = poses.clone().map(|pose| vector(pose.position));
            write_list(out, "        point3f[] positions = ", positions, "")?;
            let orientations = poses.map(|pose| quaternion(pose.rotation));
            write_list(out, "        quath[] orientations = ", orientations, "\n    }")?;
        }
        if !stage.animated.is_empty() {
            begin_instancer(out, "Bodies", stage, &stage.animated)?;
            for (attribute, samples) in [
                ("point3f[] positions", self.positions),
                ("quath[] orientations", self.orientations),
                ("int64[] invisibleIds", self.invisible_ids),
            ] {
                writeln!(out, "        {attribute}.timeSamples = {{")?;
                samples.copy_to(out)?;
                writeln!(out, "        }}")?;
            }
            writeln!(out, "    }}")?;
        }
        writeln!(out, "}}")
    }
}

fn write_materials(out: &mut impl Write, stage: &Stage) -> io::Result<()> {
    for (k, prototype) in stage.prototypes.iter().enumerate() {
        let color = vector(prototype.color);
        writeln!(
            out,
            "    def Material \"Color{k}\"
    {{
        token outputs:surface.connect = </World/Color{k}/Surface.outputs:surface>
        def Shader \"Surface\"
        {{
            uniform token info:id = \"UsdPreviewSurface\"
            color3f inputs:diffuseColor = {color}
            float inputs:roughness = 0.7
            token outputs:surface
        }}
    }}"
        )?;
    }
    Ok(())
}

/// Writes all of an instancer but its poses and its closing brace.
fn begin_instancer(
    out: &mut impl Write,
    name: &str,
    stage: &Stage,
    objects: &[Object],
) -> io::Result<()> {
    let mut used = Vec::from_iter(objects.iter().map(|object| object.prototype));
    used.sort_unstable();
    used.dedup();
    writeln!(out, "    def PointInstancer \"{name}\"\n    {{")?;
    for &k in &used {
        writeln!(out, "        def Xform \"Prototype{k}\"\n        {{")?;
        for (part, surface) in stage.shapes[stage.prototypes[k].shape].iter().enumerate() {
            write_mesh(out, part, surface, k, stage.prototypes[k].color)?;
        }
        writeln!(out, "        }}")?;
    }
    let paths = used.iter().map(|k| format!("</World/{name}/Prototype{k}>"));
    write_list(out, "        rel prototypes = ", paths, "")?;
    let indices = objects.iter().map(|object| used.partition_point(|&k| k < object.prototype));
    write_list(out, "        int[] protoIndices = ", indices, "")?;
    write_list(out, "        custom string[] names = ", objects.iter().map(|o| quoted(&o.name)), "")
}

fn write_mesh(
    out: &mut impl Write,
    part: usize,
    Surface { points, normals, triangles }: &Surface,
    material: usize,
    color: Vec3,
) -> io::Result<()> {
    const INDENT: &str = "                ";
    let schemas = "prepend apiSchemas = [\"MaterialBindingAPI\"]";
    writeln!(out, "            def Mesh \"Collider{part}\" ({schemas})\n            {{")?;
    writeln!(out, "{INDENT}uniform token subdivisionScheme = \"none\"")?;
    writeln!(out, "{INDENT}rel material:binding = </World/Color{material}>")?;
    writeln!(out, "{INDENT}color3f[] primvars:displayColor = [{}]", vector(color))?;
    let head = |attribute| format!("{INDENT}{attribute} = ");
    write_list(out, &head("int[] faceVertexCounts"), triangles.iter().map(|_| 3), "")?;
    write_list(out, &head("int[] faceVertexIndices"), triangles.iter().flatten(), "")?;
    if normals.is_empty() {
        // Blender would shade a mesh with no normals as if it were round.
        let face_normal = |corners: &[u32; 3]| {
            let [a, b, c] = corners.map(|corner| points[corner as usize]);
            vector((b - a).cross(c - a).normalize_or(Vec3::Y))
        };
        let per_face = " (interpolation = \"uniform\")";
        write_list(out, &head("normal3f[] normals"), triangles.iter().map(face_normal), per_face)?;
    } else {
        write_list(out, &head("normal3f[] normals"), normals.iter().copied().map(vector), "")?;
    }
    write_list(out, &head("point3f[] points"), points.iter().copied().map(vector), "")?;
    writeln!(out, "            }}")
}

/// Writes a line with a list in brackets.
fn write_list(
    out: &mut impl Write,
    head: &str,
    items: impl Iterator<Item: std::fmt::Display>,
    tail: &str,
) -> io::Result<()> {
    write!(out, "{head}[")?;
    for (index, item) in items.enumerate() {
        write!(out, "{}{item}", if index == 0 { "" } else { ", " })?;
    }
    writeln!(out, "]{tail}")
}

fn vector(Vec3 { x, y, z }: Vec3) -> String {
    format!("({x:?}, {y:?}, {z:?})")
}

/// USD has the scalar first. An instancer's rotations are half floats, which need no more digits.
fn quaternion(rotation: Quat) -> String {
    let [x, y, z, w] = rotation.to_array();
    format!("({w:.5}, {x:.5}, {y:.5}, {z:.5})")
}

fn quoted(text: &str) -> String {
    let escape = |letter: char| match letter {
        '"' | '\\' => format!("\\{letter}"),
        _ if letter.is_ascii_control() => format!("\\{:03o}", u32::from(letter)),
        _ => letter.to_string(),
    };
    format!("\"{}\"", String::from_iter(text.chars().map(escape)))
}
