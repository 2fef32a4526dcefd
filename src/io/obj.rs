//! Parses the vertices and faces of Wavefront OBJ files.

use std::io::Cursor;

use glam::Vec3;
use tobj::LoadError;

use super::files::Parsed;
use super::soup::Soup;
use super::text::line_before;

/// Parses an OBJ file. All of its objects go into one soup.
pub fn parse(text: &str) -> Parsed<Soup> {
    let text = geometry_only(text);
    let mut reader = Cursor::new(text.as_bytes());
    let options =
        tobj::LoadOptions { ignore_points: true, ignore_lines: true, ..Default::default() };
    let (models, _) = tobj::load_obj_buf(&mut reader, &options, |_| Err(LoadError::OpenFileFailed))
        .map_err(|error| match error {
            LoadError::FaceVertexOutOfBounds => "a face names a vertex that is not there".into(),
            _ => format!("{}: {error}", line_before(&text, reader.position())),
        })?;
    let mut soup = Soup::default();
    for tobj::Model { mesh, .. } in models {
        let vertices: Vec<Vec3> = mesh.positions.chunks_exact(3).map(Vec3::from_slice).collect();
        let (mut remaining, mut triangles) = (&mesh.indices[..], Vec::new());
        // `tobj` leaves `face_arities` empty when every face is a triangle.
        for arity in mesh.face_arities.into_iter().chain(std::iter::repeat(3)) {
            let Some(face) = remaining.split_off(..arity as usize) else { break };
            triangles.extend(triangulate(face, &vertices));
        }
        soup.append(Soup { vertices, triangles, ..Soup::default() });
        soup.end_object();
    }
    Ok(soup)
}

/// Keeps only objects, vertex positions and the vertex indices of faces, so that a fault in a material,
/// a normal or a texture coordinate does not matter.
///
/// Lines that end in a backslash are joined to the next. Line numbers are kept, for error messages.
fn geometry_only(text: &str) -> String {
    let (mut kept, mut statement) = (String::new(), String::new());
    let has_objects = text.lines().any(|line| line.split_whitespace().next() == Some("o"));
    for line in text.lines().chain([""]) {
        let line = line.split('#').next().unwrap_or("").trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') {
            let words = statement.split_whitespace();
            match words.clone().next() {
                Some("v") => kept.extend(words.take(4).flat_map(|word| [word, " "])),
                // A file that has objects uses its groups for materials.
                Some("o") => kept.push_str("o object"),
                Some("g") if !has_objects => kept.push_str("o group"),
                Some("f") => {
                    kept.extend(words.flat_map(|word| [word.split('/').next().unwrap_or(""), " "]))
                }
                _ => {}
            }
            statement.clear();
        }
        kept.push('\n');
    }
    kept
}

/// Triangulates a polygon by ear clipping in its plane. A fan would cover the notch of a concave
/// face.
fn triangulate(face: &[u32], vertices: &[Vec3]) -> Vec<[u32; 3]> {
    if face.len() <= 3 {
        return Vec::from_iter(face.first_chunk().copied());
    }
    let from_first =
        |index: u32| (vertices[index as usize] - vertices[face[0] as usize]).as_dvec3();
    let area: glam::DVec3 =
        face.windows(2).map(|edge| from_first(edge[0]).cross(from_first(edge[1]))).sum();
    // A face with no area has no plane to project onto, and gets a fan.
    let Some(normal) = area.try_normalize() else {
        return face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]).collect();
    };
    let (u, v) = normal.any_orthonormal_pair();
    let mut ears: Vec<u32> = Vec::new();
    let outline = face.iter().map(|&index| [from_first(index).dot(u), from_first(index).dot(v)]);
    earcut::Earcut::new().earcut(outline, &[], &mut ears);
    // Each triangle gets the winding of the face.
    let facing_front = |ear: &[u32]| {
        let [a, b, c] = [0, 1, 2].map(|k| face[ear[k] as usize]);
        if (from_first(b) - from_first(a)).cross(from_first(c) - from_first(a)).dot(normal) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    ears.chunks_exact(3).map(facing_front).collect()
}
