// Vertex shaders for the debug views of bodies: wireframes, contacts, centres of mass and of
// buoyancy, floaters and attractors. `render/lines.wgsl` explains instances and segments.

#import broadphase/manifold_slots
#import water/basins
#import water/waves
#import render/triangles
#import render/lines

// The outline of a box, a sphere, a capsule or a cylinder.
@vertex
fn wireframe(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> LineVertex {
    let placed = place_collider(instance);
    var ends = capsule_loop_edge(segment_of(vertex), placed.radius, placed.half.y);
    if colliders[instances[instance].collider].geometry_offset == CYLINDER {
        ends = cylinder_edge(segment_of(vertex), placed.half);
    } else if placed.radius == 0.0 {
        let signs = cube_edge(segment_of(vertex));
        ends = mat2x3f(signs[0] * placed.half, signs[1] * placed.half);
    }
    let start = placed.center + rotate(placed.rotation, ends[0]);
    let end = placed.center + rotate(placed.rotation, ends[1]);
    return thin_line(vertex, start, end, style.color.rgb);
}

// The wireframe of a mesh or a hull. Only the first edge of a hull's triangle is an edge of the
// hull.
@vertex
fn triangle_edge(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> LineVertex {
    let placed = place_collider(instance);
    let edges_per_triangle = select(1u, 3u, has(colliders[instances[instance].collider].flags, COLLIDER_MESH));
    let triangle = drawn_triangle(instance, segment_of(vertex) / edges_per_triangle);
    if triangle.is_padding {
        return no_line();
    }
    let k = segment_of(vertex) % edges_per_triangle;
    let start = placed.center + rotate(placed.rotation, drawn_corner(triangle, k));
    let end = placed.center + rotate(placed.rotation, drawn_corner(triangle, k + 1u));
    return thin_line(vertex, start, end, style.color.rgb);
}

// Two segments for each of the four points of pair i's manifold: the normal, and a dot that is
// white if the point has no impulse. The normal's length goes with the square root of the force,
// and is half a typical body's size under that body's weight.
@vertex
fn contact(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    if i >= status.pair_count {
        return no_line();
    }
    let manifold = manifolds[manifold_slot(i)];
    // A dot product with this mask picks the point's lane from the manifold's vectors.
    let lane = vec4f(vec4u(segment_of(vertex) / 2u) == vec4u(0u, 1u, 2u, 3u));
    if !has(manifold.flags, MANIFOLD_TOUCHING) || dot(manifold.built_separation, lane) > 0.5 * FAR {
        return no_line();
    }
    let point = center_of_mass(pairs[i].body_a) + manifold.arm_a
        + manifold.tangent * dot(manifold.u, lane)
        + cross(manifold.normal, manifold.tangent) * dot(manifold.v, lane);
    if segment_of(vertex) % 2u == 1u {
        let color = select(vec3f(1.0), style.color.rgb, dot(manifold.normal_impulse, lane) > 0.0);
        return dot_marker(vertex, point, color);
    }
    // After a bounce only the total impulse is known, so the points share it equally.
    let weights = select(
        manifold.normal_impulse,
        vec4f(manifold.built_separation < vec4f(0.5 * FAR)),
        sum4(manifold.normal_impulse) <= 0.0,
    );
    let force = manifold.total_impulse / params.timestep * dot(weights, lane) / sum4(weights);
    let size = frame.typical_size * min(0.5 * sqrt(force / (frame.typical_mass * STANDARD_GRAVITY)), 5.0);
    // The normal is drawn upward, whichever body is A.
    let tip = point + manifold.normal * (sign_nonzero(manifold.normal.y) * size);
    return thin_line(vertex, point, tip, style.color.rgb);
}

// A dot at a dynamic body's centre of mass.
@vertex
fn mass_center(@builtin(vertex_index) vertex: u32, @builtin(instance_index) body: u32) -> LineVertex {
    if !has(bodies[body].flags, BODY_DYNAMIC) {
        return no_line();
    }
    return dot_marker(vertex, center_of_mass(body), style.color.rgb);
}

// A line from the centre of mass to the centre of buoyancy, and a dot there.
@vertex
fn buoyancy_center(@builtin(vertex_index) vertex: u32, @builtin(instance_index) body: u32) -> LineVertex {
    if !has(bodies[body].flags, BODY_DYNAMIC) || buoyancy_states[body].volume <= 0.0 {
        return no_line();
    }
    let point = center_of_mass(body) + buoyancy_states[body].moment / buoyancy_states[body].volume;
    if segment_of(vertex) == 0u {
        return thin_line(vertex, center_of_mass(body), point, style.color.rgb);
    }
    return dot_marker(vertex, point, style.color.rgb);
}

// A dot at a floater, which is red while it is out of the water.
@vertex
fn floater(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    let point = point_on(floaters[i].body, bodies[floaters[i].body].center_of_mass + floaters[i].offset);
    enter_world_of(floaters[i].body);
    let position = frame.eye + point - tile_offset(world_index);
    let basin = basin_at(position, 0.0);
    let is_submerged = position.y < basin.level + sample_surface(position.xz, vec3f(), basin.wave_count).height;
    return wide_line(vertex, point, point, select(vec3f(1.0, 0.3, 0.2), style.color.rgb, is_submerged), 9.0);
}

// Three circles at an attractor's range, and a dot at its centre. If the range is unlimited, the
// circles are dashed and lie just outside the body.
@vertex
fn attractor_range(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> LineVertex {
    let attractor = attractors[i];
    let center = point_on(attractor.body, bodies[attractor.body].center_of_mass + attractor.offset);
    let segment = segment_of(vertex);
    let is_unlimited = attractor.range >= FAR;
    if segment == 3u * LOOP_SEGMENTS {
        return wide_line(vertex, center, center, style.color.rgb, 12.0);
    }
    let radius =
        select(attractor.range, 1.25 * max(bodies[attractor.body].radius, frame.typical_size), is_unlimited);
    let ends = capsule_loop_edge(segment, radius, 0.0);
    // A dash is the first half of its segment.
    return thin_line(
        vertex, center + ends[0], center + mix(ends[1], ends[0], 0.5 * f32(is_unlimited)), style.color.rgb,
    );
}
