//! Reads the node hierarchy and the triangles of a glTF or GLB file. The physics extensions are
//! read in `scene::gltf`.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use base64::Engine;
use glam::{Affine3A, Mat4, Vec3};
use gltf::accessor::{DataType, Dimensions};
use gltf::mesh::Mode;
use gltf::{Accessor, Document, Node, Primitive, Semantic};
use serde_json::Value;

use super::files::{Parsed, describe, read};
use super::soup::Soup;
use super::text;
use crate::model::limits::MAX_TRIANGLES;

/// The top-level lists that are dropped before validation, so that a fault in them, such as a
/// missing texture, does not matter.
const VISUAL_SECTIONS: [&str; 7] =
    ["materials", "textures", "images", "samplers", "animations", "skins", "cameras"];

const VERSION_1: &str = "it is glTF 1.0, but Flotsam reads glTF 2.0. Export or convert it to that";

/// A parsed glTF file, with its buffers.
pub struct Model {
    pub document: Document,
    pub is_animated: bool,
    /// For each node that has a perspective camera, the vertical field of view in radians.
    pub cameras: HashMap<usize, f32>,
    /// The file itself, and those of its buffers.
    pub files: Vec<PathBuf>,
    /// The nodes that have a skin.
    skinned: HashSet<usize>,
    /// A buffer that failed to load is only an error once an accessor needs it.
    buffers: Vec<Parsed<Vec<u8>>>,
}

/// A node, with its transform accumulated from the roots of a traversal.
pub struct Placed<'a> {
    pub node: Node<'a>,
    pub to_world: Affine3A,
    /// The index of the node's parent in the traversal's list.
    pub parent: Option<usize>,
}

impl Model {
    /// Parses a glTF or GLB file. External buffers are looked for relative to its `path`.
    pub fn parse(bytes: &[u8], path: &Path) -> Parsed<Self> {
        let (json, mut blob) = if bytes.starts_with(b"glTF") {
            if bytes.get(4..8) == Some(&1_u32.to_le_bytes()) {
                return Err(VERSION_1.into());
            }
            // The `gltf` crate trusts the length in the GLB header.
            let length =
                bytes.get(8..).and_then(<[u8]>::first_chunk).map(|&word| u32::from_le_bytes(word));
            if !length.is_some_and(|length| (20..=bytes.len()).contains(&(length as usize))) {
                return Err("it is cut short".into());
            }
            let glb = gltf::Glb::from_slice(bytes).map_err(|error| error.to_string())?;
            (text::decode(&glb.json)?, glb.bin.map(Vec::from))
        } else {
            (text::decode(bytes)?, None)
        };
        let mut root: Value = serde_json::from_str(json.trim_end_matches('\0'))
            .map_err(|error| format!("it is not valid JSON: {error}"))?;
        // Version 1.0 also allowed a number here.
        let version = root.pointer("/asset/version").map(Value::to_string).unwrap_or_default();
        if version.trim_matches('"').split('.').next() == Some("1") {
            return Err(VERSION_1.into());
        }
        let is_animated = root.pointer("/animations/0").is_some();
        let nodes = root.get("nodes").and_then(Value::as_array).into_iter().flatten().enumerate();
        let fov = |node: &Value| {
            root.pointer(&format!("/cameras/{}/perspective/yfov", node.get("camera")?))?.as_f64()
        };
        let cameras =
            nodes.clone().filter_map(|(index, node)| Some((index, fov(node)? as f32))).collect();
        let skinned = nodes.filter_map(|(index, node)| node.get("skin").map(|_| index)).collect();
        strip_visuals(&mut root)?;
        let root =
            serde_json::from_value(root).map_err(|error| format!("it is no glTF: {error}"))?;
        let document = Document::from_json(root).map_err(|error| error.to_string())?;
        let mut files = vec![path.to_owned()];
        let load = |buffer: gltf::Buffer| match buffer.source() {
            gltf::buffer::Source::Bin => blob.take().ok_or("its binary chunk is missing".into()),
            gltf::buffer::Source::Uri(uri) => load_uri(uri, path, &mut files),
        };
        Ok(Self {
            buffers: document.buffers().map(load).collect(),
            files,
            is_animated,
            cameras,
            skinned,
            document,
        })
    }

