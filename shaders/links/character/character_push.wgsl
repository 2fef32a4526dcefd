// To the contacts a character moves only as its platform does, so it pushes nothing by walking.
// What it has walked into gets its push force instead, level and through the centre of mass.

#import links/character/slide
#import common/math

var<storage, read> characters: array<Character>;
var<storage, read> strides: array<Stride>;
var<storage, read> hitches: array<Hitch>;
var<storage, read> states: array<State>;
var<storage, read> mobilities: array<Mobility>;
var<storage, read_write> velocities: array<Velocity>;
var<storage, read_write> pushes: array<Push>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, params.character_count) || characters[i].serial == 0u {
        return;
    }
    let own = characters[i];
    let ride = strides[i].ride / params.timestep;
    velocities[own.body].linear = ride;
    for (var k = 0u; k < 4u; k++) {
        let constraint = hitches[params.joint_count + params.wheel_count + 4u * i + k].constraint;
        let normal = strides[i].normals[k].xyz;
        if constraint != NONE && abs(normal.y) < 0.7 {
            // No more than takes the body to the character's speed against friction, or a light one would be shot away.
            let body = strides[i].bodies[k];
            let way = -normalize(flat_part(normal));
            let lack = dot(own.wish / params.timestep + ride - states[body].velocity, way) / params.timestep;
            let force = clamp(mobilities[body].mass * (lack + length(params.gravity)), 0.0, own.push_force);
            pushes[constraint].linear = tight(way * (force * params.substep));
        }
    }
}
