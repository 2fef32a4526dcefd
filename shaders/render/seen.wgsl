// Reads the id buffer, which holds each pixel's body plus one, and its depth.

var ids: texture_2d<u32>;

struct Seen {
    body: u32,
    depth: f32,
}

fn seen_at(pixel: vec2f) -> Seen {
    let texel = textureLoad(ids, vec2i(clamp(pixel, vec2f(), frame.size - 1.0)), 0);
    return Seen(texel.x - 1u, select(bitcast<f32>(texel.y), FAR, texel.x == 0u));
}
