//! An animation as binary glTF: a node for each body, with a track for its translation and one for its
//! rotation.
//!
//! The `gltf` crate writes only what is in memory, so the two chunks are framed here. The binary one
//! has the meshes, the times, and then the tracks of one body after another.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::Path;

use glam::Vec3;
use serde::Serialize;
use serde_json::{Value, json};

use super::samples::{Sample, SampleWriter, Spill};
use super::stage::{Object, Stage};
use super::tessellate::Surface;

/// A translation and a rotation.
const POSE_BYTES: usize = 28;
/// The poses are read back for as many bodies at a time as fit in this much memory.
const BLOCK_BYTES: usize = 16 << 20;

pub struct Glb {
    stage: Stage,
    /// Seconds of the animation for each simulated second.
    time_scale: f64,
    first_time: Option<f64>,
    last_time: f32,
    sample_count: usize,
    times: Spill,
    /// Every body's pose in one sample after another.
    poses: Spill,
    /// For each body, its latest pose, and when it was first found removed.
    latest: Vec<([f32; 7], Option<f32>)>,
}

impl Glb {
    pub fn new(path: &Path, stage: Stage, speed: f64) -> io::Result<Self> {
        Ok(Self {
            latest: vec![Default::default(); stage.animated.len()],
            stage,
            time_scale: speed.recip(),
            first_time: None,
            last_time: -1.0,
            sample_count: 0,
            times: Spill::beside(path)?,
            poses: Spill::beside(path)?,
        })
    }

    /// The most samples that fit in a file, whose length is a 32-bit number. A gigabyte is left for the
    /// meshes and the JSON.
    pub fn max_samples(bodies: usize) -> u64 {
        (3 << 30) / (bodies * POSE_BYTES + 4) as u64
    }
}

impl SampleWriter for Glb {
    fn add(&mut self, sample: &Sample) -> io::Result<()> {
        let elapsed = sample.time - *self.first_time.get_or_insert(sample.time);
        // The times must rise, however coarse an `f32` has become.
        self.last_time = ((elapsed * self.time_scale) as f32).max(self.last_time.next_up());
        self.times.push(self.last_time)?;
        for ((pose, removed_at), state) in self.latest.iter_mut().zip(sample.states) {
            match state {
                Some(state) => {
                    state.position.write_to_slice(pose);
                    state.rotation.write_to_slice(&mut pose[3..]);
                }
                None => _ = removed_at.get_or_insert(self.last_time),
            }
            self.poses.push(*pose)?;
        }
        self.sample_count += 1;
        Ok(())
    }

    fn finish(self: Box<Self>, out: &mut BufWriter<File>) -> io::Result<()> {
        let (mut document, bodies) = (Document::new(&self.stage), self.latest.len());
        let removals = Vec::from_iter(self.latest.iter().map(|&(_, removed_at)| removed_at));
        let mut tail_bytes = 0;
        if bodies > 0 {
            tail_bytes = document.animate(self.sample_count, self.last_time, &removals);
        }
        let binary = std::mem::take(&mut document.binary);
        let binary_bytes = binary.len() + tail_bytes;
        document.buffers.extend((binary_bytes > 0).then(|| json!({ "byteLength": binary_bytes })));
        let mut text = serde_json::to_vec(&document)?;
        text.resize(text.len().next_multiple_of(4), b' ');

        let length = |bytes: usize| {
            let too_long = |_| io::Error::other("the limit for a .glb file is 4 GiB");
            u32::try_from(bytes).map(u32::to_le_bytes).map_err(too_long)
        };
        let total = 20 + text.len() + if binary_bytes > 0 { 8 + binary_bytes } else { 0 };
        let header = [*b"glTF", length(2)?, length(total)?, length(text.len())?, *b"JSON"];
        out.write_all(header.as_flattened())?;
        out.write_all(&text)?;
        if binary_bytes > 0 {
            out.write_all([length(binary_bytes)?, *b"BIN\0"].as_flattened())?;
            out.write_all(&binary)?;
        }
        if bodies > 0 {
            self.times.copy_to(out)?;
            write_tracks(self.poses.rewound()?, bodies, self.sample_count, out)?;
        }
        Ok(())
    }
}

