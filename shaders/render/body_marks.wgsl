// The debug views of bodies and their contacts.

#import broadphase/manifold_slots
#import forces/waves
#import render/facets
#import render/stroke

@vertex
fn wireframe(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Stroke {
    let p = place(instance);
    var ends = loop_edge(segment_of(vertex), p.radius, p.half.y);
    if p.radius == 0.0 {
        let signs = box_edge(segment_of(vertex));
        ends = mat2x3f(signs[0] * p.half, signs[1] * p.half);
    }
    return line(vertex, p.center + rotate(p.rotation, ends[0]), p.center + rotate(p.rotation, ends[1]), ink.color.rgb);
}

// All three edges of a mesh's facet, and the first of a hull's.
@vertex
fn facet_edge(@builtin(vertex_index) vertex: u32, @builtin(instance_index) instance: u32) -> Stroke {
    let p = place(instance);
    let edges = select(1u, 3u, has(colliders[instances[instance]].flags, COLLIDER_MESH));
    let facet = facet_of(instance, segment_of(vertex) / edges);
    if facet.is_absent {
        return no_stroke();
    }
    let k = segment_of(vertex) % edges;
    return line(vertex, p.center + rotate(p.rotation, corner_at(facet, k)), p.center + rotate(p.rotation, corner_at(facet, k + 1u)), ink.color.rgb);
}

// For each of the four points a normal, and then a dot. A point that carries a typical body's weight
// has a normal of half that body's size, and the length goes with the square root.
@vertex
fn contact(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    if i >= status.pair_count {
        return no_stroke();
    }
    let m = manifolds[slot_of(i)];
    let which = vec4f(vec4u(segment_of(vertex) / 2u) == vec4u(0u, 1u, 2u, 3u));
    if !has(m.flags, MANIFOLD_TOUCHING) || dot(m.built_separation, which) > 0.5 * FAR {
        return no_stroke();
    }
    let point = center_of_mass(pairs[i].body_a) + m.arm_a + m.tangent * dot(m.u, which) + cross(m.normal, m.tangent) * dot(m.v, which);
    if segment_of(vertex) % 2u == 1u {
        return spot(vertex, point, select(vec3f(1.0), ink.color.rgb, dot(m.normal_impulse, which) > 0.0));
    }
    // After a bounce only the total is known.
    let shares = select(m.normal_impulse, vec4f(m.built_separation < vec4f(0.5 * FAR)), sum4(m.normal_impulse) <= 0.0);
    let force = m.total_impulse / params.timestep * dot(shares, which) / sum4(shares);
    let span = frame.typical_size * min(0.5 * sqrt(force / (frame.typical_mass * STANDARD_GRAVITY)), 5.0);
    return line(vertex, point, point + m.normal * (sign_nonzero(m.normal.y) * span), ink.color.rgb);
}

@vertex
fn mass_center(@builtin(vertex_index) vertex: u32, @builtin(instance_index) body: u32) -> Stroke {
    if !has(bodies[body].flags, BODY_DYNAMIC) {
        return no_stroke();
    }
    return spot(vertex, center_of_mass(body), ink.color.rgb);
}

// The arm from the centre of mass, and then a dot.
@vertex
fn buoyancy_center(@builtin(vertex_index) vertex: u32, @builtin(instance_index) body: u32) -> Stroke {
    if !has(bodies[body].flags, BODY_DYNAMIC) || buoyancy_states[body].volume <= 0.0 {
        return no_stroke();
    }
    let point = center_of_mass(body) + buoyancy_states[body].moment / buoyancy_states[body].volume;
    if segment_of(vertex) == 0u {
        return line(vertex, center_of_mass(body), point, ink.color.rgb);
    }
    return spot(vertex, point, ink.color.rgb);
}

@vertex
fn floater(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    let point = point_on(floaters[i].body, bodies[floaters[i].body].center + floaters[i].offset);
    let place = frame.eye + point;
    let is_under = place.y < params.water_height + sample_water(place.xz, 0.0, vec3f()).height;
    return stroke(vertex, point, point, select(vec3f(1.0, 0.3, 0.2), ink.color.rgb, is_under), 9.0);
}

// Three circles at its range, dashed and near its body if it has none, and then a dot.
@vertex
fn attractor(@builtin(vertex_index) vertex: u32, @builtin(instance_index) i: u32) -> Stroke {
    let own = attractors[i];
    let center = point_on(own.body, bodies[own.body].center + own.offset);
    let segment = segment_of(vertex);
    let endless = own.range >= FAR;
    if segment == 3u * LOOP_SEGMENTS {
        return stroke(vertex, center, center, ink.color.rgb, 12.0);
    }
    let ends = loop_edge(segment, select(own.range, 1.25 * max(bodies[own.body].radius, frame.typical_size), endless), 0.0);
    return line(vertex, center + ends[0], center + mix(ends[1], ends[0], 0.5 * f32(endless)), ink.color.rgb);
}
