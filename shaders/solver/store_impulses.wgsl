// Keeps each constraint's last impulses in its manifold, for the next step to start from.

#import broadphase/manifold_slots
#import common/math

var<storage, read> solved: array<u32>;
var<storage, read> pairs: array<Pair>;
var<storage, read> goals: array<Goal>;
var<storage, read> impulses: array<Impulse>;
var<storage, read_write> manifolds: array<Manifold>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if idle(i, status.constraint_count) {
        return;
    }
    var last = impulses[2u * i];
    var total = sum4(goals[i].carried + last.normal);
    if has(params.features, HAS_BOUNCE) {
        total += sum4(impulses[2u * i + 1u].normal);
        // A point that bounced is leaving, and must not be kicked again.
        last.normal = select(last.normal, vec4f(), goals[i].bias < vec4f());
    }
    let m = &manifolds[slot_of(solved[i])];
    let touching = total > 0.0 || any((*m).separation < vec4f());
    (*m).flags = ((*m).flags & ~TOUCHING) | select(0u, TOUCHING, touching);
    (*m).total_impulse = total;
    (*m).normal_impulse = last.normal;
    (*m).tangent_impulse = last.grip.x;
    (*m).bitangent_impulse = last.grip.y;
    (*m).twist_impulse = last.grip.z;
}