/// Transposes the poses: writes all translations of one body, then its rotations, and so on.
fn write_tracks(
    mut poses: File,
    bodies: usize,
    samples: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    let (block_bodies, mut block) = (BLOCK_BYTES / (samples * POSE_BYTES), Vec::new());
    if block_bodies == 0 {
        return write_long_tracks(poses, bodies, samples, out);
    }
    for first in (0..bodies).step_by(block_bodies) {
        let row_bytes = block_bodies.min(bodies - first) * POSE_BYTES;
        block.resize(samples * row_bytes, 0);
        for (sample, row) in block.chunks_mut(row_bytes).enumerate() {
            poses.seek(SeekFrom::Start(((sample * bodies + first) * POSE_BYTES) as u64))?;
            poses.read_exact(row)?;
        }
        for start in (0..row_bytes).step_by(POSE_BYTES) {
            for part in [start..start + 12, start + 12..start + POSE_BYTES] {
                block.chunks(row_bytes).try_for_each(|row| out.write_all(&row[part.clone()]))?;
            }
        }
    }
    Ok(())
}

/// The same where not even one body's poses fit in a block. It reads the file once for each track.
fn write_long_tracks(
    poses: File,
    bodies: usize,
    samples: usize,
    out: &mut impl Write,
) -> io::Result<()> {
    let (mut poses, mut pose) = (BufReader::new(poses), [0; POSE_BYTES]);
    for (body, part) in (0..bodies).flat_map(|body| [(body, 0..12), (body, 12..POSE_BYTES)]) {
        poses.seek(SeekFrom::Start((body * POSE_BYTES) as u64))?;
        for _ in 0..samples {
            poses.read_exact(&mut pose)?;
            poses.seek_relative(((bodies - 1) * POSE_BYTES) as i64)?;
            out.write_all(&pose[part.clone()])?;
        }
    }
    Ok(())
}

/// The JSON chunk. What there is one of for each body is kept as text, which takes a tenth of the memory
/// of a `Value`. glTF allows no empty list.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Document {
    asset: Value,
    scene: u32,
    scenes: [Value; 1],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    nodes: Vec<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    meshes: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    materials: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    animations: Vec<Animation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    accessors: Vec<Text>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    buffer_views: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    buffers: Vec<Value>,
    /// The binary chunk, up to the times.
    #[serde(skip)]
    binary: Vec<u8>,
}

#[derive(Default, Serialize)]
struct Animation {
    channels: Vec<Text>,
    samplers: Vec<Text>,
}

type Text = Box<serde_json::value::RawValue>;

fn text(value: Value) -> Text {
    serde_json::value::to_raw_value(&value).expect("a value is valid JSON")
}

/// OpenGL's constants, which glTF uses.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTICES: u32 = 34962;
const INDICES: u32 = 34963;

impl Document {
    fn new(stage: &Stage) -> Self {
        let generator = concat!("Flotsam ", env!("CARGO_PKG_VERSION"));
        let asset = json!({ "version": "2.0", "generator": generator });
        let mut document = Self { asset, ..Self::default() };
        let shapes: Vec<Vec<Value>> = (stage.shapes.iter())
            .map(|surfaces| surfaces.iter().map(|surface| document.primitive(surface)).collect())
            .collect();
        let meshes = Vec::from_iter(stage.prototypes.iter().map(|prototype| {
            let primitives = &shapes[prototype.shape];
            (!primitives.is_empty()).then(|| document.mesh(primitives.clone(), prototype.color))
        }));
        for Object { name, prototype, pose } in stage.animated.iter().chain(&stage.fixed) {
            let mut node =
                json!({ "name": name, "translation": pose.position, "rotation": pose.rotation });
            if let Some(mesh) = meshes[*prototype] {
                node["mesh"] = mesh.into();
            }
            document.nodes.push(text(node));
        }
        document.scenes[0] = match document.nodes.len() {
            0 => json!({}),
            count => json!({ "nodes": Vec::from_iter(0..count) }),
        };
        document
    }

