// To the contacts a character moves only as its platform does, so it pushes nothing by walking.
// What it has walked into gets its push force instead, level and through the centre of mass.

#import links/character/slide
#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.character_count) || characters[i].serial == 0u {
        return;
    }
    let own = characters[i];
    let ride = character_moves[i].platform_delta / params.timestep;
    velocities[own.body].linear = ride;
    for (var k = 0u; k < 4u; k++) {
        let constraint = link_constraints[params.joint_count + params.wheel_count + 4u * i + k].constraint;
        let normal = character_moves[i].normals[k].xyz;
        if constraint != NONE && abs(normal.y) < 0.7 {
            // No more than takes the body to the character's speed against friction, or a light one would be shot away.
            let body = character_moves[i].bodies[k];
            let way = -normalize(flat_part(normal));
            let lack = dot(own.desired_move / params.timestep + ride - states[body].velocity, way) / params.timestep;
            let force = clamp(solver_bodies[body].mass * (lack + length(params.gravity)), 0.0, own.push_force);
            world_impulses[constraint].linear = pack_vec3(way * (force * params.substep));
        }
    }
}
