// Draws colliders into the G-buffer, into the shadow map, or as translucent shapes ("glass") over
// the lit picture.
//
// A box, a sphere, a capsule or a cylinder is rasterised as its oriented bounding box. For the round
// ones the fragment shader casts a ray at the shape inside, so they are exactly round at any size.
// Hulls and meshes are rasterised as triangles. `src/render/draws.rs` pairs the entry points.

#import geometry/cylinder
#import render/coloring
#import render/triangles
#import render/id_buffer

struct ColliderVertex {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    // The same point in the collider's frame. A triangle has its normal here instead.
    @location(1) local: vec3f,
    @location(2) @interpolate(flat) rotation: vec4f,
    @location(3) @interpolate(flat) half: vec3f,
    @location(4) @interpolate(flat) radius: f32,
    @location(5) @interpolate(flat) body: u32,
    // Alpha is 0 for a static body and 1 for any other.
    @location(6) @interpolate(flat) color: vec4f,
}

// Vertex shaders for bounding boxes.

fn bounding_box_vertex(placed: PlacedCollider, corner: u32) -> ColliderVertex {
    let local = corner_signs(corner) * (placed.half + placed.radius);
    let point = placed.center + rotate(placed.rotation, local);
    return ColliderVertex(
        to_clip(point), point, local, placed.rotation, placed.half, placed.radius, placed.body, vec4f(),
    );
}