    /// The nodes of the default scene, or else of the first. A file with no scene gives all of its
    /// nodes.
    pub fn nodes(&self) -> Parsed<Vec<Placed<'_>>> {
        let document = &self.document;
        let roots: Vec<Node> = match document.default_scene().or(document.scenes().next()) {
            Some(scene) => scene.nodes().collect(),
            None => {
                let mut is_root = vec![true; document.nodes().len()];
                let children = document.nodes().flat_map(|node| node.children());
                children.for_each(|child| is_root[child.index()] = false);
                document.nodes().filter(|node| is_root[node.index()]).collect()
            }
        };
        self.descendants(roots)
    }

    /// These nodes and their descendants, depth first, so that a parent comes before its children.
    pub fn descendants<'a>(&self, roots: Vec<Node<'a>>) -> Parsed<Vec<Placed<'a>>> {
        let mut stack: Vec<_> = roots.into_iter().rev().map(|node| (node, None)).collect();
        let (mut placed, mut seen) = (Vec::<Placed>::new(), HashSet::new());
        while let Some((node, parent)) = stack.pop() {
            if !seen.insert(node.index()) {
                return Err(format!(
                    "node {} has two parents, or is its own ancestor",
                    node.index()
                ));
            }
            let local = Affine3A::from_mat4(Mat4::from_cols_array_2d(&node.transform().matrix()));
            let to_world = parent.map_or(local, |parent: usize| placed[parent].to_world * local);
            let children: Vec<Node> = node.children().collect();
            stack.extend(children.into_iter().rev().map(|child| (child, Some(placed.len()))));
            placed.push(Placed { node, to_world, parent });
        }
        Ok(placed)
    }

    /// Whether a skin or a morph target moves the node's mesh away from its stored shape.
    pub fn is_deformed(&self, node: &Node) -> bool {
        let weights = node.weights().or(node.mesh().and_then(|mesh| mesh.weights()));
        self.skinned.contains(&node.index())
            || weights.is_some_and(|weights| weights.iter().any(|&weight| weight != 0.0))
    }

    /// The triangles of all of the scene's meshes, in world space.
    pub fn all_triangles(&self) -> Parsed<Soup> {
        let mut soup = Soup::default();
        for Placed { node, to_world, .. } in &self.nodes()? {
            node.mesh().map_or(Ok(()), |mesh| self.add_mesh(&mut soup, &mesh, to_world))?;
            soup.end_object();
        }
        Ok(soup)
    }

    /// Appends a mesh's triangles to `soup`, after transforming them.
    pub fn add_mesh(&self, soup: &mut Soup, mesh: &gltf::Mesh, transform: &Affine3A) -> Parsed<()> {
        for primitive in mesh.primitives() {
            let mut part = self
                .read_primitive(&primitive)
                .map_err(|fault| format!("mesh {}: {fault}", mesh.index()))?;
            part.vertices
                .iter_mut()
                .for_each(|vertex| *vertex = transform.transform_point3(*vertex));
            // A mirroring transform reverses the winding.
            if transform.matrix3.determinant() < 0.0 {
                part.triangles.iter_mut().for_each(|triangle| triangle.swap(1, 2));
            }
            soup.append(part);
            if soup.triangles.len().max(soup.vertices.len() / 3) > MAX_TRIANGLES {
                return Err(format!("the limit for a mesh is {MAX_TRIANGLES} triangles"));
            }
        }
        Ok(())
    }

    /// The triangles of one primitive. Points and lines give none.
    fn read_primitive(&self, primitive: &Primitive) -> Parsed<Soup> {
        use DataType::{F32, U8, U16, U32};
        let Some(positions) = primitive.get(&Semantic::Positions) else {
            return Ok(Soup::default());
        };
        self.check_accessor(&positions, Dimensions::Vec3, &[F32])?;
        primitive.indices().map_or(Ok(()), |indices| {
            self.check_accessor(&indices, Dimensions::Scalar, &[U8, U16, U32])
        })?;

        let reader = primitive.reader(|buffer| self.buffers[buffer.index()].as_deref().ok());
        let vertices: Vec<Vec3> = reader
            .read_positions()
            .ok_or("its positions cannot be read")?
            .map(Vec3::from)
            .collect();
        let indices: Vec<u32> = match primitive.indices() {
            Some(_) => {
                reader.read_indices().ok_or("its indices cannot be read")?.into_u32().collect()
            }
            None => (0..vertices.len() as u32).collect(),
        };
        if let Some(index) = indices.iter().find(|&&index| index as usize >= vertices.len()) {
            return Err(format!("it names vertex {index}, but has {}", vertices.len()));
        }
        let triples = indices.windows(3);
        let triangles = match primitive.mode() {
            Mode::Triangles => triples.step_by(3).map(|v| [v[0], v[1], v[2]]).collect(),
            Mode::TriangleStrip => {
                triples.enumerate().map(|(k, v)| [v[k % 2], v[1 - k % 2], v[2]]).collect()
            }
            Mode::TriangleFan => triples.map(|v| [indices[0], v[1], v[2]]).collect(),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => Vec::new(),
        };
        Ok(Soup { vertices, triangles, ..Soup::default() })
    }

    /// Checks an accessor's type, and that it lies within its buffers. The `gltf` crate's reader
    /// trusts both, and would panic.
    fn check_accessor(
        &self,
        accessor: &Accessor,
        shape: Dimensions,
        types: &[DataType],
    ) -> Parsed<()> {
        let (index, size) = (accessor.index(), accessor.size());
        if accessor.dimensions() != shape || !types.contains(&accessor.data_type()) {
            return Err(format!(
                "accessor {index} has a type that cannot be read. Is it quantised?"
            ));
        } else if !(1..=3 * MAX_TRIANGLES).contains(&accessor.count()) {
            return Err(format!(
                "accessor {index} is empty, or past the limit of {MAX_TRIANGLES} triangles"
            ));
        }
        // Each range that will be read, as (view, byte offset, element count, element size).
        let mut ranges = Vec::from_iter(
            accessor.view().map(|view| (view, accessor.offset(), accessor.count(), size)),
        );
        if let Some(sparse) = accessor.sparse() {
            let (indices, values) = (sparse.indices(), sparse.values());
            ranges.push((
                indices.view(),
                indices.offset(),
                sparse.count(),
                indices.index_type().size(),
            ));
            ranges.push((values.view(), values.offset(), sparse.count(), size));
        }
        for (view, offset, count, size) in ranges {
            let buffer = self.buffers[view.buffer().index()].as_ref()?;
            let stride = view.stride().unwrap_or(size);
            let last_offset = stride.saturating_mul(count.wrapping_sub(1)).saturating_add(offset);
            let fits = stride >= size && last_offset.saturating_add(size) <= view.length();
            if !fits || view.offset().saturating_add(view.length()) > buffer.len() {
                return Err(format!("accessor {index} reaches past the end of its data"));
            }
        }
        Ok(())
    }
}

