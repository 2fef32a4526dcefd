//! Tests the OBJ, STL and glTF mesh readers on files with the quirks of real exporters, and on
//! broken files.

use base64::Engine;
use serde_json::{Value, json};

use crate::support::*;

/// A unit square that faces +Y, as two triangles with unshared vertices.
const SQUARE: [[f32; 3]; 6] =
    [[0., 0., 0.], [0., 0., 1.], [1., 0., 1.], [0., 0., 0.], [1., 0., 1.], [1., 0., 0.]];

/// Saves `bytes` as the file `name`, and opens it. `SQUARE` is saved beside it as an external glTF
/// buffer.
pub fn open(name: &str, bytes: impl AsRef<[u8]>) -> Result<TriangleMesh> {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(name), bytes).unwrap();
    std::fs::write(folder.path().join("my data.bin"), bytemuck::bytes_of(&SQUARE)).unwrap();
    TriangleMesh::open(folder.path().join(name))
}

/// Returns a mesh's vertex count, its vector area, which shows the winding, and its surface area.
fn measure(mesh: Result<TriangleMesh>) -> (usize, Vec3, f32) {
    let mesh = mesh.unwrap();
    let areas = mesh.triangles().iter().map(|triangle| {
        let [a, b, c] = triangle.map(|index| mesh.vertices()[index as usize]);
        0.5 * (b - a).cross(c - a)
    });
    (mesh.vertices().len(), areas.clone().sum(), areas.map(Vec3::length).sum())
}

/// `SQUARE` as ASCII STL, with one solid per triangle and invalid normals.
pub fn text_stl() -> String {
    let vertex = |[x, y, z]: &[f32; 3]| format!("vertex {x:e} {y} {z}\n");
    let facet = |triangle: &[[f32; 3]]| {
        let corners: String = triangle.iter().map(vertex).collect();
        format!(
            "solid\nfacet normal nan 0 0\nouter loop\n{corners}endloop\nendfacet\nendsolid Faceted\n"
        )
    };
    SQUARE.chunks(3).map(facet).collect()
}

/// `SQUARE` as binary STL, with a header that starts with `solid` as an ASCII file does.
pub fn binary_stl() -> Vec<u8> {
    let facet =
        |triangle| [&[0; 12], bytemuck::cast_slice::<[f32; 3], u8>(triangle), &[0; 2]].concat();
    format!("{:80}\x02\0\0\0", "solid, but binary")
        .bytes()
        .chain(SQUARE.chunks(3).flat_map(facet))
        .collect()
}

/// `SQUARE` as glTF, under two nodes that mirror it and stretch it to 2 × 3 m. `uri` locates the
/// vertex buffer, and is `None` in a GLB file.
pub fn gltf(uri: Option<&str>) -> Value {
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "children": [1], "scale": [-2, 1, 1] }, { "mesh": 0, "scale": [1, 1, 3] }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "normalTexture": { "index": 7 } }],
        "accessors": [{ "bufferView": 0, "componentType": 5126, "count": 6, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1] }],
        "bufferViews": [{ "buffer": 0, "byteLength": 72 }],
        "buffers": [uri.map_or(json!({ "byteLength": 72 }), |uri| json!({ "byteLength": 72, "uri": uri }))],
    })
}

/// `SQUARE` as a base64 data URI.
pub fn embedded() -> String {
    let data = base64::engine::general_purpose::STANDARD.encode(bytemuck::bytes_of(&SQUARE));
    format!("data:application/octet-stream;base64,{data}")
}

/// The file of [`gltf`] in a binary container: a header, a JSON chunk and a buffer chunk.
pub fn glb() -> Vec<u8> {
    let json = format!("{:1000}", gltf(None).to_string());
    let word = |value: u32| value.to_le_bytes();
    [
        b"glTF",
        &word(2)[..],
        &word(1100),
        &word(1000),
        b"JSON",
        json.as_bytes(),
        &word(72),
        b"BIN\0",
        bytemuck::bytes_of(&SQUARE),
    ]
    .concat()
}

#[test]
fn obj_accepts_concave_faces_unused_statements_and_any_encoding() {
    let text = "# L\nmtllib gone.mtl\no é\nv 2 0 0\nv 0 0 0\nv 0 0 2.0E+0 1 0 0\nv 1 0 2\nv 1 0 1 # notch\nv 2 \\\n0 1\n\
        usemtl\ns off\nl 1 2\nf -6/9/9 -5//1 -4/1 -3 -2 -1\ng other\nf 1 1 2\nf";
    let utf16: Vec<u8> =
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let latin1: Vec<u8> = text.chars().map(|character| character as u8).collect();
    for bytes in [
        text.into(),
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        utf16,
        latin1,
    ] {
        assert_eq!(measure(open("a b.OBJ", bytes)), (6, 3.0 * Vec3::Y, 3.0));
    }
}

#[test]
fn stl_vertices_are_welded() {
    for bytes in [text_stl().into(), text_stl().to_uppercase().into(), binary_stl()] {
        assert_eq!(measure(open("a.stl", bytes)), (4, Vec3::Y, 1.0));
    }
}

#[test]
fn gltf_node_transforms_apply_to_the_mesh() {
    let text = |uri: &str| gltf(Some(uri)).to_string().into_bytes();
    for (name, bytes) in
        [("a.gltf", text(&embedded())), ("a.gltf", text("my%20data.bin")), ("a.glb", glb())]
    {
        assert_eq!(measure(open(name, bytes)), (4, 6.0 * Vec3::Y, 6.0));
    }
}

#[test]
fn a_mesh_error_names_the_file_and_the_fault() {
    let changed = |pointer: &str, value: Value| {
        let mut file = gltf(Some(&embedded()));
        *file.pointer_mut(pointer).unwrap() = value;
        file.to_string().into_bytes()
    };
    for (name, bytes, fault) in [
        ("a.obj", b"v 0 0 0\nv 1,5 0 0\n".to_vec(), "line 2"),
        ("a.obj", b"v 0 0 0\nf 1 2 3\n".to_vec(), "not there"),
        ("a.obj", b"v 0 0 0\nv 1 0 0\nv 0 nan 1\nf 1 2 3".to_vec(), "NaN"),
        ("a.obj", Vec::new(), "no triangle"),
        ("a.stl", binary_stl()[..150].to_vec(), "cut short"),
        ("a.stl", text_stl()[..170].into(), "cut short"),
        ("a.glb", glb()[..500].to_vec(), "cut short"),
        ("a.gltf", gltf(Some("gone.bin")).to_string().into(), "gone.bin"),
        ("a.gltf", changed("/accessors/0/count", json!(9)), "past the end"),
        ("a.gltf", changed("/meshes/0/primitives/0/attributes/POSITION", json!(5)), "not there"),
        ("a.gltf", changed("/nodes/0/children", json!([0])), "own ancestor"),
        ("a.fbx", Vec::new(), ".obj"),
    ] {
        let message = open(name, bytes).unwrap_err().to_string();
        assert!(message.contains(name) && message.contains(fault), "{message}");
    }
}