@vertex
fn opaque_box(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> ColliderVertex {
    let placed = place_collider(instance);
    var out = bounding_box_vertex(placed, corner);
    out.clip = select(out.clip, CULLED, is_cut_away(placed));
    out.color = vec4f(body_color(placed.body, instance), f32(!is_static(placed.body)));
    return out;
}

@vertex
fn shadow_box(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> ColliderVertex {
    let placed = place_collider(instance);
    var out = bounding_box_vertex(placed, corner);
    out.clip = select(to_shadow_clip(out.point), CULLED, is_cut_away(placed));
    return out;
}

@vertex
fn glass_box(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> ColliderVertex {
    return bounding_box_vertex(place_collider(instance), corner);
}

// Draws just the walls that `opaque_box` culls.
@vertex
fn cutaway_box(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> ColliderVertex {
    let placed = place_collider(instance);
    var out = bounding_box_vertex(placed, corner);
    out.clip = select(CULLED, out.clip, is_cut_away(placed));
    return out;
}

// Vertex shaders for hulls and meshes.

// A padding triangle collapses to a point, and so covers no pixels.
fn triangle_vertex(vertex: u32, instance: u32) -> ColliderVertex {
    let placed = place_collider(instance);
    let triangle = drawn_triangle(instance, vertex / 3u);
    let local = select(drawn_corner(triangle, vertex), vec3f(), triangle.is_padding);
    let point = placed.center + rotate(placed.rotation, local);
    return ColliderVertex(
        to_clip(point), point, triangle.normal, placed.rotation, placed.half, placed.radius, placed.body,
        vec4f(),
    );
}

@vertex
fn colored_triangle(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> ColliderVertex {
    var out = triangle_vertex(vertex, i);
    out.color = vec4f(body_color(out.body, i), f32(!is_static(out.body)));
    return out;
}

@vertex
fn shadow_triangle(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> ColliderVertex {
    var out = triangle_vertex(vertex, i);
    out.clip = to_shadow_clip(out.point);
    return out;
}

// Where a pixel's ray hits the collider.
struct PixelHit {
    point: vec3f,
    // In the collider's frame.
    normal: vec3f,
    // The distance to the nearest outline: an edge of a box, or on a round shape one of the seams
    // in its three coordinate planes, which make its rotation visible.
    edge_distance: f32,
    missed: bool,
}

// The fragment already lies on the box, on the face from which it is least inset.
fn hit_box(in: ColliderVertex) -> PixelHit {
    let inset = in.half - abs(in.local);
    let axis = largest_axis(-inset);
    return PixelHit(in.point, axis * signs_nonzero(in.local), min3(inset + axis * FAR), false);
}

// Intersects the line through the fragment with a cylinder. `d` is `direction` in its frame. The
// outlines are its rims, and the seams in the two coordinate planes through its axis.
fn hit_cylinder(in: ColliderVertex, direction: vec3f, d: vec3f) -> PixelHit {
    let entry = cylinder_entry(in.half, in.local, d);
    let t = select(entry.t, 0.0, entry.t == FAR);
    let local = in.local + d * t;
    let side_inset = (1.0 - length(local.xz / in.half.xz)) * min(in.half.x, in.half.z);
    let rim_distance = max(side_inset, in.half.y - abs(local.y));
    let edge_distance = min3(vec3f(abs(local.xz), rim_distance));
    return PixelHit(in.point + direction * t, entry.normal, edge_distance, entry.t == FAR);
}

// Intersects the line through the fragment with a round shape, which is a cylinder if it has no
// radius. For a capsule that is the intersection with one sphere on its axis, the one that the line
// enters first.
fn hit_round(in: ColliderVertex, direction: vec3f) -> PixelHit {
    let d = rotate(conjugate(in.rotation), direction);
    if in.radius == 0.0 {
        return hit_cylinder(in, direction, d);
    }
    // The fragment, measured from that sphere's centre.
    let origin = in.local - UP * capsule_entry_height(in.local, d, in.half.y, in.radius);

    let t_closest = -dot(origin, d);
    let closest = origin + d * t_closest;
    let half_chord_squared = in.radius * in.radius - dot(closest, closest);
    let t = t_closest - sqrt(max(half_chord_squared, 0.0));
    let seam_distance = min3(abs(in.local + d * t));
    let point = in.point + direction * t;
    return PixelHit(point, normalize(origin + d * t), seam_distance, half_chord_squared < 0.0);
}

// How much of the pixel an outline covers. Outlines fade on colliders of only a few pixels.
fn edge_coverage(in: ColliderVertex, hit: PixelHit) -> f32 {
    let width = pixel_width_at(depth_of(hit.point)) * frame.pixels_per_point;
    let facing = abs(dot(rotate(in.rotation, hit.normal), normalize(hit.point)));
    let size = max3(in.half) + in.radius;
    return saturate(1.5 - hit.edge_distance * sqrt(facing) / width) * smoothstep(1.0, 9.0, size / width);
}

// Fragment shaders for the G-buffer and the shadow map.

struct GBufferTexel {
    // In sRGB, with the alpha of `ColliderVertex.color`.
    @location(0) color: vec4f,
    // In world axes, mapped from [−1, 1] to [0, 1].
    @location(1) normal: vec4f,
    // See `render/id_buffer.wgsl`.
    @location(2) id: vec2u,
}

// For round shapes, whose depth is not that of the rasterised box.
struct GBufferTexelWithDepth {
    @location(0) color: vec4f,
    @location(1) normal: vec4f,
    @location(2) id: vec2u,
    @builtin(frag_depth) depth: f32,
}

fn gbuffer_texel(in: ColliderVertex, hit: PixelHit, edge_darkness: f32) -> GBufferTexel {
    return GBufferTexel(
        vec4f(in.color.rgb * (1.0 - edge_darkness * edge_coverage(in, hit)), in.color.a),
        vec4f(0.5 + 0.5 * rotate(in.rotation, hit.normal), 0.0),
        vec2u(in.body + 1u, bitcast<u32>(depth_of(hit.point))),
    );
}

@fragment
fn box_gbuffer(in: ColliderVertex) -> GBufferTexel {
    return gbuffer_texel(in, hit_box(in), 0.45);
}

// Meshes collide on one side only, so their back faces are drawn darker.
@fragment
fn triangle_gbuffer(in: ColliderVertex, @builtin(front_facing) is_front: bool) -> GBufferTexel {
    var texel = gbuffer_texel(in, PixelHit(in.point, select(-in.local, in.local, is_front), 1e9, false), 0.0);
    texel.color *= select(vec4f(0.5, 0.4, 0.4, 1.0), vec4f(1.0), is_front);
    return texel;
}

@fragment
fn round_gbuffer(in: ColliderVertex) -> GBufferTexelWithDepth {
    let hit = hit_round(in, normalize(in.point));
    if hit.missed || depth_of(hit.point) < frame.near {
        discard;
    }
    let texel = gbuffer_texel(in, hit, 0.25);
    return GBufferTexelWithDepth(texel.color, texel.normal, texel.id, frame.near / depth_of(hit.point));
}

@fragment
fn round_shadow(in: ColliderVertex) -> @builtin(frag_depth) f32 {
    let hit = hit_round(in, -frame.sun);
    if hit.missed {
        discard;
    }
    return to_shadow_clip(hit.point).z;
}

// Fragment shaders for glass.

// The depth test is done here, against the id buffer. Glass within half a pixel's width of an
// opaque surface is hidden too, so the CPU reference's copy of a body (`Layer::Ghosts`) does not
// show where the two coincide.
fn glass_color(in: ColliderVertex, hit: PixelHit) -> vec4f {
    let depth = depth_of(hit.point);
    let clearance = (visible_at(in.clip.xy).depth - depth) / pixel_width_at(depth);
    let opacity = mix(style.color.a, 0.6, edge_coverage(in, hit));
    return vec4f(
        style.color.rgb,
        select(opacity * saturate(clearance - 0.5), 0.0, hit.missed || depth < frame.near),
    );
}

@fragment
fn box_glass(in: ColliderVertex) -> @location(0) vec4f {
    return glass_color(in, hit_box(in));
}

@fragment
fn round_glass(in: ColliderVertex) -> @location(0) vec4f {
    return glass_color(in, hit_round(in, normalize(in.point)));
}

@fragment
fn triangle_glass(in: ColliderVertex, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return glass_color(in, PixelHit(in.point, in.local, 1e9, !is_front));
}
