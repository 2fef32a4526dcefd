// A body's colour, by what the user has chosen to see.

#import common/activity
#import render/difference
#import render/placing

var<storage, read> reference_poses: array<Pose>;
// From `render/stress`.
var<storage, read> stress: array<u32>;

const STATIC_COLOR = vec3f(0.76, 0.75, 0.72);
const KINEMATIC_COLOR = vec3f(0.62, 0.45, 0.90);

fn color_of(body: u32) -> vec3f {
    if is_static(body) {
        return STATIC_COLOR;
    }
    switch frame.coloring {
        case BY_SPEED: {
            let spin = length(states[body].angular_velocity) * bodies[body].radius;
            return ramp(max(length(states[body].velocity), spin));
        }
        case BY_SLEEP: {
            let color = select(AWAKE_COLOR, ASLEEP_COLOR, is_asleep(states[body]));
            return select(color, KINEMATIC_COLOR, has(bodies[body].flags, BODY_KINEMATIC));
        }
        case BY_LOAD: { return ramp(f32(stress[body]) / LOAD_UNITS); }
        case BY_PENETRATION: { return ramp(bitcast<f32>(stress[body])); }
        case BY_DIFFERENCE: { return ramp(pose_difference(poses[body], reference_poses[body], bodies[body].radius)); }
        default: { return own_color(body); }
    }
}

fn own_color(body: u32) -> vec3f {
    var palette = array(
        vec3f(0.91, 0.40, 0.28), vec3f(0.96, 0.62, 0.26), vec3f(0.96, 0.80, 0.42),
        vec3f(0.93, 0.89, 0.80), vec3f(0.24, 0.66, 0.62), vec3f(0.27, 0.48, 0.70),
    );
    return palette[u32(6.0 * scatter(body))] * (0.9 + 0.1 * scatter(~body));
}

// The scale is logarithmic.
fn ramp(value: f32) -> vec3f {
    var stops = RAMP;
    let place = 4.0 * saturate(log(max(value / frame.scale.x, 1.0)) / log(frame.scale.y / frame.scale.x));
    let stop = min(u32(place), 3u);
    return mix(stops[stop], stops[stop + 1u], place - f32(stop));
}