/// Removes all that only rendering needs from the file's JSON, and refuses compressed meshes.
fn strip_visuals(root: &mut Value) -> Parsed<()> {
    let root = root.as_object_mut().ok_or("it is no glTF")?;
    let required = root.remove("extensionsRequired").unwrap_or_default().to_string();
    if required.contains("_compression") {
        return Err("its meshes are compressed. Export it without Draco or meshopt".into());
    }
    root.retain(|key, _| !VISUAL_SECTIONS.contains(&key.as_str()));
    let accessors = root.get("accessors").and_then(Value::as_array).map_or(0, Vec::len) as u64;
    for scene in objects_in(root, "scenes") {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    for node in objects_in(root, "nodes") {
        node.retain(|key, _| key != "skin" && key != "camera");
    }
    for primitive in objects_in(root, "meshes").flat_map(|mesh| objects_in(mesh, "primitives")) {
        primitive.retain(|key, _| ["attributes", "indices", "mode"].contains(&key.as_str()));
        let Some(Value::Object(attributes)) = primitive.get_mut("attributes") else { continue };
        attributes.retain(|key, _| key == "POSITION");
        if attributes.values().any(|index| index.as_u64() >= Some(accessors)) {
            return Err("a mesh names an accessor that is not there".into());
        }
    }
    Ok(())
}

type JsonObject = serde_json::Map<String, Value>;

/// The objects in the array at `key`, or none if there is no such array.
fn objects_in<'a>(
    object: &'a mut JsonObject,
    key: &str,
) -> impl Iterator<Item = &'a mut JsonObject> + use<'a> {
    let list = object.get_mut(key).and_then(Value::as_array_mut);
    list.into_iter().flatten().filter_map(Value::as_object_mut)
}

/// Loads a buffer from a base64 data URI, or from a file whose name is relative to the glTF file.
/// Such a file is added to `files`.
fn load_uri(uri: &str, gltf_path: &Path, files: &mut Vec<PathBuf>) -> Parsed<Vec<u8>> {
    if let Some((_, data)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) {
        let bytes =
            base64::engine::general_purpose::STANDARD_NO_PAD.decode(data.trim_end_matches('='));
        return bytes.map_err(|error| format!("a buffer is not valid base64: {error}"));
    }
    let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    let folder = gltf_path.parent().unwrap_or(Path::new(""));
    let path = folder.join(&*name);
    files.push(path.clone());
    read(&path).map_err(|error| format!("its buffer {name}: {}", describe(&error)))
}
