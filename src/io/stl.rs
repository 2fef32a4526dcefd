//! Parses STL files, both binary and text.

use std::io::Cursor;

use glam::Vec3;

use super::files::Parsed;
use super::soup::Soup;
use super::text::decode_loosely;

/// A binary file has a header, a `u32` count of facets, and then the facets.
const HEADER_BYTES: usize = 80;
const FACET_BYTES: usize = 50;

/// Parses an STL file. Many binary files begin with `solid`, as text files do, so a file counts as
/// binary if it is long enough for the number of facets that it declares.
pub fn parse(mut bytes: Vec<u8>) -> Parsed<Soup> {
    let count = bytes
        .get(HEADER_BYTES..)
        .and_then(<[u8]>::first_chunk)
        .map(|&word| u32::from_le_bytes(word));
    let size = count.map(|count| HEADER_BYTES + 4 + FACET_BYTES * count as usize);
    if let Some(size) = size.filter(|&size| size <= bytes.len()) {
        bytes.truncate(size);
        // A blank header keeps `stl_io` from taking the file for text.
        bytes[..HEADER_BYTES].fill(0);
        return read_facets(&bytes);
    }
    let text = decode_loosely(&bytes).to_lowercase();
    if !text.trim_start().starts_with("solid") || text.trim_end_matches('\0').contains('\0') {
        return Err(match count {
            Some(count) => format!("it is cut short, or no STL: it promises {count} triangles"),
            None => "it is too short for an STL file".into(),
        });
    } else if text.rfind("endsolid") < text.rfind("vertex ") {
        return Err("it is cut short: `endsolid` is missing".into());
    }
    // `stl_io` would stop after the first solid, and refuse a normal that is not a number. So the
    // text is rewritten as one solid with zero normals.
    let lines = text.lines().filter_map(|line| match line.split_whitespace().next()? {
        "solid" | "endsolid" | "color" => None,
        "facet" => Some("facet normal 0 0 0"),
        _ => Some(line.trim_matches(['\0', '\u{1a}'])),
    });
    let lines: Vec<&str> = ["solid all"].into_iter().chain(lines).chain(["endsolid all"]).collect();
    read_facets(lines.join("\n").as_bytes())
}

fn read_facets(bytes: &[u8]) -> Parsed<Soup> {
    let (mut reader, mut soup) = (Cursor::new(bytes), Soup::default());
    let facets = stl_io::create_stl_reader(&mut reader).map_err(|error| error.to_string())?;
    for (index, facet) in (0..).zip(facets) {
        let facet = facet.map_err(|error| format!("facet {}: {error}", index + 1))?;
        soup.vertices.extend(facet.vertices.map(|vertex| Vec3::from(vertex.0)));
        soup.triangles.push([0, 1, 2].map(|k| 3 * index + k));
    }
    Ok(soup)
}