    fn primitive(&mut self, Surface { points, normals, triangles }: &Surface) -> Value {
        let [min, max] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick));
        let vectors = json!({ "type": "VEC3", "componentType": FLOAT });
        let bounded = json!({ "type": "VEC3", "componentType": FLOAT, "min": min, "max": max });
        let mut attributes = json!({ "POSITION": self.store(points, bounded, Some(VERTICES)) });
        if !normals.is_empty() {
            attributes["NORMAL"] = self.store(normals, vectors, Some(VERTICES)).into();
        }
        let scalars = json!({ "type": "SCALAR", "componentType": UNSIGNED_INT });
        let indices = self.store(triangles.as_flattened(), scalars, Some(INDICES));
        json!({ "attributes": attributes, "indices": indices })
    }

    fn mesh(&mut self, mut primitives: Vec<Value>, color: Vec3) -> usize {
        let material = json!({
            "baseColorFactor": color.extend(1.0),
            "metallicFactor": 0,
            "roughnessFactor": 0.7,
        });
        let material = push(&mut self.materials, json!({ "pbrMetallicRoughness": material }));
        primitives.iter_mut().for_each(|primitive| primitive["material"] = material.into());
        push(&mut self.meshes, json!({ "primitives": primitives }))
    }

    /// Appends these elements to the binary chunk, and returns the index of their accessor.
    fn store<T: bytemuck::Pod>(
        &mut self,
        elements: &[T],
        mut accessor: Value,
        target: Option<u32>,
    ) -> usize {
        accessor["bufferView"] = self.view(size_of_val(elements), target).into();
        accessor["count"] = elements.len().into();
        self.binary.extend(bytemuck::cast_slice(elements));
        push(&mut self.accessors, text(accessor))
    }

    /// A view of the bytes that come next in the binary chunk.
    fn view(&mut self, bytes: usize, target: Option<u32>) -> usize {
        let mut view = json!({ "buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes });
        if let Some(target) = target {
            view["target"] = target.into();
        }
        push(&mut self.buffer_views, view)
    }

    /// Adds the tracks of the first nodes, which have a time of removal each or none. Returns the bytes of
    /// the times and the poses, which must follow `binary`.
    fn animate(&mut self, samples: usize, last_time: f32, removals: &[Option<f32>]) -> usize {
        let mut animation = Animation::default();
        let mut add = |node: usize, path: &str, sampler: Value| {
            let sampler = push(&mut animation.samplers, text(sampler));
            let target = json!({ "node": node, "path": path });
            animation.channels.push(text(json!({ "sampler": sampler, "target": target })));
        };
        let times_until = |last: f32| json!({ "type": "SCALAR", "componentType": FLOAT, "min": [0], "max": [last] });
        // glTF cannot hide a node, so a body that has been removed shrinks to nothing.
        for (node, time) in removals.iter().enumerate().filter_map(|(k, time)| Some((k, (*time)?)))
        {
            let input = self.store(&[0.0, time], times_until(time), None);
            let vectors = json!({ "type": "VEC3", "componentType": FLOAT });
            let output = self.store(&[Vec3::ONE, Vec3::ZERO], vectors, None);
            add(
                node,
                "scale",
                json!({ "input": input, "output": output, "interpolation": "STEP" }),
            );
        }

        let bytes = samples * (4 + removals.len() * POSE_BYTES);
        let (view, mut offset) = (self.view(bytes, None), 0);
        let mut next_track = |mut accessor: Value, floats: usize| {
            accessor["bufferView"] = view.into();
            (accessor["byteOffset"], accessor["count"]) = (offset.into(), samples.into());
            offset += 4 * floats * samples;
            push(&mut self.accessors, text(accessor))
        };
        let input = next_track(times_until(last_time), 1);
        for node in 0..removals.len() {
            for (path, kind, floats) in [("translation", "VEC3", 3), ("rotation", "VEC4", 4)] {
                let output = next_track(json!({ "type": kind, "componentType": FLOAT }), floats);
                add(node, path, json!({ "input": input, "output": output }));
            }
        }
        self.animations.push(animation);
        bytes
    }
}

/// Appends an item, and returns its index.
fn push<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_tracks_are_transposed_as_short_ones_are() {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(&Vec::from_iter(0..6 * POSE_BYTES as u8)).unwrap();
        let (mut short, mut long) = (Vec::new(), Vec::new());
        write_tracks(file.try_clone().unwrap(), 2, 3, &mut short).unwrap();
        write_long_tracks(file, 2, 3, &mut long).unwrap();
        assert_eq!((short.len(), short[12]), (6 * POSE_BYTES, 56));
        assert_eq!(short, long);
    }
}
