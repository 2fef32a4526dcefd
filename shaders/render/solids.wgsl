// Draws each collider as the eight corners of its box. A sphere or a capsule is traced inside that
// box, pixel by pixel, so it is exactly round at any size. Hulls and meshes are drawn facet by facet.

#import render/coloring
#import render/facets
#import render/seen

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) point: vec3f,
    // The same point in the collider's frame. For a facet, its normal there.
    @location(1) local: vec3f,
    @location(2) @interpolate(flat) rotation: vec4f,
    @location(3) @interpolate(flat) half: vec3f,
    @location(4) @interpolate(flat) radius: f32,
    @location(5) @interpolate(flat) body: u32,
    // Alpha is zero for a static body.
    @location(6) @interpolate(flat) color: vec4f,
}

fn corner_of(p: Placed, corner: u32) -> Fragment {
    let local = corner_signs(corner) * (p.half + p.radius);
    let point = p.center + rotate(p.rotation, local);
    return Fragment(clip_of(point), point, local, p.rotation, p.half, p.radius, p.body, vec4f());
}

@vertex
fn opaque(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let p = place(instance);
    var out = corner_of(p, corner);
    out.clip = select(out.clip, NOWHERE, is_cut_away(p));
    out.color = vec4f(color_of(p.body), f32(!is_static(p.body)));
    return out;
}

@vertex
fn from_sun(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let p = place(instance);
    var out = corner_of(p, corner);
    out.clip = select(sun_clip_of(out.point), NOWHERE, is_cut_away(p));
    return out;
}

@vertex
fn glass(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Fragment {
    return corner_of(place(instance), corner);
}

@vertex
fn cut_away(@builtin(vertex_index) corner: u32, @builtin(instance_index) instance: u32) -> Fragment {
    let p = place(instance);
    var out = corner_of(p, corner);
    out.clip = select(NOWHERE, out.clip, is_cut_away(p));
    return out;
}

fn facet_corner(vertex: u32, instance: u32) -> Fragment {
    let p = place(instance);
    let own = facet_of(instance, vertex / 3u);
    let point = p.center + rotate(p.rotation, select(corner_at(own, vertex), vec3f(), own.is_absent));
    return Fragment(clip_of(point), point, own.normal, p.rotation, p.half, p.radius, p.body, vec4f());
}

@vertex
fn facet(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    var out = facet_corner(vertex, instance);
    out.color = vec4f(color_of(out.body), f32(!is_static(out.body)));
    return out;
}

@vertex
fn facet_from_sun(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Fragment {
    var out = facet_corner(vertex, instance);
    out.clip = sun_clip_of(out.point);
    return out;
}

struct Spot {
    point: vec3f,
    // In the collider's frame.
    normal: vec3f,
    // How far away the nearest edge or seam is.
    to_edge: f32,
    missed: bool,
}

fn hit_box(in: Fragment) -> Spot {
    let inset = in.half - abs(in.local);
    let axis = largest_axis(-inset);
    return Spot(in.point, axis * signs_nonzero(in.local), min3(inset + axis * FAR), false);
}

fn hit_round(in: Fragment, direction: vec3f) -> Spot {
    let d = rotate(conjugate(in.rotation), direction);
    let start = in.local - UP * capsule_entry_height(in.local, d, in.half.y, in.radius);

    let middle = -dot(start, d);
    let miss = start + d * middle;
    let chord_squared = in.radius * in.radius - dot(miss, miss);
    let travel = middle - sqrt(max(chord_squared, 0.0));
    let to_seam = min3(abs(in.local + d * travel));
    return Spot(in.point + direction * travel, normalize(start + d * travel), to_seam, chord_squared < 0.0);
}

// How much of an edge's line a pixel holds. Lines fade on what is only a few pixels large.
fn edge_cover(in: Fragment, hit: Spot) -> f32 {
    let width = footprint(depth_of(hit.point)) * frame.pixels_per_point;
    let facing = abs(dot(rotate(in.rotation, hit.normal), normalize(hit.point)));
    let size = max3(in.half) + in.radius;
    return saturate(1.5 - hit.to_edge * sqrt(facing) / width) * smoothstep(1.0, 9.0, size / width);
}

struct Surface {
    @location(0) color: vec4f,
    @location(1) normal: vec4f,
    @location(2) id: vec2u,
}

struct TracedSurface {
    @location(0) color: vec4f,
    @location(1) normal: vec4f,
    @location(2) id: vec2u,
    @builtin(frag_depth) depth: f32,
}

fn surface_of(in: Fragment, hit: Spot, edge_darkness: f32) -> Surface {
    return Surface(
        vec4f(in.color.rgb * (1.0 - edge_darkness * edge_cover(in, hit)), in.color.a),
        vec4f(0.5 + 0.5 * rotate(in.rotation, hit.normal), 0.0),
        vec2u(in.body + 1u, bitcast<u32>(depth_of(hit.point))),
    );
}

@fragment
fn box_surface(in: Fragment) -> Surface {
    return surface_of(in, hit_box(in), 0.45);
}

// The back of a mesh, which stops nothing, is dark.
@fragment
fn facet_surface(in: Fragment, @builtin(front_facing) is_front: bool) -> Surface {
    var surface = surface_of(in, Spot(in.point, select(-in.local, in.local, is_front), 1e9, false), 0.0);
    surface.color *= select(vec4f(0.5, 0.4, 0.4, 1.0), vec4f(1.0), is_front);
    return surface;
}

@fragment
fn round_surface(in: Fragment) -> TracedSurface {
    let hit = hit_round(in, normalize(in.point));
    if hit.missed || depth_of(hit.point) < frame.near {
        discard;
    }
    let surface = surface_of(in, hit, 0.25);
    return TracedSurface(surface.color, surface.normal, surface.id, frame.near / depth_of(hit.point));
}

@fragment
fn round_shadow(in: Fragment) -> @builtin(frag_depth) f32 {
    let hit = hit_round(in, -frame.sun);
    if hit.missed {
        discard;
    }
    return sun_clip_of(hit.point).z;
}

// Glass that lies in a body's own surface does not show.
fn tint(in: Fragment, hit: Spot) -> vec4f {
    let depth = depth_of(hit.point);
    let clearance = (seen_at(in.clip.xy).depth - depth) / footprint(depth);
    let opacity = mix(ink.color.a, 0.6, edge_cover(in, hit));
    return vec4f(ink.color.rgb, select(opacity * saturate(clearance - 0.5), 0.0, hit.missed || depth < frame.near));
}

@fragment
fn box_glass(in: Fragment) -> @location(0) vec4f {
    return tint(in, hit_box(in));
}

@fragment
fn round_glass(in: Fragment) -> @location(0) vec4f {
    return tint(in, hit_round(in, normalize(in.point)));
}

@fragment
fn facet_glass(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    return tint(in, Spot(in.point, in.local, 1e9, !is_front));
}
