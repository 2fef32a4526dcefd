// A link is a joint, a wheel on its ground, or a character's hit. Each gets a pair at the end of the pair list,
// and with it a share of its bodies' masses, a place in their gather and in their island, and an event.
// Its `a` is its kind and its number. One that does nothing joins the world's own body to itself.

var<storage, read> joints: array<Joint>;
var<storage, read> strains: array<Strain>;
var<storage, read> wheels: array<Wheel>;
var<storage, read> treads: array<Tread>;
var<storage, read> characters: array<Character>;
var<storage, read> strides: array<Stride>;
var<storage, read_write> links: array<Pair>;

@compute @workgroup_size(WORKGROUP)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let i = thread(id);
    if i >= link_count() || atomic_halted() {
        return;
    }
    let link = link_at(i);
    let old = links[i];
    if link.a != old.a || link.b != old.b || link.body_a != old.body_a || link.body_b != old.body_b {
        links[i] = link;
        atomicStore(&atomic_status.rebuild, 1u);
    }
}

fn link_at(i: u32) -> Pair {
    if i < params.joint_count {
        let holds = joints[i].serial != 0u && (strains[i].is_broken == 0u || strains[i].serial != joints[i].serial);
        return link_of(JOINT_LINK, i, holds, vec3u(joints[i].flags & SEPARATES, joints[i].body_a, joints[i].body_b));
    }
    let w = i - params.joint_count;
    if w < params.wheel_count {
        return link_of(WHEEL_LINK, w, treads[w].collider != NONE, vec3u(0u, treads[w].ground, wheels[w].body));
    }
    let hit = w - params.wheel_count;
    let collider = strides[hit / 4u].colliders[hit % 4u];
    return link_of(HIT_LINK, hit, collider != NONE, vec3u(collider, characters[hit / 4u].body, strides[hit / 4u].bodies[hit % 4u]));
}

fn link_of(kind: u32, number: u32, holds: bool, ids: vec3u) -> Pair {
    let own = select(vec3u(0u, params.world_body, params.world_body), ids, holds);
    return Pair((kind << LINK_SHIFT) | number, own.x, own.y, own.z, 0u, 0u);
}
