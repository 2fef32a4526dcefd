// Reads the G-buffer's id texture, which says what is visible at each pixel.

// x is the body's slot plus one, or 0 for the background. y holds the bits of the depth.
var ids: texture_2d<u32>;

// The nearest opaque surface at a pixel. The background has the body NONE and the depth FAR.
struct VisibleSurface {
    body: u32,
    depth: f32,
}

fn visible_at(pixel: vec2f) -> VisibleSurface {
    let texel = textureLoad(ids, vec2i(clamp(pixel, vec2f(), frame.size - 1.0)), 0);
    return VisibleSurface(texel.x - 1u, select(bitcast<f32>(texel.y), FAR, texel.x == 0u));
}
