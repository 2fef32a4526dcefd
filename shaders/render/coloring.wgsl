// Chooses a body's colour, in sRGB, by the colouring mode that the user has selected.

#import common/activity
#import render/placement
#import render/pose_difference

// The poses of the CPU reference, or the world's own if there is no reference.
var<storage, read> reference_poses: array<Pose>;
// Each body's load or penetration, as `render/contact_metrics.wgsl` encodes it.
var<storage, read> contact_metrics: array<u32>;

const KINEMATIC_COLOR = vec3f(0.62, 0.45, 0.90);

fn body_color(body: u32, instance: u32) -> vec3f {
    let own_color = unpack4x8unorm(instances[instance].color).rgb;
    if is_static(body) {
        return select(STATIC_COLOR, own_color, frame.coloring == BY_BODY);
    }
    switch frame.coloring {
        case BY_SPEED: {
            let rim_speed = length(states[body].angular_velocity) * bodies[body].radius;
            return ramp_color(max(length(states[body].velocity), rim_speed));
        }
        case BY_SLEEP: {
            let color = select(AWAKE_COLOR, ASLEEP_COLOR, is_asleep(states[body]));
            return select(color, KINEMATIC_COLOR, has(bodies[body].flags, BODY_KINEMATIC));
        }
        case BY_LOAD: { return ramp_color(f32(contact_metrics[body]) / LOAD_FIXED_POINT_SCALE); }
        case BY_PENETRATION: { return ramp_color(bitcast<f32>(contact_metrics[body])); }
        case BY_DIFFERENCE: {
            return ramp_color(pose_difference(poses[body], reference_poses[body], bodies[body].radius));
        }
        default: { return own_color; }
    }
}

// Maps `frame.ramp_range` logarithmically onto the five stops of the colour ramp.
fn ramp_color(value: f32) -> vec3f {
    var stops = RAMP;
    let t = 4.0 * saturate(
        log(max(value / frame.ramp_range.x, 1.0)) / log(frame.ramp_range.y / frame.ramp_range.x)
    );
    let stop = min(u32(t), 3u);
    return mix(stops[stop], stops[stop + 1u], t - f32(stop));
}
