// Lets characters push the dynamic bodies that they walked into.
//
// A character is kinematic, so its contacts would push any body with unlimited force. The solver is
// therefore given only the velocity of the character's platform. A body that the character walked
// into gets at most `push_force` instead, horizontally and through its centre of mass.

#import links/character/slide
#import common/math

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = item_index(id);
    if is_idle(i, params.character_count) || characters[i].serial == 0u {
        return;
    }
    let character = characters[i];
    let platform_velocity = character_moves[i].platform_delta / params.timestep;
    velocities[character.body].linear = platform_velocity;
    for (var k = 0u; k < 4u; k++) {
        let constraint = link_constraints[params.joint_count + params.wheel_count + 4u * i + k].constraint;
        let normal = character_moves[i].normals[k].xyz;
        // Only hits from the side push: those within about 45° of the horizontal.
        if constraint != NONE && abs(normal.y) < 0.7 {
            // Clamp the push, so that a light body is not launched: m (Δv / Δt + g) is enough to
            // bring the body to the character's speed in one step, against a friction coefficient
            // of 1.
            let body = character_moves[i].bodies[k];
            let direction = -normalize(horizontal(normal));
            let desired_velocity = character.desired_move / params.timestep + platform_velocity;
            let acceleration = dot(desired_velocity - states[body].velocity, direction) / params.timestep;
            let needed_force = solver_bodies[body].mass * (acceleration + length(world_of(body).gravity));
            let force = clamp(needed_force, 0.0, character.push_force);
            world_impulses[constraint].linear = pack_vec3(direction * (force * params.substep));
        }
    }
}
