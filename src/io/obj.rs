use std::io::Cursor;

use glam::Vec3;
use tobj::LoadError;

use super::text::line_before;
use super::{Parsed, Soup};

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
        let (mut rest, mut triangles) = (&mesh.indices[..], Vec::new());
        for arity in mesh.face_arities.into_iter().chain(std::iter::repeat(3)) {
            let Some(face) = rest.split_off(..arity as usize) else { break };
            triangles.extend(triangulate(face, &vertices));
        }
        soup.append(Soup { vertices, triangles });
    }
    Ok(soup)
}

/// Leaves out what a collider has no use for, so that a fault there does not matter. Lines keep
/// their numbers.
fn geometry_only(text: &str) -> String {
    let (mut kept, mut statement) = (String::new(), String::new());
    for line in text.lines().chain([""]) {
        let line = line.split('#').next().unwrap_or("").trim_end();
        statement.extend([line.trim_end_matches('\\'), " "]);
        if !line.ends_with('\\') {
            let words = statement.split_whitespace();
            match words.clone().next() {
                Some("v") => kept.extend(words.take(4).flat_map(|word| [word, " "])),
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

/// A fan would cover the notch of a concave face.
fn triangulate(face: &[u32], vertices: &[Vec3]) -> Vec<[u32; 3]> {
    if face.len() <= 3 {
        return Vec::from_iter(face.first_chunk().copied());
    }
    let arm = |index: u32| (vertices[index as usize] - vertices[face[0] as usize]).as_dvec3();
    let area: glam::DVec3 = face.windows(2).map(|edge| arm(edge[0]).cross(arm(edge[1]))).sum();
    let Some(normal) = area.try_normalize() else {
        return face[1..].windows(2).map(|edge| [face[0], edge[0], edge[1]]).collect();
    };
    let (u, v) = normal.any_orthonormal_pair();
    let mut ears: Vec<u32> = Vec::new();
    let outline = face.iter().map(|&index| [arm(index).dot(u), arm(index).dot(v)]);
    earcut::Earcut::new().earcut(outline, &[], &mut ears);
    let facing_front = |ear: &[u32]| {
        let [a, b, c] = [0, 1, 2].map(|k| face[ear[k] as usize]);
        if (arm(b) - arm(a)).cross(arm(c) - arm(a)).dot(normal) < 0.0 {
            [a, c, b]
        } else {
            [a, b, c]
        }
    };
    ears.chunks_exact(3).map(facing_front).collect()
}
